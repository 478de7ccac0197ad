package hms

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/filter"
	"github.com/skepdb/skep/service/hms/wire"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
)

// values returns those of the one partition that the call gives, by them or by its name.
func (c *call) values() ([]string, error) {
	if c.Partition == "" {
		return c.Values, nil
	}
	return valuesOf(c.table, c.Partition)
}

func specOf(name string) (map[string]string, error) {
	spec := map[string]string{}
	for part := range strings.SplitSeq(strings.Trim(name, "/"), "/") {
		if key, value, found := strings.Cut(part, "="); found {
			spec[warehouse.UnescapeName(key)] = warehouse.UnescapeName(value)
		} else if name != "" {
			return nil, raise("Meta", "Partition name is invalid. %.200s", name)
		}
	}
	return spec, nil
}

// ordered returns a spec's values in the order of the table's keys, and how many keys it has.
func ordered(t *metastore.Table, spec map[string]string) (values []string, given int) {
	values = make([]string, len(t.PartitionKeys))
	for key, value := range spec {
		if at := slices.Index(metastore.ColumnNames(t.PartitionKeys), strings.ToLower(key)); at >= 0 {
			values[at], given = value, given+1
		}
	}
	return values, given
}

func valuesOf(t *metastore.Table, name string) ([]string, error) {
	spec, err := specOf(name)
	values, given := ordered(t, spec)
	if err == nil && (given != len(spec) || given != len(values)) {
		err = raise("NoSuchObject", "%.200s does not name a partition of %s", name, t.QualifiedName())
	}
	return values, err
}

func partitionValues(c *call) (any, error) {
	if _, err := specOf(c.Partition); err != nil || c.Partition == "" {
		return []string{}, err
	}
	return warehouse.PartitionValues(strings.Trim(c.Partition, "/")), nil
}

func partitionSpec(c *call) (any, error) { return specOf(c.Partition) }

func checkPartitionValues(c *call) (any, error) {
	err := c.catalog.CheckPartitionValues(c.Values)
	if c.Throw {
		return true, err
	}
	return err == nil, nil
}

func (c *call) namedPartition() (*metastore.Partition, error) {
	values, err := c.values()
	if err != nil {
		return nil, err
	}
	return c.catalog.Partition(c.ctx, c.table, values)
}

func getPartition(c *call) (any, error) {
	p, err := c.namedPartition()
	if err != nil {
		return nil, err
	}
	return wire.PartitionsOf(c.table, []*metastore.Partition{p})[0], nil
}

// chosenNames lists in order the partitions that the call's names, spec or filter choose.
func (c *call) chosenNames() (names []string, err error) {
	switch {
	case len(c.table.PartitionKeys) == 0 && c.Filter == "" && len(c.Values) == 0:
	case c.Names != nil:
		names, err = c.catalog.ExistingPartitions(c.ctx, c.table, c.Names)
	case c.Filter != "":
		names, err = c.filteredNames()
	default:
		names, err = c.catalog.PartitionNames(c.ctx, c.table, c.Values)
	}
	return limit(names, c.Max), err
}

func (c *call) filteredNames() ([]string, error) {
	f, err := filter.Parse(c.Filter, c.partitionKey)
	if err != nil {
		return nil, fmt.Errorf("Error parsing partition filter: %w", err)
	}
	row := make([]string, len(c.table.PartitionKeys))
	filter.Pin(f, row)
	names, err := c.catalog.PartitionNames(c.ctx, c.table, row)
	return keep(names, func(name string) bool {
		for i := range row {
			_, name, _ = strings.Cut(name, "=")
			row[i], name, _ = strings.Cut(name, "/")
			row[i] = warehouse.UnescapeName(row[i])
		}
		return c.ctx.Err() == nil && f.Match(row)
	}), errors.Join(err, c.ctx.Err())
}

func (c *call) partitionKey(name string) (filter.Key, error) {
	at := slices.Index(metastore.ColumnNames(c.table.PartitionKeys), strings.ToLower(name))
	if at < 0 {
		return filter.Key{}, fmt.Errorf("%.100s is not a partitioning key for the table", name)
	}
	switch t, _ := types.Parse(c.table.PartitionKeys[at].Type); {
	case t.IsText():
		return filter.Key{Index: at}, nil
	case t.IsInteger():
		return filter.Key{Index: at, Kind: filter.Integer}, nil
	case t.Kind == types.KindDate || t.Kind == types.KindTimestamp:
		return filter.Key{Index: at, Kind: filter.Time}, nil
	}
	return filter.Key{}, fmt.Errorf("filtering is supported only on keys of text, integers, dates and timestamps, and %s is %s", name, c.table.PartitionKeys[at].Type)
}

func listPartitions(c *call) (any, error) { return c.chosenNames() }

func countPartitions(c *call) (any, error) {
	names, err := c.chosenNames()
	return int32(len(names)), err
}

// pageSize is how many partitions of a reply are read at a time.
const pageSize = 1000

// getPartitions sends a long list while it reads it. Its length goes first, so the connection must end if
// a partition is dropped meanwhile.
func getPartitions(c *call) (any, error) {
	names, err := c.chosenNames()
	if err != nil {
		return nil, err
	}
	if len(names) <= pageSize {
		partitions, err := c.catalog.PartitionsByName(c.ctx, c.table, names)
		return wire.PartitionsOf(c.table, partitions), err
	}
	next := c.readAhead(names)
	return wire.Stream{Len: len(names), Next: func() (any, error) {
		p := <-next
		if names = names[len(p.partitions):]; p.err == nil && len(names) > 0 {
			next = c.readAhead(names)
		}
		return p.partitions, p.err
	}}, nil
}

type page struct {
	partitions []wire.Partition
	err        error
}

// readAhead reads the first page of some partitions while the one before it is sent.
func (c *call) readAhead(names []string) <-chan page {
	names, next := names[:min(len(names), pageSize)], make(chan page, 1)
	go func() {
		var p page
		defer func() { next <- p }()
		defer hiveerr.Recover(&p.err)
		partitions, err := c.catalog.PartitionsByName(c.ctx, c.table, names)
		if err == nil && len(partitions) < len(names) {
			err = errors.New("a partition was dropped while the list was being sent")
		}
		p = page{wire.PartitionsOf(c.table, partitions), err}
	}()
	return next
}

func groupPartitions(c *call) (any, error) {
	partitions, err := getPartitions(c)
	return []wire.PartitionGroup{{
		Database: c.Database, Table: c.Table, Location: c.table.Location, Partitions: wire.Box{Value: partitions}, Catalog: wire.Catalog,
	}}, err
}
