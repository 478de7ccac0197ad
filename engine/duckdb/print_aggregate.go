package duckdb

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

// pin returns e for use above a readable block. An expression that must not be repeated becomes one of the
// block's items, so the caller then wraps the block if it computes.
func (p *printer) pin(b *block, e plan.Expr) fragment {
	f := p.expr(e)
	if !f.repeatable(maxRepeatedValue) {
		return fragment{sql: p.compute(b, f.sql), atom: true}
	}
	return f
}

// An aggregateInput is the printed arguments of an aggregate or window call.
type aggregateInput struct {
	*plan.AggregateCall
	args []fragment
}

func (p *printer) aggregateInput(b *block, call *plan.AggregateCall) aggregateInput {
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

func (p *printer) aggregate(n *plan.Aggregate) *block {
	b := p.node(n.Input).readable()
	available := b.byName()
	keys := make([]string, len(n.Keys))
	for i, key := range n.Keys {
		keys[i] = p.expr(key.Expr).sql
		// A key of a grouping set differs from the column that it is made of: other sets have NULL for it.
		if available[keys[i]].name == "" || n.Sets != nil {
			keys[i] = p.compute(b, keys[i])
		}
		p.aliases[key.Column.ID] = keys[i]
	}
	inputs := make([]aggregateInput, len(n.Calls))
	for i := range n.Calls {
		inputs[i] = p.aggregateInput(b, &n.Calls[i])
	}
	b = b.readable()
	order := b.order
	b.order, b.grouped = nil, true
	b.items = sourceBlock("", distinct(keys)).items
	b.groupBy = strings.Join(b.names(), ", ")
	if n.Sets != nil {
		p.groupingSets(b, n, keys)
	}
	for _, in := range inputs {
		sql := p.combine(in, func(part function.Part) string { return inputOrder(in, part, order) }, "")
		b.items = append(b.items, item{p.name(in.Column), sql})
	}
	if b.groupBy == "" {
		b.groupBy = "()"
	}
	return b
}

func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// seesOrder has DuckDB's aggregates whose result depends on the order of their rows.
var seesOrder = map[string]bool{
	"list": true, "array_agg": true, "string_agg": true, "first": true, "last": true, "any_value": true,
}

// inputOrder keeps the order of a sorted subquery for collect_list and its like, as Hive's single reducer does.
func inputOrder(in aggregateInput, part function.Part, order []orderKey) string {
	if len(order) == 0 || !seesOrder[part.Func] || in.Distinct || strings.Contains(part.Args, "ORDER BY") {
		return ""
	}
	return " ORDER BY " + orderList(order)
}

func (p *printer) groupingSets(b *block, n *plan.Aggregate, keys []string) {
	used := make([]bool, len(keys))
	sets := make([]string, len(n.Sets))
	for i, set := range n.Sets {
		names := make([]string, len(set))
		for j, key := range set {
			names[j], used[key] = keys[key], true
		}
		sets[i] = "(" + strings.Join(names, ", ") + ")"
	}
	b.groupBy = "GROUPING SETS (" + strings.Join(sets, ", ") + ")"
	id := "0::BIGINT"
	for i, key := range n.Keys {
		bit := "GROUPING(" + keys[i] + ")"
		if !used[i] {
			b.items[i] = item{p.newName("x"), cast("NULL", key.Column.Type)}
			p.aliases[key.Column.ID], bit = b.items[i].name, "1"
		}
		id += fmt.Sprintf(" | (%s * (%d)::BIGINT)", bit, int64(1)<<(len(keys)-1-i))
	}
	if n.GroupingID != nil {
		b.items = append(b.items, item{p.name(n.GroupingID), id})
	}
}

func (p *printer) window(n *plan.Window) *block {
	b := p.node(n.Input)
	if b.computes() || b.limit != "" || len(b.order) > 0 {
		b = b.wrap()
	}
	names := b.names()
	inputs, overs := make([]aggregateInput, len(n.Calls)), make([]string, len(n.Calls))
	for i := range n.Calls {
		inputs[i], overs[i] = p.aggregateInput(b, &n.Calls[i].AggregateCall), p.over(b, &n.Calls[i])
	}
	b = b.readable()
	b.items = sourceBlock("", names).items
	for i, call := range n.Calls {
		nulls := func(function.Part) string {
			if call.IgnoreNulls {
				return " IGNORE NULLS"
			}
			return ""
		}
		b.items = append(b.items, item{p.name(call.Column), p.combine(inputs[i], nulls, overs[i])})
	}
	return b
}

func (p *printer) over(b *block, call *plan.WindowCall) string {
	var clauses, partition []string
	for _, e := range call.PartitionBy {
		partition = append(partition, p.pin(b, e).sql)
	}
	if len(partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+strings.Join(partition, ", "))
	}
	var order []orderKey
	for _, key := range call.OrderBy {
		order = append(order, orderKey{p.pin(b, key.Expr).sql, direction(key.Order)})
	}
	frame := ""
	if call.Frame != nil {
		frame = frameClause(call, order)
	}
	if len(order) > 0 {
		clauses = append(clauses, "ORDER BY "+orderList(order))
	}
	return " OVER (" + strings.TrimSpace(strings.Join(clauses, " ")+frame) + ")"
}

// frameClause may widen the order's key, so that adding an offset to it cannot overflow.
func frameClause(call *plan.WindowCall, order []orderKey) string {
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
		order[0].name += "::HUGEINT"
	case key.IsFloating():
		order[0].name = cast(order[0].name, types.Double)
	case key.Kind == types.KindDecimal:
		order[0].name = cast(order[0].name, types.Decimal(types.MaxPrecision, key.Scale))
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
	bound := func(b plan.Bound, unbounded string) string {
		offset := big.NewInt(b.Offset)
		distance := offset.Abs(offset).Lsh(offset, shift).String()
		switch {
		case b.Unbounded:
			return "UNBOUNDED " + unbounded
		case b.Offset < 0:
			return distance + " PRECEDING"
		case b.Offset > 0:
			return distance + " FOLLOWING"
		}
		return "CURRENT ROW"
	}
	return " BETWEEN " + bound(frame.Start, "PRECEDING") + " AND " + bound(frame.End, "FOLLOWING")
}
