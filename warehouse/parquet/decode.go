package parquet

import (
	"encoding/binary"
	"math"
	"time"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

func newValueBuffer(column file.ColumnChunkReader, l *leaf) valueBuffer {
	switch column := column.(type) {
	case *file.BooleanColumnChunkReader:
		return buffered(column, func(v *batch.Vector, rows []int32, values []bool) {
			for i, row := range rows {
				v.Bools[row] = values[i]
			}
		})
	case *file.Int32ColumnChunkReader:
		return buffered(column, func(v *batch.Vector, rows []int32, values []int32) { decodeIntegers(l, v, rows, values) })
	case *file.Int64ColumnChunkReader:
		return buffered(column, func(v *batch.Vector, rows []int32, values []int64) { decodeIntegers(l, v, rows, values) })
	case *file.Int96ColumnChunkReader:
		return buffered(column, l.decodeInt96)
	case *file.Float32ColumnChunkReader:
		return buffered(column, decodeFloats[float32])
	case *file.Float64ColumnChunkReader:
		return buffered(column, decodeFloats[float64])
	case *file.ByteArrayColumnChunkReader:
		return buffered(column, decodeBytes[pq.ByteArray])
	}
	return buffered(column.(*file.FixedLenByteArrayColumnChunkReader), decodeBytes[pq.FixedLenByteArray])
}

func (l *leaf) unsigned() bool {
	logical, ok := l.node.LogicalType().(schema.IntLogicalType)
	return ok && !logical.IsSigned()
}

func decodeIntegers[E int32 | int64](l *leaf, v *batch.Vector, rows []int32, values []E) {
	switch {
	case v.Type.Kind == types.KindDecimal && l.unsigned():
		for i, row := range rows {
			v.Decimals[row] = batch.Int128{Lo: uint64(values[i])}
		}
	case v.Type.Kind == types.KindDecimal:
		for i, row := range rows {
			setDecimal(v, row, convert.Int128(int64(values[i])), true)
		}
	case batch.StorageOf(v.Type.Kind) == batch.InTimes:
		for i, row := range rows {
			v.Times[row] = wallTime(&l.clock, 0, int64(values[i]), l.perSecond)
		}
	case l.clock.OldCalendar && v.Type.Kind == types.KindDate:
		for i, row := range rows {
			v.Ints[row] = l.clock.Date(int64(values[i]))
		}
	case l.unsigned():
		for i, row := range rows {
			v.Ints[row] = int64(uint32(values[i]))
		}
	default:
		for i, row := range rows {
			v.Ints[row] = int64(values[i])
		}
	}
}

func setDecimal(v *batch.Vector, row int32, d batch.Int128, ok bool) {
	if v.Decimals[row] = d; !ok || !convert.Fits(d, v.Type.Precision) {
		v.SetNull(int(row))
	}
}

// An INT96 is the nanoseconds of the day, then the Julian day number.
func (l *leaf) decodeInt96(v *batch.Vector, rows []int32, values []pq.Int96) {
	for i, row := range rows {
		nanos, day := binary.LittleEndian.Uint64(values[i][:]), int32(binary.LittleEndian.Uint32(values[i][8:]))
		v.Times[row] = wallTime(&l.clock, int64(day)-julianDayOf1970, int64(nanos), nanosPerSecond)
	}
}

func decodeFloats[E float32 | float64](v *batch.Vector, rows []int32, values []E) {
	for i, row := range rows {
		v.Floats[row] = float64(values[i])
	}
}

func decodeBytes[E ~[]byte](v *batch.Vector, rows []int32, values []E) {
	switch v.Type.Kind {
	case types.KindDecimal:
		for i, row := range rows {
			d, ok := convert.Int128FromBytes(values[i])
			setDecimal(v, row, d, ok)
		}
	case types.KindFloat:
		for i, row := range rows {
			v.Floats[row] = halfFloat(binary.LittleEndian.Uint16(values[i]))
		}
	default:
		for i, row := range rows {
			v.Strings[row] = format.Lend(values[i])
		}
	}
}

// halfFloat reads IEEE 754's binary16: a sign, five bits of exponent and ten of fraction.
func halfFloat(bits uint16) float64 {
	exponent, fraction := int(bits>>10&0x1F), float64(bits&0x3FF)
	size := math.Ldexp(1<<10+fraction, exponent-25)
	switch {
	case exponent == 0:
		size = math.Ldexp(fraction, -24)
	case exponent == 0x1F && fraction == 0:
		size = math.Inf(1)
	case exponent == 0x1F:
		return math.NaN()
	}
	return math.Copysign(size, float64(int16(bits)))
}

// evolve converts a file's values to the table's type. Unlike CAST, it gives NULL for a number that would change
// by more than rounding.
func evolve(stored, out *batch.Vector, zone *time.Location) error {
	if err := convert.Vector(stored, out, zone); err != nil {
		return err
	}
	from, to := stored.Type, out.Type
	switch {
	case to.IsText() && from.Kind == types.KindDecimal: // without trailing zeros
		for row, d := range stored.Decimals {
			if !stored.IsNull(row) {
				out.Strings[row] = convert.FitText(string(convert.AppendShortDecimal(nil, d, from.Scale)), to)
			}
		}
	case to.Kind == types.KindFloat && from.Kind == types.KindDouble:
		for row, f := range out.Floats {
			if math.IsInf(f, 0) && !math.IsInf(stored.Floats[row], 0) {
				out.SetNull(row)
			}
		}
	case to.IsInteger() && from.IsNumeric() && from.Kind > to.Kind:
		back := batch.NewVector(from, 0)
		if err := convert.Vector(out, back, zone); err != nil {
			return err
		}
		for row := range out.Len {
			if convert.Compare(stored, row, back, row) != 0 {
				out.SetNull(row)
			}
		}
	}
	return nil
}
