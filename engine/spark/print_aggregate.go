package spark

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/types"
)

// pin makes an item of the block of a subquery or a random value, which Spark takes in no aggregate or window.
func (p *printer) pin(b *sqlprint.Block, e plan.Expr) plan.Expr {
	if plan.IsStable(e) {
		return e
	}
	return p.standIn(p.Compute(b, p.Expr(b, e)), e.ResultType())
}

// withArgs returns a copy of a call that has other arguments.
func withArgs(call plan.AggregateCall, change func(index int, arg plan.Expr) plan.Expr) plan.AggregateCall {
	inner := *call.Call
	inner.Args = slices.Clone(inner.Args)
	for i, arg := range inner.Args {
		inner.Args[i] = change(i, arg)
	}
	call.Call = &inner
	return call
}

func (p *printer) pinArgs(b *sqlprint.Block, call plan.AggregateCall) plan.AggregateCall {
	return withArgs(call, func(_ int, arg plan.Expr) plan.Expr { return p.pin(b, arg) })
}

func (p *printer) OwnAggregate(n *plan.Aggregate) *sqlprint.Block {
	if slices.ContainsFunc(n.Sets, func(set []int) bool { return len(set) == 0 }) {
		return p.withGrandTotal(n)
	}
	return p.group(n)
}

func (p *printer) group(n *plan.Aggregate) *sqlprint.Block {
	grouped := *n
	grouped.Keys = slices.Clone(n.Keys)
	input := p.Node(n.Input).Readable()
	standIns := map[int]*plan.Column{}
	for i, key := range n.Keys {
		if t := key.Column.Type; lower.NeedsKey(t) {
			standIns[i] = p.newColumn(t)
			grouped.Keys[i] = plan.Assignment{Column: standIns[i], Expr: p.standIn(p.exprs.Key(p.Expr(input, key.Expr), t), t)}
		}
	}
	b := p.Aggregate(&grouped, input, func(b *sqlprint.Block, call *plan.AggregateCall) func([]sqlprint.OrderKey) string {
		pinned := p.pinArgs(b, *call)
		return func(order []sqlprint.OrderKey) string {
			var keys []plan.SortKey
			for _, key := range order { // These are already in the forms that sort rightly, so any primitive type will do.
				keys = append(keys, plan.SortKey{Expr: p.standIn(key.Name, types.Int), Order: key.Order})
			}
			return p.exprs.Aggregate(&pinned, keys)
		}
	})
	if b.GroupBy == "" && len(n.Calls) == 0 { // Only an aggregate function makes Spark give one row.
		p.Compute(b, "count(1)")
	}
	if len(standIns) > 0 {
		b = b.Wrap()
	}
	for i, key := range n.Keys {
		if standIns[i] != nil {
			b.Items = append(b.Items, sqlprint.Item{Name: p.Name(key.Column), SQL: p.exprs.FromKey(p.Name(standIns[i]), key.Column.Type)})
		}
	}
	return b
}

// withGrandTotal prints grouping sets of which one is empty. Spark gives that set no row when there is no input, so
// the input gets a row of NULLs, which aggregates skip, and the other sets' groups that have only that row are dropped.
func (p *printer) withGrandTotal(n *plan.Aggregate) *sqlprint.Block {
	input, padded := &plan.Project{Input: n.Input}, &plan.SetOp{Kind: plan.Union, All: true}
	padding := &plan.Values{}
	carry := func(e plan.Expr) plan.Expr {
		t := e.ResultType()
		if i := slices.IndexFunc(input.Assignments, func(a plan.Assignment) bool { return plan.IsStable(e) && plan.Equal(a.Expr, e) }); i >= 0 {
			return padded.Output[i]
		}
		input.Assignments = append(input.Assignments, plan.Assignment{Column: p.newColumn(t), Expr: e})
		padded.Output, padding.Output = append(padded.Output, p.newColumn(t)), append(padding.Output, p.newColumn(t))
		return padded.Output[len(padded.Output)-1]
	}
	isReal := carry(&plan.Literal{Value: batch.NewVector(types.Boolean, 1)})
	total := &plan.Aggregate{Input: padded, Sets: n.Sets, GroupingID: n.GroupingID}
	if total.GroupingID == nil {
		total.GroupingID = p.newColumn(types.BigInt)
	}
	for _, key := range n.Keys {
		total.Keys = append(total.Keys, plan.Assignment{Column: key.Column, Expr: carry(key.Expr)})
	}
	rows := plan.AggregateCall{Column: p.newColumn(types.BigInt), Call: &plan.Call{Name: "count", Binding: function.Binding{Result: types.BigInt}}}
	for _, call := range append(slices.Clip(n.Calls), rows) {
		call = withArgs(call, func(i int, arg plan.Expr) plan.Expr {
			if i > 0 && plan.IsConstant(arg) {
				return arg
			}
			return carry(arg)
		})
		if len(call.Call.Args) == 0 {
			call.Call.Args = []plan.Expr{isReal}
		}
		total.Calls = append(total.Calls, call)
	}
	padding.Rows = nullRow(padding.Output)
	padded.Inputs = []plan.Node{input, padding}
	b := p.group(total).Wrap()
	b.Where = append(b.Where, fmt.Sprintf("(%s > 0 OR %s = %dL)", p.Name(rows.Column), p.Name(total.GroupingID), int64(1)<<len(n.Keys)-1))
	return b
}

func (p *printer) OwnWindow(n *plan.Window) *sqlprint.Block {
	return p.Window(n, func(b *sqlprint.Block, call *plan.WindowCall) string {
		pinned := *call
		pinned.AggregateCall = p.pinArgs(b, call.AggregateCall)
		pinned.PartitionBy, pinned.OrderBy = slices.Clone(call.PartitionBy), slices.Clone(call.OrderBy)
		for i, e := range pinned.PartitionBy {
			pinned.PartitionBy[i] = p.pin(b, e)
		}
		for i, key := range pinned.OrderBy {
			pinned.OrderBy[i].Expr = p.pin(b, key.Expr)
		}
		return p.exprs.Window(&pinned)
	})
}
