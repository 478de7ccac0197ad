package convert

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// maxSeconds bounds a timestamp that is made from a number, so that its date fits 32 bits.
const maxSeconds = (1<<31 - 2) * SecondsPerDay

// instant reads a value of either timestamp type as an instant.
func (c cast) instant(t batch.Time) batch.Time {
	if c.in.Type.Kind == types.KindTimestamp {
		return Instant(t, c.zone)
	}
	return t
}

func secondsOf(t batch.Time) float64 { return float64(t.Seconds) + float64(t.Nanos)/NanosPerSecond }

// In each cast below only one slice of the input has rows, so only one line does any work.

func (c cast) toBoolean() {
	in, out := c.in, c.out.Bools
	copy(out, in.Bools)
	each(c, in.Ints, out, func(i int64) (bool, bool) { return i != 0, true })
	each(c, in.Floats, out, func(f float64) (bool, bool) { return f != 0, true })
	each(c, in.Decimals, out, func(d batch.Int128) (bool, bool) { return d != batch.Int128{}, true })
	each(c, in.Times, out, func(t batch.Time) (bool, bool) { return c.instant(t) != batch.Time{}, true })
}

func (c cast) toInteger() {
	in, out, kind := c.in, c.out.Ints, c.out.Type.Kind
	each(c, in.Bools, out, func(b bool) (int64, bool) { return either[int64](b, 1, 0), true })
	each(c, in.Ints, out, func(i int64) (int64, bool) { return Wrap(i, kind), true })
	each(c, in.Floats, out, func(f float64) (int64, bool) { return FloatToInt(f, kind), true })
	each(c, in.Decimals, out, func(d batch.Int128) (int64, bool) {
		i, ok := Int64(Divide(d, powersOfTen[in.Type.Scale], Down))
		return i, ok && i == Wrap(i, kind)
	})
	each(c, in.Times, out, func(t batch.Time) (int64, bool) {
		seconds := c.instant(t).Seconds
		return seconds, seconds == Wrap(seconds, kind)
	})
}

func (c cast) toFloat() {
	in, out, bits := c.in, c.out.Floats, Bits(c.out.Type.Kind)
	narrow := func(f float64) (float64, bool) { return either(bits == 32, float64(float32(f)), f), true }
	each(c, in.Bools, out, func(b bool) (float64, bool) { return either(b, 1.0, 0), true })
	each(c, in.Ints, out, func(i int64) (float64, bool) { return either(bits == 32, float64(float32(i)), float64(i)), true })
	each(c, in.Floats, out, narrow)
	each(c, in.Decimals, out, func(d batch.Int128) (float64, bool) { return DecimalToFloat(d, in.Type.Scale, bits), true })
	each(c, in.Times, out, func(t batch.Time) (float64, bool) { return narrow(secondsOf(t)) })
}

func (c cast) toDecimal() {
	in, out, precision, scale := c.in, c.out.Decimals, c.out.Type.Precision, c.out.Type.Scale
	whole := func(i int64) (batch.Int128, bool) { return Rescale(Int128(i), 0, precision, scale) }
	each(c, in.Bools, out, func(b bool) (batch.Int128, bool) { return whole(either[int64](b, 1, 0)) })
	each(c, in.Ints, out, whole)
	each(c, in.Floats, out, func(f float64) (batch.Int128, bool) { return FloatToDecimal(f, Bits(in.Type.Kind), precision, scale) })
	each(c, in.Decimals, out, func(d batch.Int128) (batch.Int128, bool) { return Rescale(d, in.Type.Scale, precision, scale) })
	each(c, in.Times, out, func(t batch.Time) (batch.Int128, bool) { return FloatToDecimal(secondsOf(t), 64, precision, scale) })
}

func (c cast) toDateTime() {
	in, out := c.in, c.out
	midnight := func(days int64) batch.Time { return batch.Time{Seconds: days * SecondsPerDay} }
	switch from, to := in.Type.Kind, out.Type.Kind; {
	case from == to:
		copy(out.Ints, in.Ints)
		copy(out.Times, in.Times)
	case to == types.KindDate && from == types.KindTimestamp:
		each(c, in.Times, out.Ints, func(t batch.Time) (int64, bool) { return DayOf(t), true })
	case to == types.KindDate:
		each(c, in.Times, out.Ints, func(t batch.Time) (int64, bool) { return DayOf(Wall(t, c.zone)), true })
	case to == types.KindTimestampTZ:
		each(c, in.Ints, out.Times, func(days int64) (batch.Time, bool) { return Instant(midnight(days), c.zone), true })
		each(c, in.Times, out.Times, func(t batch.Time) (batch.Time, bool) { return Instant(t, c.zone), true })
	case from == types.KindDate:
		each(c, in.Ints, out.Times, func(days int64) (batch.Time, bool) { return midnight(days), true })
	default:
		c.toTimestamp()
	}
}

// toTimestamp takes an integer as milliseconds and any other number as seconds.
func (c cast) toTimestamp() {
	in, out := c.in, c.out.Times
	each(c, in.Times, out, func(t batch.Time) (batch.Time, bool) { return Wall(t, c.zone), true })
	each(c, in.Bools, out, func(b bool) (batch.Time, bool) { return TimeOf(either[int64](b, 1, 0), 1000), true })
	each(c, in.Ints, out, func(millis int64) (batch.Time, bool) { return DecimalToTime(Int128(millis), 3) })
	each(c, in.Decimals, out, func(d batch.Int128) (batch.Time, bool) { return DecimalToTime(d, in.Type.Scale) })
	each(c, in.Floats, out, func(f float64) (batch.Time, bool) {
		const scale = 23 // room for every digit that can reach the nanoseconds
		d, fits := FloatToDecimal(f, 64, types.MaxPrecision, scale)
		t, ok := DecimalToTime(d, scale)
		return t, ok && (fits || f > -1 && f < 1)
	})
}

// DecimalToTime takes a decimal as seconds, dropping what is finer than a nanosecond.
func DecimalToTime(d batch.Int128, scale int) (batch.Time, bool) {
	nanos, scaled := Shift(Abs(d), 9-scale, Down)
	if !scaled {
		return batch.Time{}, false
	}
	seconds, rest := quoRem(nanos, powersOfTen[9])
	t := batch.Time{Seconds: int64(seconds.Lo), Nanos: int64(rest.Lo)}
	return either(d.Hi < 0, NegateTime(t), t), seconds.Hi == 0 && seconds.Lo <= maxSeconds
}
