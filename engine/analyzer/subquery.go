package analyzer

import (
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

var oppositeComparisons = map[string]string{"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

func (b *builder) subquery(sub *syntax.Subquery, s scope) plan.Expr {
	if !s.subqueries {
		fail(hiveerr.SubqueryMisplaced.At(sub.Pos, "").Because("Subqueries may stand only in WHERE, HAVING and a select list without DISTINCT, and not within an aggregate"))
	}
	inner := scope{database: s.database, ctes: s.ctes, columns: s.columns.local()}
	if s.grouping != nil && s.grouping.explicit {
		inner.grouped = &s
	}
	r := b.query(sub.Query, inner)
	if sub.Kind == syntax.ExistsSubquery {
		return &plan.Subquery{Kind: plan.Exists, Input: r.node}
	}
	if len(r.names) != 1 {
		fail(hiveerr.InvalidSubquery.At(sub.Pos, "").Because("SubQuery can contain only 1 item in Select List, not %d", len(r.names)))
	}
	if sub.Kind == syntax.ScalarSubquery {
		return &plan.Subquery{Kind: plan.Scalar, Input: r.node}
	}
	opposite, known := oppositeComparisons[sub.Op]
	if !known || sub.Kind == syntax.AllSubquery && sub.Op == "=" || sub.Kind == syntax.AnySubquery && sub.Op == "<>" {
		fail(hiveerr.InvalidSubquery.At(sub.Pos, "").Because("Invalid operator:%s", sub.Op))
	}
	s.subqueries = false
	left := b.expr(sub.Left, s)
	operand := b.operandType(sub.Op, sub, left, r.names[0].expr)
	test := &plan.Subquery{
		Kind: plan.Any, Op: sub.Op, Left: []plan.Expr{b.cast(left, operand)},
		Input: b.castColumns(r, []types.Field{{Type: operand}}).node,
	}
	if sub.Kind == syntax.AllSubquery {
		test.Op = opposite
		return b.builtin("not", sub, test)
	}
	return test
}
