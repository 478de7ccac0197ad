package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// inList analyzes x IN (items). Each item is compared with x in the type that suits the two,
// so the list is split by that type.
func (b *builder) inList(call *syntax.Call, s scope) plan.Expr {
	if len(call.Args) < 2 {
		return b.bindCall(function.Lookup("in"), call, s)
	}
	if row := rowOf(call.Args[0]); row != nil && !slices.ContainsFunc(call.Args[1:], func(e syntax.Expr) bool { return rowOf(e) == nil }) {
		return b.rowInList(call, row, s)
	}
	args := b.exprs(call.Args, s)
	operands := b.describe(function.Call{Name: "in"}, args)
	var operandTypes []types.T
	var lists [][]plan.Expr
	for i := 1; i < len(args); i++ {
		t, err := operands.OperandType(0, i)
		if err != nil {
			fail(errorAt(call.Args[min(i, len(call.Args)-1)], "Type mismatch: {%s IN (%s)}", operands.Args[0], operands.Args[i]))
		}
		if cannotMatch(args[0], args[i], t) {
			continue
		}
		at := slices.IndexFunc(operandTypes, t.Equal)
		if at < 0 {
			at, operandTypes, lists = len(lists), append(operandTypes, t), append(lists, []plan.Expr{args[0]})
		}
		lists[at] = append(lists[at], args[i])
	}
	if len(lists) == 0 {
		return boolean(false)
	}
	tests := make([]plan.Expr, len(lists))
	for i, list := range lists {
		var err error
		if tests[i], err = b.bind(function.Lookup("in"), function.Call{Name: "in"}, list); err != nil {
			fail(errorAt(call, "%v", err))
		}
	}
	return b.connect("or", call, tests)
}

// cannotMatch reports whether an item is text that is no value of an integer column. Hive leaves those out of the list.
func cannotMatch(left, item plan.Expr, operand types.T) bool {
	_, isColumn := left.(*plan.Column)
	return isColumn && left.ResultType().IsInteger() && isLiteral(item) && item.ResultType().IsText() && !operand.IsInteger()
}

// rowOf returns the parts of an expression written as (a, b, ...) or struct(a, b, ...).
func rowOf(expr syntax.Expr) []syntax.Expr {
	if call, ok := expr.(*syntax.Call); ok && call.Name == "struct" {
		return call.Args
	}
	return nil
}

// rowInList analyzes (a, b) IN ((1, 2), ...) part by part, which gives SQL's rules for NULL and lets scans be pruned.
func (b *builder) rowInList(call *syntax.Call, row []syntax.Expr, s scope) plan.Expr {
	left := b.exprs(row, s)
	var alternatives []plan.Expr
	for _, written := range call.Args[1:] {
		right := b.exprs(rowOf(written), s)
		if len(right) != len(left) {
			fail(errorNear(hiveerr.IncompatibleStructs, written).Because("%d values are compared with %d", len(left), len(right)))
		}
		equalities := make([]plan.Expr, len(left))
		for i := range left {
			equalities[i] = b.compare("=", written, left[i], right[i])
		}
		alternatives = append(alternatives, b.connect("and", written, equalities))
	}
	return b.connect("or", call, alternatives)
}

// compare is a comparison that the strict check of types leaves alone, as it does those within IN.
func (b *builder) compare(operator string, at syntax.Node, left, right plan.Expr) plan.Expr {
	t := b.operandType(operator, at, left, right)
	return b.builtin(operator, at, b.cast(left, t), b.cast(right, t))
}

func (b *builder) operandType(operator string, at syntax.Node, left, right plan.Expr) types.T {
	t, err := b.describe(function.Call{Name: operator}, []plan.Expr{left, right}).OperandType(0, 1)
	if err != nil {
		fail(errorAt(at, "%v", err))
	}
	return t
}
