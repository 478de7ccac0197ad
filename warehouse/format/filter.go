package format

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// IsQuick reports whether Matches costs little, and judges as the engine does. That leaves out floating-point numbers.
func (p Predicate) IsQuick() bool {
	const mostValues = 8
	return p.Values != nil && p.Values.Type.IsPrimitive() && !p.Values.Type.IsFloating() && p.Values.Len <= mostValues
}

// Matches appends the rows of v that meet the predicate.
func (p Predicate) Matches(rows []int, v *batch.Vector) []int {
	var order func(row, value int) int
	switch batch.StorageOf(v.Type.Kind) {
	case batch.InInts:
		order = func(row, value int) int { return cmp.Compare(v.Ints[row], p.Values.Ints[value]) }
	case batch.InDecimals:
		order = func(row, value int) int { return convert.CompareInt128(v.Decimals[row], p.Values.Decimals[value]) }
	default:
		order = func(row, value int) int { return convert.Compare(v, row, p.Values, value) }
	}
	first := len(rows)
	rows = slices.Grow(rows, v.Len)[:first+v.Len]
	kept := first
	if p.Op == In && p.Values.Len == 1 && v.Type.IsText() && p.Values.Strings[0] != "" { // NULL holds the empty string.
		want := p.Values.Strings[0]
		for row, s := range v.Strings {
			if rows[kept] = row; len(s) == len(want) && s[0] == want[0] && s == want {
				kept++
			}
		}
		return rows[:kept]
	}
	if p.Op != IsNull && p.Op != IsNotNull && batch.StorageOf(v.Type.Kind) == batch.InInts && p.Values.Len == 1 {
		accepted, constant := acceptedOrders[p.Op], p.Values.Ints[0]
		for row, n := range v.Ints {
			if rows[kept] = row; accepted[cmp.Compare(n, constant)+1] && !v.IsNull(row) {
				kept++
			}
		}
		return rows[:kept]
	}
	for row := range v.Len {
		if rows[kept] = row; p.holds(v.IsNull(row), row, order) {
			kept++
		}
	}
	return rows[:kept]
}

func (p Predicate) holds(null bool, row int, order func(row, value int) int) bool {
	switch {
	case null || p.Op == IsNull || p.Op == IsNotNull:
		return null == (p.Op == IsNull)
	case p.Op == In:
		for value := range p.Values.Len {
			if order(row, value) == 0 {
				return true
			}
		}
		return false
	}
	return acceptedOrders[p.Op][order(row, 0)+1]
}

// acceptedOrders says whether a comparison holds for a value below, at and above its constant.
var acceptedOrders = [...][3]bool{
	In: {false, true, false}, Less: {true, false, false}, LessOrEqual: {true, true, false}, Greater: {false, false, true}, GreaterOrEqual: {false, true, true},
}
