package convert

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"math/bits"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// Int128 widens an integer.
func Int128(i int64) batch.Int128 { return batch.Int128{Lo: uint64(i), Hi: i >> 63} }

// Int64 narrows d, and reports whether it fits.
func Int64(d batch.Int128) (int64, bool) { return int64(d.Lo), d.Hi == int64(d.Lo)>>63 }

// Negate returns -d.
func Negate(d batch.Int128) batch.Int128 {
	lo, borrow := bits.Sub64(0, d.Lo, 0)
	return batch.Int128{Lo: lo, Hi: -d.Hi - int64(borrow)}
}

// Abs returns d without its sign.
func Abs(d batch.Int128) batch.Int128 { return negateIf(d.Hi < 0, d) }

func negateIf(negative bool, d batch.Int128) batch.Int128 {
	if negative {
		return Negate(d)
	}
	return d
}

// CompareInt128 returns -1, 0 or 1 as a is below, at or above b.
func CompareInt128(a, b batch.Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// Add returns a + b, and whether 128 bits hold it.
func Add(a, b batch.Int128) (batch.Int128, bool) {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi := a.Hi + b.Hi + int64(carry)
	return batch.Int128{Lo: lo, Hi: hi}, (a.Hi^hi)&(b.Hi^hi) >= 0
}

// Multiply64 returns a × b.
func Multiply64(a, b int64) batch.Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return batch.Int128{Lo: lo, Hi: int64(hi) - a>>63&b - b>>63&a}
}

// Multiply returns a × b, and whether 128 bits hold it.
func Multiply(a, b batch.Int128) (batch.Int128, bool) {
	negative := a.Hi^b.Hi < 0
	a, b = Abs(a), Abs(b)
	if b.Hi != 0 {
		a, b = b, a
	}
	product, ok := multiplyAdd(a, b.Lo, 0)
	return negateIf(negative, product), ok && b.Hi == 0
}

// multiplyAdd returns a × m + n for an a that is not negative.
func multiplyAdd(a batch.Int128, m, n uint64) (batch.Int128, bool) {
	middle, lo := bits.Mul64(a.Lo, m)
	over, hi := bits.Mul64(uint64(a.Hi), m)
	lo, carry := bits.Add64(lo, n, 0)
	hi, carry = bits.Add64(hi, middle, carry)
	return batch.Int128{Lo: lo, Hi: int64(hi)}, over|carry|hi>>63 == 0
}

// quoRem divides a, which is not negative, by b, which is positive.
func quoRem(a, b batch.Int128) (quotient, remainder batch.Int128) {
	if b.Hi == 0 {
		if a.Hi == 0 {
			return batch.Int128{Lo: a.Lo / b.Lo}, batch.Int128{Lo: a.Lo % b.Lo}
		}
		lo, rest := bits.Div64(uint64(a.Hi)%b.Lo, a.Lo, b.Lo)
		return batch.Int128{Lo: lo, Hi: int64(uint64(a.Hi) / b.Lo)}, batch.Int128{Lo: rest}
	}
	// Dividing by b's top 64 bits gives the quotient or one more.
	shift := uint(bits.LeadingZeros64(uint64(b.Hi)))
	q, _ := bits.Div64(uint64(a.Hi)>>1, uint64(a.Hi)<<63|a.Lo>>1, uint64(b.Hi)<<shift|b.Lo>>(64-shift))
	q = max(q>>(63-shift), 1) - 1
	product, _ := multiplyAdd(b, q, 0)
	remainder, _ = Add(a, Negate(product))
	if CompareInt128(remainder, b) >= 0 {
		remainder, _ = Add(remainder, Negate(b))
		q++
	}
	return batch.Int128{Lo: q}, remainder
}

// Remainder returns what is left of a, with its sign, after dividing by b, which is not 0.
func Remainder(a, b batch.Int128) batch.Int128 {
	_, remainder := quoRem(Abs(a), Abs(b))
	return negateIf(a.Hi < 0, remainder)
}

// A Rounding says which way an inexact quotient goes.
type Rounding uint8

// The roundings, as java.math.RoundingMode names them.
const (
	HalfUp Rounding = iota
	HalfEven
	Down
	Floor
	Ceiling
)

// Away reports whether an inexact value moves away from zero. half compares what is dropped with one half, and odd
// describes what is kept.
func (r Rounding) Away(negative bool, half int, odd bool) bool {
	switch r {
	case HalfUp:
		return half >= 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	case Floor:
		return negative
	case Ceiling:
		return !negative
	default:
		return false
	}
}

// Divide returns a / b, rounded. b is not 0.
func Divide(a, b batch.Int128, rounding Rounding) batch.Int128 {
	negative := a.Hi^b.Hi < 0
	b = Abs(b)
	quotient, remainder := quoRem(Abs(a), b)
	if remainder != (batch.Int128{}) {
		lacking, _ := Add(b, Negate(remainder))
		if rounding.Away(negative, CompareInt128(remainder, lacking), quotient.Lo&1 == 1) {
			quotient, _ = Add(quotient, batch.Int128{Lo: 1})
		}
	}
	return negateIf(negative, quotient)
}

var powersOfTen = func() (powers [types.MaxPrecision + 1]batch.Int128) {
	powers[0].Lo = 1
	for n := range types.MaxPrecision {
		powers[n+1], _ = multiplyAdd(powers[n], 10, 0)
	}
	return powers
}()

// Pow10 returns 10^n for n from 0 to 38.
func Pow10(n int) batch.Int128 { return powersOfTen[n] }

// BigPow10 returns a new 10^n.
func BigPow10(n int) *big.Int {
	if n <= types.MaxPrecision {
		return BigInt(powersOfTen[n])
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// BigInt returns a new big.Int of d.
func BigInt(d batch.Int128) *big.Int {
	n := new(big.Int).SetBytes(AppendInt128Bytes(make([]byte, 0, 16), Abs(d)))
	if d.Hi < 0 {
		n.Neg(n)
	}
	return n
}

// FromBigInt narrows n, and reports whether it fits.
func FromBigInt(n *big.Int) (batch.Int128, bool) {
	if n.BitLen() > 127 {
		return batch.Int128{}, false
	}
	var magnitude [16]byte
	d, _ := Int128FromBytes(n.FillBytes(magnitude[:]))
	return negateIf(n.Sign() < 0, d), true
}

// Int128FromBytes reads big-endian two's complement, and reports whether it fits.
func Int128FromBytes(b []byte) (d batch.Int128, ok bool) {
	if len(b) > 0 {
		d = Int128(int64(int8(b[0])) >> 7)
	}
	for _, c := range b {
		if d.Hi<<8>>8 != d.Hi {
			return batch.Int128{}, false
		}
		d = batch.Int128{Lo: d.Lo<<8 | uint64(c), Hi: d.Hi<<8 | int64(d.Lo>>56)}
	}
	return d, true
}

// AppendInt128Bytes appends the shortest big-endian two's complement of d, as Java's BigInteger.toByteArray gives.
func AppendInt128Bytes(dst []byte, d batch.Int128) []byte {
	var b [16]byte
	binary.BigEndian.PutUint64(b[:], uint64(d.Hi))
	binary.BigEndian.PutUint64(b[8:], d.Lo)
	start := 0
	for start < 15 && int8(b[start]) == int8(b[start+1])>>7 {
		start++
	}
	return append(dst, b[start:]...)
}
