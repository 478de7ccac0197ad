package client

import (
	"errors"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/types"
)

// Batch returns fetched columns as a batch of the types that travel: boolean, bigint, double, string and binary.
func Batch(columns []*hs2.TColumn) (*batch.Batch, error) {
	b := &batch.Batch{}
	for i, column := range columns {
		v := vector(column)
		if i > 0 && v.Len != b.Len {
			return nil, errors.New("the server sent columns of different lengths")
		}
		b.Len, b.Columns = v.Len, append(b.Columns, v)
	}
	return b, nil
}

func vector(c *hs2.TColumn) *batch.Vector {
	switch {
	case c.BoolVal != nil:
		return withNulls(&batch.Vector{Type: types.Boolean, Len: len(c.BoolVal.Values), Bools: c.BoolVal.Values}, c.BoolVal.Nulls)
	case c.ByteVal != nil:
		return integers(c.ByteVal.Values, c.ByteVal.Nulls)
	case c.I16Val != nil:
		return integers(c.I16Val.Values, c.I16Val.Nulls)
	case c.I32Val != nil:
		return integers(c.I32Val.Values, c.I32Val.Nulls)
	case c.I64Val != nil:
		return integers(c.I64Val.Values, c.I64Val.Nulls)
	case c.DoubleVal != nil:
		return withNulls(&batch.Vector{Type: types.Double, Len: len(c.DoubleVal.Values), Floats: c.DoubleVal.Values}, c.DoubleVal.Nulls)
	case c.StringVal != nil:
		return withNulls(&batch.Vector{Type: types.String, Len: len(c.StringVal.Values), Strings: c.StringVal.Values}, c.StringVal.Nulls)
	case c.BinaryVal != nil:
		v := batch.NewVector(types.Binary, len(c.BinaryVal.Values))
		for row, value := range c.BinaryVal.Values {
			v.Strings[row] = string(value)
		}
		return withNulls(v, c.BinaryVal.Nulls)
	}
	return batch.NewVector(types.Void, 0)
}

func integers[N int8 | int16 | int32 | int64](values []N, nulls []byte) *batch.Vector {
	v := batch.NewVector(types.BigInt, len(values))
	for row, value := range values {
		v.Ints[row] = int64(value)
	}
	return withNulls(v, nulls)
}

func withNulls(v *batch.Vector, bits []byte) *batch.Vector {
	for row := range min(v.Len, 8*len(bits)) {
		if bits[row/8]&(1<<(row%8)) != 0 {
			v.SetNull(row)
		}
	}
	return v
}

// FetchBatch is Fetch as a batch of any length.
func (op *Operation) FetchBatch() (*batch.Batch, error) {
	columns, err := op.Fetch()
	if err != nil {
		return nil, err
	}
	return Batch(columns)
}
