package parquet

import (
	"encoding/binary"
	"fmt"
	"slices"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// An encoder writes those rows of a primitive vector to its leaf, with the leaf's levels.
type encoder func(column file.ColumnChunkWriter, v *batch.Vector, rows []int32, l levels) error

type typedWriter[E any] interface {
	WriteBatch(values []E, definitions, repetitions []int16) (int64, error)
}

// encoding makes an encoder of a function that fills out with the physical values of the rows.
func encoding[E any](fill func(out []E, v *batch.Vector, rows []int32) error) encoder {
	var values []E
	return func(column file.ColumnChunkWriter, v *batch.Vector, rows []int32, l levels) error {
		values = slices.Grow(values[:0], len(rows)+1)[:len(rows)]
		if err := fill(values, v, rows); err != nil {
			return err
		}
		if column.Descr().MaxRepetitionLevel() == 0 {
			l.repetitions = nil
		}
		_, err := column.(typedWriter[E]).WriteBatch(values, l.definitions, l.repetitions)
		return err
	}
}

// newEncoder takes the unit of INT64 timestamps, or 0 for INT96.
func newEncoder(t types.T, perSecond int64) encoder {
	switch {
	case t.Kind == types.KindBoolean:
		return encoding(func(out []bool, v *batch.Vector, rows []int32) error {
			for i, row := range rows {
				out[i] = v.Bools[row]
			}
			return nil
		})
	case t.Kind == types.KindBigInt:
		return encoding(encodeIntegers[int64])
	case t.Kind == types.KindFloat:
		return encoding(encodeFloats[float32])
	case t.Kind == types.KindDouble:
		return encoding(encodeFloats[float64])
	case t.Kind == types.KindDecimal:
		return decimalEncoder(decimalBytes(t.Precision))
	case t.Kind == types.KindTimestamp && perSecond == 0:
		return encoding(encodeInt96)
	case t.Kind == types.KindTimestamp:
		return timestampEncoder(perSecond)
	case batch.StorageOf(t.Kind) == batch.InStrings:
		return stringEncoder()
	}
	return encoding(encodeIntegers[int32])
}

func encodeIntegers[E int32 | int64](out []E, v *batch.Vector, rows []int32) error {
	for i, row := range rows {
		out[i] = E(v.Ints[row])
	}
	return nil
}

func encodeFloats[E float32 | float64](out []E, v *batch.Vector, rows []int32) error {
	for i, row := range rows {
		out[i] = E(v.Floats[row])
	}
	return nil
}

func stringEncoder() encoder {
	text := []byte{} // never nil: the library takes a nil value for a missing one
	return encoding(func(out []pq.ByteArray, v *batch.Vector, rows []int32) error {
		size := 0
		for _, row := range rows {
			size += len(v.Strings[row])
		}
		text = slices.Grow(text[:0], size)
		for i, row := range rows {
			start := len(text)
			text = append(text, v.Strings[row]...)
			out[i] = text[start:]
		}
		return nil
	})
}

func decimalEncoder(width int) encoder {
	const full = 16
	var digits []byte
	return encoding(func(out []pq.FixedLenByteArray, v *batch.Vector, rows []int32) error {
		digits = slices.Grow(digits[:0], full*len(rows))
		for i, row := range rows {
			digits = binary.BigEndian.AppendUint64(digits, uint64(v.Decimals[row].Hi))
			digits = binary.BigEndian.AppendUint64(digits, v.Decimals[row].Lo)
			out[i] = digits[len(digits)-width:]
		}
		return nil
	})
}

// encodeInt96 counts days in the old calendar, as Hive reads every INT96 so.
func encodeInt96(out []pq.Int96, v *batch.Vector, rows []int32) error {
	for i, row := range rows {
		t := v.Times[row]
		day := convert.DayOf(t)
		nanos := (t.Seconds-day*convert.SecondsPerDay)*nanosPerSecond + t.Nanos
		if day < format.FirstGregorianDay {
			if day = convert.ProlepticToHybrid(day); convert.HybridToProleptic(day) != convert.DayOf(t) {
				return fmt.Errorf("an INT96 cannot hold %s: set hive.parquet.write.int64.timestamp=true", convert.AppendTimestamp(nil, t))
			}
		}
		binary.LittleEndian.PutUint64(out[i][:], uint64(nanos))
		binary.LittleEndian.PutUint32(out[i][8:], uint32(day+julianDayOf1970))
	}
	return nil
}

func timestampEncoder(perSecond int64) encoder {
	return encoding(func(out []int64, v *batch.Vector, rows []int32) error {
		for i, row := range rows {
			t := v.Times[row]
			count, _ := convert.Add(convert.Multiply64(t.Seconds, perSecond), convert.Int128(t.Nanos/(nanosPerSecond/perSecond)))
			var fits bool
			if out[i], fits = convert.Int64(count); !fits {
				return fmt.Errorf("an INT64 of nanoseconds cannot hold %s: change hive.parquet.timestamp.time.unit", convert.AppendTimestamp(nil, t))
			}
		}
		return nil
	})
}
