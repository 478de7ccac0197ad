package duckdb

import (
	"math/big"
	"strings"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/types"
)

// pin returns e for use above a readable block. An expression that must not be repeated becomes one of the
// block's items, so the caller then wraps the block if it computes.
func (p *printer) pin(b *sqlprint.Block, e plan.Expr) fragment {
	f := p.expr(e)
	if !f.repeatable(maxRepeatedValue) {
		return fragment{sql: p.Compute(b, f.sql), atom: true}
	}
	return f
}

// An aggregateInput is the printed arguments of an aggregate or window call.
type aggregateInput struct {
	*plan.AggregateCall
	args []fragment
}

func (p *printer) aggregateInput(b *sqlprint.Block, call *plan.AggregateCall) aggregateInput {
	in := aggregateInput{AggregateCall: call}
	for _, arg := range call.Call.Args {
		in.args = append(in.args, p.pin(b, arg))
	}
	return in
}

// combine returns the call's result from its parts. modifier gives what follows a part's arguments inside the
// parentheses, and over follows each part.
func (p *printer) combine(in aggregateInput, modifier func(function.Part) string, over string) string {
	call := in.Call
	parts := make([]fragment, len(call.Parts))
	partTypes := make([]types.T, len(call.Parts))
	inputs := template{args: in.args, result: call.Result}
	for i, part := range call.Parts {
		sql := inputs.fill(part.Args)
		if in.Distinct {
			sql = "DISTINCT " + sql
		}
		sql = part.Func + "(" + sql + modifier(part) + ")"
		if part.Filter != "" {
			sql += " FILTER (WHERE " + inputs.fill(part.Filter) + ")"
		}
		// DuckDB computes equal aggregates once, so a template may repeat a part.
		parts[i], partTypes[i] = fragment{sql: cast(sql+over, part.Type), atom: true, aggregate: true}, part.Type
	}
	if call.DuckDB == "" && call.Kernel == nil && len(parts) == 1 {
		if native.TypeName(partTypes[0]) == native.TypeName(call.Result) {
			return parts[0].sql
		}
		return cast(parts[0].sql, call.Result)
	}
	return p.apply(call, parts, partTypes).sql
}

func (p *printer) OwnAggregate(n *plan.Aggregate) *sqlprint.Block {
	b := p.Aggregate(n, p.Node(n.Input), func(b *sqlprint.Block, call *plan.AggregateCall) func([]sqlprint.OrderKey) string {
		in := p.aggregateInput(b, call)
		return func(order []sqlprint.OrderKey) string {
			return p.combine(in, func(part function.Part) string { return inputOrder(in, part, order) }, "")
		}
	})
	if b.GroupBy == "" {
		b.GroupBy = "()"
	}
	return b
}

// seesOrder has DuckDB's aggregates whose result depends on the order of their rows.
var seesOrder = map[string]bool{
	"list": true, "array_agg": true, "string_agg": true, "first": true, "last": true, "any_value": true,
}

// inputOrder keeps the order of a sorted subquery for collect_list and its like, as Hive's single reducer does.
func inputOrder(in aggregateInput, part function.Part, order []sqlprint.OrderKey) string {
	if len(order) == 0 || !seesOrder[part.Func] || in.Distinct || strings.Contains(part.Args, "ORDER BY") {
		return ""
	}
	return " ORDER BY " + sqlprint.OrderList(order)
}

func (p *printer) OwnWindow(n *plan.Window) *sqlprint.Block {
	return p.Window(n, func(b *sqlprint.Block, call *plan.WindowCall) string {
		nulls := func(function.Part) string {
			if call.IgnoreNulls {
				return " IGNORE NULLS"
			}
			return ""
		}
		in := p.aggregateInput(b, &call.AggregateCall)
		return p.combine(in, nulls, sqlprint.Over(call, func(e plan.Expr) string { return p.pin(b, e).sql }, frameClause))
	})
}

// frameClause may widen the order's key, so that adding an offset to it cannot overflow.
func frameClause(call *plan.WindowCall, order []sqlprint.OrderKey) string {
	frame := *call.Frame
	if !frame.Range {
		return " ROWS" + frameBounds(frame, 0)
	}
	key := types.Void
	if len(call.OrderBy) == 1 {
		key = call.OrderBy[0].Expr.ResultType()
	}
	measured := !frame.Start.Unbounded && frame.Start.Offset != 0 || !frame.End.Unbounded && frame.End.Offset != 0
	switch {
	case !measured, key.Kind == types.KindDate:
	case key.IsInteger():
		order[0].Name += "::HUGEINT"
	case key.IsFloating():
		order[0].Name = cast(order[0].Name, types.Double)
	case key.Kind == types.KindDecimal:
		order[0].Name = cast(order[0].Name, types.Decimal(types.MaxPrecision, key.Scale))
	case key.IsDateTime():
		return " RANGE" + frameBounds(frame, secondsShift)
	default: // Hive puts unequal values of the other types at no finite distance.
		frame.Start.Offset, frame.End.Offset = 0, 0
	}
	return " RANGE" + frameBounds(frame, 0)
}

// secondsShift is the place of the seconds in the HUGEINT that holds a timestamp.
const secondsShift = 64

func frameBounds(frame plan.Frame, shift uint) string {
	return sqlprint.FrameBounds(frame, func(distance *big.Int) string { return distance.Lsh(distance, shift).String() })
}
