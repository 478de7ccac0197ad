package orc

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// convertible reports whether a column of a file can be read as another type, its parts aside.
func convertible(from, to types.T) bool {
	switch {
	case !from.IsPrimitive() || !to.IsPrimitive():
		return from.Kind == to.Kind && (to.Kind == types.KindStruct || len(from.Fields) == len(to.Fields))
	case from.Kind == types.KindDate:
		return to.IsText() || to.IsDateTime()
	}
	return convert.Castable(from, to)
}

// readsDirectly reports whether the reader of a file's column can fill a vector of another type.
func readsDirectly(from, to types.T) bool {
	return from.Kind == to.Kind || from.IsInteger() && to.IsInteger() && from.Kind < to.Kind ||
		from.IsText() && (to.IsText() || to.Kind == types.KindBinary)
}

// newConverted reads a column in the file's type and converts it. ORC's conversions are Hive's casts, but for those
// that this file spells out.
func (r *stripeReader) newConverted(b *binding) columnReader {
	read := r.newColumn(&binding{want: b.source.T, source: b.source})
	stored := batch.NewVector(b.source.T, 0)
	return func(out *batch.Vector, rows int, absent []bool) {
		if read(stored, rows, absent); r.fault == nil {
			r.fail(evolve(stored, out))
		}
	}
}

func evolve(in, out *batch.Vector) error {
	if in.Type.Kind == types.KindFloat { // ORC knows no narrower number than a double.
		wide := *in
		in, wide.Type = &wide, types.Double
	}
	from, to := in.Type, out.Type
	switch {
	case to.IsInteger() || to.Kind == types.KindBoolean && (from.IsText() || from.IsFloating()):
		return evolveToInteger(in, out)
	case to.IsText():
		in = spelled(in)
	case from.Kind == types.KindBoolean && to.IsDateTime():
		seconds := batch.NewVector(types.BigInt, 0)
		return cmp.Or(convert.Vector(in, seconds, time.UTC), evolve(seconds, out))
	case from.IsInteger() && to.IsDateTime():
		in = &batch.Vector{Type: types.Decimal(19, 0), Len: in.Len, Nulls: in.Nulls, Decimals: mapped(in.Ints, convert.Int128)} // seconds
	case batch.StorageOf(from.Kind) == batch.InTimes && to.Kind == types.KindDecimal: // A cast goes through a double.
		in = &batch.Vector{Type: types.Decimal(types.MaxPrecision, 9), Len: in.Len, Nulls: in.Nulls, Decimals: mapped(in.Times, inNanos)}
	case from.IsText() && to.Kind == types.KindFloat:
		wide := batch.NewVector(types.Double, 0)
		return cmp.Or(convert.Vector(in, wide, time.UTC), convert.Vector(wide, out, time.UTC))
	}
	return convert.Vector(in, out, time.UTC)
}

func inNanos(t batch.Time) batch.Int128 {
	nanos, _ := convert.Add(convert.Multiply64(t.Seconds, nanosPerSecond), convert.Int128(t.Nanos))
	return nanos
}

func mapped[A, B any](values []A, f func(A) B) []B {
	results := make([]B, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}

// evolveToInteger gives NULL where a cast would wrap around.
func evolveToInteger(in, out *batch.Vector) error {
	wide := batch.NewVector(types.BigInt, 0)
	if err := convert.Vector(in, wide, time.UTC); err != nil {
		return err
	}
	for row := range wide.Len {
		fits := out.Type.Kind == types.KindBoolean || convert.Wrap(wide.Ints[row], out.Type.Kind) == wide.Ints[row]
		if in.Type.IsFloating() {
			fits = fits && math.Abs(in.Floats[row]) <= math.MaxInt64
		} else if in.Type.IsText() {
			_, err := strconv.ParseInt(in.Strings[row], 10, 64)
			fits = fits && err == nil
		}
		if !fits {
			wide.SetNull(row)
		}
	}
	return convert.Vector(wide, out, time.UTC)
}

// spelled returns the text of each value.
func spelled(in *batch.Vector) *batch.Vector {
	texts := batch.NewVector(types.String, in.Len)
	var buffer convert.TextBuffer
	var text []byte
	for row := range in.Len {
		if in.IsNull(row) {
			texts.SetNull(row)
			continue
		}
		switch in.Type.Kind {
		case types.KindBoolean:
			text = append(text[:0], strings.ToUpper(strconv.FormatBool(in.Bools[row]))...)
		case types.KindDecimal:
			text = convert.AppendShortDecimal(text[:0], in.Decimals[row], in.Type.Scale)
		case types.KindBinary:
			text = fmt.Appendf(text[:0], "% x", in.Strings[row])
		default:
			text = convert.AppendText(text[:0], in, row, time.UTC)
		}
		texts.Strings[row] = buffer.String(text)
	}
	return texts
}
