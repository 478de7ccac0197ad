package convert

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// Compare orders two values of one type as Hive does: -1, 0 or 1. NULL is the smallest value, NaN the largest number,
// and the two zeros are equal.
func Compare(a *batch.Vector, i int, b *batch.Vector, j int) int {
	if a.IsNull(i) || b.IsNull(j) {
		return compareBools(b.IsNull(j), a.IsNull(i))
	}
	switch a.Type.Kind {
	case types.KindArray:
		return compareArrays(a, i, b, j)
	case types.KindMap:
		return compareMaps(a, i, b, j)
	case types.KindUnion:
		if tag := a.Ints[i]; tag == b.Ints[j] {
			return Compare(a.Children[tag], i, b.Children[tag], j)
		}
	default:
	}
	switch batch.StorageOf(a.Type.Kind) {
	case batch.InBools:
		return compareBools(a.Bools[i], b.Bools[j])
	case batch.InInts:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	case batch.InFloats:
		return CompareFloats(a.Floats[i], b.Floats[j])
	case batch.InDecimals:
		return compareDecimals(a.Decimals[i], a.Type.Scale, b.Decimals[j], b.Type.Scale)
	case batch.InStrings:
		return strings.Compare(a.Strings[i], b.Strings[j])
	case batch.InTimes:
		return cmp.Or(cmp.Compare(a.Times[i].Seconds, b.Times[j].Seconds), cmp.Compare(a.Times[i].Nanos, b.Times[j].Nanos))
	default:
		return compareFields(a, i, b, j)
	}
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// CompareFloats is Compare for two numbers.
func CompareFloats(a, b float64) int {
	if math.IsNaN(a) || math.IsNaN(b) {
		return cmp.Compare(b, a) // which takes NaN as the smallest
	}
	return cmp.Compare(a, b)
}

func compareDecimals(a batch.Int128, aScale int, b batch.Int128, bScale int) int {
	if aScale > bScale {
		return -compareDecimals(b, bScale, a, aScale)
	}
	if scaled, ok := Shift(a, bScale-aScale, Down); ok {
		return CompareInt128(scaled, b)
	}
	return CompareInt128(a, batch.Int128{})
}

func compareFields(a *batch.Vector, i int, b *batch.Vector, j int) int {
	for field := range a.Children {
		if order := Compare(a.Children[field], i, b.Children[field], j); order != 0 {
			return order
		}
	}
	return 0
}

func compareArrays(a *batch.Vector, i int, b *batch.Vector, j int) int {
	x, y := a.Spans[i], b.Spans[j]
	for entry := range min(x.Len, y.Len) {
		if order := compareFields(a, x.Start+entry, b, y.Start+entry); order != 0 {
			return order
		}
	}
	return cmp.Compare(x.Len, y.Len)
}

// compareMaps orders by size, then by the entries in the order of their keys.
func compareMaps(a *batch.Vector, i int, b *batch.Vector, j int) int {
	if order := cmp.Compare(a.Spans[i].Len, b.Spans[j].Len); order != 0 {
		return order
	}
	return slices.CompareFunc(entriesByKey(a, i), entriesByKey(b, j), func(x, y int) int { return compareFields(a, x, b, y) })
}

func entriesByKey(v *batch.Vector, row int) []int {
	entries := make([]int, v.Spans[row].Len)
	for i := range entries {
		entries[i] = v.Spans[row].Start + i
	}
	slices.SortFunc(entries, func(x, y int) int { return Compare(v.Children[0], x, v.Children[0], y) })
	return entries
}
