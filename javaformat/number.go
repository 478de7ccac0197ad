package javaformat

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func floatOf(v *batch.Vector, row int) float64 {
	if v.Type.Kind == types.KindDecimal {
		return convert.DecimalToFloat(v.Decimals[row], v.Type.Scale, 64)
	}
	return v.Floats[row]
}

func (s *spec) appendNumber(dst []byte, v *batch.Vector, row int) ([]byte, bool) {
	wantsInteger := strings.IndexByte("cdox", s.verb) >= 0
	switch {
	case !v.Type.IsNumeric() || v.Type.IsInteger() != wantsInteger:
		return dst, false
	case !wantsInteger:
		return s.appendFloat(dst, floatOf(v, row)), true
	}
	n := v.Ints[row]
	var buffer [24]byte
	switch s.verb {
	case 'c':
		return utf8.AppendRune(dst, rune(n)), v.Type.Kind != types.KindBigInt && n >= 0 && n <= utf8.MaxRune
	case 'd':
		return s.appendSigned(dst, n < 0, "", bytes.TrimPrefix(strconv.AppendInt(buffer[:0], n, 10), []byte("-"))), true
	}
	base, prefix := 16, "0x"
	if s.verb == 'o' {
		base, prefix = 8, "0"
	}
	if !s.has('#') {
		prefix = ""
	}
	unsigned := uint64(n) & (math.MaxUint64 >> (64 - convert.Bits(v.Type.Kind)))
	return s.appendSigned(dst, false, prefix, strconv.AppendUint(buffer[:0], unsigned, base)), true
}

// appendSigned adds a magnitude with the sign, the grouping and the leading zeros that the flags ask for.
func (s *spec) appendSigned(dst []byte, negative bool, prefix string, magnitude []byte) []byte {
	start := len(dst)
	switch {
	case negative && s.has('('):
		dst = append(dst, '(')
	case negative:
		dst = append(dst, '-')
	case s.has('+'):
		dst = append(dst, '+')
	case s.has(' '):
		dst = append(dst, ' ')
	}
	dst = append(dst, prefix...)
	first := len(dst)
	whole := len(magnitude) - len(bytes.TrimLeft(magnitude, "0123456789"))
	for i, c := range magnitude {
		if i > 0 && i < whole && (whole-i)%3 == 0 && s.has(',') {
			dst = append(dst, ',')
		}
		dst = append(dst, c)
	}
	if negative && s.has('(') {
		dst = append(dst, ')')
	}
	if s.has('0') && magnitude[0] != 'I' {
		dst = insert(dst, first, '0', s.width-(len(dst)-start))
	}
	return dst
}

func (s *spec) appendFloat(dst []byte, f float64) []byte {
	negative, size := math.Signbit(f), math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 0):
		return s.appendSigned(dst, negative, "", []byte("Infinity"))
	case s.verb == 'a':
		return s.appendSigned(dst, negative, "0x", hexFloat(size, s.precision))
	}
	var digits, magnitude [40]byte
	d := decimal{point: 1}
	if size != 0 {
		d.digits, d.point = convert.FloatDigits(digits[:0], size, 64)
	}
	precision, scientific := s.precision, s.verb == 'e'
	if precision < 0 {
		precision = 6
	}
	if s.verb == 'g' {
		precision = max(precision, 1)
		d = d.rounded(precision)
		if scientific = d.point < -3 || d.point > precision; scientific {
			precision--
		} else {
			precision -= d.point
		}
	}
	if !scientific {
		return s.appendSigned(dst, negative, "", d.rounded(d.point+precision).appendFixed(magnitude[:0], precision, s.has('#')))
	}
	d = d.rounded(precision + 1)
	text, exponent := decimal{d.digits, 1}.appendFixed(magnitude[:0], precision, s.has('#')), int64(d.point-1)
	if exponent < 0 {
		text, exponent = append(text, "e-"...), -exponent
	} else {
		text = append(text, "e+"...)
	}
	return s.appendSigned(dst, negative, "", convert.AppendPadded(text, exponent, 2))
}

// A decimal is 0.digits times ten to the point. Java rounds a double's shortest digits, and not its exact value.
type decimal struct {
	digits []byte
	point  int
}

// rounded keeps n digits, rounding half up in place.
func (d decimal) rounded(n int) decimal {
	switch {
	case n >= len(d.digits):
		return d
	case n < 0:
		return decimal{point: d.point}
	case d.digits[n] < '5':
		return decimal{d.digits[:n], d.point}
	}
	kept := bytes.TrimRight(d.digits[:n], "9")
	if len(kept) == 0 {
		return decimal{append(d.digits[:0], '1'), d.point + 1}
	}
	kept[len(kept)-1]++
	return decimal{kept, d.point}
}

func (d decimal) appendFixed(dst []byte, places int, alwaysPoint bool) []byte {
	for i := min(d.point-1, 0); i < d.point+places; i++ {
		if i >= 0 && i < len(d.digits) {
			dst = append(dst, d.digits[i])
		} else {
			dst = append(dst, '0')
		}
		if i == d.point-1 && (places > 0 || alwaysPoint) {
			dst = append(dst, '.')
		}
	}
	return dst
}

func hexFloat(size float64, precision int) []byte {
	if precision == 0 {
		precision = 1
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(size, 'x', precision, 64)[len("0x"):], "p")
	if len(mantissa) == 1 {
		mantissa += ".0"
	}
	return strconv.AppendInt([]byte(mantissa+"p"), int64(number(exponent)), 10)
}

func hashCode(v *batch.Vector, row int, zone *time.Location) int32 {
	var bits uint64
	switch kind := v.Type.Kind; {
	case kind == types.KindBoolean && v.Bools[row]:
		return 1231
	case kind == types.KindBoolean:
		return 1237
	case kind == types.KindBigInt:
		bits = uint64(v.Ints[row])
	case v.Type.IsInteger() || kind == types.KindDate:
		return int32(v.Ints[row])
	case kind == types.KindFloat:
		return int32(math.Float32bits(float32(v.Floats[row])))
	case v.Type.IsNumeric():
		bits = math.Float64bits(floatOf(v, row))
	default:
		return stringHash(string(convert.AppendText(nil, v, row, zone)))
	}
	return int32(bits ^ bits>>32)
}

// stringHash is String.hashCode.
func stringHash(s string) (hash int32) {
	for _, unit := range utf16.Encode([]rune(s)) {
		hash = 31*hash + int32(unit)
	}
	return hash
}
