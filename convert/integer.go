package convert

import (
	"math"

	"github.com/skepdb/skep/types"
)

// Bits returns the width of an integer or floating kind.
func Bits(kind types.Kind) int {
	switch kind {
	case types.KindTinyInt:
		return 8
	case types.KindSmallInt:
		return 16
	case types.KindInt, types.KindFloat, types.KindIntervalYearMonth, types.KindDate:
		return 32
	default:
		return 64
	}
}

// Wrap keeps the low bits of i that the kind has room for, as Java's narrowing does.
func Wrap(i int64, kind types.Kind) int64 {
	unused := 64 - Bits(kind)
	return i << unused >> unused
}

// ParseInt reads an integer as a text file holds it: no spaces, and any fraction is dropped.
func ParseInt(s string, kind types.Kind) (int64, bool) {
	negative, digits := cutSign(s)
	if digits == "" || s == "." {
		return 0, false
	}
	var magnitude uint64
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			if digits[i] != '.' || !allDigits(digits[i+1:]) {
				return 0, false
			}
			break
		}
		if magnitude > math.MaxInt64/10 {
			return 0, false
		}
		magnitude = magnitude*10 + uint64(digit)
	}
	limit := uint64(1) << (Bits(kind) - 1)
	if negative {
		return -int64(magnitude), magnitude <= limit
	}
	return int64(magnitude), magnitude < limit
}

// FloatToInt drops a fraction as Java does: NaN is 0, and what is too large sticks at the bound of an int or long.
func FloatToInt(f float64, kind types.Kind) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case kind != types.KindBigInt:
		return Wrap(int64(max(math.MinInt32, min(f, math.MaxInt32))), kind)
	case f >= math.MaxInt64:
		return math.MaxInt64
	}
	return int64(max(f, math.MinInt64))
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// FloorMod returns what FloorDiv leaves, which is never negative.
func FloorMod(a, b int64) int64 { return a - FloorDiv(a, b)*b }

// AppendPadded appends a number that is not negative, with zeros before it up to the width.
func AppendPadded(dst []byte, n int64, width int) []byte {
	digits := 1
	for rest := n; rest >= 10; rest /= 10 {
		digits++
	}
	start := len(dst)
	dst = append(dst, make([]byte, max(digits, width))...)
	for i := len(dst) - 1; i >= start; i-- {
		dst[i] = byte('0' + n%10)
		n /= 10
	}
	return dst
}

func cutSign(s string) (negative bool, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[0] == '-', s[1:]
	}
	return false, s
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// cutDigits splits s after its leading digits.
func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return s[:i], s[i:]
}

func allDigits(s string) bool {
	_, rest := cutDigits(s)
	return rest == ""
}
