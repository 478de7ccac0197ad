package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
)

// joinSummaries takes the calls that summarize a list of their whole partition, such as percentile, out of windows.
// There each batch of rows would study the list anew. They become aggregates, which are joined to the rows.
func (b *builder) joinSummaries(node plan.Node, at syntax.Node) plan.Node {
	window, ok := node.(*plan.Window)
	if !ok {
		return node
	}
	window.Input = b.joinSummaries(window.Input, at)
	if !slices.ContainsFunc(window.Calls, summarizesPartition) || isCorrelated(window) {
		return window
	}
	columns := window.Input.Columns()
	shared := &plan.Shared{Name: "window", Input: window.Input}
	window.Input = &plan.SharedRef{Shared: shared, Output: slices.Clone(columns)}
	for _, call := range window.Calls {
		if summarizesPartition(call) {
			window.Input = b.joinSummary(window.Input, shared, call, at)
		}
	}
	if window.Calls = slices.DeleteFunc(window.Calls, summarizesPartition); len(window.Calls) == 0 {
		return window.Input
	}
	return window
}

func summarizesPartition(call plan.WindowCall) bool {
	frame := call.Frame
	whole := len(call.OrderBy) == 0 && (frame == nil || frame.Range || frame.Start.Unbounded && frame.End.Unbounded)
	return whole && call.Call.Kernel != nil && call.Call.Parts[0].Func == "list" &&
		!slices.ContainsFunc(call.PartitionBy, func(e plan.Expr) bool { return !plan.IsStable(e) || !e.ResultType().IsPrimitive() })
}

func (b *builder) joinSummary(rows plan.Node, shared *plan.Shared, call plan.WindowCall, at syntax.Node) plan.Node {
	exprs := append([]plan.Expr{call.Call}, call.PartitionBy...)
	names := make([]binding, len(exprs))
	for i, expr := range exprs {
		names[i].expr = expr
	}
	again := b.readShared(&sharedRelation{shared, names})
	call.Call = again.names[0].expr.(*plan.Call)
	groups := &plan.Aggregate{Input: again.node, Calls: []plan.AggregateCall{call.AggregateCall}}
	var matches []plan.Expr
	for i, key := range call.PartitionBy {
		column := b.newColumn("key", key.ResultType())
		groups.Keys = append(groups.Keys, plan.Assignment{Column: column, Expr: again.names[1+i].expr})
		matches = append(matches, b.builtin("<=>", at, key, column))
	}
	join := &plan.Join{Kind: plan.InnerJoin, Left: rows, Right: groups}
	if len(matches) > 0 {
		join.On = b.connect("and", at, matches)
	}
	return join
}

// isCorrelated reports whether a plan reads a column of an outer query.
func isCorrelated(root plan.Node) bool {
	own := map[*plan.Column]bool{}
	var exprs []*plan.Expr
	plan.Walk(func(node plan.Node) {
		for _, column := range node.Columns() {
			own[column] = true
		}
		exprs = append(exprs, plan.Exprs(node)...)
	}, root)
	return slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return plan.Reads(*e, func(c *plan.Column) bool { return !own[c] }) })
}
