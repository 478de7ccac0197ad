package analyzer

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

var timeLiteralTypes = map[syntax.LiteralKind]types.T{
	syntax.DateLiteral: types.Date, syntax.TimestampLiteral: types.Timestamp, syntax.TimestampTZLiteral: types.TimestampTZ,
}

// A timestamp literal, unlike a cast, needs a whole time of day and takes no zone.
var endsInSeconds = regexp.MustCompile(`[ T]\d+:\d+:\d+(\.\d*)?\s*$`)

func (b *builder) literal(literal *syntax.Literal) plan.Expr {
	switch literal.Kind {
	case syntax.NullLiteral:
		return null(types.Void)
	case syntax.BooleanLiteral:
		return boolean(strings.EqualFold(literal.Text, "true"))
	case syntax.StringLiteral:
		return text(literal.Text)
	case syntax.NumberLiteral:
		value := number(anyCaseLetters.Replace(literal.Text))
		if value == nil {
			fail(hiveerr.InvalidNumber.At(literal.Pos, literal.Text))
		}
		return value
	default:
		value := b.cast(text(literal.Text), timeLiteralTypes[literal.Kind])
		if must(b.evaluate(value)).IsNull(0) || literal.Kind == syntax.TimestampLiteral && !endsInSeconds.MatchString(literal.Text) {
			fail(errorAt(literal, "Unable to convert time literal '%s' to time value.", literal.Text))
		}
		return value
	}
}

// Hive takes the other letters of a number only as capitals.
var anyCaseLetters = strings.NewReplacer("e", "E", "d", "D")

var integerSuffixes = map[byte]struct {
	bits int
	t    types.T
}{'Y': {8, types.TinyInt}, 'S': {16, types.SmallInt}, 'L': {64, types.BigInt}}

// number reads a numeric literal, or returns nil if it does not fit the type of its suffix.
func number(written string) *plan.Literal {
	digits, last := written[:len(written)-1], written[len(written)-1]
	if suffix, ok := integerSuffixes[last]; ok {
		n, err := strconv.ParseInt(digits, 10, suffix.bits)
		if err != nil {
			return nil
		}
		return integer(n, suffix.t)
	}
	if digits, ok := strings.CutSuffix(written, "BD"); ok {
		if value := decimal(digits); value != nil {
			return value
		}
		return null(types.Decimal(1, 0))
	}
	if last == 'D' {
		return double(digits)
	}
	if n, err := strconv.ParseInt(written, 10, 64); err == nil && n <= math.MaxInt32 {
		return integer(n, types.Int)
	} else if err == nil {
		return integer(n, types.BigInt)
	}
	if !strings.Contains(written, "E") {
		if value := decimal(written); value != nil {
			return value
		}
	}
	return double(written)
}

// decimal reads a number as the smallest decimal that holds it, rounded to 38 digits, or returns nil if none does.
func decimal(written string) *plan.Literal {
	const widest = 1000 // Spares the arithmetic on an absurd exponent.
	if _, exponent, scientific := strings.Cut(written, "E"); scientific {
		if n, err := strconv.Atoi(exponent); err != nil || n > widest || n < -widest {
			return nil
		}
	}
	exact, ok := new(big.Rat).SetString(written)
	if !ok {
		return nil
	}
	t := function.DecimalTypeOf(exact.FloatString(types.MaxPrecision))
	whole := t.Precision - t.Scale
	if whole > types.MaxPrecision {
		return nil
	}
	rounded := exact.FloatString(types.MaxPrecision - whole)
	if t = function.DecimalTypeOf(rounded); t.Precision > types.MaxPrecision {
		return nil
	}
	value := batch.NewVector(t, 1)
	value.Decimals[0], _ = convert.ParseDecimal(rounded, t.Precision, t.Scale) // The type was made to fit.
	return &plan.Literal{Value: value}
}

func double(written string) *plan.Literal {
	f, err := strconv.ParseFloat(written, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return nil
	}
	return &plan.Literal{Value: &batch.Vector{Type: types.Double, Len: 1, Floats: []float64{f}}}
}

func integer(n int64, t types.T) *plan.Literal {
	return &plan.Literal{Value: &batch.Vector{Type: t, Len: 1, Ints: []int64{n}}}
}

func boolean(value bool) *plan.Literal {
	return &plan.Literal{Value: &batch.Vector{Type: types.Boolean, Len: 1, Bools: []bool{value}}}
}

func text(value string) *plan.Literal {
	return &plan.Literal{Value: &batch.Vector{Type: types.String, Len: 1, Strings: []string{value}}}
}

func null(t types.T) *plan.Literal {
	value := batch.NewVector(t, 1)
	value.SetNull(0)
	return &plan.Literal{Value: value}
}
