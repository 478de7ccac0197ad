package native

import (
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"
)

// A stringCell is duckdb_string_t. A string of up to maxInline bytes lies in the cell, padded with zeros;
// a longer one has its first four bytes there, then its address.
type stringCell struct {
	length uint32
	bytes  [maxInline]byte
}

const maxInline = 12

// Addresses are handled as numbers while cells are written: the write barrier must not see old bytes as a pointer.
func (c *stringCell) address() uintptr           { return *(*uintptr)(unsafe.Pointer(&c.bytes[4])) }
func (c *stringCell) setAddress(address uintptr) { *(*uintptr)(unsafe.Pointer(&c.bytes[4])) = address }

// inline copies a short string by fixed moves that overlap, which costs less than a call of memmove.
func (c *stringCell) inline(s string) {
	from, n := unsafe.Pointer(unsafe.StringData(s)), len(s)
	switch {
	case n >= 4:
		to, middle := unsafe.Pointer(&c.bytes), (n-4)/2
		*(*[4]byte)(to) = *(*[4]byte)(from)
		*(*[4]byte)(unsafe.Add(to, middle)) = *(*[4]byte)(unsafe.Add(from, middle))
		*(*[4]byte)(unsafe.Add(to, n-4)) = *(*[4]byte)(unsafe.Add(from, n-4))
	case n > 0:
		c.bytes[0], c.bytes[n/2], c.bytes[n-1] = s[0], s[n/2], s[n-1]
	}
}

// view returns the cell's string without copying it.
func (c *stringCell) view() string {
	if c.length <= maxInline {
		return unsafe.String(&c.bytes[0], c.length)
	}
	return unsafe.String(*(**byte)(unsafe.Pointer(&c.bytes[4])), c.length)
}

// A listCell is duckdb_list_entry.
type listCell struct{ offset, length uint64 }

// The largest precisions that DuckDB stores in 16, 32 and 64 bits.
const (
	digitsIn16 = 4
	digitsIn32 = 9
	digitsIn64 = 18
)

// cells returns the first n values of a flat vector.
func cells[E any](vector duck.Vector, n int) []E {
	return unsafe.Slice((*E)(duck.VectorGetData(vector)), n)
}

// validity returns the bits that are 0 for NULL rows, or nil if the vector has none.
func validity(vector duck.Vector, n int) []uint64 {
	words := duck.VectorGetValidity(vector)
	if words == nil {
		return nil
	}
	return unsafe.Slice((*uint64)(words), (n+63)/64)
}

type number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

func convertAll[To, From number](to []To, from []From) {
	from = from[:len(to)]
	for i := range to {
		to[i] = To(from[i])
	}
}
