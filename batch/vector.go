// Package batch holds rows as columns, the form in which data travels from a file to a socket.
package batch

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/types"
)

// A Vector is a column of values of one type. Only the slice that the type uses is filled, and it has Len entries.
// What a NULL row holds there is unspecified, except that its string or span is empty.
//
// The strings of a vector that was lent (a kernel's argument, a reader's batch) may point into memory that its
// owner reuses. To keep one past the loan, copy it with strings.Clone or Append.
type Vector struct {
	Type  types.T
	Len   int
	Nulls []bool // empty when no row is NULL; a void vector is NULL throughout

	Bools    []bool    // boolean
	Ints     []int64   // the integers; date as days since 1970; interval_year_month as months; a union's tag
	Floats   []float64 // double, and float rounded to 32 bits
	Decimals []Int128  // decimal, unscaled
	Strings  []string  // valid UTF-8 for string, varchar and char (without its padding); any bytes for binary
	Times    []Time    // both timestamps, and interval_day_time
	Spans    []Span    // array and map: the row's entries in Children

	// Children has one vector for each of Type.Fields. Those of a struct or union have a row for each row here.
	Children []*Vector
}

// An Int128 is a signed integer in two's complement.
type Int128 struct {
	Lo uint64
	Hi int64
}

// A Time is a signed count of seconds plus 0 to 999,999,999 nanoseconds. A timestamp counts wall-clock seconds from
// 1970 in the proleptic Gregorian calendar; one with a local time zone counts from 1970 in UTC.
// Read as one 128-bit integer, times sort in their order.
type Time struct {
	Nanos   int64
	Seconds int64
}

// A Span is a run of rows in the children of an array or map. Spans may overlap and leave gaps.
type Span struct{ Start, Len int }

// End returns the index after the span's last row.
func (s Span) End() int { return s.Start + s.Len }

// A Storage names the slice of a Vector that holds a type's values.
type Storage uint8

// The slices of a Vector. Void and struct use none.
const (
	InNone Storage = iota
	InBools
	InInts
	InFloats
	InDecimals
	InStrings
	InTimes
	InSpans
)

var storages = [...]Storage{
	types.KindBoolean: InBools,
	types.KindTinyInt: InInts, types.KindSmallInt: InInts, types.KindInt: InInts, types.KindBigInt: InInts,
	types.KindDate: InInts, types.KindIntervalYearMonth: InInts, types.KindUnion: InInts,
	types.KindFloat: InFloats, types.KindDouble: InFloats,
	types.KindDecimal: InDecimals,
	types.KindString:  InStrings, types.KindChar: InStrings, types.KindVarchar: InStrings, types.KindBinary: InStrings,
	types.KindTimestamp: InTimes, types.KindTimestampTZ: InTimes, types.KindIntervalDayTime: InTimes,
	types.KindArray: InSpans, types.KindMap: InSpans,
}

// StorageOf returns where a vector keeps values of the kind.
func StorageOf(kind types.Kind) Storage { return storages[kind] }

// NewVector returns a vector of n zero values, none of them NULL.
func NewVector(t types.T, n int) *Vector {
	v := &Vector{Type: t}
	for _, f := range t.Fields {
		v.Children = append(v.Children, NewVector(f.Type, 0))
	}
	v.Grow(n)
	return v
}

// Reset makes v a vector of n zero values, keeping its memory.
func (v *Vector) Reset(n int) {
	v.Len = 0
	v.Nulls, v.Bools, v.Ints, v.Floats = v.Nulls[:0], v.Bools[:0], v.Ints[:0], v.Floats[:0]
	v.Decimals, v.Strings, v.Times, v.Spans = v.Decimals[:0], v.Strings[:0], v.Times[:0], v.Spans[:0]
	for _, child := range v.Children {
		child.Reset(0)
	}
	v.Grow(n)
}

// Grow adds n zero values and returns the index of the first. The children of a struct or union grow with it.
func (v *Vector) Grow(n int) int {
	first := v.Len
	v.Len += n
	if len(v.Nulls) > 0 || v.Type.Kind == types.KindVoid {
		v.Nulls = extend(v.Nulls, n)
	}
	switch storages[v.Type.Kind] {
	case InBools:
		v.Bools = extend(v.Bools, n)
	case InInts:
		v.Ints = extend(v.Ints, n)
	case InFloats:
		v.Floats = extend(v.Floats, n)
	case InDecimals:
		v.Decimals = extend(v.Decimals, n)
	case InStrings:
		v.Strings = extend(v.Strings, n)
	case InTimes:
		v.Times = extend(v.Times, n)
	case InSpans:
		v.Spans = extend(v.Spans, n)
		return first
	case InNone:
		for row := first; v.Type.Kind == types.KindVoid && row < v.Len; row++ {
			v.Nulls[row] = true
		}
	}
	for _, child := range v.Children {
		child.Grow(n)
	}
	return first
}

func extend[E any](s []E, n int) []E {
	s = slices.Grow(s, n)[:len(s)+n]
	clear(s[len(s)-n:])
	return s
}

// IsNull reports whether the row is NULL.
func (v *Vector) IsNull(row int) bool { return len(v.Nulls) > 0 && v.Nulls[row] }

// SetNull makes the row NULL, and with it the fields of a struct or union.
func (v *Vector) SetNull(row int) {
	if len(v.Nulls) == 0 {
		v.Nulls = extend(v.Nulls, v.Len)
	}
	v.Nulls[row] = true
	switch storages[v.Type.Kind] {
	case InStrings:
		v.Strings[row] = ""
	case InSpans:
		v.Spans[row] = Span{}
	default:
		for _, child := range v.Children {
			child.SetNull(row)
		}
	}
}

// AddEntries gives a row of an array or map n zero entries at the end of the children, and returns their span.
func (v *Vector) AddEntries(row, n int) Span {
	v.Spans[row] = Span{Start: v.Children[0].Len, Len: n}
	for _, child := range v.Children {
		child.Grow(n)
	}
	return v.Spans[row]
}

// Set gives a row that is not NULL the value of a row of src, whose type is stored alike. Strings are shared.
func (v *Vector) Set(row int, src *Vector, srcRow int) { v.set(row, src, srcRow, false) }

// Append adds a copy of a row of src that shares no memory with it.
func (v *Vector) Append(src *Vector, srcRow int) { v.set(v.Grow(1), src, srcRow, true) }

func (v *Vector) set(row int, src *Vector, srcRow int, clone bool) {
	if src.IsNull(srcRow) {
		v.SetNull(row)
		return
	}
	switch storages[v.Type.Kind] {
	case InBools:
		v.Bools[row] = src.Bools[srcRow]
	case InInts:
		v.Ints[row] = src.Ints[srcRow]
	case InFloats:
		v.Floats[row] = src.Floats[srcRow]
	case InDecimals:
		v.Decimals[row] = src.Decimals[srcRow]
	case InTimes:
		v.Times[row] = src.Times[srcRow]
	case InStrings:
		v.Strings[row] = src.Strings[srcRow]
		if clone {
			v.Strings[row] = strings.Clone(v.Strings[row])
		}
	case InSpans:
		from := src.Spans[srcRow]
		to := v.AddEntries(row, from.Len)
		for i, child := range v.Children {
			for entry := range from.Len {
				child.set(to.Start+entry, src.Children[i], from.Start+entry, clone)
			}
		}
		return
	case InNone:
	}
	for i, child := range v.Children {
		child.set(row, src.Children[i], srcRow, clone)
	}
}
