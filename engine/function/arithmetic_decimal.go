package function

import (
	"fmt"
	"math/big"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

const (
	// leastKeptScale is the scale that a result keeps when it must give up digits.
	leastKeptScale = 6
	// narrowPrecision is the most digits that DuckDB keeps in 64 bits.
	narrowPrecision = 18
)

// decimalOperand returns the decimal type that an exact argument counts as. An integer literal has its own digits.
func (c *Call) decimalOperand(arg int) types.T {
	t := c.Args[arg]
	if n, ok := c.literalInt(arg); ok && c.form(arg) == AsLiteral {
		return types.Decimal(convert.Digits(convert.Int128(n)), 0)
	}
	return types.Decimal(wholeDigitsOf(t)+t.Scale, t.Scale)
}

// boundedDecimal returns the type of a result that wants those digits. Past 38 it gives up some of its fraction.
func boundedDecimal(whole, scale int) types.T {
	if whole+scale <= types.MaxPrecision {
		return types.Decimal(whole+scale, scale)
	}
	return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, leastKeptScale)))
}

// A decimalOperation is one calculation in two widths. Both give a result of the same scale.
type decimalOperation struct {
	scale int
	// narrow reports false when 128 bits are too few.
	narrow func(a, b batch.Int128) (batch.Int128, bool)
	// wide may change its arguments.
	wide func(a, b *big.Int) *big.Int
	// divides says that the result is NULL when b is 0.
	divides bool
}

// bind returns the binding that rounds the operation's result to a type.
func (op decimalOperation) bind(result types.T) Binding {
	return Binding{Result: result, Kernel: dyadic(func(a, b batch.Int128) (batch.Int128, bool) {
		if op.divides && b == (batch.Int128{}) {
			return b, false
		}
		if d, ok := op.narrow(a, b); ok {
			return convert.Rescale(d, op.scale, result.Precision, result.Scale)
		}
		return convert.RescaleBig(op.wide(convert.BigInt(a), convert.BigInt(b)), op.scale, result.Precision, result.Scale)
	})}
}

// scaling returns the operation on operands that are first multiplied by powers of ten.
func (op decimalOperation) scaling(aPlaces, bPlaces int) decimalOperation {
	narrow, wide := op.narrow, op.wide
	op.narrow = func(a, b batch.Int128) (batch.Int128, bool) {
		a, aFits := convert.Shift(a, aPlaces, convert.Down)
		b, bFits := convert.Shift(b, bPlaces, convert.Down)
		if !aFits || !bFits {
			return a, false
		}
		return narrow(a, b)
	}
	aUnit, bUnit := convert.BigPow10(aPlaces), convert.BigPow10(bPlaces)
	op.wide = func(a, b *big.Int) *big.Int { return wide(a.Mul(a, aUnit), b.Mul(b, bUnit)) }
	return op
}

// aligning returns the operation on operands that are first brought to one scale.
func (op decimalOperation) aligning(a, b types.T) decimalOperation {
	op.scale = max(a.Scale, b.Scale)
	return op.scaling(op.scale-a.Scale, op.scale-b.Scale)
}

func bindDecimalSum(symbol string, a, b types.T) Binding {
	op := decimalOperation{narrow: convert.Add, wide: func(a, b *big.Int) *big.Int { return a.Add(a, b) }}
	if symbol == "-" {
		op.narrow = func(a, b batch.Int128) (batch.Int128, bool) { return convert.Add(a, convert.Negate(b)) }
		op.wide = func(a, b *big.Int) *big.Int { return a.Sub(a, b) }
	}
	op = op.aligning(a, b)
	whole := max(wholeDigitsOf(a), wholeDigitsOf(b)) + 1
	binding := op.bind(boundedDecimal(whole, op.scale))
	switch native := "$1 " + symbol + " $2"; {
	case whole+op.scale <= types.MaxPrecision:
		binding.DuckDB = native
	case whole+op.scale == types.MaxPrecision+1 && binding.Result.Scale == op.scale:
		binding.DuckDB = "TRY(" + native + ")"
	}
	return binding
}

func bindDecimalProduct(a, b types.T) Binding {
	op := decimalOperation{scale: a.Scale + b.Scale, narrow: convert.Multiply, wide: func(a, b *big.Int) *big.Int { return a.Mul(a, b) }}
	binding := op.bind(boundedDecimal(wholeDigitsOf(a)+wholeDigitsOf(b)+1, op.scale))
	if binding.Result.Scale != op.scale {
		return binding
	}
	digits := a.Precision + b.Precision
	binding.DuckDB = "$1 * $2"
	if digits > narrowPrecision && max(a.Precision, b.Precision) <= narrowPrecision {
		// DuckDB would keep the product of two narrow operands narrow.
		binding.DuckDB = fmt.Sprintf("CAST($1 AS DECIMAL(%d, %d)) * $2", narrowPrecision+1, a.Scale)
	}
	if digits > types.MaxPrecision {
		binding.DuckDB = "TRY(" + binding.DuckDB + ")"
	}
	return binding
}

func bindDecimalQuotient(a, b types.T) Binding {
	return decimalQuotient(a.Scale, b.Scale, boundedDecimal(wholeDigitsOf(a)+b.Scale, max(leastKeptScale, a.Scale+b.Precision+1)))
}

// decimalQuotient divides to one digit more than the result has, which is all that rounding half up needs.
func decimalQuotient(aScale, bScale int, result types.T) Binding {
	op := decimalOperation{
		scale: result.Scale + 1, divides: true,
		narrow: func(a, b batch.Int128) (batch.Int128, bool) { return convert.Divide(a, b, convert.Down), true },
		wide:   func(a, b *big.Int) *big.Int { return a.Quo(a, b) },
	}
	places := op.scale + bScale - aScale
	return op.scaling(max(places, 0), max(-places, 0)).bind(result)
}

func bindDecimalRemainder(a, b types.T) Binding {
	op := decimalOperation{
		divides: true,
		narrow:  func(a, b batch.Int128) (batch.Int128, bool) { return convert.Remainder(a, b), true },
		wide:    func(a, b *big.Int) *big.Int { return a.Rem(a, b) },
	}.aligning(a, b)
	return op.bind(boundedDecimal(min(wholeDigitsOf(a), wholeDigitsOf(b)), op.scale))
}

func bindDecimalModulus(a, b types.T) Binding {
	op := decimalOperation{
		divides: true,
		narrow: func(a, b batch.Int128) (batch.Int128, bool) {
			sum, ok := convert.Add(convert.Remainder(a, b), b)
			return convert.Remainder(sum, b), ok
		},
		wide: func(a, b *big.Int) *big.Int { return a.Rem(a.Add(a.Rem(a, b), b), b) },
	}.aligning(a, b)
	return op.bind(types.Decimal(min(max(wholeDigitsOf(a), wholeDigitsOf(b))+op.scale, types.MaxPrecision), op.scale))
}
