package duckdb

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
)

// minLongSum is the count of terms from which a sum costs DuckDB more to compile, by the square of its depth, than to run.
const minLongSum = 12

// longSum prints a + b + c + ... as one call in Go, if the terms are many integers of one type.
func (p *printer) longSum(call *plan.Call) (fragment, bool) {
	var terms []plan.Expr
	t, rest := call.Result, plan.Expr(call)
	for sum := call; sum != nil && sum.Name == "+" && !sum.UserDefined && t.IsInteger() && sum.Result.Equal(t); sum, _ = rest.(*plan.Call) {
		terms, rest = append(terms, sum.Args[1]), sum.Args[0]
	}
	if terms = append(terms, rest); len(terms) < minLongSum {
		return fragment{}, false
	}
	slices.Reverse(terms)
	add := call.Kernel
	whole := &plan.Call{Name: "sum of terms", Binding: function.Binding{Result: t, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		last, sum, spare := len(args)-1, args[0], [2]*batch.Vector{batch.NewVector(t, 0), batch.NewVector(t, 0)}
		for i, term := range args[1:last] {
			next := spare[i%2]
			next.Reset(out.Len)
			if err := add([]*batch.Vector{sum, term}, next); err != nil {
				return err
			}
			sum = next
		}
		return add([]*batch.Vector{sum, args[last]}, out)
	}}}
	return p.apply(whole, p.exprs(terms), typesOf(terms)), true
}
