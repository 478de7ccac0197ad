package native

import (
	"slices"
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// A vectorWriter copies vectors into DuckDB's. One goroutine uses it at a time.
type vectorWriter struct {
	text []byte // the long strings of one vector, end to end
	// recent has the rows of strings by a hash of their addresses. Constants and dictionary entries repeat, and are
	// then copied as cells.
	recent [256]int32
}

// write copies the first n rows of v.
func (w *vectorWriter) write(to duck.Vector, v *batch.Vector, n int) {
	if n == 0 {
		return
	}
	writeNulls(to, v, n)
	switch v.Type.Kind {
	case types.KindVoid:
	case types.KindBoolean:
		copy(cells[bool](to, n), v.Bools)
	case types.KindTinyInt:
		convertAll(cells[int8](to, n), v.Ints)
	case types.KindSmallInt:
		convertAll(cells[int16](to, n), v.Ints)
	case types.KindInt, types.KindDate, types.KindIntervalYearMonth:
		convertAll(cells[int32](to, n), v.Ints)
	case types.KindBigInt:
		copy(cells[int64](to, n), v.Ints)
	case types.KindFloat:
		convertAll(cells[float32](to, n), v.Floats)
	case types.KindDouble:
		copy(cells[float64](to, n), v.Floats)
	case types.KindDecimal:
		writeDecimals(to, v.Decimals[:n], v.Type.Precision)
	case types.KindTimestamp, types.KindTimestampTZ, types.KindIntervalDayTime:
		copy(cells[batch.Time](to, n), v.Times)
	case types.KindArray, types.KindMap:
		w.writeLists(to, v, n)
	case types.KindStruct, types.KindUnion:
		w.writeMembers(to, v, n)
	default:
		w.writeStrings(to, v.Strings[:n])
	}
}

func writeNulls(to duck.Vector, v *batch.Vector, n int) {
	if len(v.Nulls) == 0 || !slices.Contains(v.Nulls[:n], true) {
		return
	}
	duck.VectorEnsureValidityWritable(to)
	valid := unsafe.Slice((*byte)(duck.VectorGetValidity(to)), (n+7)/8)
	for i := range n / 8 {
		const gatherLowBits = 0x0102040810204080 // moves the low bit of each byte into the top byte
		valid[i] &^= byte(*(*uint64)(unsafe.Pointer(&v.Nulls[8*i])) * gatherLowBits >> 56)
	}
	for row := n &^ 7; row < n; row++ {
		if v.Nulls[row] {
			valid[row>>3] &^= 1 << (row & 7)
		}
	}
}

func writeDecimals(to duck.Vector, values []batch.Int128, precision int) {
	switch {
	case precision <= digitsIn16:
		narrowDecimals(cells[int16](to, len(values)), values)
	case precision <= digitsIn32:
		narrowDecimals(cells[int32](to, len(values)), values)
	case precision <= digitsIn64:
		narrowDecimals(cells[int64](to, len(values)), values)
	default:
		copy(cells[batch.Int128](to, len(values)), values)
	}
}

func narrowDecimals[To int16 | int32 | int64](to []To, from []batch.Int128) {
	for row := range to {
		to[row] = To(from[row].Lo)
	}
}

// maxTextRun bounds the long strings that one allocation takes, as a DuckDB string has a 32-bit length.
const maxTextRun = 16 << 20

func (w *vectorWriter) writeStrings(to duck.Vector, values []string) {
	out := cells[stringCell](to, len(values))
	start := 0
	w.text = w.text[:0]
	for row, s := range values {
		cell, address := &out[row], unsafe.StringData(s)
		const spreadBits = 0x9E3779B97F4A7C15
		slot := &w.recent[uint64(uintptr(unsafe.Pointer(address)))*spreadBits>>56]
		seen := int(*slot)
		if start <= seen && seen < row && unsafe.StringData(values[seen]) == address && len(values[seen]) == len(s) {
			*cell = out[seen]
			continue
		}
		*slot = int32(row)
		*cell = stringCell{length: uint32(len(s))}
		if len(s) <= maxInline {
			cell.inline(s)
			continue
		}
		if len(w.text) > maxTextRun {
			w.placeText(to, out[:row], start)
			start = row
		}
		copy(cell.bytes[:4], s)
		cell.setAddress(uintptr(len(w.text)))
		w.text = append(w.text, s...)
	}
	w.placeText(to, out, start)
}

// placeText gives the gathered text to the vector as one string, and turns the offsets in out[start:] into addresses.
func (w *vectorWriter) placeText(to duck.Vector, out []stringCell, start int) {
	if len(w.text) == 0 {
		return
	}
	first := out[start]
	duck.UnsafeVectorAssignStringElementLen(to, duck.IdxT(start), w.text)
	base := out[start].address()
	out[start] = first
	for row := start; row < len(out); row++ {
		cell := &out[row]
		isLong := uintptr((maxInline - int64(cell.length)) >> 63) // A branch would be mispredicted.
		cell.setAddress(base&isLong + cell.address())
	}
	w.text = w.text[:0]
}

func (w *vectorWriter) writeLists(to duck.Vector, v *batch.Vector, n int) {
	out, entries := cells[listCell](to, n), 0
	for row, span := range v.Spans[:n] {
		out[row] = listCell{offset: uint64(span.Start), length: uint64(span.Len)}
		entries = max(entries, span.End())
	}
	if duck.ListVectorReserve(to, duck.IdxT(entries)) != duck.StateSuccess {
		panic("DuckDB has no room for the entries of an array or map")
	}
	duck.ListVectorSetSize(to, duck.IdxT(entries))
	for i, child := range v.Children {
		w.write(entryVector(to, v.Type, i), child, entries)
	}
}

func (w *vectorWriter) writeMembers(to duck.Vector, v *batch.Vector, n int) {
	if hasTag(v.Type) {
		tag := duck.StructVectorGetChild(to, 0)
		writeNulls(tag, v, n)
		if v.Type.Kind == types.KindUnion {
			convertAll(cells[int8](tag, n), v.Ints)
		} else {
			clear(cells[int8](tag, n))
		}
	}
	for i, child := range v.Children {
		w.write(fieldVector(to, v.Type, i), child, n)
	}
}
