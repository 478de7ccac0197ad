package convert

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// ParseFloat reads what Java's Double.parseDouble does, rounded to 32 or 64 bits.
func ParseFloat(s string, bits int) (float64, bool) {
	s = Trim(s)
	negative, body := cutSign(s)
	switch {
	case body == "":
		return 0, false
	case body == "NaN":
		return math.NaN(), true
	case body == "Infinity" && negative:
		return math.Inf(-1), true
	case body == "Infinity":
		return math.Inf(1), true
	case !isDigit(body[0]) && body[0] != '.', strings.IndexByte(body, '_') >= 0:
		return 0, false
	}
	if suffix := s[len(s)-1] | 0x20; suffix == 'd' || suffix == 'f' {
		s = s[:len(s)-1]
	}
	f, err := strconv.ParseFloat(s, bits)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// AppendFloat appends a float (32 bits) or double (64) as Java 8 to 17 print it.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(f) {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case f == 0:
		return append(dst, "0.0"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	}
	var buffer [32]byte
	digits, point := FloatDigits(buffer[:0], f, bits)
	switch {
	case point > 7 || point < -2:
		dst = appendFraction(append(dst, digits[0]), digits[1:])
		return strconv.AppendInt(append(dst, 'E'), int64(point-1), 10)
	case point <= 0:
		return append(append(dst, "0.00"[:2-point]...), digits...)
	case point >= len(digits):
		return append(append(append(dst, digits...), "000000"[:point-len(digits)]...), ".0"...)
	}
	return appendFraction(append(dst, digits[:point]...), digits[point:])
}

func appendFraction(dst, digits []byte) []byte {
	if len(digits) == 0 {
		return append(dst, ".0"...)
	}
	return append(append(dst, '.'), digits...)
}

// FloatDigits returns, in buffer, the digits that Java prints for a finite f above 0, which is 0.digits × 10^point.
// They are the fewest that identify f, except among very large numbers, subnormal ones and powers of two.
func FloatDigits(buffer []byte, f float64, bits int) (digits []byte, point int) {
	precision, leastExponent := 53, -1074
	if bits == 32 {
		precision, leastExponent = 24, -149
	}
	fraction, exponent := math.Frexp(f)
	switch {
	case exponent > precision && exponent <= 63:
		digits, point = integerDigits(buffer, uint64(f), exponent-precision-2)
	case exponent > 63, exponent-precision < leastExponent, fraction == 0.5 && exponent < -9:
		halfGap := max(exponent-precision, leastExponent) - 1
		if fraction == 0.5 {
			halfGap--
		}
		digits, point = boundedDigits(buffer, f, halfGap)
	default:
		digits, point = splitExponent(strconv.AppendFloat(buffer, f, 'e', -1, bits))
	}
	return bytes.TrimRight(digits, "0"), point
}

// splitExponent takes d.ddde±xx apart in place.
func splitExponent(text []byte) (digits []byte, point int) {
	e := bytes.IndexByte(text, 'e')
	for _, c := range text[e+2:] {
		point = point*10 + int(c-'0')
	}
	if text[e+1] == '-' {
		point = -point
	}
	if e == 1 {
		return text[:1], point + 1
	}
	text[1] = text[0]
	return text[1:e], point + 1
}

// integerDigits prints a whole number, rounding away the decimal places that its lowest bits fill.
func integerDigits(buffer []byte, n uint64, idleBits int) (digits []byte, point int) {
	unit := uint64(1)
	for unit*10 <= 1<<max(idleBits, 0) {
		unit *= 10
	}
	digits = strconv.AppendUint(buffer, (n+unit/2)/unit*unit, 10)
	return digits, len(digits)
}

// boundedDigits makes two digits or more, until they lie strictly within 2^halfGap of f.
func boundedDigits(digits []byte, f float64, halfGap int) ([]byte, int) {
	fraction, exponent := math.Frexp(f)
	point := int(math.Floor(math.Log10(fraction)+float64(exponent)*math.Log10(2)+1e-9)) + 1
	// f / 10^point is rest / unit, and the margin is on rest's scale.
	least := min(halfGap, exponent-53, 0)
	rest := new(big.Int).Lsh(big.NewInt(int64(fraction*(1<<53))), uint(exponent-53-least))
	margin := new(big.Int).Lsh(big.NewInt(1), uint(halfGap-least))
	unit := new(big.Int).Lsh(big.NewInt(1), uint(-least))
	if point >= 0 {
		unit.Mul(unit, BigPow10(point))
	} else {
		rest.Mul(rest, BigPow10(-point))
		margin.Mul(margin, BigPow10(-point))
	}
	ten := big.NewInt(10)
	var digit, sum big.Int
	var n uint64
	for count := 1; ; count++ {
		digit.QuoRem(rest.Mul(rest, ten), unit, rest)
		margin.Mul(margin, ten)
		n = n*10 + digit.Uint64()
		low, high := rest.Cmp(margin) < 0, sum.Add(rest, margin).Cmp(unit) > 0
		if n < 10 || !low && !high {
			continue
		}
		if half := sum.Lsh(rest, 1).Cmp(unit); high && (!low || half > 0 || half == 0 && n%2 == 1) {
			n++
		}
		digits = strconv.AppendUint(digits, n, 10)
		return digits, point + len(digits) - count
	}
}
