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

// dropUnwritten has the rebuild of a materialized view remove the partitions to which it gives no rows.
// Those of a transactional one are only emptied, since older snapshots may still read them.
func (p *publication) dropUnwritten(ctx context.Context, t *metastore.Table, target *Target) error {
	if t.Type != metastore.MaterializedView || len(t.PartitionKeys) == 0 || !target.options.Overwrite || target.options.Create {
		return nil
	}
	names, err := p.PartitionNames(ctx, t, nil)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return target.slots[name] != nil })
	if !t.IsTransactional() {
		return p.dropPartitions(ctx, t, names, DropOptions{})
	}
	for i := 0; i < len(names) && err == nil; i++ {
		_, err = target.slot(&metastore.Partition{Values: warehouse.PartitionValues(names[i])})
	}
	return err
}
