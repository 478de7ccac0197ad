package native

import (
	"math/bits"
	"slices"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// readVector makes v the first n rows of a flat DuckDB vector. Its strings point into that vector.
func readVector(v *batch.Vector, from duck.Vector, n int) {
	if n == 0 || v.Type.IsVoid() {
		v.Reset(n)
		return
	}
	v.Len = n
	readNulls(v, validity(from, n))
	switch v.Type.Kind {
	case types.KindBoolean:
		v.Bools = resize(v.Bools, n)
		for row, cell := range cells[byte](from, n) {
			v.Bools[row] = cell != 0
		}
	case types.KindTinyInt:
		v.Ints = widen(v.Ints, cells[int8](from, n))
	case types.KindSmallInt:
		v.Ints = widen(v.Ints, cells[int16](from, n))
	case types.KindInt, types.KindDate, types.KindIntervalYearMonth:
		v.Ints = widen(v.Ints, cells[int32](from, n))
	case types.KindBigInt:
		v.Ints = append(v.Ints[:0], cells[int64](from, n)...)
	case types.KindFloat:
		v.Floats = widen(v.Floats, cells[float32](from, n))
	case types.KindDouble:
		v.Floats = append(v.Floats[:0], cells[float64](from, n)...)
	case types.KindDecimal:
		readDecimals(v, from)
	case types.KindTimestamp, types.KindTimestampTZ, types.KindIntervalDayTime:
		v.Times = append(v.Times[:0], cells[batch.Time](from, n)...)
	case types.KindArray, types.KindMap:
		readLists(v, from)
	case types.KindStruct, types.KindUnion:
		readMembers(v, from)
	default:
		readStrings(v, cells[stringCell](from, n))
	}
}

func resize[E any](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

func widen[To, From number](to []To, from []From) []To {
	to = resize(to, len(from))
	convertAll(to, from)
	return to
}

func readNulls(v *batch.Vector, valid []uint64) {
	v.Nulls = v.Nulls[:0]
	for i, word := range valid {
		for nulls := ^word; nulls != 0; nulls &= nulls - 1 {
			row := i*64 + bits.TrailingZeros64(nulls)
			if row >= v.Len {
				return
			}
			if len(v.Nulls) == 0 {
				v.Nulls = resize(v.Nulls, v.Len)
				clear(v.Nulls)
			}
			v.Nulls[row] = true
		}
	}
}

func readDecimals(v *batch.Vector, from duck.Vector) {
	v.Decimals = resize(v.Decimals, v.Len)
	switch precision := v.Type.Precision; {
	case precision <= digitsIn16:
		widenDecimals(v.Decimals, cells[int16](from, v.Len))
	case precision <= digitsIn32:
		widenDecimals(v.Decimals, cells[int32](from, v.Len))
	case precision <= digitsIn64:
		widenDecimals(v.Decimals, cells[int64](from, v.Len))
	default:
		copy(v.Decimals, cells[batch.Int128](from, v.Len))
	}
}

func widenDecimals[From int16 | int32 | int64](to []batch.Int128, from []From) {
	for row, value := range from {
		to[row] = batch.Int128{Lo: uint64(value), Hi: int64(value) >> 63}
	}
}

func readStrings(v *batch.Vector, from []stringCell) {
	v.Strings = resize(v.Strings, v.Len)
	for row := range from {
		if v.IsNull(row) {
			v.Strings[row] = ""
		} else {
			v.Strings[row] = from[row].view()
		}
	}
}

func readLists(v *batch.Vector, from duck.Vector) {
	v.Spans = resize(v.Spans, v.Len)
	entries := 0
	for row, cell := range cells[listCell](from, v.Len) {
		v.Spans[row] = batch.Span{}
		if !v.IsNull(row) && cell.length > 0 {
			v.Spans[row] = batch.Span{Start: int(cell.offset), Len: int(cell.length)}
			entries = max(entries, v.Spans[row].End())
		}
	}
	for i, child := range v.Children {
		readVector(child, entryVector(from, v.Type, i), entries)
	}
}

// entryVector returns a list's elements, or a map's keys (0) or values (1).
func entryVector(list duck.Vector, t types.T, i int) duck.Vector {
	entries := duck.ListVectorGetChild(list)
	if t.Kind == types.KindMap {
		return duck.StructVectorGetChild(entries, duck.IdxT(i))
	}
	return entries
}

// fieldVector returns a field of a struct, or an alternative of a union.
func fieldVector(record duck.Vector, t types.T, i int) duck.Vector {
	if hasTag(t) {
		i++
	}
	return duck.StructVectorGetChild(record, duck.IdxT(i))
}

func readMembers(v *batch.Vector, from duck.Vector) {
	if v.Type.Kind == types.KindUnion {
		v.Ints = widen(v.Ints, cells[int8](duck.StructVectorGetChild(from, 0), v.Len))
	}
	for i, child := range v.Children {
		readVector(child, fieldVector(from, v.Type, i), v.Len)
	}
}
