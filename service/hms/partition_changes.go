package hms

import (
	"reflect"
	"slices"
	"strings"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

// newPartitions returns those that the call brings. Neighbours that agree share a storage.
func (c *call) newPartitions() ([]*metastore.Partition, error) {
	partitions := make([]*metastore.Partition, len(c.NewPartitions))
	for i, given := range c.NewPartitions {
		if !c.isAbout(given.Database, given.Table) {
			return nil, raise("Meta", "The partitions of one call must all be of the table %s", c.table.QualifiedName())
		} else if len(given.Values) != len(c.table.PartitionKeys) {
			return nil, raise("Meta", "Table %s has %d partition keys, and %d values are given", c.table.QualifiedName(), len(c.table.PartitionKeys), len(given.Values))
		}
		if given.Storage != nil && len(given.Storage.Columns) == 0 {
			if given.Storage.Columns = c.Columns; len(c.Columns) == 0 {
				given.Storage.Columns = wire.ColumnsOf(c.table.Storage.Columns)
			}
		}
		p := given.Stored()
		if p.Name = c.table.PartitionName(p.Values); i > 0 && reflect.DeepEqual(p.Storage, partitions[i-1].Storage) {
			p.Storage = partitions[i-1].Storage
		}
		partitions[i] = p
	}
	return partitions, nil
}

func (c *call) add() ([]*metastore.Partition, error) {
	partitions, err := c.newPartitions()
	if err != nil {
		return nil, err
	}
	return c.catalog.AddPartitions(c.ctx, c.table, partitions, c.IfNotExists)
}

// result returns partitions if the client wants them.
func (c *call) result(partitions []*metastore.Partition) any {
	if !c.NeedResult {
		return nil
	}
	return wire.PartitionsOf(c.table, partitions)
}

func addPartitions(c *call) (any, error) {
	added, err := c.add()
	return c.result(added), err
}

func addAndCountPartitions(c *call) (any, error) {
	if len(c.NewPartitions) == 0 {
		return int32(0), nil
	} else if err := inserting.check(c); err != nil {
		return nil, err
	}
	added, err := c.add()
	return int32(len(added)), err
}

func addPartition(c *call) (any, error) {
	if c.NewPartition == nil {
		values, err := c.values()
		if err != nil {
			return nil, err
		}
		c.NewPartitions = []wire.Partition{{Values: values}}
	}
	added, err := c.add()
	if err != nil {
		return nil, err
	}
	return wire.PartitionsOf(c.table, added)[0], nil
}

func alterPartitions(c *call) (any, error) {
	partitions, err := c.newPartitions()
	if err != nil || len(partitions) == 0 {
		return nil, err
	}
	byName, names := map[string]*metastore.Partition{}, make([]string, len(partitions))
	for i, p := range partitions {
		byName[p.Name], names[i] = p, p.Name
	}
	return nil, c.catalog.AlterPartitions(c.ctx, c.table, names, func(p *metastore.Partition) error {
		*p = *byName[p.Name]
		return nil
	})
}

func renamePartition(c *call) (any, error) {
	if c.NewPartition == nil {
		return nil, missing("partition")
	} else if len(c.Values) == 0 {
		return alterPartitions(c)
	}
	return nil, c.catalog.RenamePartition(c.ctx, c.table, c.Values, c.NewPartition.Values)
}

func dropPartition(c *call) (any, error) {
	p, err := c.namedPartition()
	if err != nil {
		return nil, err
	}
	return true, c.catalog.DropPartitions(c.ctx, c.table, []string{p.Name}, catalog.DropOptions{KeepData: !c.DeleteData})
}

func dropPartitions(c *call) (any, error) {
	if len(c.Chosen.Expressions) > 0 {
		return nil, hiveerr.Unsupported("Choosing partitions by a serialized Java expression")
	}
	partitions, err := c.catalog.PartitionsByName(c.ctx, c.table, c.Chosen.Names)
	if err != nil {
		return nil, err
	}
	if c.IfExists {
		c.Chosen.Names = wire.Map(partitions, func(p *metastore.Partition) string { return p.Name })
	}
	return c.result(partitions), c.catalog.DropPartitions(c.ctx, c.table, c.Chosen.Names, catalog.DropOptions{KeepData: !c.DeleteData})
}

func exchangePartitions(c *call) (any, error) {
	to, err := c.catalog.Table(c.ctx, c.OtherDatabase, c.OtherTable)
	if err != nil {
		return nil, err
	}
	if err := c.catalog.Subject().Require(c.method, access.To(access.Select, access.Insert, access.Delete), access.Table(to)); err != nil {
		return nil, err
	}
	spec, given := ordered(c.table, c.Spec)
	if given == 0 || given != len(c.Spec) || slices.Contains(spec[:given], "") {
		return nil, raise("Meta", "The spec must give the first keys of (%s)", strings.Join(metastore.ColumnNames(c.table.PartitionKeys), ", "))
	}
	claims := append(c.claims(), lock.Claim{Object: lock.Object{Database: to.Database, Table: to.Name}, Mode: lock.Exclusive})
	return c.exclusively(claims, func() (any, error) {
		moved, err := c.catalog.ExchangePartitions(c.ctx, c.table, to, spec)
		return wire.PartitionsOf(to, moved), err
	})
}
