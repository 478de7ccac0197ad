package convert

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// maxExponent is the largest exponent that Hive reads in a decimal.
const maxExponent = 99

// Fits reports whether d has at most that many digits.
func Fits(d batch.Int128, precision int) bool {
	d, limit := Abs(d), powersOfTen[precision]
	return uint64(d.Hi) < uint64(limit.Hi) || d.Hi == limit.Hi && d.Lo < limit.Lo
}

// Digits counts the digits of d. Zero has one.
func Digits(d batch.Int128) int {
	n := 1
	for n < types.MaxPrecision && !Fits(d, n) {
		n++
	}
	return n
}

// Shift returns d × 10^places, rounded if places is negative, and whether 128 bits hold it.
func Shift(d batch.Int128, places int, rounding Rounding) (batch.Int128, bool) {
	switch {
	case places == 0 || d == batch.Int128{}:
		return d, true
	case places > types.MaxPrecision:
		return d, false
	case places > 0:
		return Multiply(d, powersOfTen[places])
	case places < -types.MaxPrecision: // Less than half is left, as of a tenth.
		return Divide(Int128(d.Hi>>63|1), powersOfTen[1], rounding), true
	}
	return Divide(d, powersOfTen[-places], rounding), true
}

// Rescale casts a decimal of scale from to decimal(precision, scale), rounding half up. It reports whether it fits.
func Rescale(d batch.Int128, from, precision, scale int) (batch.Int128, bool) {
	d, ok := Shift(d, scale-from, HalfUp)
	return d, ok && Fits(d, precision)
}

// RescaleBig is Rescale for a number of any size.
func RescaleBig(n *big.Int, from, precision, scale int) (batch.Int128, bool) {
	if scale >= from {
		return DivideBig(new(big.Int).Mul(n, BigPow10(scale-from)), big.NewInt(1), precision)
	}
	return DivideBig(n, BigPow10(from-scale), precision)
}

// DivideBig returns a / b, rounded half up, and whether it has at most precision digits. b is not 0.
func DivideBig(a, b *big.Int, precision int) (batch.Int128, bool) {
	quotient, remainder := new(big.Int).QuoRem(a, b, new(big.Int))
	if remainder.Lsh(remainder, 1).CmpAbs(b) >= 0 {
		quotient.Add(quotient, big.NewInt(int64(a.Sign()*b.Sign())))
	}
	d, ok := FromBigInt(quotient)
	return d, ok && Fits(d, precision)
}

// ParseDecimal reads a decimal(precision, scale), rounding half up. It may have an exponent, and spaces around it.
func ParseDecimal(s string, precision, scale int) (batch.Int128, bool) {
	if d, ok := parsePlainDecimal(s, scale); ok {
		return d, Fits(d, precision)
	}
	negative, s := cutSign(Trim(s))
	whole, s := cutDigits(s)
	var fraction string
	if rest, ok := strings.CutPrefix(s, "."); ok {
		fraction, s = cutDigits(rest)
	}
	var exponent int
	if s != "" {
		var err error
		exponent, err = strconv.Atoi(s[1:])
		if s[0]|0x20 != 'e' || err != nil || exponent > maxExponent || exponent < -maxExponent {
			return batch.Int128{}, false
		}
	}
	d, ok := decimalOfDigits(whole, fraction, len(whole)+exponent+scale)
	return negateIf(negative, d), ok && len(whole)+len(fraction) > 0 && Fits(d, precision)
}

// parsePlainDecimal is the quick way for what files mostly hold: a few digits and a point, with nothing to round.
func parsePlainDecimal(s string, scale int) (batch.Int128, bool) {
	negative, s := cutSign(s)
	if s == "" || len(s) > 18 || s == "." {
		return batch.Int128{}, false
	}
	var n int64
	point := -1
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			n = n*10 + int64(c-'0')
		case c == '.' && point < 0:
			point = i
		default:
			return batch.Int128{}, false
		}
	}
	if point >= 0 {
		scale -= len(s) - 1 - point
	}
	if scale < 0 || scale > 18 {
		return batch.Int128{}, false
	}
	if negative {
		n = -n
	}
	return Multiply64(n, int64(powersOfTen[scale].Lo)), true
}

// decimalOfDigits reads the first count digits of whole, then fraction, then endless zeros, and rounds by the next.
func decimalOfDigits[S string | []byte](whole, fraction S, count int) (d batch.Int128, ok bool) {
	digit := func(i int) uint64 {
		switch {
		case i < 0 || i >= len(whole)+len(fraction):
			return 0
		case i < len(whole):
			return uint64(whole[i] - '0')
		}
		return uint64(fraction[i-len(whole)] - '0')
	}
	for i := range count {
		if d, ok = multiplyAdd(d, 10, digit(i)); !ok {
			return d, false
		}
	}
	return multiplyAdd(d, 1, digit(count)/5)
}

// AppendDecimal appends a decimal with every digit of its scale.
func AppendDecimal(dst []byte, d batch.Int128, scale int) []byte {
	if d.Hi < 0 {
		dst, d = append(dst, '-'), Negate(d)
	}
	var buffer [48]byte
	digits := buffer[:0]
	if d.Hi == 0 {
		digits = strconv.AppendUint(digits, d.Lo, 10)
	} else {
		high, low := quoRem(d, powersOfTen[19])
		digits = AppendPadded(strconv.AppendUint(digits, high.Lo, 10), int64(low.Lo/10), 18)
		digits = append(digits, byte('0'+low.Lo%10))
	}
	whole := len(digits) - scale
	switch {
	case scale == 0:
		return append(dst, digits...)
	case whole > 0:
		return appendFraction(append(dst, digits[:whole]...), digits[whole:])
	}
	dst = append(dst, "0."...)
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendShortDecimal appends a decimal without the zeros that end its fraction.
func AppendShortDecimal(dst []byte, d batch.Int128, scale int) []byte {
	d, scale = TrimZeros(d, scale)
	return AppendDecimal(dst, d, scale)
}

// TrimZeros returns the same number at the least scale that holds it, which is how Hive keeps a decimal.
func TrimZeros(d batch.Int128, scale int) (batch.Int128, int) {
	magnitude := Abs(d)
	for ; scale > 0; scale-- {
		quotient, remainder := quoRem(magnitude, powersOfTen[1])
		if remainder.Lo != 0 {
			break
		}
		magnitude = quotient
	}
	return negateIf(d.Hi < 0, magnitude), scale
}

// DecimalToFloat returns the nearest float (32 bits) or double (64).
func DecimalToFloat(d batch.Int128, scale, bits int) float64 {
	// One division of two exact numbers rounds once.
	if n, ok := Int64(d); ok && bits == 64 && n > -1<<53 && n < 1<<53 && scale <= 22 {
		return float64(n) / math.Pow10(scale)
	}
	var buffer [48]byte
	f, _ := strconv.ParseFloat(string(AppendDecimal(buffer[:0], d, scale)), bits)
	return f
}

// FloatToDecimal rounds the digits that Java prints for f, half up, and reports whether they fit.
func FloatToDecimal(f float64, bits, precision, scale int) (batch.Int128, bool) {
	if f == 0 || math.IsNaN(f) || math.IsInf(f, 0) {
		return batch.Int128{}, f == 0
	}
	var buffer [32]byte
	digits, point := FloatDigits(buffer[:0], math.Abs(f), bits)
	d, ok := decimalOfDigits(digits, nil, point+scale)
	return negateIf(f < 0, d), ok && Fits(d, precision) && point-1 >= -maxExponent
}
