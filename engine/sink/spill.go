package sink

import (
	"encoding/binary"
	"math"
	"os"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// A spill is a nameless scratch file of batches that wait to be written. One goroutine adds them; any may read.
type spill struct {
	folder  string
	file    *os.File
	size    int64
	encoded []byte
}

// An extent is the place of one batch in a spill.
type extent struct{ start, length, rawSize int64 }

func (s *spill) write(rows *batch.Batch, rawSize int64) (e extent, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.folder, "rows-"); err != nil {
			return e, err
		}
		if err := os.Remove(s.file.Name()); err != nil {
			return e, err
		}
	}
	s.encoded = binary.AppendVarint(s.encoded[:0], int64(rows.Len))
	for _, column := range rows.Columns {
		s.encoded = appendVector(s.encoded, column)
	}
	e = extent{start: s.size, length: int64(len(s.encoded)), rawSize: rawSize}
	s.size += e.length
	_, err = s.file.Write(s.encoded)
	return e, err
}

func (s *spill) read(e extent, columns []types.Field) (*batch.Batch, error) {
	data := make([]byte, e.length)
	if _, err := s.file.ReadAt(data, e.start); err != nil {
		return nil, err
	}
	d := decoder{data: data, text: string(data)}
	rows := batch.New(columns, int(d.number()))
	for _, column := range rows.Columns {
		d.vector(column)
	}
	return rows, nil
}

func (s *spill) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// appendVector writes a vector's length, its NULLs if it has any, its values and its children. Numbers are varints.
func appendVector(dst []byte, v *batch.Vector) []byte {
	put := binary.AppendVarint
	dst = put(put(dst, int64(v.Len)), int64(len(v.Nulls)))
	dst, _ = binary.Append(dst, binary.NativeEndian, v.Nulls) // It fails only for other types.
	dst, _ = binary.Append(dst, binary.NativeEndian, v.Bools)
	for _, n := range v.Ints {
		dst = put(dst, n)
	}
	for _, f := range v.Floats {
		dst = put(dst, int64(math.Float64bits(f)))
	}
	for _, d := range v.Decimals {
		dst = put(put(dst, int64(d.Lo)), d.Hi)
	}
	for _, t := range v.Times {
		dst = put(put(dst, t.Nanos), t.Seconds)
	}
	for _, span := range v.Spans {
		dst = put(put(dst, int64(span.Start)), int64(span.Len))
	}
	for _, text := range v.Strings {
		dst = append(put(dst, int64(len(text))), text...)
	}
	for _, child := range v.Children {
		dst = appendVector(dst, child)
	}
	return dst
}

// A decoder undoes appendVector.
type decoder struct {
	data []byte
	text string // a copy, which the strings share
	at   int
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.data[d.at:])
	d.at += size
	return n
}

func (d *decoder) bools(values []bool) {
	for i := range values {
		values[i] = d.data[d.at+i] != 0
	}
	d.at += len(values)
}

func (d *decoder) vector(v *batch.Vector) {
	v.Reset(int(d.number()))
	v.Nulls = make([]bool, d.number())
	d.bools(v.Nulls)
	d.bools(v.Bools)
	for i := range v.Ints {
		v.Ints[i] = d.number()
	}
	for i := range v.Floats {
		v.Floats[i] = math.Float64frombits(uint64(d.number()))
	}
	for i := range v.Decimals {
		v.Decimals[i] = batch.Int128{Lo: uint64(d.number()), Hi: d.number()}
	}
	for i := range v.Times {
		v.Times[i] = batch.Time{Nanos: d.number(), Seconds: d.number()}
	}
	for i := range v.Spans {
		v.Spans[i] = batch.Span{Start: int(d.number()), Len: int(d.number())}
	}
	for i := range v.Strings {
		size := int(d.number())
		v.Strings[i], d.at = d.text[d.at:d.at+size], d.at+size
	}
	for _, child := range v.Children {
		d.vector(child)
	}
}
