package avro

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/binio"
	"github.com/skepdb/skep/warehouse/format"
)

// NewWriter implements format.Format. A file's timestamps are in UTC and its dates proleptic, as its header says.
func (f *Format) NewWriter(out io.Writer) (format.Writer, error) {
	if len(f.layout.Columns) != len(f.columns) {
		return nil, hiveerr.Semantic("The table has %d columns, and its Avro schema %d", len(f.layout.Columns), len(f.columns))
	}
	codecName := "null"
	if settings.CompressOutput.Get(f.layout.Settings) {
		codecName = settings.AvroCodec.Get(f.layout.Settings)
	}
	w := &writer{Format: f, out: out, codec: codecs[codecName], marker: rand.Text()[:markerSize]}
	for _, field := range f.record.fields {
		w.encoders = append(w.encoders, newEncoder(field.schema))
	}
	metadata := []string{schemaKey, f.text, codecKey, codecName, zoneKey, "UTC", prolepticKey, "true", legacyZoneKey, "false"}
	header := binary.AppendVarint([]byte(magic), int64(len(metadata)/2))
	for _, text := range metadata {
		header = binio.AppendBytes(header, text)
	}
	_, err := out.Write(append(append(header, 0), w.marker...))
	return w, err
}

type writer struct {
	*Format
	out      io.Writer
	codec    blockCodec
	marker   string
	encoders []encoder

	count                  int64
	records, packed, block []byte
}

func (w *writer) Write(b *batch.Batch) (err error) {
	columns := slices.Clone(b.Columns)
	for i, column := range w.columns {
		if !column.Type.Equal(columns[i].Type) {
			columns[i] = batch.NewVector(column.Type, 0)
			if err := convert.Vector(b.Columns[i], columns[i], time.UTC); err != nil {
				return err
			}
		}
	}
	for row := 0; row < b.Len && err == nil; row++ {
		for i, encode := range w.encoders {
			if w.records, err = encode(w.records, columns[i], row); err != nil {
				return hiveerr.UnwritableValue.New("the Avro schema does not allow a value of column %s: %v", w.columns[i].Name, err)
			}
		}
		if w.count++; len(w.records) >= w.blockSize {
			err = w.Finish()
		}
	}
	return err
}

func (w *writer) Buffered() int64 { return int64(cap(w.records) + cap(w.packed) + cap(w.block)) }

// Finish writes the block that the writer holds. The file has no footer, so more may follow.
func (w *writer) Finish() (err error) {
	if w.count == 0 {
		return nil
	}
	if w.packed, err = w.codec.compress(w.packed[:0], w.records); err != nil {
		return err
	}
	w.block = append(binio.AppendBytes(binary.AppendVarint(w.block[:0], w.count), w.packed), w.marker...)
	w.count, w.records = 0, w.records[:0]
	_, err = w.out.Write(w.block)
	return err
}

// An encoder appends a value of a vector whose type is that of the encoder's schema.
type encoder func(dst []byte, v *batch.Vector, row int) ([]byte, error)

var errNull = errors.New("NULL, where the type is no union with null")

func newEncoder(s *schema) encoder {
	switch s.kind {
	case nullKind:
		return func(dst []byte, _ *batch.Vector, _ int) ([]byte, error) { return dst, nil }
	case unionKind:
		return newUnionEncoder(s)
	}
	encode := newValueEncoder(s)
	return func(dst []byte, v *batch.Vector, row int) ([]byte, error) {
		if v.IsNull(row) {
			return nil, errNull
		}
		return encode(dst, v, row)
	}
}

func newUnionEncoder(s *schema) encoder {
	null, tagged := int64(-1), s.isHiveUnion()
	var branches []int64
	var encoders []encoder
	for i, branch := range s.parts {
		if branch.kind == nullKind {
			null = int64(i)
		} else {
			branches, encoders = append(branches, int64(i)), append(encoders, newValueEncoder(branch))
		}
	}
	return func(dst []byte, v *batch.Vector, row int) ([]byte, error) {
		var tag int64
		if tagged && !v.IsNull(row) {
			tag = v.Ints[row]
			v = v.Children[tag]
		}
		switch {
		case !v.IsNull(row):
			return encoders[tag](binary.AppendVarint(dst, branches[tag]), v, row)
		case null < 0:
			return nil, errNull
		}
		return binary.AppendVarint(dst, null), nil
	}
}

// newValueEncoder returns an encoder of values that are not NULL.
func newValueEncoder(s *schema) encoder {
	switch s.kind {
	case recordKind:
		var fields []encoder
		for _, f := range s.fields {
			fields = append(fields, newEncoder(f.schema))
		}
		return func(dst []byte, v *batch.Vector, row int) (_ []byte, err error) {
			for i := 0; i < len(fields) && err == nil; i++ {
				dst, err = fields[i](dst, v.Children[i], row)
			}
			return dst, err
		}
	case arrayKind, mapKind:
		encode := newEncoder(s.parts[0])
		return func(dst []byte, v *batch.Vector, row int) ([]byte, error) {
			return appendEntries(dst, v, v.Spans[row], encode)
		}
	default:
		return func(dst []byte, v *batch.Vector, row int) ([]byte, error) { return appendPrimitive(dst, s, v, row) }
	}
}

func appendEntries(dst []byte, v *batch.Vector, span batch.Span, encode encoder) (_ []byte, err error) {
	if span.Len > 0 {
		dst = binary.AppendVarint(dst, int64(span.Len))
	}
	for entry := span.Start; entry < span.End() && err == nil; entry++ {
		if keys := v.Children[0]; v.Type.Kind == types.KindMap {
			if keys.IsNull(entry) {
				return nil, errors.New("NULL as a map's key")
			}
			dst = binio.AppendBytes(dst, keys.Strings[entry])
		}
		dst, err = encode(dst, v.Children[len(v.Children)-1], entry)
	}
	return append(dst, 0), err
}

func appendPrimitive(dst []byte, s *schema, v *batch.Vector, row int) ([]byte, error) {
	switch batch.StorageOf(v.Type.Kind) {
	case batch.InBools:
		return binio.AppendBool(dst, v.Bools[row]), nil
	case batch.InInts:
		return binary.AppendVarint(dst, v.Ints[row]), nil
	case batch.InFloats:
		return appendFloat(dst, s.kind, v.Floats[row]), nil
	case batch.InTimes:
		return binary.AppendVarint(dst, v.Times[row].Seconds*1e3+v.Times[row].Nanos/1e6), nil
	case batch.InDecimals:
		var buffer [16]byte
		return binio.AppendBytes(dst, convert.AppendInt128Bytes(buffer[:0], v.Decimals[row])), nil
	default:
		dst, ok := appendText(dst, s, v.Strings[row])
		if !ok {
			return nil, fmt.Errorf("%.60q is no value of the %s %s", v.Strings[row], s.kind, s.name)
		}
		return dst, nil
	}
}
