package numberpattern

import (
	"bytes"
	"math"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// A number is 0.digits × 10^point. Zero has no digits.
type number struct {
	digits []byte
	point  int
}

// AppendDecimal appends a decimal, rounded half even.
func (p *Pattern) AppendDecimal(dst []byte, d batch.Int128, scale int) []byte {
	var buffer [48]byte
	digits := convert.AppendDecimal(buffer[:0], convert.Abs(d), 0)
	return p.appendSigned(dst, number{bytes.TrimRight(digits, "0"), len(digits) - scale + p.shift}, d.Hi < 0)
}

// AppendFloat appends a double, whose exact value is rounded half even.
func (p *Pattern) AppendFloat(dst []byte, f float64) []byte {
	negative := math.Signbit(f)
	switch f = math.Abs(f) * math.Pow10(p.shift); {
	case math.IsNaN(f):
		return append(dst, "\uFFFD"...)
	case math.IsInf(f, 0):
		around := p.affixes(negative)
		return append(dst, around.prefix+"∞"+around.suffix...)
	case f == 0:
		return p.appendSigned(dst, number{}, negative)
	}
	var buffer [48]byte
	var n number
	n.digits, n.point = convert.FloatDigits(buffer[:0], f, 64)
	if last := len(n.digits) - 1; p.kept(n) == last && n.digits[last] == '5' {
		// What prints as a half may lie on either side of it.
		const beyondDouble = 40
		exact := strconv.AppendFloat(nil, f, 'e', beyondDouble, 64)
		n.digits = bytes.TrimRight(append(exact[:1], exact[2:2+beyondDouble]...), "0")
	}
	return p.appendSigned(dst, n, negative)
}

func (p *Pattern) affixes(negative bool) affixes {
	if negative {
		return p.negative
	}
	return p.positive
}

// kept returns how many of a number's digits the pattern has room for.
func (p *Pattern) kept(n number) int {
	if p.exponent > 0 {
		return p.maxWhole + p.maxFraction
	}
	return n.point + p.maxFraction
}

func (p *Pattern) appendSigned(dst []byte, n number, negative bool) []byte {
	if n.digits, n.point = convert.RoundDigits(n.digits, n.point, p.kept(n), negative, convert.HalfEven); len(n.digits) == 0 {
		n.point = 0
	}
	around := p.affixes(negative)
	dst = append(dst, around.prefix...)
	if p.exponent > 0 {
		dst = p.appendScientific(dst, n)
	} else {
		dst = p.appendDigits(dst, n, max(n.point, p.minWhole), max(len(n.digits)-n.point, p.minFraction), p.group)
	}
	return append(dst, around.suffix...)
}

// appendDigits appends that many digits before and after the point, and at least one.
func (p *Pattern) appendDigits(dst []byte, n number, whole, fraction, group int) []byte {
	if whole+fraction == 0 {
		whole = 1
	}
	for place := -whole; place < fraction; place++ {
		switch {
		case place == 0:
			dst = append(dst, '.')
		case place < 0 && place > -whole && group > 0 && place%group == 0:
			dst = append(dst, ',')
		}
		if i := n.point + place; i >= 0 && i < len(n.digits) {
			dst = append(dst, n.digits[i])
		} else {
			dst = append(dst, '0')
		}
	}
	if fraction == 0 && p.alwaysPoint {
		dst = append(dst, '.')
	}
	return dst
}

// appendScientific makes the exponent a multiple of the count of whole digits, if some of those are optional.
func (p *Pattern) appendScientific(dst []byte, n number) []byte {
	whole := p.minWhole
	if p.maxWhole > 1 && p.maxWhole > p.minWhole {
		whole = 1
		if len(n.digits) > 0 {
			whole += int(convert.FloorMod(int64(n.point-1), int64(p.maxWhole)))
		}
	}
	exponent := n.point - whole
	if len(n.digits) == 0 {
		exponent = 0
	}
	n.point = whole
	dst = p.appendDigits(dst, n, whole, max(len(n.digits), p.minWhole+p.minFraction, whole)-whole, 0)
	if dst = append(dst, 'E'); exponent < 0 {
		dst = append(dst, '-')
	}
	return convert.AppendPadded(dst, int64(max(exponent, -exponent)), p.exponent)
}
