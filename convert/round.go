package convert

import (
	"bytes"
	"math"
	"strconv"
)

// RoundDigits rounds 0.digits × 10^point, in place, to its first keep digits. Neither the digits nor the result end
// in a zero, so zero has none.
func RoundDigits(digits []byte, point, keep int, negative bool, rounding Rounding) ([]byte, int) {
	if keep >= len(digits) || len(digits) == 0 {
		return digits, point
	}
	half := -1
	if keep >= 0 {
		half = bytes.Compare(digits[keep:], []byte("5"))
	}
	kept := digits[:max(keep, 0)]
	if !rounding.Away(negative, half, keep > 0 && digits[keep-1]%2 == 1) {
		return bytes.TrimRight(kept, "0"), point
	}
	if kept = bytes.TrimRight(kept, "9"); len(kept) == 0 {
		return append(kept, '1'), point - min(keep, 0) + 1
	}
	kept[len(kept)-1]++
	return kept, point
}

// exactPowers is the largest power of ten that a double holds exactly.
const exactPowers = 22

// RoundFloat rounds the digits that Java prints for f to some places after the point, half up or half even or down.
func RoundFloat(f float64, places int, rounding Rounding) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return f
	}
	if places >= 0 && places <= exactPowers && rounding != Down {
		// Well away from a half, the product's own rounding cannot change the outcome.
		unit := math.Pow10(places)
		scaled := f * unit
		if nearest := math.RoundToEven(scaled); math.Abs(scaled) < 1e12 && math.Abs(scaled-nearest) < 0.499 {
			return nearest/unit + 0 // Adding 0 drops the sign of a zero.
		}
	}
	if f == 0 {
		return 0
	}
	var buffer, textBuffer [48]byte
	digits, point := FloatDigits(buffer[:0], math.Abs(f), 64)
	if digits, point = RoundDigits(digits, point, point+places, f < 0, rounding); len(digits) == 0 {
		return 0
	}
	text := append(append(append(textBuffer[:0], '.'), digits...), 'e')
	rounded, _ := strconv.ParseFloat(string(strconv.AppendInt(text, int64(point), 10)), 64)
	return math.Copysign(rounded, f)
}

// TruncateFloat cuts the exact value of f after some places: the double nearest 1.15 lies below it, and gives 1.14.
func TruncateFloat(f float64, places int) float64 {
	unit := math.Pow10(places)
	scaled := math.Abs(f) * unit
	if places < 0 || places > exactPowers || !(scaled < 1<<53) {
		return RoundFloat(f, places, Down)
	}
	whole := math.Floor(scaled)
	if math.FMA(math.Abs(f), unit, -whole) < 0 {
		whole--
	}
	return math.Copysign(whole/unit, f) + 0
}
