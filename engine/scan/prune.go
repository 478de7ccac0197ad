// Package scan finds the partitions and files that a plan's scans read.
package scan

import (
	"context"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
)

// Prefix returns the values that a scan's filter fixes for the leading partition keys.
// exact reports that the filter asks nothing more.
func Prefix(scan *plan.Scan) (values []string, exact bool) {
	conditions := conjuncts(scan.PartitionFilter)
	for _, key := range scan.PartitionKeys {
		at := slices.IndexFunc(conditions, func(c plan.Expr) bool { return fixedValue(c, key) != "" })
		if at < 0 {
			break
		}
		values = append(values, fixedValue(conditions[at], key))
		conditions = slices.Delete(conditions, at, at+1)
	}
	return values, len(conditions) == 0
}

func conjuncts(condition plan.Expr) (all []plan.Expr) {
	if call, ok := condition.(*plan.Call); ok && call.Name == "and" {
		for _, arg := range call.Args {
			all = append(all, conjuncts(arg)...)
		}
	} else if condition != nil {
		all = []plan.Expr{condition}
	}
	return all
}

// fixedValue returns v if the condition is key = v and v has one spelling in the catalog, and else "".
func fixedValue(condition plan.Expr, key *plan.Column) string {
	if op, values := comparison(condition, key); op == "=" {
		return values[0]
	}
	return ""
}

// Prune sets the partitions of a scan: it judges their names, and loads only those that pass.
func Prune(ctx context.Context, s *task.Session, scan *plan.Scan) error {
	if len(scan.Table.PartitionKeys) == 0 || scan.Groups != nil {
		return nil
	}
	prefix, exact := Prefix(scan)
	if exact {
		var err error
		scan.Partitions, err = s.Catalog.Partitions(ctx, scan.Table, prefix)
		return err
	}
	names, err := candidates(ctx, s, scan, prefix)
	if names = withoutDefaults(s, scan, names); err != nil || len(names) == 0 {
		return err
	}
	if names, err = filterNames(ctx, s, scan, names); err != nil {
		return err
	}
	scan.Partitions, err = s.Catalog.PartitionsByName(ctx, scan.Table, names)
	return err
}

// withoutDefaults drops, as Hive does, the default partition of a key that must not be NULL, although a key of type
// string reads there as that partition's name.
func withoutDefaults(s *task.Session, scan *plan.Scan, names []string) []string {
	defaultName := settings.DefaultPartitionName.Get(s.Settings)
	for _, condition := range conjuncts(scan.PartitionFilter) {
		for k, key := range scan.PartitionKeys {
			if call, ok := condition.(*plan.Call); ok && call.Name == "isnotnull" && call.Args[0] == plan.Expr(key) {
				names = slices.DeleteFunc(names, func(name string) bool { return warehouse.PartitionValues(name)[k] == defaultName })
			}
		}
	}
	return names
}

// filterNames has the engine apply the scan's filter to the values in partitions' names.
func filterNames(ctx context.Context, s *task.Session, scan *plan.Scan, names []string) ([]string, error) {
	rows, err := partitionValues(s, scan, len(names), func(i int) []string { return warehouse.PartitionValues(names[i]) })
	if err != nil {
		return nil, err
	}
	positions := batch.NewVector(types.BigInt, len(names))
	for i := range names {
		positions.Ints[i] = int64(i)
	}
	rows.Columns = append(rows.Columns, positions)
	position := &plan.Column{Type: types.BigInt}
	for _, key := range scan.PartitionKeys {
		position.ID = max(position.ID, key.ID+1)
	}
	values := &plan.Values{Output: append(slices.Clip(scan.PartitionKeys), position), Rows: rows}
	passing, err := s.Engine.Run(ctx, &plan.Project{
		Input:       &plan.Filter{Input: values, Condition: scan.PartitionFilter},
		Assignments: []plan.Assignment{{Column: position, Expr: position}},
	})
	if err != nil {
		return nil, err
	}
	var kept []string
	err = task.Drain(passing, func(b *batch.Batch) error {
		for _, i := range b.Columns[0].Ints {
			kept = append(kept, names[i])
		}
		return nil
	})
	slices.Sort(kept)
	return kept, err
}

// partitionValues returns a row for each of n partitions, with the keys' types. The default partition is NULL,
// except that a key of type string shows its name.
func partitionValues(s *task.Session, scan *plan.Scan, n int, valuesOf func(partition int) []string) (*batch.Batch, error) {
	keys, err := task.Fields(scan.Table.PartitionKeys)
	if err != nil {
		return nil, err
	}
	defaultName := settings.DefaultPartitionName.Get(s.Settings)
	texts := make([]*batch.Vector, len(keys))
	for k := range texts {
		texts[k] = batch.NewVector(types.String, n)
	}
	for row := range n {
		for k, value := range valuesOf(row) {
			if texts[k].Strings[row] = value; value == defaultName && !keys[k].Type.IsText() {
				texts[k].SetNull(row)
			}
		}
	}
	rows := batch.New(keys, n)
	for k, column := range rows.Columns {
		if err := convert.Vector(texts[k], column, s.Zone); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
