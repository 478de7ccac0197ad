package lower

import (
	"math"
	"math/big"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/types"
)

func init() {
	for _, name := range []string{"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lead", "lag"} {
		register(map[string]rule{name: func(c *call) string {
			if c.group.window == nil {
				return hypothetical(c, name)
			}
			return name + "(" + list(c.args) + ")" + c.nullTreatment() + c.windowSpec(c.sortKeys(c.group.window.OrderBy), "")
		}})
	}
	for _, name := range []string{"first_value", "last_value"} {
		register(map[string]rule{name: func(c *call) string { return name + "(" + c.args[0] + ")" + c.nullTreatment() + c.over() }})
	}
}

// Window prints an item of a SELECT that computes a window function.
func (p *Printer) Window(w *plan.WindowCall) string {
	return p.apply(w.Call, group{distinct: w.Distinct, window: w})
}

// SortKey prints a value in a form that sorts as Hive sorts it.
func (p *Printer) SortKey(e plan.Expr) string {
	t := e.ResultType()
	if _, isLiteral := e.(*plan.Literal); isLiteral && t.IsInteger() {
		return cast(p.Expr(e), t) // Spark would take a bare number for the position of a column.
	}
	if t.Contains(types.KindMap) {
		return p.Key(p.Expr(e), t)
	}
	return p.nullsLargest(p.Expr(e), t)
}

// sortKeys gives a window that has no order a constant one, since Spark wants one for ranks and frames.
func (p *Printer) sortKeys(keys []plan.SortKey) []string {
	if len(keys) == 0 {
		return []string{"true"}
	}
	printed := make([]string, len(keys))
	for i, key := range keys {
		printed[i] = p.SortKey(key.Expr) + sqlprint.Direction(key.Order)
	}
	return printed
}

func (c *call) nullTreatment() string {
	if c.group.window.IgnoreNulls {
		return " IGNORE NULLS"
	}
	return ""
}

func (c *call) windowSpec(order []string, frame string) string {
	var clauses, partition []string
	for _, e := range c.group.window.PartitionBy {
		partition = append(partition, c.Key(c.Expr(e), e.ResultType()))
	}
	if len(partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+list(partition))
	}
	if len(order) > 0 {
		clauses = append(clauses, "ORDER BY "+list(order))
	}
	return " OVER (" + strings.Join(clauses, " ") + frame + ")"
}

// over prints the OVER clause of a function that has a frame, or nothing for an aggregate.
func (c *call) over() string {
	w := c.group.window
	switch {
	case w == nil:
		return ""
	case len(w.OrderBy) == 0 && (w.Frame == nil || w.Frame.Range || w.Frame.Start.Unbounded && w.Frame.End.Unbounded):
		return c.windowSpec(nil, "")
	case w.Frame == nil:
		return c.windowSpec(c.sortKeys(w.OrderBy), "")
	}
	frame, order := *w.Frame, c.sortKeys(w.OrderBy)
	if !frame.Start.Unbounded && !frame.End.Unbounded && frame.Start.Offset > frame.End.Offset {
		return c.refuse("A window frame that ends before it starts")
	}
	if !frame.Range {
		if max(frame.Start.Offset, -frame.Start.Offset, frame.End.Offset, -frame.End.Offset) > math.MaxInt32 {
			return c.refuse("A window frame of more than %d rows", math.MaxInt32)
		}
		return c.windowSpec(order, " ROWS"+frameBounds(frame, ""))
	}
	if (frame.Start.Unbounded || frame.Start.Offset == 0) && (frame.End.Unbounded || frame.End.Offset == 0) {
		return c.windowSpec(order, " RANGE"+frameBounds(frame, ""))
	}
	key, unit := c.measure(w.OrderBy)
	if key == "" { // Hive puts unequal values of the other types at no finite distance.
		frame.Start.Offset, frame.End.Offset = 0, 0
	} else {
		order = []string{key + sqlprint.Direction(w.OrderBy[0].Order)}
	}
	return c.windowSpec(order, " RANGE"+frameBounds(frame, unit))
}

// measure prints a range's key as a number to which an offset can be added without overflow, and what follows an
// offset's digits to give it that number's unit.
func (c *call) measure(order []plan.SortKey) (key, unit string) {
	if len(order) != 1 {
		return "", ""
	}
	switch sql, t := c.Expr(order[0].Expr), order[0].Expr.ResultType(); {
	case t.IsInteger():
		return cast(sql, types.Decimal(21, 0)), "BD"
	case t.IsFloating():
		return cast(sql, types.Double), "D"
	case t.Kind == types.KindDecimal:
		return cast(sql, types.Decimal(types.MaxPrecision, t.Scale)), "BD"
	case t.Kind == types.KindDate:
		return cast("unix_date("+sql+")", types.Decimal(21, 0)), "BD"
	case t.IsDateTime():
		return cast(nanos(sql), types.Decimal(30, 0)), "000000000BD"
	}
	return "", ""
}

func frameBounds(frame plan.Frame, unit string) string {
	return sqlprint.FrameBounds(frame, func(distance *big.Int) string { return distance.String() + unit })
}
