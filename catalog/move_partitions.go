package catalog

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// RenamePartition gives a partition other values. Its folder follows if the table owns it.
func (c *Catalog) RenamePartition(ctx context.Context, t *metastore.Table, from, to []string) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		old, err := c.Partition(ctx, t, from)
		if err = cmp.Or(err, checkValues(t, to), c.checkWhitelist(to)); err != nil {
			return err
		}
		p := old.WithOwnParameters()
		p.Name, p.Values = t.PartitionName(to), to
		if taken, err := c.storeOf(t).ExistingPartitions(ctx, t, []string{p.Name}); len(taken) > 0 || err != nil {
			return cmp.Or(err, exists("Unable to rename partition. Partition already exists:%s.[%s]", t.QualifiedName(), strings.Join(to, ", ")))
		}
		ch.touch(p.Parameters)
		ch.announceTable("ALTER_PARTITION", t, old.Name, p.Name)
		ch.transfer(t, old, t, p)
		if t.Location == "" || !folderFollowsName(t) {
			return nil
		}
		s, err := c.siteOf(ctx, t, []string{old.Name})
		if err != nil {
			return err
		}
		return ch.movePartitionFolder(ctx, s, old, s, p)
	})
}

// transfer plans the rows by which one partition becomes another.
func (ch *change) transfer(from *metastore.Table, old *metastore.Partition, to *metastore.Table, p *metastore.Partition) {
	ch.edit(to, func(tx *metastore.Tx) {
		tx.PutPartitions(to, []*metastore.Partition{p})
		if from.Temporary == to.Temporary {
			tx.MovePartitionStatistics(from, old.Name, to, p.Name)
		}
	})
	ch.edit(from, func(tx *metastore.Tx) { tx.DeletePartitions(from, []string{old.Name}) })
}

// movePartitionFolder moves the folder of old to the default place of p, unless it holds another's data.
func (ch *change) movePartitionFolder(ctx context.Context, from *site, old *metastore.Partition, to *site, p *metastore.Partition) error {
	source, others, err := ch.folderOf(ctx, from, old)
	if _, shared := others.within(source); shared || source == from.path || slices.Contains(ch.warehouse.Roots(), source) || err != nil {
		return err
	}
	p.Location = to.table.PartitionLocation(p.Name)
	target, others, err := ch.folderOf(ctx, to, p)
	if err != nil || target == source {
		return err
	}
	if tenant, taken := others.within(target); taken {
		return occupied("move a partition to", target, tenant)
	}
	ch.pruneParents(source, from.path)
	return ch.moveFolder(source, target)
}

// pruneParents has the folders between a partition's and its table's removed if they are left empty.
func (ch *change) pruneParents(path, tablePath string) {
	for path = filepath.Dir(path); path != tablePath && warehouse.Within(path, tablePath); path = filepath.Dir(path) {
		ch.prunable = append(ch.prunable, path)
	}
}

// ExchangePartitions moves the partitions that match a spec, and their folders, to a table of the same shape.
func (c *Catalog) ExchangePartitions(ctx context.Context, from, to *metastore.Table, spec []string) (moved []*metastore.Partition, err error) {
	err = c.applyTo(ctx, from, func(ch *change, from *metastore.Table) error {
		if to, err = c.current(ctx, to); err != nil {
			return err
		}
		partitions, err := c.exchangeable(ctx, from, to, spec)
		if err != nil {
			return err
		}
		names := partitionNames(partitions)
		moved = nil
		source, err := c.siteOf(ctx, from, names)
		if err != nil {
			return err
		}
		target, err := c.siteOf(ctx, to, names)
		if err != nil {
			return err
		}
		for _, old := range partitions {
			p := old.WithOwnParameters()
			moved = append(moved, p)
			ch.transfer(from, old, to, p)
			if err := ch.movePartitionFolder(ctx, source, old, target, p); err != nil {
				return err
			}
		}
		ch.announceTable("ADD_PARTITION", to, names...)
		ch.announceTable("DROP_PARTITION", from, names...)
		return nil
	})
	return moved, err
}

func (c *Catalog) exchangeable(ctx context.Context, from, to *metastore.Table, spec []string) ([]*metastore.Partition, error) {
	same := func(a, b metastore.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	if !slices.EqualFunc(from.Storage.Columns, to.Storage.Columns, same) || !slices.EqualFunc(from.PartitionKeys, to.PartitionKeys, same) {
		return nil, invalid("The tables have different schemas. Their partitions cannot be exchanged.")
	}
	if from.IsTransactional() || to.IsTransactional() {
		return nil, invalid("Exchange partition is not allowed with transactional tables.")
	}
	if from.Temporary != to.Temporary {
		return nil, invalid("Exchanging partitions between temporary and non-temporary tables is not supported.")
	}
	partitions, err := c.Partitions(ctx, from, spec)
	if len(partitions) == 0 {
		return nil, cmp.Or(err, refuse(ErrNotFound, hiveerr.PartitionNotFound, "%v in table %s", spec, from.Name))
	}
	taken, err := c.storeOf(to).ExistingPartitions(ctx, to, partitionNames(partitions))
	if len(taken) > 0 {
		return nil, exists("The partition %s already exists in the table %s", taken[0], to.Name)
	}
	return partitions, err
}
