package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// checkUnused refuses to drop or rename tables that a materialized view, other than one of them, reads.
func (c *Catalog) checkUnused(ctx context.Context, verb string, tables []*metastore.Table) error {
	going := map[string]bool{}
	for _, t := range tables {
		going[t.QualifiedName()] = going[t.QualifiedName()] || !t.Temporary
	}
	dependents, err := c.store.DependentTables(ctx)
	var users []string
	for _, view := range dependents {
		if !going[view.QualifiedName()] && slices.ContainsFunc(view.Sources, func(name string) bool { return going[name] }) {
			users = append(users, view.QualifiedName())
		}
	}
	if users != nil {
		return invalid("Cannot %s table as it is used in the following materialized views [%s]", verb, strings.Join(users, ", "))
	}
	return err
}

// unwritten returns the partitions of a materialized view to which its rebuild gives no rows.
func (t *Target) unwritten(ctx context.Context) ([]string, error) {
	if t.table == nil || t.table.Type != metastore.MaterializedView || len(t.table.PartitionKeys) == 0 || !t.options.Overwrite || t.options.Create {
		return nil, nil
	}
	names, err := t.write.catalog.PartitionNames(ctx, t.table, nil)
	return slices.DeleteFunc(names, func(name string) bool { return t.slots[name] != nil }), err
}

// includeUnwritten empties such partitions of transactional views, since older snapshots may still read them.
func (w *Write) includeUnwritten(ctx context.Context) error {
	for _, target := range w.targets {
		if !target.isTransactional() {
			continue
		}
		names, err := target.unwritten(ctx)
		for i := 0; i < len(names) && err == nil; i++ {
			_, err = target.slot(&metastore.Partition{Values: warehouse.PartitionValues(names[i])})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropUnwritten drops those of any other view.
func (p *publication) dropUnwritten(ctx context.Context, t *metastore.Table, target *Target) error {
	names, err := target.unwritten(ctx)
	if err != nil {
		return err
	}
	return p.dropPartitions(ctx, t, names, DropOptions{})
}
