package catalog

import (
	"cmp"
	"context"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// The calls here store objects that come from another metastore as they are, and touch no file. Their locations
// may be out of reach, and are checked when they are used.

// ImportDatabase adds a database unless there is one of its name.
func (c *Catalog) ImportDatabase(ctx context.Context, d *metastore.Database) error {
	return c.apply(ctx, func(ch *change) error {
		old, err := c.store.Database(ctx, d.Name)
		if old == nil {
			d.Location = c.spelled(d.Location)
			ch.announce("CREATE_DATABASE", d.Name)
			ch.edit(nil, func(tx *metastore.Tx) { tx.PutDatabase(d) })
		}
		return err
	})
}

// spelled returns a location that can be reached in the one form that the catalog compares.
func (c *Catalog) spelled(location string) string {
	if path, err := c.warehouse.ResolveStored(location); err == nil {
		return warehouse.Respell(path, location)
	}
	return location
}

// ImportTable adds a table with its writes, and with the statistics of its columns.
func (c *Catalog) ImportTable(ctx context.Context, table *metastore.Table, writes metastore.Writes, statistics []metastore.ColumnStatistics) error {
	return c.apply(ctx, func(ch *change) error {
		t := table.Clone()
		t.ID, t.Version, t.Location = 0, 1, c.spelled(t.Location)
		if err := cmp.Or(normalize(t), normalizeTransactional(t), c.checkNameIsFree(ctx, t)); err != nil {
			return err
		}
		ch.announceTable("CREATE_TABLE", t)
		ch.edit(t, func(tx *metastore.Tx) {
			tx.InsertTable(t)
			tx.PutColumnStatistics(t, "", statistics)
		})
		return ch.adopt(ctx, t, writes, t.AsPartition())
	})
}

// ImportPartitions adds partitions, with the statistics of their columns by their names.
func (c *Catalog) ImportPartitions(ctx context.Context, t *metastore.Table, partitions []*metastore.Partition, statistics map[string][]metastore.ColumnStatistics) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		for _, p := range partitions {
			if err := checkValues(t, p.Values); err != nil {
				return err
			}
			if p.Name, p.Storage = t.PartitionName(p.Values), cmp.Or(p.Storage, t.Storage); p.Location != t.PartitionLocation(p.Name) {
				p.Location = c.spelled(p.Location)
			}
		}
		ch.announceTable("ADD_PARTITION", t, partitionNames(partitions)...)
		ch.edit(t, func(tx *metastore.Tx) {
			tx.PutPartitions(t, partitions)
			for _, p := range partitions {
				tx.PutColumnStatistics(t, p.Name, statistics[p.Name])
			}
		})
		return ch.adopt(ctx, t, metastore.Writes{}, partitions...)
	})
}
