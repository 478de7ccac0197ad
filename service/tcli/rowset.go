package tcli

import (
	"encoding/binary"
	"io"
	"math"
	"net"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/session/cursor"
)

var order = binary.BigEndian

// slots has each encoding's field in TColumn, and the type of that field's values.
var slots = [...]struct {
	field   uint16
	element thrift.TType
}{
	cursor.Bool: {1, thrift.BOOL}, cursor.Int8: {2, thrift.BYTE}, cursor.Int16: {3, thrift.I16}, cursor.Int32: {4, thrift.I32},
	cursor.Int64: {5, thrift.I64}, cursor.Double: {6, thrift.DOUBLE}, cursor.Text: {7, thrift.STRING}, cursor.Bytes: {8, thrift.STRING},
}

// wire appends pieces of the binary protocol.
type wire []byte

func (w wire) field(t thrift.TType, id uint16) wire {
	return order.AppendUint16(append(w, byte(t)), id)
}
func (w wire) int32(n int) wire { return order.AppendUint32(w, uint32(n)) }
func (w wire) list(id uint16, of thrift.TType, n int) wire {
	return append(w.field(thrift.LIST, id), byte(of)).int32(n)
}
func (w wire) stop() wire { return append(w, thrift.STOP) }

// writeColumns writes the result of a successful FetchResults, byte for byte as the generated code would.
func writeColumns(out io.Writer, page *cursor.Page) error {
	w := wire{}.field(thrift.STRUCT, 0)
	w = w.field(thrift.STRUCT, 1).field(thrift.I32, 1).int32(int(hs2.TStatusCode_SUCCESS_STATUS)).stop()
	w = append(w.field(thrift.BOOL, 2), byte(min(page.Len, 1)))
	w = order.AppendUint64(w.field(thrift.STRUCT, 3).field(thrift.I64, 1), uint64(page.First))
	w = w.list(2, thrift.STRUCT, 0).list(3, thrift.STRUCT, len(page.Columns))
	var pieces net.Buffers
	for _, column := range page.Columns {
		slot := slots[column.Encoding]
		pieces = append(pieces, w.field(thrift.STRUCT, slot.field).list(1, slot.element, page.Len), column.Values)
		w = append(wire{}.field(thrift.STRING, 2).int32(len(column.Nulls)), column.Nulls...).stop().stop()
	}
	pieces = append(pieces, w.stop().stop().stop())
	_, err := pieces.WriteTo(out)
	return err
}

// rowSetOf gives a page to the clients that writeColumns does not serve.
func rowSetOf(page *cursor.Page, columnar bool) *hs2.TRowSet {
	set := &hs2.TRowSet{StartRowOffset: page.First}
	if columnar {
		for _, column := range page.Columns {
			set.Columns = append(set.Columns, columnOf(column, page.Len))
		}
		return set
	}
	for range page.Len {
		set.Rows = append(set.Rows, &hs2.TRow{})
	}
	for _, column := range page.Columns {
		if column.Encoding == cursor.Bytes { // Rows have no slot for binary.
			column.Encoding = cursor.Text
		}
		values := columnOf(column, page.Len)
		for i, row := range set.Rows {
			row.ColVals = append(row.ColVals, cellOf(values, i, column.IsNull(i)))
		}
	}
	return set
}

func decode[V any](c cursor.Column, n int, value func([]byte) V) []V {
	values, rest := make([]V, n), c.Values
	for i := range values {
		size := c.Encoding.Size(rest, 1)
		values[i], rest = value(rest[:size]), rest[size:]
	}
	return values
}

func columnOf(c cursor.Column, n int) *hs2.TColumn {
	var out hs2.TColumn
	switch c.Encoding {
	case cursor.Bool:
		out.BoolVal = &hs2.TBoolColumn{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) bool { return b[0] != 0 })}
	case cursor.Int8:
		out.ByteVal = &hs2.TByteColumn{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) int8 { return int8(b[0]) })}
	case cursor.Int16:
		out.I16Val = &hs2.TI16Column{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) int16 { return int16(order.Uint16(b)) })}
	case cursor.Int32:
		out.I32Val = &hs2.TI32Column{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) int32 { return int32(order.Uint32(b)) })}
	case cursor.Int64:
		out.I64Val = &hs2.TI64Column{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) int64 { return int64(order.Uint64(b)) })}
	case cursor.Double:
		out.DoubleVal = &hs2.TDoubleColumn{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) })}
	case cursor.Text:
		out.StringVal = &hs2.TStringColumn{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) string { return string(b[4:]) })}
	case cursor.Bytes:
		out.BinaryVal = &hs2.TBinaryColumn{Nulls: c.Nulls, Values: decode(c, n, func(b []byte) []byte { return b[4:] })}
	}
	return &out
}

func cellOf(c *hs2.TColumn, row int, null bool) *hs2.TColumnValue {
	switch {
	case c.BoolVal != nil:
		return &hs2.TColumnValue{BoolVal: &hs2.TBoolValue{Value: unless(null, c.BoolVal.Values[row])}}
	case c.ByteVal != nil:
		return &hs2.TColumnValue{ByteVal: &hs2.TByteValue{Value: unless(null, c.ByteVal.Values[row])}}
	case c.I16Val != nil:
		return &hs2.TColumnValue{I16Val: &hs2.TI16Value{Value: unless(null, c.I16Val.Values[row])}}
	case c.I32Val != nil:
		return &hs2.TColumnValue{I32Val: &hs2.TI32Value{Value: unless(null, c.I32Val.Values[row])}}
	case c.I64Val != nil:
		return &hs2.TColumnValue{I64Val: &hs2.TI64Value{Value: unless(null, c.I64Val.Values[row])}}
	case c.DoubleVal != nil:
		return &hs2.TColumnValue{DoubleVal: &hs2.TDoubleValue{Value: unless(null, c.DoubleVal.Values[row])}}
	}
	return &hs2.TColumnValue{StringVal: &hs2.TStringValue{Value: unless(null, c.StringVal.Values[row])}}
}

func unless[V any](absent bool, value V) *V {
	if absent {
		return nil
	}
	return &value
}
