package analyzer

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
)

func (b *builder) lateralView(input relation, view *syntax.LateralView, outer scope) relation {
	f := b.tableFunctionOf(view.Call)
	if f == nil {
		b.expr(view.Call, outer.over(input.names)) // An unknown function has its own error.
		fail(errorAt(view.Call, "LATERAL VIEW needs a table-generating function, which %s is not", view.Call.Name))
	}
	rows := b.bindCall(f, view.Call, outer.over(input.names))
	node := b.unnest(input.node, rows, view.Columns)
	node.Outer = view.Outer
	added := bindingsOf(view.Alias.Name, node.Output)
	b.expansion.quote(view.Alias)
	return relation{node, slices.Concat(input.names, added)}
}

// tableFunctionOf returns the table-generating function that an expression calls, or nil.
func (b *builder) tableFunctionOf(expr syntax.Expr) *function.Func {
	if call, ok := expr.(*syntax.Call); ok && call.Over == nil && b.Macros[call.Name] == nil {
		if f := b.function(call); f != nil && f.Kind == function.Table {
			return f
		}
	}
	return nil
}

// unnest gives a row for each struct of a table function's result, with its fields under the aliases, if any.
func (b *builder) unnest(input plan.Node, rows plan.Expr, aliases []syntax.Ident) *plan.Unnest {
	columns := b.newColumns(rows.ResultType().Elem().Fields)
	if len(aliases) > 0 && len(aliases) != len(columns) {
		fail(hiveerr.UDTFAliasCount.New("expected %d aliases but got %d", len(columns), len(aliases)))
	}
	for i, column := range columns {
		column.Name = strings.ToLower(column.Name)
		if len(aliases) > 0 {
			column.Name = aliases[i].Name
		}
		if slices.ContainsFunc(columns[:i], func(c *plan.Column) bool { return c.Name == column.Name }) {
			fail(hiveerr.AliasRepeated.New("%s", column.Name))
		}
	}
	b.expansion.quote(aliases...)
	input, rows = b.streamed(input, rows)
	return &plan.Unnest{Input: input, Array: rows, Output: columns}
}

// checkTableFunctionSelect refuses the clauses that Hive does not allow beside a table function in a select list.
func checkTableFunctionSelect(block *syntax.Select, q *syntax.Query) {
	for _, rule := range []struct {
		broken bool
		code   hiveerr.Code
	}{
		{len(block.Items) > 1, hiveerr.UDTFNotAlone},
		{block.GroupBy != nil || block.Distinct, hiveerr.UDTFWithGroupBy},
		{len(q.DistributeBy) > 0, hiveerr.UDTFWithDistributeBy},
		{len(q.SortBy) > 0, hiveerr.UDTFWithSortBy},
		{len(q.ClusterBy) > 0, hiveerr.UDTFWithClusterBy},
	} {
		if rule.broken {
			fail(rule.code.At(block.Pos, ""))
		}
	}
}
