package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

func (b *builder) strict(check settings.Key[bool]) bool {
	return settings.Strict(check, b.Env.Settings)
}

func howToAllow(check settings.Key[bool]) string {
	return "To allow it, set " + check.Name + " to false and " + settings.MapredMode.Name + " to other than strict."
}

func (b *builder) checkOrderHasLimit(q *syntax.Query) {
	if len(q.OrderBy) > 0 && q.Limit == nil && b.strict(settings.StrictOrderBy) {
		fail(errorAt(q.OrderBy[0].Expr, "Order by-s without limit are disabled for safety reasons. %s", howToAllow(settings.StrictOrderBy)))
	}
}

func (b *builder) checkOffsetHasOrder(q *syntax.Query) {
	if len(q.OrderBy) == 0 && q.Limit != nil && q.Limit.Offset > 0 && b.strict(settings.StrictOffset) {
		fail(errorAt(q, "OFFSET without ORDER BY are disabled for safety reasons. %s", howToAllow(settings.StrictOffset)))
	}
}

func (b *builder) checkPartitionFilters(root plan.Node) {
	if !b.strict(settings.StrictPartitionFilter) {
		return
	}
	for _, scan := range plan.Scans(root) {
		if len(scan.PartitionKeys) > 0 && scan.PartitionFilter == nil {
			fail(hiveerr.NoPartitionFilter.New("%s No partition predicate for Table %q", howToAllow(settings.StrictPartitionFilter), scan.Table.Name))
		}
	}
}

// checkCartesianProducts refuses a join of a FROM clause whose sides no equality links, in ON or in the conditions above.
func (b *builder) checkCartesianProducts(node plan.Node, conditions ...plan.Expr) {
	if !b.strict(settings.StrictCartesianProduct) {
		return
	}
	switch n := node.(type) {
	case *plan.Filter:
		b.checkCartesianProducts(n.Input, append(conditions, n.Condition)...)
	case *plan.Join:
		if n.On != nil {
			conditions = append(conditions, n.On)
		}
		links := func(e plan.Expr) bool {
			call, ok := e.(*plan.Call)
			return ok && (call.Name == "=" || call.Name == "<=>") && readsFrom(call, n.Left) && readsFrom(call, n.Right)
		}
		if !slices.ContainsFunc(conditions, func(c plan.Expr) bool { return plan.Contains(c, links) }) {
			fail(hiveerr.Semantic("Cartesian products are disabled for safety reasons. %s", howToAllow(settings.StrictCartesianProduct)))
		}
		b.checkCartesianProducts(n.Left, conditions...)
		b.checkCartesianProducts(n.Right, conditions...)
	}
}

func readsFrom(expr plan.Expr, node plan.Node) bool {
	columns := node.Columns()
	return plan.Reads(expr, func(c *plan.Column) bool { return slices.Contains(columns, c) })
}
