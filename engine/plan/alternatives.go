package plan

import "slices"

// An Alternative is one operand of an OR in a join's condition. It holds only where the two lists of keys are equal.
type Alternative struct {
	Condition   Expr
	Left, Right []Expr
}

// Alternatives finds, in a condition that has no equality of its own to pair rows by, an OR of which each operand has one.
func (n *Join) Alternatives() []Alternative {
	if n.On == nil || !IsStable(n.On) || len(n.keysOf(n.On).Left) > 0 {
		return nil
	}
	for _, condition := range conjuncts(n.On) {
		var all []Alternative
		for _, operand := range disjuncts(condition) {
			all = append(all, n.keysOf(operand))
		}
		if !slices.ContainsFunc(all, func(a Alternative) bool { return len(a.Left) == 0 }) && !shareAKey(all) {
			return all
		}
	}
	return nil
}

func disjuncts(condition Expr) (all []Expr) {
	call, ok := condition.(*Call)
	if !ok || call.Name != "or" {
		return []Expr{condition}
	}
	for _, arg := range call.Args {
		all = append(all, disjuncts(arg)...)
	}
	return all
}

func (n *Join) keysOf(condition Expr) Alternative {
	a := Alternative{Condition: condition}
	for _, part := range conjuncts(condition) {
		call, ok := part.(*Call)
		if !ok || call.Name != "=" || call.UserDefined {
			continue
		}
		x, y := call.Args[0], call.Args[1]
		if readsOnly(y, n.Left) {
			x, y = y, x
		}
		if t := x.ResultType(); readsOnly(x, n.Left) && readsOnly(y, n.Right) && t.IsPrimitive() && t.Equal(y.ResultType()) {
			a.Left, a.Right = append(a.Left, x), append(a.Right, y)
		}
	}
	return a
}

func readsOnly(e Expr, node Node) bool {
	columns := node.Columns()
	return !IsConstant(e) && !Reads(e, func(c *Column) bool { return !slices.Contains(columns, c) })
}

// shareAKey reports whether one equality is in every alternative, which an engine finds by itself.
func shareAKey(all []Alternative) bool {
	for i, left := range all[0].Left {
		lacks := func(a Alternative) bool {
			at := slices.IndexFunc(a.Left, func(e Expr) bool { return Equal(e, left) })
			return at < 0 || !Equal(a.Right[at], all[0].Right[i])
		}
		if !slices.ContainsFunc(all, lacks) {
			return true
		}
	}
	return false
}
