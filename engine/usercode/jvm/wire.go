package jvm

import (
	"encoding/binary"
	"math"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// Everything on a channel is little-endian. A count is 4 bytes, and text is a count and its bytes. A column is its size
// and its values in turn. A value is a byte that is 0 for NULL, then what batch.Vector stores for it: 1 byte, one or two
// words of 8, or text. An array or map is a count and its entries; a struct is its fields; a union is a word and a value.

type encoder struct{ data []byte }

func (e *encoder) flag(b bool) *encoder {
	var bit byte
	if b {
		bit = 1
	}
	e.data = append(e.data, bit)
	return e
}

func (e *encoder) count(n int) *encoder {
	e.data = binary.LittleEndian.AppendUint32(e.data, uint32(n))
	return e
}

func (e *encoder) word(n int64) *encoder {
	e.data = binary.LittleEndian.AppendUint64(e.data, uint64(n))
	return e
}

func (e *encoder) text(s string) *encoder {
	e.data = append(e.count(len(s)).data, s...)
	return e
}

func (e *encoder) texts(list []string) *encoder {
	e.count(len(list))
	for _, s := range list {
		e.text(s)
	}
	return e
}

func (e *encoder) column(v *batch.Vector) {
	start := len(e.count(0).data)
	for row := range v.Len {
		e.value(v, row)
	}
	binary.LittleEndian.PutUint32(e.data[start-4:], uint32(len(e.data)-start))
}

func (e *encoder) value(v *batch.Vector, row int) {
	if e.flag(!v.IsNull(row)); v.IsNull(row) {
		return
	}
	switch batch.StorageOf(v.Type.Kind) {
	case batch.InBools:
		e.flag(v.Bools[row])
	case batch.InInts:
		if e.word(v.Ints[row]); v.Type.Kind == types.KindUnion {
			e.value(v.Children[v.Ints[row]], row)
		}
	case batch.InFloats:
		e.word(int64(math.Float64bits(v.Floats[row])))
	case batch.InDecimals:
		e.word(v.Decimals[row].Hi).word(int64(v.Decimals[row].Lo))
	case batch.InTimes:
		e.word(v.Times[row].Seconds).word(v.Times[row].Nanos)
	case batch.InStrings:
		e.text(v.Strings[row])
	case batch.InSpans:
		e.count(v.Spans[row].Len)
		for entry := v.Spans[row].Start; entry < v.Spans[row].End(); entry++ {
			e.fields(v, entry)
		}
	case batch.InNone:
		e.fields(v, row)
	}
}

func (e *encoder) fields(v *batch.Vector, row int) {
	for _, child := range v.Children {
		e.value(child, row)
	}
}

// A decoder reads a reply, which a user's code may have damaged. Past the damage it gives zeros.
type decoder struct {
	data    []byte
	copied  string // the rest of data when the first text was read, which all texts then share
	damaged bool
}

var zeros [8]byte

func (d *decoder) take(n int) []byte {
	if n > len(d.data) {
		d.data, d.damaged = nil, true
		return zeros[:]
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) flag() bool  { return d.take(1)[0] != 0 }
func (d *decoder) count() int  { return int(int32(binary.LittleEndian.Uint32(d.take(4)))) }
func (d *decoder) word() int64 { return int64(binary.LittleEndian.Uint64(d.take(8))) }

// length reads a count of things that each take at least a byte.
func (d *decoder) length() int {
	n := d.count()
	if n < 0 || n > len(d.data) {
		d.data, d.damaged = nil, true
		return 0
	}
	return n
}

func (d *decoder) text() string {
	n := d.length()
	if d.copied == "" {
		d.copied = string(d.data)
	}
	rest := d.copied[len(d.copied)-len(d.data):]
	d.take(n)
	return rest[:n]
}

// values fills a vector that has its rows already.
func (d *decoder) values(v *batch.Vector) {
	for row := range v.Len {
		d.value(v, row)
	}
}

func (d *decoder) value(v *batch.Vector, row int) {
	if !d.flag() {
		v.SetNull(row)
		return
	}
	switch batch.StorageOf(v.Type.Kind) {
	case batch.InBools:
		v.Bools[row] = d.flag()
	case batch.InInts:
		if v.Ints[row] = d.word(); v.Type.Kind == types.KindUnion {
			d.alternative(v, row)
		}
	case batch.InFloats:
		v.Floats[row] = math.Float64frombits(uint64(d.word()))
	case batch.InDecimals:
		v.Decimals[row] = batch.Int128{Hi: d.word(), Lo: uint64(d.word())}
	case batch.InTimes:
		v.Times[row] = batch.Time{Seconds: d.word(), Nanos: d.word()}
	case batch.InStrings:
		if v.Strings[row] = d.text(); v.Type.IsText() {
			v.Strings[row] = convert.FitText(convert.ValidText(v.Strings[row]), v.Type)
		}
	case batch.InSpans:
		span := v.AddEntries(row, d.length())
		for entry := span.Start; entry < span.End(); entry++ {
			d.fields(v, entry)
		}
	case batch.InNone:
		d.fields(v, row)
	}
}

func (d *decoder) fields(v *batch.Vector, row int) {
	for _, child := range v.Children {
		d.value(child, row)
	}
}

func (d *decoder) alternative(union *batch.Vector, row int) {
	tag := union.Ints[row]
	d.damaged = d.damaged || tag < 0 || tag >= int64(len(union.Children))
	for i, child := range union.Children {
		if int64(i) == tag {
			d.value(child, row)
		} else {
			child.SetNull(row)
		}
	}
}
