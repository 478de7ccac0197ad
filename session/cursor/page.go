package cursor

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// An Encoding is how a column's values are laid end to end, most significant byte first. These are the forms that
// go to clients, so serving a page is only copying it.
type Encoding uint8

// The encodings. Bytes and Text put a four-byte length before each value.
const (
	Text Encoding = iota
	Bytes
	Bool
	Int8
	Int16
	Int32
	Int64
	Double
)

var (
	encodings = map[types.Kind]Encoding{
		types.KindBinary: Bytes, types.KindBoolean: Bool, types.KindTinyInt: Int8, types.KindSmallInt: Int16,
		types.KindInt: Int32, types.KindBigInt: Int64, types.KindFloat: Double, types.KindDouble: Double,
	}
	widths = [...]int{Bool: 1, Int8: 1, Int16: 2, Int32: 4, Int64: 8, Double: 8}
	order  = binary.BigEndian
)

const lengthSize = 4

// Size returns how many bytes the first n of the values take.
func (e Encoding) Size(values []byte, n int) int {
	if widths[e] > 0 {
		return n * widths[e]
	}
	size := 0
	for range n {
		size += lengthSize + int(order.Uint32(values[size:]))
	}
	return size
}

// A Page is a run of rows.
type Page struct {
	First   int64 // the number of rows before it
	Len     int
	Columns []Column
}

// A Column has a value for each row of its page. That of a NULL is zero or empty.
type Column struct {
	Encoding Encoding
	Values   []byte
	Nulls    []byte // a bit for each row, lowest first, up to the last NULL
}

// IsNull reports whether the row is NULL.
func (c *Column) IsNull(row int) bool {
	return row/8 < len(c.Nulls) && c.Nulls[row/8]&(1<<(row%8)) != 0
}

func (c *Column) setNull(row int) {
	for len(c.Nulls) <= row/8 {
		c.Nulls = append(c.Nulls, 0)
	}
	c.Nulls[row/8] |= 1 << (row % 8)
}

func (p *Page) reset(fields []types.Field, first int64) {
	p.First, p.Len = first, 0
	p.Columns = slices.Grow(p.Columns[:0], len(fields))[:len(fields)]
	for i, f := range fields {
		c := &p.Columns[i]
		c.Encoding, c.Values, c.Nulls = encodings[f.Type.Kind], c.Values[:0], c.Nulls[:0]
	}
}

func appendValues(dst []byte, v *batch.Vector, zone *time.Location) []byte {
	encoding := encodings[v.Type.Kind]
	if widths[encoding] == 0 {
		return appendTexts(dst, v, zone)
	}
	width := widths[encoding]
	dst = slices.Grow(dst, width*v.Len)
	out := dst[len(dst) : len(dst)+width*v.Len]
	putNumbers(out, v)
	for row, null := range v.Nulls {
		if null {
			clear(out[row*width:][:width])
		}
	}
	return dst[:len(dst)+len(out)]
}

func putNumbers(out []byte, v *batch.Vector) {
	switch v.Type.Kind {
	case types.KindBoolean:
		putBools(out, v.Bools)
	case types.KindTinyInt:
		for row, n := range v.Ints {
			out[row] = byte(n)
		}
	case types.KindSmallInt:
		for row, n := range v.Ints {
			order.PutUint16(out[2*row:], uint16(n))
		}
	case types.KindInt:
		for row, n := range v.Ints {
			order.PutUint32(out[4*row:], uint32(n))
		}
	case types.KindBigInt:
		for row, n := range v.Ints {
			order.PutUint64(out[8*row:], uint64(n))
		}
	case types.KindFloat: // Hive widens a float through its text, so that 1.1 arrives as 1.1.
		var text []byte
		for row := range v.Floats {
			text = convert.AppendText(text[:0], v, row, nil)
			wide, _ := strconv.ParseFloat(string(text), 64) // Only a NULL, which is cleared, can fail.
			order.PutUint64(out[8*row:], math.Float64bits(wide))
		}
	default:
		for row, f := range v.Floats {
			order.PutUint64(out[8*row:], math.Float64bits(f))
		}
	}
}

func putBools(out []byte, values []bool) {
	for i, value := range values {
		var b byte
		if value {
			b = 1
		}
		out[i] = b
	}
}

func appendTexts(dst []byte, v *batch.Vector, zone *time.Location) []byte {
	if batch.StorageOf(v.Type.Kind) == batch.InStrings && v.Type.Kind != types.KindChar {
		for _, s := range v.Strings {
			dst = append(order.AppendUint32(dst, uint32(len(s))), s...)
		}
		return dst
	}
	appendText := convert.AppendText
	if !v.Type.IsPrimitive() {
		appendText = convert.AppendJSON
	}
	for row := range v.Len {
		dst = order.AppendUint32(dst, 0)
		if start := len(dst); !v.IsNull(row) {
			dst = appendText(dst, v, row, zone)
			order.PutUint32(dst[start-lengthSize:], uint32(len(dst)-start))
		}
	}
	return dst
}
