package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// difference describes the first way in which two answers differ, or is empty.
func difference(got, want [][]string, unordered bool) string {
	if len(got) != len(want) {
		return fmt.Sprintf("%d rows, not %d", len(got), len(want))
	}
	if unordered {
		byCells := func(a, b []string) int { return slices.CompareFunc(a, b, compareCells) }
		got, want = slices.SortedFunc(slices.Values(got), byCells), slices.SortedFunc(slices.Values(want), byCells)
	}
	for i := range got {
		if slices.CompareFunc(got[i], want[i], compareCells) != 0 {
			return fmt.Sprintf("row %d is %.300s, not %.300s", i+1, fmt.Sprint(got[i]), fmt.Sprint(want[i]))
		}
	}
	return ""
}

// compareCells takes numbers as equal that differ only by rounding: Hive divides decimals to six places
// where DuckDB has doubles, and a sum of doubles depends on its order.
func compareCells(a, b string) int {
	const absolute, relative = 1e-6, 1e-9
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	switch {
	case errX != nil && errY != nil:
		return cmp.Compare(a, b)
	case errX != nil:
		return 1
	case errY != nil:
		return -1
	case math.Abs(x-y) <= absolute+relative*min(math.Abs(x), math.Abs(y)):
		return 0
	}
	return cmp.Compare(x, y)
}
