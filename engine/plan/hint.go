package plan

import (
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/types"
)

// A hinter carries conditions down to the scans, which use them to skip partitions and rows. The filters themselves
// stay where they are, so dropping a condition on the way is always safe. It holds those that reached each SharedRef.
type hinter map[*SharedRef][]Expr

// maxHintGrowth bounds the size of an expression that is copied into a condition on its way down.
const maxHintGrowth = 50

// push says that only those of the node's rows matter for which all the conditions are true.
func (h hinter) push(node Node, conditions []Expr) {
	for _, subquery := range subqueries(node) {
		h.push(*subquery, nil)
	}
	switch n := node.(type) {
	case *Scan:
		n.takeHints(conditions)
	case *SharedRef:
		h[n] = conditions
	case *Filter:
		h.push(n.Input, slices.Concat(conditions, conjuncts(n.Condition)))
	case *Project:
		h.push(n.Input, substitute(conditions, n.Assignments))
	case *Sort:
		h.push(n.Input, conditions)
	case *Unnest:
		h.push(n.Input, conditions)
	case *Pipe:
		h.push(n.Input, restrict(conditions, n.Carried()))
	case *Join:
		h.pushJoin(n, conditions)
	case *Aggregate:
		if n.Sets != nil {
			conditions = nil
		}
		h.push(n.Input, substitute(restrict(conditions, assigned(n.Keys)), n.Keys))
	case *Window:
		h.push(n.Input, restrict(conditions, n.commonPartitionColumns()))
	case *SetOp:
		for _, input := range n.Inputs {
			h.push(input, substitute(conditions, rename(input.Columns(), n.Output)))
		}
	default:
		for _, input := range Inputs(node) {
			h.push(*input, nil)
		}
	}
}

// pushShared passes on that a row of a shared subplan matters only if it does to one of the readers.
func (h hinter) pushShared(shared *Shared, refs []*SharedRef) {
	var alternatives []Expr
	for _, ref := range refs {
		conditions := substitute(restrict(h[ref], ref.Output), rename(shared.Input.Columns(), ref.Output))
		if len(conditions) == 0 {
			h.push(shared.Input, nil)
			return
		}
		alternatives = append(alternatives, connect("and", conditions))
	}
	if either := connect("or", alternatives); size(either) <= maxHintGrowth*len(refs) {
		h.push(shared.Input, []Expr{either})
		return
	}
	h.push(shared.Input, nil)
}

func (h hinter) pushJoin(join *Join, above []Expr) {
	on := conjuncts(join.On)
	// A side that may be padded with NULLs can only skip rows by conditions that a padded row fails too.
	rejectingNull := slices.DeleteFunc(slices.Clone(above), func(c Expr) bool { return !rejectsNull(c) })
	all := slices.Concat(above, on)
	left, right := all, all
	switch join.Kind {
	case InnerJoin, SemiJoin:
		left = append(slices.Clip(all), acrossEqualities(all, all)...)
		right = left
	case LeftJoin, AntiJoin:
		left, right = above, slices.Concat(rejectingNull, on, acrossEqualities(restrict(all, join.Left.Columns()), on))
	case RightJoin:
		left, right = slices.Concat(rejectingNull, on, acrossEqualities(restrict(all, join.Right.Columns()), on)), above
	case FullJoin:
		left, right = rejectingNull, rejectingNull
	}
	h.push(join.Left, left)
	h.push(join.Right, right)
}

// acrossEqualities restates each comparison of a column with constants for the columns that equal it.
func acrossEqualities(conditions, equalities []Expr) []Expr {
	var derived []Expr
	for _, condition := range conditions {
		column, call := comparedWithConstants(condition)
		if column == nil {
			continue
		}
		for _, equality := range equalities {
			other := equalColumn(equality, column)
			if other == nil {
				continue
			}
			restated := *call
			restated.Args = append([]Expr{other}, call.Args[1:]...)
			known := func(e Expr) bool { return Equal(e, &restated) }
			if !slices.ContainsFunc(conditions, known) && !slices.ContainsFunc(derived, known) {
				derived = append(derived, &restated)
			}
		}
	}
	return derived
}

// equalColumn returns the column that the condition sets equal to the given one, if any.
func equalColumn(condition Expr, column *Column) *Column {
	if call, ok := condition.(*Call); ok && call.Name == "=" {
		if side := slices.Index(call.Args, Expr(column)); side >= 0 {
			if other, ok := call.Args[1-side].(*Column); ok && other.Type.Equal(column.Type) {
				return other
			}
		}
	}
	return nil
}

var comparisons = []string{"=", "<>", "<", "<=", ">", ">=", "in", "between", "isnotnull"}

// comparedWithConstants takes apart a comparison whose first operand is a column and whose others are constants.
func comparedWithConstants(condition Expr) (*Column, *Call) {
	call, ok := condition.(*Call)
	if !ok || !slices.Contains(comparisons, call.Name) || slices.ContainsFunc(call.Args[1:], func(e Expr) bool { return !IsConstant(e) }) {
		return nil, nil
	}
	column, _ := call.Args[0].(*Column)
	return column, call
}

func rejectsNull(condition Expr) bool {
	column, _ := comparedWithConstants(condition)
	return column != nil
}

func (n *Window) commonPartitionColumns() []*Column {
	return slices.DeleteFunc(slices.Clone(n.Input.Columns()), func(column *Column) bool {
		return slices.ContainsFunc(n.Calls, func(call WindowCall) bool { return !slices.Contains(call.PartitionBy, Expr(column)) })
	})
}

// conjuncts returns the stable operands of a condition's AND.
func conjuncts(condition Expr) []Expr {
	if call, ok := condition.(*Call); ok && call.Name == "and" {
		var all []Expr
		for _, arg := range call.Args {
			all = append(all, conjuncts(arg)...)
		}
		return all
	}
	if condition == nil || !IsStable(condition) {
		return nil
	}
	return []Expr{condition}
}

// substitute restates conditions on assigned columns in terms of what is assigned to them.
// A column that is left in place is unknown further down, and restrict drops what depends on it.
func substitute(conditions []Expr, assignments []Assignment) []Expr {
	if len(conditions) == 0 {
		return nil
	}
	sources := map[Expr]Expr{}
	for _, a := range assignments {
		if size(a.Expr) <= maxHintGrowth && IsStable(a.Expr) {
			sources[a.Column] = a.Expr
		}
	}
	var restated []Expr
	for _, condition := range conditions {
		limit := max(size(condition), maxHintGrowth*maxHintGrowth)
		if condition = Replace(condition, func(e Expr) Expr { return sources[e] }); size(condition) <= limit+maxHintGrowth {
			restated = append(restated, condition)
		}
	}
	return restated
}

func size(expr Expr) (n int) {
	Visit(expr, func(Expr) { n++ })
	return n
}

// restrict returns what the conditions imply about the columns alone.
func restrict(conditions []Expr, columns []*Column) []Expr {
	var implied []Expr
	for _, condition := range conditions {
		if weaker := weaken(condition, columns); weaker != nil {
			implied = append(implied, weaker)
		}
	}
	return implied
}

func weaken(condition Expr, columns []*Column) Expr {
	if !Reads(condition, func(c *Column) bool { return !slices.Contains(columns, c) }) {
		if IsConstant(condition) {
			return nil
		}
		return condition
	}
	call, ok := condition.(*Call)
	if !ok || call.Name != "and" && call.Name != "or" {
		return nil
	}
	operands := restrict(call.Args, columns)
	if len(operands) == 0 || call.Name == "or" && len(operands) < len(call.Args) {
		return nil
	}
	return connect(call.Name, operands)
}

// connect joins conditions by "and" or "or".
func connect(name string, conditions []Expr) Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	args := slices.Repeat([]types.T{types.Boolean}, len(conditions))
	binding, _ := function.Lookup(name).Bind(&function.Call{Name: name, Args: args}) // Two or more booleans always bind.
	return &Call{Name: name, Args: conditions, Binding: binding}
}
