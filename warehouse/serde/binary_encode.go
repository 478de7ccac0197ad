package serde

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/binio"
)

// NewEncoder implements SerDe.
func (s *Binary) NewEncoder(lines bool) (Encoder, error) {
	check := lines && settings.CheckTextValues.Get(s.layout.Settings)
	return func(dst []byte, b *batch.Batch, row int) ([]byte, error) {
		start := len(dst)
		if dst = appendBinaryFields(dst, b.Columns, row); check && bytes.ContainsAny(dst[start:], "\r\n") {
			return nil, hiveerr.UnwritableValue.New("the value would not read back: LazyBinarySerDe encodes it with a line end; use STORED AS SEQUENCEFILE")
		}
		return dst, nil
	}, nil
}

// NewCellEncoder implements Columnar.
func (s *Binary) NewCellEncoder(column int) CellEncoder {
	check := settings.CheckTextValues.Get(s.layout.Settings)
	return func(dst []byte, v *batch.Vector, row int) ([]byte, error) {
		if v.IsNull(row) {
			return dst, nil
		}
		start := len(dst)
		switch dst = appendBareBinary(dst, v, row); {
		case len(dst) == start && v.Type.Kind == types.KindString:
			dst = append(dst, emptyString...)
		case len(dst) == start && check:
			return nil, unwritable(s.layout.Columns[column].Name, "LazyBinaryColumnarSerDe cannot tell an empty "+v.Type.Kind.String()+" from NULL")
		}
		return dst, nil
	}
}

func appendBinaryFields(dst []byte, fields []*batch.Vector, row int) []byte {
	var present int
	for i, v := range fields {
		if i%8 == 0 {
			present, dst = len(dst), append(dst, 0)
		}
		if !v.IsNull(row) {
			dst[present] |= 1 << (i % 8)
			dst = appendBinary(dst, v, row)
		}
	}
	return dst
}

// appendBinary appends a value that is not NULL, with its size if it needs one.
func appendBinary(dst []byte, v *batch.Vector, row int) []byte {
	switch start := len(dst); {
	case v.Type.Kind == types.KindChar:
		return binio.AppendText(dst, convert.AppendText(nil, v, row, time.UTC))
	case batch.StorageOf(v.Type.Kind) == batch.InStrings:
		return binio.AppendText(dst, v.Strings[row])
	case v.Type.IsPrimitive():
		return appendBareBinary(dst, v, row)
	default:
		dst = appendBareBinary(binio.AppendInt32(dst, 0), v, row)
		binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
		return dst
	}
}

func appendBareBinary(dst []byte, v *batch.Vector, row int) []byte {
	switch v.Type.Kind {
	case types.KindBoolean:
		return binio.AppendBool(dst, v.Bools[row])
	case types.KindTinyInt:
		return append(dst, byte(v.Ints[row]))
	case types.KindSmallInt:
		return binary.BigEndian.AppendUint16(dst, uint16(v.Ints[row]))
	case types.KindFloat:
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(v.Floats[row])))
	case types.KindDouble:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Floats[row]))
	case types.KindDecimal:
		var buffer [16]byte
		unscaled, scale := convert.TrimZeros(v.Decimals[row], v.Type.Scale)
		return binio.AppendText(binio.AppendVLong(dst, int64(scale)), convert.AppendInt128Bytes(buffer[:0], unscaled))
	case types.KindChar:
		return convert.AppendText(dst, v, row, time.UTC)
	case types.KindString, types.KindVarchar, types.KindBinary:
		return append(dst, v.Strings[row]...)
	case types.KindTimestamp, types.KindTimestampTZ:
		return appendBinaryTimestamp(dst, v.Times[row])
	case types.KindIntervalDayTime:
		t := v.Times[row]
		if t.Seconds < 0 && t.Nanos > 0 { // Hive gives both parts one sign.
			t.Seconds, t.Nanos = t.Seconds+1, t.Nanos-convert.NanosPerSecond
		}
		return binio.AppendVLong(binio.AppendVLong(dst, t.Seconds), t.Nanos)
	case types.KindStruct:
		return appendBinaryFields(dst, v.Children, row)
	case types.KindArray, types.KindMap:
		return appendBinaryEntries(dst, v.Children, v.Spans[row])
	case types.KindUnion:
		chosen := v.Children[v.Ints[row]]
		if dst = append(dst, byte(v.Ints[row])); chosen.IsNull(row) {
			return dst
		}
		return appendBinary(dst, chosen, row)
	default:
		return binio.AppendVLong(dst, v.Ints[row])
	}
}

func appendBinaryEntries(dst []byte, children []*batch.Vector, span batch.Span) []byte {
	dst = binio.AppendVLong(dst, int64(span.Len))
	bit := 8 * len(dst)
	dst = append(dst, make([]byte, (span.Len*len(children)+7)/8)...)
	for entry := span.Start; entry < span.End(); entry++ {
		for _, child := range children {
			if !child.IsNull(entry) {
				dst[bit/8] |= 1 << (bit % 8)
				dst = appendBinary(dst, child, entry)
			}
			bit++
		}
	}
	return dst
}

func appendBinaryTimestamp(dst []byte, t batch.Time) []byte {
	high, digits := t.Seconds>>lowSecondBits, reverseNanos(t.Nanos)
	if high == 0 && digits == 0 {
		return binary.BigEndian.AppendUint32(dst, uint32(t.Seconds))
	}
	dst = binary.BigEndian.AppendUint32(dst, uint32(t.Seconds)|moreFollows)
	if high == 0 {
		return binio.AppendVLong(dst, digits)
	}
	return binio.AppendVLong(binio.AppendVLong(dst, ^digits), high)
}
