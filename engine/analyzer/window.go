package analyzer

import (
	"fmt"
	"math"
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// A windowing collects the window functions of a query block.
type windowing struct {
	named map[string]*syntax.WindowSpec
	calls []plan.WindowCall
}

func newWindowing(definitions []syntax.NamedWindow) *windowing {
	w := &windowing{named: map[string]*syntax.WindowSpec{}}
	for _, definition := range definitions {
		if w.named[definition.Name.Name] != nil {
			fail(errorAt(definition.Name, "Duplicate definition of window %s is not allowed", definition.Name.Name))
		}
		w.named[definition.Name.Name] = definition.Spec
	}
	return w
}

// node computes the calls over the input. One that reads another's result goes in a later step.
func (w *windowing) node(input plan.Node) plan.Node {
	var step *plan.Window
	for _, call := range w.calls {
		if step == nil || slices.ContainsFunc(call.Exprs(), func(e *plan.Expr) bool { return readsCall(*e, step.Calls) }) {
			step = &plan.Window{Input: input}
			input = step
		}
		step.Calls = append(step.Calls, call)
	}
	return input
}

func (w *windowing) usedBy(expr plan.Expr) bool { return readsCall(expr, w.calls) }

func readsCall(expr plan.Expr, calls []plan.WindowCall) bool {
	return plan.Reads(expr, func(c *plan.Column) bool {
		return slices.ContainsFunc(calls, func(call plan.WindowCall) bool { return call.Column == c })
	})
}

// isOfLastWindow reports whether a column is a call over the partitioning and order that appeared last.
func (w *windowing) isOfLastWindow(column *plan.Column) bool {
	var last plan.WindowCall
	for i, call := range w.calls {
		if !slices.ContainsFunc(w.calls[:i], func(earlier plan.WindowCall) bool { return sameWindow(earlier, call) }) {
			last = call
		}
	}
	return slices.ContainsFunc(w.calls, func(call plan.WindowCall) bool { return call.Column == column && sameWindow(call, last) })
}

func sameWindow(a, b plan.WindowCall) bool {
	return slices.EqualFunc(a.PartitionBy, b.PartitionBy, plan.Equal) &&
		slices.EqualFunc(a.OrderBy, b.OrderBy, func(x, y plan.SortKey) bool { return x.Order == y.Order && plan.Equal(x.Expr, y.Expr) })
}

// resolve fills in what a window takes from the named windows that it builds on.
func (w *windowing) resolve(written *syntax.WindowSpec) *syntax.WindowSpec {
	spec := *written
	for steps := 0; spec.Base.Name != ""; steps++ {
		base := w.named[spec.Base.Name]
		switch {
		case base == nil:
			fail(errorAt(spec.Base, "Window %s is not defined", spec.Base.Name))
		case steps > len(w.named):
			fail(errorAt(spec.Base, "Cycle in Window references through %s", spec.Base.Name))
		}
		spec.Base = base.Base
		if spec.PartitionBy == nil {
			spec.PartitionBy = base.PartitionBy
		}
		if spec.OrderBy == nil {
			spec.OrderBy = base.OrderBy
		}
		if spec.Frame == nil {
			spec.Frame = base.Frame
		}
	}
	return &spec
}

var (
	rankingFunctions = []string{"row_number", "rank", "dense_rank", "percent_rank", "cume_dist"}
	offsetFunctions  = []string{"lead", "lag"}
	edgeFunctions    = []string{"first_value", "last_value"}
)

// windowCall analyzes a call over a window and returns the column that stands for it.
func (b *builder) windowCall(f *function.Func, written *syntax.Call, over *syntax.WindowSpec, s scope) plan.Expr {
	w := s.windows
	if w == nil {
		fail(hiveerr.InvalidColumn.At(written.Pos, written.Name).
			Because("a window function may stand only in the select list, QUALIFY and ORDER BY"))
	}
	spec := w.resolve(over)
	call := *written
	result := plan.WindowCall{IgnoreNulls: call.Nulls == syntax.IgnoreNulls}
	switch {
	case slices.Contains(rankingFunctions, f.Name) && f.Name != "row_number":
		call.Args = nil // Old scripts repeat the order keys here.
	case slices.Contains(edgeFunctions, f.Name) && len(call.Args) == 2:
		skip := b.constant(b.expr(call.Args[1], s))
		if skip == nil || skip.Type.Kind != types.KindBoolean {
			fail(errorNear(hiveerr.ArgumentType, call.Args[1]).Because("the second argument of %s must be a boolean constant", f.Name))
		}
		call.Args, result.IgnoreNulls = call.Args[:1], result.IgnoreNulls || skip.Bools[0]
	}
	s.window = nil
	result.PartitionBy = slices.DeleteFunc(b.exprs(spec.PartitionBy, s), plan.IsConstant)
	result.OrderBy = varyingKeys(b.sortKeys(spec.OrderBy, func(e syntax.Expr) plan.Expr { return b.expr(e, s) }))
	if spec.Frame != nil {
		result.Frame = frame(spec.Frame, result.OrderBy)
		if f := spec.Frame; f.Range && len(spec.OrderBy) == 0 && (bound(f.Start).Offset != 0 || bound(f.End).Offset != 0) {
			fail(errorAt(f, "RANGE with offset PRECEDING/FOLLOWING requires at least one ORDER BY column"))
		}
		whole := result.Frame.Start.Unbounded && result.Frame.End.Unbounded
		if f.Kind == function.Window && !slices.Contains(edgeFunctions, f.Name) && !whole {
			fail(errorAt(spec.Frame, "%s takes no window frame", f.Name))
		}
	}
	if f.Kind == function.Aggregate {
		s.window = &syntax.WindowSpec{PartitionBy: spec.PartitionBy, OrderBy: spec.OrderBy}
	}
	result.AggregateCall = b.aggregateCall(f, &call, s)
	result.Column.Name = fmt.Sprintf("%s_window_%d", call.Name, len(w.calls))
	for _, known := range w.calls {
		sameFrame := known.Frame == result.Frame || known.Frame != nil && result.Frame != nil && *known.Frame == *result.Frame
		if sameFrame && known.IgnoreNulls == result.IgnoreNulls && sameWindow(known, result) && sameAggregate(known.AggregateCall, result.AggregateCall) {
			return known.Column
		}
	}
	w.calls = append(w.calls, result)
	return result.Column
}

func frame(written *syntax.Frame, order []plan.SortKey) *plan.Frame {
	start, end := written.Start, written.End
	switch {
	case start.Unbounded && start.Side > 0:
		fail(errorAt(written, "Start of a WindowFrame cannot be UNBOUNDED FOLLOWING"))
	case end.Unbounded && end.Side < 0:
		fail(errorAt(written, "End of a WindowFrame cannot be UNBOUNDED PRECEDING"))
	case distance(start) > distance(end):
		fail(errorAt(written, "Window range invalid, start boundary is greater than end boundary"))
	}
	result := &plan.Frame{Range: written.Range, Start: bound(start), End: bound(end)}
	if !written.Range || result.Start.Offset == 0 && result.End.Offset == 0 {
		return result
	}
	if len(order) > 1 {
		fail(errorAt(written, "Range value based Window Frame can have only 1 Sort Key"))
	}
	// Values that have no distance are within any range of their equals only.
	if len(order) == 0 || !order[0].Expr.ResultType().IsNumeric() && !order[0].Expr.ResultType().IsDateTime() {
		result.Start.Offset, result.End.Offset = 0, 0
	}
	return result
}

func distance(b syntax.Bound) int64 {
	if b.Unbounded {
		return int64(b.Side) * math.MaxInt64
	}
	return int64(b.Side) * b.Amount
}

func bound(b syntax.Bound) plan.Bound {
	if b.Unbounded {
		return plan.Bound{Unbounded: true}
	}
	return plan.Bound{Offset: distance(b)}
}
