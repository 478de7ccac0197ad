package describe

import (
	"context"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
)

func (c compiler) showPartitions(ctx context.Context, s *syntax.ShowPartitions) (*task.Statement, error) {
	t, err := c.NamedTable(ctx, s.Table)
	if err != nil {
		return nil, err
	}
	spec, err := c.PartialSpec(ctx, t, s.Partition)
	if err != nil {
		return nil, err
	}
	if len(t.PartitionKeys) == 0 {
		return nil, hiveerr.NotPartitioned.New("%s is not a partitioned table", s.Table)
	}
	item := func(cells []string) any { return partitionJSON(t, cells[0]) }
	l := listing{"SHOWPARTITIONS", "Show the partitions of " + t.QualifiedName(), []string{"partition"}, "partitions", item}
	return c.showListing(l, func(ctx context.Context, r report) error {
		names, err := c.Catalog.PartitionNames(ctx, t, spec)
		if err == nil && s.Filter != nil {
			names, err = c.filterPartitions(ctx, t, names, s.Filter)
		}
		if err == nil && s.OrderBy != nil {
			names, err = c.sortPartitions(t, names, s.OrderBy)
		}
		if s.Limit != nil {
			names = names[min(s.Limit.Offset, int64(len(names))):]
			names = names[:min(s.Limit.Count, int64(len(names)))]
		}
		if settings.DecodePartitionNames.Get(c.Settings) && !c.wantsJSON() {
			names = each(names, warehouse.UnescapeName)
		}
		r.matching(names, like(nil))
		return err
	}).Reading(task.Table(t)), nil
}

func (c compiler) filterPartitions(ctx context.Context, t *metastore.Table, names []string, filter syntax.Expr) ([]string, error) {
	c.defaultAsNull(t, filter)
	matching, err := scan.Matching(ctx, c.Session, t, filter)
	var kept []string
	for _, p := range matching {
		if _, found := slices.BinarySearch(names, p.Name); found {
			kept = append(kept, p.Name)
		}
	}
	return kept, err
}

// defaultAsNull turns comparisons with the default partition's name into tests for NULL, where the key cannot hold that name.
func (c compiler) defaultAsNull(t *metastore.Table, filter syntax.Expr) {
	syntax.Inspect(filter, func(n syntax.Node) bool {
		call, ok := n.(*syntax.Call)
		if !ok || len(call.Args) != 2 {
			return true
		}
		test := map[string]string{"=": "isnull", "<>": "isnotnull", "!=": "isnotnull"}[call.Name]
		key, _ := call.Args[0].(*syntax.Name)
		value, _ := call.Args[1].(*syntax.Literal)
		if test == "" || key == nil || value == nil || value.Text != settings.DefaultPartitionName.Get(c.Settings) {
			return true
		}
		if at, err := task.KeyIndex(t, key.Ident); err == nil && !typeOf(t.PartitionKeys[at]).IsText() {
			call.Name, call.Args = test, call.Args[:1]
		}
		return false
	})
}

// typeOf returns a column's type, or string if that cannot be read.
func typeOf(column metastore.Column) types.T {
	if t, err := types.Parse(column.Type); err == nil {
		return t
	}
	return types.String
}

// parseAll returns texts as values of a type. Those that are none are NULL.
func (c compiler) parseAll(texts []string, t types.T) (*batch.Vector, error) {
	values := batch.NewVector(t, len(texts))
	return values, convert.Vector(&batch.Vector{Type: types.String, Len: len(texts), Strings: texts}, values, c.Zone)
}

func valuesAt(names []string, key int) []string {
	return each(names, func(name string) string { return warehouse.PartitionValues(name)[key] })
}

// sortPartitions orders names by the typed values of some keys. The default partition counts as the largest.
func (c compiler) sortPartitions(t *metastore.Table, names []string, keys []syntax.SortKey) ([]string, error) {
	order := make([]int, len(names))
	for i := range order {
		order[i] = i
	}
	for _, key := range slices.Backward(keys) {
		name, ok := key.Expr.(*syntax.Name)
		if !ok {
			return nil, hiveerr.Semantic("Only partition keys are allowed for sorting partition names, input: %s", syntax.Format(key.Expr))
		}
		at, err := task.KeyIndex(t, name.Ident)
		if err != nil {
			return nil, err
		}
		texts := valuesAt(names, at)
		values, err := c.parseAll(texts, typeOf(t.PartitionKeys[at]))
		if err != nil {
			return nil, err
		}
		for i, text := range texts {
			if text == settings.DefaultPartitionName.Get(c.Settings) {
				values.SetNull(i)
			}
		}
		slices.SortStableFunc(order, func(i, j int) int {
			if key.Descending != (values.IsNull(i) || values.IsNull(j)) {
				i, j = j, i
			}
			return convert.Compare(values, i, values, j)
		})
	}
	return each(order, func(i int) string { return names[i] }), nil
}
