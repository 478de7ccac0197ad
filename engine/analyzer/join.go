package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
)

var joinKinds = map[syntax.JoinKind]plan.JoinKind{
	syntax.InnerJoin: plan.InnerJoin, syntax.CrossJoin: plan.InnerJoin,
	syntax.LeftJoin: plan.LeftJoin, syntax.RightJoin: plan.RightJoin, syntax.FullJoin: plan.FullJoin,
	syntax.SemiJoin: plan.SemiJoin, syntax.AntiJoin: plan.AntiJoin,
}

func (b *builder) join(join *syntax.Join, outer scope) relation {
	left, right := b.from(join.Left, outer), b.from(join.Right, outer)
	requireNewAliases(left.names, right.names, join.Right)
	node := &plan.Join{Kind: joinKinds[join.Kind], Left: left.node, Right: right.node}
	names := slices.Concat(left.names, right.names)
	switch {
	case join.On != nil:
		node.On = b.condition(join.On, outer.over(names))
	case len(join.Using) > 0:
		node.On, names = b.using(join, left.names, right.names)
	}
	if node.Kind == plan.SemiJoin || node.Kind == plan.AntiJoin {
		names = left.names
	}
	return relation{node, names}
}

func requireNewAliases(known, added []binding, at syntax.Node) {
	aliases := map[string]bool{}
	for _, n := range added {
		aliases[n.table] = true
	}
	for _, n := range known {
		if n.table != "" && aliases[n.table] {
			fail(hiveerr.AmbiguousAlias.At(at.Where().Pos, n.table))
		}
	}
}

// using returns the condition of a join USING columns, and its names: the shared columns first, once each.
func (b *builder) using(join *syntax.Join, left, right []binding) (plan.Expr, []binding) {
	sides := [2]*namespace{scope{}.over(slices.Clone(left)).columns, scope{}.over(slices.Clone(right)).columns}
	var equalities []plan.Expr
	var shared []binding
	for _, name := range join.Using {
		var pair [2]binding
		for i, side := range sides {
			at := slices.IndexFunc(side.names, func(n binding) bool { return n.name == name.Name && n.visibility != qualifiedOnly })
			if at < 0 {
				fail(unknownName(name, side.star("")))
			}
			found := &side.names[at]
			pair[i] = *found
			if found.visibility == merged {
				found.table = ""
			}
			found.visibility = qualifiedOnly
		}
		equalities = append(equalities, b.builtin("=", name, pair[0].expr, pair[1].expr))
		column := pair[0]
		switch join.Kind {
		case syntax.RightJoin:
			column = pair[1]
		case syntax.FullJoin:
			column.ambiguous = true // Hive's * shows the left side's value, which is not what SQL means by the name.
		default:
		}
		column.visibility = merged
		shared = append(shared, column)
	}
	return b.connect("and", join, equalities), slices.Concat(shared, sides[0].names, sides[1].names)
}
