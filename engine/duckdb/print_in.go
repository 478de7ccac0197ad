package duckdb

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

// minLongList is the length from which an IN list takes DuckDB longer to compile than most queries take to run.
const minLongList = 500

// longInList prints IN as a look-up in Go, if the call is IN over many integers, dates or strings and no NULL.
func (p *printer) longInList(call *plan.Call) (fragment, bool) {
	if call.Name != "in" || len(call.Args) <= minLongList {
		return fragment{}, false
	}
	t := call.Args[0].ResultType()
	items := batch.NewVector(t, 0)
	for _, arg := range call.Args[1:] {
		literal, ok := arg.(*plan.Literal)
		if !ok || literal.Value.IsNull(0) || !literal.Value.Type.Equal(t) {
			return fragment{}, false
		}
		items.Append(literal.Value, 0)
	}
	var lookUp function.Kernel
	text := ""
	switch {
	case t.IsInteger() || t.Kind == types.KindDate:
		lookUp = memberOf(items, func(v *batch.Vector) []int64 { return v.Ints })
		// DuckDB skips row groups by these bounds.
		text = "$1 BETWEEN " + integerLiteral(slices.Min(items.Ints), t) + " AND " + integerLiteral(slices.Max(items.Ints), t) + " AND "
	case t.IsText():
		lookUp = memberOf(items, func(v *batch.Vector) []string { return v.Strings })
	default:
		return fragment{}, false
	}
	args := p.exprs(call.Args[:1])
	f := merged("("+template{args: args, result: types.Boolean, kernel: func(actual []string) string {
		return p.program.AddKernel(native.Kernel{Name: "in", Args: []types.T{t}, Result: types.Boolean, Run: lookUp}, actual)
	}}.expand(text+"$K")+")", args)
	f.costly = true
	return f, true
}

func memberOf[E comparable](items *batch.Vector, values func(*batch.Vector) []E) function.Kernel {
	set := make(map[E]bool, items.Len)
	for _, item := range values(items) {
		set[item] = true
	}
	return func(args []*batch.Vector, out *batch.Vector) error {
		for row, value := range values(args[0]) {
			if out.Bools[row] = set[value]; args[0].IsNull(row) {
				out.SetNull(row)
			}
		}
		return nil
	}
}
