package analyzer

import (
	"slices"
	"strconv"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// A grouping collects the keys and aggregates of a query block. The block's expressions are first analyzed over its
// input, with a column standing for each aggregate; restate then puts the keys' columns in place of the keys.
type grouping struct {
	input    plan.Node
	explicit bool // there is a GROUP BY
	keys     []plan.Assignment
	calls    []plan.AggregateCall
	sets     [][]int
	id       *plan.Column

	inputColumns map[*plan.Column]bool
}

func (g *grouping) active() bool { return g.explicit || len(g.calls) > 0 }

func (g *grouping) node() plan.Node {
	if len(g.keys) == 0 && len(g.calls) == 0 {
		return oneRow()
	}
	return &plan.Aggregate{Input: g.input, Keys: g.keys, Calls: g.calls, Sets: g.sets, GroupingID: g.id}
}

func (g *grouping) keyIndex(expr plan.Expr) int {
	return slices.IndexFunc(g.keys, func(key plan.Assignment) bool { return plan.Equal(key.Expr, expr) })
}

// groupKey returns the only key that is a column of the name, if any. Grouping leaves no other column to be meant.
func (s scope) groupKey(name string) (found *binding) {
	if s.grouping == nil || s.columns == nil {
		return nil
	}
	for _, i := range s.columns.byName[name] {
		if n := &s.columns.names[i]; s.grouping.keyIndex(n.expr) >= 0 {
			if found != nil {
				return nil
			}
			found = n
		}
	}
	return found
}

// Hive's limit on keys, and ours on the sets that a CUBE makes of them.
const (
	maxGroupingKeys = 63
	maxCubeKeys     = 12
)

func (b *builder) groupBy(sel *syntax.Select, s scope) {
	g, clause := s.grouping, sel.GroupBy
	if clause == nil {
		return
	}
	g.explicit = true
	s.grouping, s.windows, s.subqueries = nil, nil, false
	addKey := func(key plan.Expr) int {
		if at := g.keyIndex(key); at >= 0 {
			return at
		}
		name := "_key" + strconv.Itoa(len(g.keys))
		if column, ok := key.(*plan.Column); ok {
			name = column.Name
		}
		g.keys = append(g.keys, plan.Assignment{Column: b.newColumn(name, key.ResultType()), Expr: key})
		return len(g.keys) - 1
	}
	for _, key := range clause.Keys {
		addKey(b.groupKey(key, sel, s))
	}
	declared := len(g.keys)
	for _, written := range clause.Sets {
		set := []int{}
		for _, key := range written {
			set = append(set, addKey(b.groupKey(key, sel, s)))
			if declared > 0 && len(g.keys) > declared {
				fail(errorNear(hiveerr.SetNotInGroupBy, key))
			}
		}
		slices.Sort(set)
		if set = slices.Compact(set); !slices.ContainsFunc(g.sets, func(known []int) bool { return slices.Equal(known, set) }) {
			g.sets = append(g.sets, set)
		}
	}
	switch {
	case clause.Rollup:
		g.sets = rollup(len(g.keys))
	case clause.Cube:
		g.sets = cube(len(g.keys))
	case len(g.sets) == 1 && len(g.sets[0]) == 0:
		fail(hiveerr.EmptyGroupingSets.At(sel.Pos, ""))
	}
	if g.sets != nil {
		if len(g.keys) > maxGroupingKeys {
			fail(hiveerr.TooManyGroupingKeys.At(sel.Pos, ""))
		}
		g.id = b.newColumn("grouping__id", types.BigInt)
	}
}

// groupKey analyzes a key, which the settings may let be a position in the select list.
func (b *builder) groupKey(key syntax.Expr, sel *syntax.Select, s scope) plan.Expr {
	n, ok := position(key)
	if !ok || !b.enabled(settings.GroupByPosition) && !b.enabled(settings.AnyByPosition) {
		return b.expr(key, s)
	}
	if n < 1 || n > len(sel.Items) {
		fail(hiveerr.GroupByPosition.At(key.Where().Pos, strconv.Itoa(n)).Because("the select list is indexed from 1 to %d", len(sel.Items)))
	}
	return b.expr(sel.Items[n-1].Expr, s)
}

func rollup(keys int) [][]int {
	sets := [][]int{{}}
	for key := range keys {
		sets = append(sets, append(slices.Clone(sets[key]), key))
	}
	return sets
}

func cube(keys int) [][]int {
	if keys > maxCubeKeys {
		fail(hiveerr.Semantic("CUBE takes at most %d keys, not %d", maxCubeKeys, keys))
	}
	sets := [][]int{{}}
	for key := range keys {
		for _, set := range sets {
			sets = append(sets, append(slices.Clone(set), key))
		}
	}
	return sets
}

// aggregate analyzes a call of an aggregate function and returns the column that stands for it.
func (b *builder) aggregate(f *function.Func, call *syntax.Call, s scope) plan.Expr {
	g := s.grouping
	if g == nil && s.grouped != nil {
		return b.aggregate(f, call, *s.grouped)
	} else if g == nil {
		fail(hiveerr.AggregateMisplaced.At(call.Pos, call.Name))
	}
	s.grouping, s.grouped, s.windows, s.aliases, s.subqueries = nil, nil, nil, nil, false
	added := b.aggregateCall(f, call, s)
	if at := slices.IndexFunc(g.calls, func(known plan.AggregateCall) bool { return sameAggregate(known, added) }); at >= 0 {
		return g.calls[at].Column
	}
	g.calls = append(g.calls, added)
	return added.Column
}

func (b *builder) aggregateCall(f *function.Func, call *syntax.Call, s scope) plan.AggregateCall {
	bound, ok := b.bindCall(f, call, s).(*plan.Call)
	if !ok || len(bound.Parts) == 0 {
		fail(errorAt(call, "%s cannot aggregate in this form", call.Name))
	}
	return plan.AggregateCall{Column: b.newColumn(call.Name, bound.Result), Call: bound, Distinct: call.Distinct}
}

// impliedAggregate calls an aggregate or window function that the statement implies.
func (b *builder) impliedAggregate(name string, at syntax.Node, args ...plan.Expr) plan.AggregateCall {
	call := b.builtin(name, at, args...).(*plan.Call)
	return plan.AggregateCall{Column: b.newColumn(name, call.Result), Call: call}
}

func sameAggregate(a, b plan.AggregateCall) bool {
	return a.Distinct == b.Distinct && plan.Equal(a.Call, b.Call)
}

// groupingBits analyzes grouping(key, ...).
func (b *builder) groupingBits(call *syntax.Call, s scope) plan.Expr {
	g := s.grouping
	if g == nil || !g.explicit {
		fail(errorAt(call, "grouping() needs a GROUP BY"))
	}
	args := []plan.Expr{integer(0, types.BigInt)}
	if g.id != nil {
		args[0] = g.id
	}
	for _, arg := range call.Args {
		at := g.keyIndex(b.expr(arg, s))
		if at < 0 {
			fail(errorNear(hiveerr.GroupingNotKey, arg))
		}
		args = append(args, integer(int64(len(g.keys)-1-at), types.Int))
	}
	return b.builtin("grouping", call, args...)
}

// ungrouped returns a column of the input that the expression reads other than through a key, or nil.
// It does not look into subqueries.
func (g *grouping) ungrouped(expr plan.Expr) *plan.Column {
	if g.keyIndex(expr) >= 0 {
		return nil
	}
	if column, ok := expr.(*plan.Column); ok && g.isInput(column) {
		return column
	}
	for _, operand := range plan.Operands(expr) {
		if column := g.ungrouped(operand); column != nil {
			return column
		}
	}
	return nil
}

func (g *grouping) isInput(column *plan.Column) bool {
	if g.inputColumns == nil {
		g.inputColumns = map[*plan.Column]bool{}
		for _, c := range g.input.Columns() {
			g.inputColumns[c] = true
		}
	}
	return g.inputColumns[column]
}

// restate rewrites a block's expressions to read the groups in place of the input.
func (g *grouping) restate(blk *block, sel *syntax.Select, q *syntax.Query) {
	restate := func(expr *plan.Expr, code hiveerr.Code, at syntax.Node) {
		_, constant := (*expr).(*plan.Literal)
		*expr = plan.Replace(*expr, func(e plan.Expr) plan.Expr {
			// A constant key is the same as the constant, unless a grouping set leaves it out.
			if _, literal := e.(*plan.Literal); literal && (!constant || g.sets == nil) {
				return e
			}
			if key := g.keyIndex(e); key >= 0 {
				return g.keys[key].Column
			}
			if column, ok := e.(*plan.Column); ok && g.isInput(column) {
				fail(code.At(at.Where().Pos, column.Name))
			}
			return nil
		})
	}
	for i := range blk.items {
		restate(&blk.items[i].expr, hiveerr.NotInGroupBy, blk.items[i].at)
	}
	if blk.having != nil {
		restate(&blk.having, hiveerr.NotInGroupBy, sel.Having)
	}
	if blk.qualify != nil {
		restate(&blk.qualify, hiveerr.NotInGroupBy, sel.Qualify)
	}
	for i := range blk.order {
		restate(&blk.order[i].Expr, hiveerr.InvalidName, q.OrderBy[i].Expr)
	}
	for i := range blk.scope.windows.calls {
		for _, expr := range blk.scope.windows.calls[i].Exprs() {
			restate(expr, hiveerr.NotInGroupBy, sel)
		}
	}
}
