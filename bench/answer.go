package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// difference describes the first way in which two answers differ, or is empty. The order of rows counts.
func difference(got, want [][]string, slack float64) string {
	if len(got) != len(want) {
		return fmt.Sprintf("%d rows, not %d", len(got), len(want))
	}
	for i := range got {
		if !slices.EqualFunc(got[i], want[i], func(a, b string) bool { return a == b || near(a, b, slack) }) {
			return fmt.Sprintf("row %d is %.300s, not %.300s", i+1, fmt.Sprint(got[i]), fmt.Sprint(want[i]))
		}
	}
	return ""
}

// near reports whether two numbers differ only by rounding: Hive divides decimals to six places
// where DuckDB has doubles, and a sum of doubles depends on its order.
func near(a, b string, slack float64) bool {
	const absolute, relative = 1e-6, 1e-9
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= slack+absolute+relative*min(math.Abs(x), math.Abs(y))
}
