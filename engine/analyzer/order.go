package analyzer

import (
	"slices"
	"strconv"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// orderingOf returns what a query's rows are sorted by. As in Hive with one reducer, SORT BY and CLUSTER BY sort
// all the rows. DISTRIBUTE BY alone sorts too, which keeps equal keys together.
func orderingOf(q *syntax.Query) []syntax.SortKey {
	switch {
	case len(q.OrderBy) > 0:
		return q.OrderBy
	case len(q.SortBy) > 0:
		return slices.Concat(q.SortBy, ascending(q.DistributeBy))
	case len(q.ClusterBy) > 0:
		return ascending(q.ClusterBy)
	}
	return ascending(q.DistributeBy)
}

// ascending returns the order in which Hive's shuffle leaves keys.
func ascending(exprs []syntax.Expr) []syntax.SortKey {
	keys := make([]syntax.SortKey, len(exprs))
	for i, expr := range exprs {
		keys[i] = syntax.SortKey{Expr: expr, NullsFirst: true}
	}
	return keys
}

func checkOrderingClauses(q *syntax.Query) {
	order, sort, cluster, distribute := len(q.OrderBy) > 0, len(q.SortBy) > 0, len(q.ClusterBy) > 0, len(q.DistributeBy) > 0
	switch {
	case cluster && distribute:
		fail(hiveerr.ClusterAndDistribute.At(q.Pos, ""))
	case order && distribute:
		fail(hiveerr.OrderAndDistribute.At(q.Pos, ""))
	case cluster && sort:
		fail(hiveerr.ClusterAndSort.At(q.Pos, ""))
	case order && sort:
		fail(hiveerr.OrderAndSort.At(q.Pos, ""))
	case cluster && order:
		fail(hiveerr.ClusterAndOrder.At(q.Pos, ""))
	}
}

// ordering analyzes a query's ordering clauses, in which a number may be the position of one of its columns.
// Beside SORT BY, the keys of DISTRIBUTE BY come last, where they only break ties.
func (b *builder) ordering(q *syntax.Query, column func(int) plan.Expr, columns int, analyze func(syntax.Expr) plan.Expr) []plan.SortKey {
	checkOrderingClauses(q)
	b.checkOrderHasLimit(q)
	byPosition := len(q.OrderBy)+len(q.SortBy) > 0 && (b.enabled(settings.OrderByPosition) || b.enabled(settings.AnyByPosition))
	return b.sortKeys(orderingOf(q), func(e syntax.Expr) plan.Expr {
		n, ok := position(e)
		if !ok || !byPosition {
			return analyze(e)
		}
		if n < 1 || n > columns {
			fail(hiveerr.OrderByPosition.At(e.Where().Pos, strconv.Itoa(n)).Because("the select list is indexed from 1 to %d", columns))
		}
		return column(n - 1)
	})
}

// position returns the value of an expression that is a plain whole number.
func position(expr syntax.Expr) (int, bool) {
	literal, ok := expr.(*syntax.Literal)
	if !ok || literal.Kind != syntax.NumberLiteral {
		return 0, false
	}
	n, err := strconv.Atoi(literal.Text)
	return n, err == nil
}

func (b *builder) sortKeys(keys []syntax.SortKey, analyze func(syntax.Expr) plan.Expr) []plan.SortKey {
	result := make([]plan.SortKey, len(keys))
	for i, key := range keys {
		result[i] = plan.SortKey{Expr: analyze(key.Expr), Order: b.order(key)}
	}
	return result
}

func (b *builder) order(key syntax.SortKey) function.Order {
	nullsFirst := key.NullsFirst || !key.NullsLast && key.Descending == b.enabled(settings.NullsLast)
	return function.Order{Descending: key.Descending, NullsFirst: nullsFirst}
}

// orderAndLimit applies a query's last clauses to rows of which they see only the output.
func (b *builder) orderAndLimit(r relation, q *syntax.Query, outer scope) relation {
	if len(orderingOf(q)) > 0 {
		s := outer.over(r.names)
		s.aliases = map[string]plan.Expr{}
		for _, n := range slices.Backward(r.names) {
			if n.table == "" {
				s.aliases[n.name] = n.expr
			}
		}
		r.node = sorted(r.node, b.ordering(q, func(i int) plan.Expr { return r.names[i].expr }, len(r.names),
			func(e syntax.Expr) plan.Expr { return b.expr(e, s) }))
	}
	b.checkOffsetHasOrder(q)
	r.node = limited(r.node, q)
	return r
}

func sorted(input plan.Node, keys []plan.SortKey) plan.Node {
	if keys = varyingKeys(keys); len(keys) == 0 {
		return input
	}
	return &plan.Sort{Input: input, Keys: keys}
}

func varyingKeys(keys []plan.SortKey) (varying []plan.SortKey) {
	for _, key := range keys {
		if !plan.IsConstant(key.Expr) {
			varying = append(varying, key)
		}
	}
	return varying
}

func limited(input plan.Node, q *syntax.Query) plan.Node {
	if q.Limit == nil {
		return input
	}
	return &plan.Limit{Input: input, Offset: q.Limit.Offset, Count: q.Limit.Count}
}
