package convert

import (
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// Vector casts in to the type of out, which it resets. A value that the type cannot hold becomes NULL.
// out may share strings with in. A struct's fields go by position, and those that in lacks are NULL.
func Vector(in, out *batch.Vector, zone *time.Location) error {
	if !Castable(in.Type, out.Type) {
		return hiveerr.Unsupported("a cast from %s to %s", in.Type, out.Type)
	}
	cast{in, out, zone}.run()
	return nil
}

// Castable reports whether Vector can cast between the types.
func Castable(from, to types.T) bool {
	switch {
	case from.IsVoid() || to.IsVoid():
		return true
	case !from.IsPrimitive() || !to.IsPrimitive():
		for i := range min(len(from.Fields), len(to.Fields)) {
			if !Castable(from.Fields[i].Type, to.Fields[i].Type) {
				return false
			}
		}
		return from.Kind == to.Kind && (from.Kind != types.KindUnion || len(from.Fields) <= len(to.Fields))
	case from.Kind == to.Kind || from.IsText() || to.IsText():
		return true
	case to.Kind == types.KindDate || to.Kind == types.KindTimestampTZ:
		return from.IsDateTime()
	}
	return isQuantity(from) && isQuantity(to)
}

func isQuantity(t types.T) bool {
	return t.Kind == types.KindBoolean || t.IsNumeric() || t.IsDateTime()
}

// A cast is one run of Vector.
type cast struct {
	in, out *batch.Vector
	zone    *time.Location
}

func (c cast) run() {
	from, to := c.in.Type, c.out.Type
	c.out.Reset(c.in.Len)
	if from.IsVoid() || to.IsVoid() || from.Kind == types.KindDate && (to.IsNumeric() || to.Kind == types.KindBoolean) {
		allNull(c.out)
		return
	}
	c.out.Nulls = append(c.out.Nulls, c.in.Nulls...)
	switch {
	case !to.IsPrimitive():
		c.toComplex()
	case to.IsText() || to.Kind == types.KindBinary:
		c.toText()
	case from.IsText():
		c.fromText()
	case to.Kind == types.KindBoolean:
		c.toBoolean()
	case to.IsInteger():
		c.toInteger()
	case to.IsFloating():
		c.toFloat()
	case to.Kind == types.KindDecimal:
		c.toDecimal()
	case to.IsInterval():
		copy(c.out.Ints, c.in.Ints)
		copy(c.out.Times, c.in.Times)
	default:
		c.toDateTime()
	}
}

func allNull(v *batch.Vector) {
	for row := range v.Len {
		v.SetNull(row)
	}
}

// each fills the rows of out that are not NULL with f of in. False from f gives NULL.
func each[A, R any](c cast, in []A, out []R, f func(A) (R, bool)) {
	for row, value := range in {
		if c.out.IsNull(row) {
			continue
		}
		var ok bool
		if out[row], ok = f(value); !ok {
			c.out.SetNull(row)
		}
	}
}

func (c cast) toComplex() {
	copy(c.out.Spans, c.in.Spans)
	copy(c.out.Ints, c.in.Ints)
	for i, child := range c.out.Children {
		if i < len(c.in.Children) {
			cast{c.in.Children[i], child, c.zone}.run()
		} else {
			allNull(child)
		}
	}
}

func (c cast) toText() {
	from, to := c.in.Type, c.out.Type
	switch {
	case from.Kind == types.KindBoolean:
		each(c, c.in.Bools, c.out.Strings, func(b bool) (string, bool) { return FitText(either(b, "TRUE", "FALSE"), to), true })
	case from.Kind == types.KindBinary && to.IsText():
		each(c, c.in.Strings, c.out.Strings, func(s string) (string, bool) { return FitText(ValidText(s), to), true })
	case from.IsText() && to.IsText(), from.Kind != types.KindChar && to.Kind == types.KindBinary:
		each(c, c.in.Strings, c.out.Strings, func(s string) (string, bool) { return FitText(s, to), true })
	default:
		var texts TextBuffer
		var text []byte
		for row := range c.in.Len {
			if !c.in.IsNull(row) {
				text = AppendText(text[:0], c.in, row, c.zone)
				c.out.Strings[row] = FitText(texts.String(text), to)
			}
		}
	}
}

func (c cast) fromText() {
	in, out, to := c.in.Strings, c.out, c.out.Type
	switch to.Kind {
	case types.KindBoolean:
		each(c, in, out.Bools, func(s string) (bool, bool) { return !meansFalse(s), true })
	case types.KindFloat, types.KindDouble:
		each(c, in, out.Floats, func(s string) (float64, bool) { return ParseFloat(s, Bits(to.Kind)) })
	case types.KindDecimal:
		each(c, in, out.Decimals, func(s string) (batch.Int128, bool) { return ParseDecimal(s, to.Precision, to.Scale) })
	case types.KindDate:
		each(c, in, out.Ints, func(s string) (int64, bool) {
			t, ok := ParseTimestamp(s)
			return DayOf(t), ok && DayOf(t) == Wrap(DayOf(t), types.KindDate)
		})
	case types.KindTimestamp:
		each(c, in, out.Times, ParseTimestamp)
	case types.KindTimestampTZ:
		each(c, in, out.Times, func(s string) (batch.Time, bool) { return ParseTimestampTZ(s, c.zone) })
	case types.KindIntervalYearMonth:
		each(c, in, out.Ints, ParseYearMonth)
	case types.KindIntervalDayTime:
		each(c, in, out.Times, ParseDayTime)
	default:
		each(c, in, out.Ints, func(s string) (int64, bool) { return ParseInt(strings.Trim(s, " "), to.Kind) })
	}
}

func meansFalse(s string) bool {
	return s == "" || s == "0" || strings.EqualFold(s, "false") || strings.EqualFold(s, "off") || strings.EqualFold(s, "no")
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
