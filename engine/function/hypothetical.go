package function

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/types"
)

// bindHypothetical binds rank(v, ...) WITHIN GROUP (ORDER BY key, ...) and its like: the place that a row of those
// values would take in the group.
func bindHypothetical(c *Call) (Binding, error) {
	n := len(c.WithinGroup)
	if len(c.Args) != 2*n {
		return Binding{}, wrongCount("%s needs as many arguments as WITHIN GROUP has keys", c.Name)
	}
	if _, err := takes(orderedParam).repeating().check(c); err != nil {
		return Binding{}, err
	}
	b := Binding{Params: make([]types.T, 2*n), Result: types.BigInt, DuckDB: "$1 + 1"}
	before := fmt.Sprint(c.Name == "cume_dist") // whether a row with equal keys counts
	for i, order := range slices.Backward(c.WithinGroup) {
		t := comparedAs([]types.T{c.Args[i], c.Args[n+i]})
		b.Params[i], b.Params[n+i] = t, t
		value, key := fmt.Sprint("$", i+1), fmt.Sprint("$", n+i+1)
		less, leadingNull := " < ", value
		if order.Descending {
			less = " > "
		}
		if order.NullsFirst != order.Descending { // Here Hive takes NULLS FIRST to mean that NULL is the smallest value.
			leadingNull = key
		}
		before = "CASE WHEN " + key + " " + nullSafeEqual + " " + value + " THEN " + before +
			" ELSE coalesce(" + key + less + value + ", " + leadingNull + " IS NULL) END"
	}
	rows := Part{Func: "count", Args: "*", Type: types.BigInt}
	b.Parts = []Part{rows}
	b.Parts[0].Filter = before
	switch c.Name {
	case "dense_rank":
		b.Parts[0].Args = "DISTINCT row(" + placeholders(n+1, 2*n, ", ") + ")"
	case "percent_rank":
		b.Parts, b.Result, b.DuckDB = append(b.Parts, rows), types.Double, "$1 / greatest($2, 1)"
	case "cume_dist":
		b.Parts, b.Result, b.DuckDB = append(b.Parts, rows), types.Double, "($1 + 1) / ($2 + 1)"
	}
	return b, nil
}
