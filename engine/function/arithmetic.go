package function

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{Name: "+", Doc: "a + b adds numbers, or an interval or a count of days to a date.", Bind: orCalendar(addition, 1)},
		Func{Name: "-", Doc: "a - b subtracts numbers, intervals, dates or timestamps.", Bind: orCalendar(subtraction, -1)},
		Func{Name: "*", Doc: "a * b multiplies.", Bind: multiplication.bind},
		Func{Name: "/", Doc: "a / b divides, giving a double unless an operand is a decimal, and NULL when b is 0.", Bind: division.bind},
		Func{Name: "%", Aliases: []string{"mod"}, Doc: "a % b is the remainder of a / b, with the sign of a.", Bind: remainder.bind},
		Func{Name: "pmod", Doc: "pmod(a, b) is the remainder of a / b, with the sign of b.", Bind: modulus.bind},
		Func{Name: "div", Doc: "a DIV b divides integers and drops the fraction.", Bind: matches(bigIntParam, bigIntParam).then(bindDiv)},
		Func{Name: "negative", Doc: "negative(x) is -x.", Bind: signed.then(bindNegative)},
		Func{Name: "positive", Doc: "positive(x) is x, as a number.", Bind: signed.then(func(c *Call) (Binding, error) {
			return Cast(numberParam.typeFor(c.Args[0]), numberParam.typeFor(c.Args[0]), c.Env)
		})},
	)
}

var (
	// numberParam takes a number, or text that it reads as a double.
	numberParam = param{
		"a number",
		func(t types.T) bool { return t.IsNumeric() || t.IsText() || t.IsVoid() },
		func(t types.T) types.T {
			if t.IsText() {
				return types.Double
			}
			return t
		},
	}
	bigIntParam   = implicitParam(types.BigInt)
	doubleParam   = implicitParam(types.Double)
	intervalParam = param{wants: "an interval", accepts: types.T.IsInterval}
	signed        = takes(numberParam.or(intervalParam)).vagueCount()
)

// An operator is one binary operation on each family of numbers.
type operator struct {
	// integers is nil for an operator that takes them as doubles. Its result wraps, and false gives NULL.
	integers       func(a, b int64, kind types.Kind) (int64, bool)
	nativeIntegers func(c *Call, t types.T) string
	floats         func(a, b float64, kind types.Kind) (float64, bool)
	nativeFloats   string
	decimals       func(a, b types.T) Binding
}

var (
	addition = operator{
		integers:       func(a, b int64, _ types.Kind) (int64, bool) { return a + b, true },
		nativeIntegers: guarded("+", func(limit, other int64) int64 { return limit - other }, func(limit int64) int64 { return limit / 2 }),
		floats:         func(a, b float64, _ types.Kind) (float64, bool) { return a + b, true },
		nativeFloats:   "$1 + $2",
		decimals:       func(a, b types.T) Binding { return bindDecimalSum("+", a, b) },
	}
	subtraction = operator{
		integers:       func(a, b int64, _ types.Kind) (int64, bool) { return a - b, true },
		nativeIntegers: guarded("-", func(limit, other int64) int64 { return limit - other }, func(limit int64) int64 { return limit / 2 }),
		floats:         func(a, b float64, _ types.Kind) (float64, bool) { return a - b, true },
		nativeFloats:   "$1 - $2",
		decimals:       func(a, b types.T) Binding { return bindDecimalSum("-", a, b) },
	}
	multiplication = operator{
		integers: func(a, b int64, _ types.Kind) (int64, bool) { return a * b, true },
		nativeIntegers: guarded("*", func(limit, other int64) int64 { return limit / max(other, 1) },
			func(limit int64) int64 { return int64(math.Sqrt(float64(limit))) }),
		floats:       func(a, b float64, _ types.Kind) (float64, bool) { return a * b, true },
		nativeFloats: "$1 * $2",
		decimals:     bindDecimalProduct,
	}
	division = operator{
		floats:       func(a, b float64, _ types.Kind) (float64, bool) { return a / b, b != 0 },
		nativeFloats: "$1 / NULLIF($2, 0)",
		decimals:     bindDecimalQuotient,
	}
	remainder = operator{
		integers:       integerRemainder,
		nativeIntegers: byConstantDivisor("$1 % $2"),
		floats:         func(a, b float64, _ types.Kind) (float64, bool) { return math.Mod(a, b), b != 0 },
		decimals:       bindDecimalRemainder,
	}
	modulus = operator{
		integers: func(a, b int64, kind types.Kind) (int64, bool) {
			r, _ := integerRemainder(a, b, kind)
			if r != 0 && r^b < 0 {
				r += b
			}
			return r, b != 0
		},
		nativeIntegers: func(*Call, types.T) string { return "" },
		floats: func(a, b float64, kind types.Kind) (float64, bool) {
			return math.Mod(narrowed(math.Mod(a, b)+b, kind), b), b != 0
		},
		decimals: bindDecimalModulus,
	}
)

func integerRemainder(a, b int64, _ types.Kind) (int64, bool) {
	if b == 0 {
		return 0, false
	}
	return a % b, true
}

// narrowed rounds f to the precision of a float or double.
func narrowed(f float64, kind types.Kind) float64 {
	if kind == types.KindFloat {
		return float64(float32(f))
	}
	return f
}

func (op operator) bind(c *Call) (Binding, error) {
	if _, err := takes(primitiveParam, primitiveParam).vagueCount().check(c); err != nil {
		return Binding{}, err
	}
	operands, err := matches(numberParam, numberParam).check(c)
	if err != nil {
		return Binding{}, err
	}
	a, b := operands[0], operands[1]
	t := types.T{Kind: max(a.Kind, b.Kind)}
	switch {
	case isExact(a) && isExact(b) && (t.Kind == types.KindDecimal || op.integers == nil && c.dividesExactly()):
		a, b = c.decimalOperand(0), c.decimalOperand(1)
		binding := op.decimals(a, b)
		binding.Params = []types.T{a, b}
		return binding, nil
	case t.Kind == types.KindDecimal || op.integers == nil:
		t = types.Double
	case t.IsVoid():
		return alwaysNull(t), nil
	}
	binding := Binding{Params: []types.T{t, t}, Result: t}
	if kind := t.Kind; t.IsInteger() {
		binding.DuckDB = op.nativeIntegers(c, t)
		binding.Kernel = dyadic(func(a, b int64) (int64, bool) {
			result, ok := op.integers(a, b, kind)
			return convert.Wrap(result, kind), ok
		})
	} else {
		binding.DuckDB = op.nativeFloats
		binding.Kernel = dyadic(func(a, b float64) (float64, bool) {
			result, ok := op.floats(a, b, kind)
			return narrowed(result, kind), ok
		})
	}
	return binding, nil
}

func (e *Env) dividesExactly() bool { return settings.Compatibility.Get(e.Settings) == "latest" }

// largest returns the largest value of an integer type.
func largest(t types.T) int64 { return math.MaxInt64 >> (64 - convert.Bits(t.Kind)) }

// guarded makes the template of an operator on which DuckDB raises an error where Hive wraps. Rows whose operands
// are too large to be safe go to the kernel. beside gives the safe magnitude when the other's is known, and both
// when neither is.
func guarded(symbol string, beside func(limit, other int64) int64, both func(limit int64) int64) func(*Call, types.T) string {
	return func(c *Call, t types.T) string {
		limit, native := largest(t), "$1 "+symbol+" $2"
		outside := func(arg int, bound int64) string {
			return fmt.Sprintf("$%d NOT BETWEEN %d AND %d", arg+1, -bound, bound)
		}
		sizes := []int64{c.magnitude(0), c.magnitude(1)}
		small := slices.Index(sizes, slices.Min(sizes))
		risk := outside(0, both(limit)) + " OR " + outside(1, both(limit))
		if sizes[small] <= both(limit) {
			bound := beside(limit, sizes[small])
			if sizes[1-small] < bound {
				return native
			}
			risk = outside(1-small, bound)
		}
		return "CASE WHEN " + risk + " THEN $K ELSE " + native + " END"
	}
}

// magnitude bounds the absolute value of an integer argument, or is math.MaxInt64.
func (c *Call) magnitude(arg int) int64 {
	if n, ok := c.literalInt(arg); ok && n != math.MinInt64 {
		return max(n, -n)
	}
	return min(largest(c.Args[arg]), math.MaxInt64-1) + 1
}

// byConstantDivisor uses a template where the divisor is known not to be 0 or -1, on which DuckDB may raise an error.
func byConstantDivisor(template string) func(*Call, types.T) string {
	return func(c *Call, _ types.T) string {
		if n, ok := c.literalInt(1); ok && n != 0 && n != -1 {
			return template
		}
		return ""
	}
}

var errDivisionByZero = errors.New("DIV: / by zero")

func bindDiv(c *Call) (Binding, error) {
	if n, ok := c.literalInt(1); ok && n == 0 {
		if _, ok := c.literalInt(0); ok {
			return Binding{}, wrongArguments("%v", errDivisionByZero)
		}
	}
	return Binding{
		Result: types.BigInt,
		DuckDB: byConstantDivisor("$1 // $2")(c, types.BigInt),
		Kernel: byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
			if args[1].Ints[row] == 0 {
				return errDivisionByZero
			}
			out.Ints[row] = args[0].Ints[row] / args[1].Ints[row]
			return nil
		}),
	}, nil
}

func bindNegative(c *Call) (Binding, error) {
	t := numberParam.typeFor(c.Args[0])
	b := Binding{Result: t, DuckDB: "-($1)"}
	switch batch.StorageOf(t.Kind) {
	case batch.InInts:
		b.DuckDB = fmt.Sprintf("CASE WHEN $1 < %d THEN $1 ELSE -($1) END", -largest(t))
		b.Kernel = monadic(func(i int64) (int64, bool) { return convert.Wrap(-i, t.Kind), true })
	case batch.InFloats:
		b.Kernel = monadic(func(f float64) (float64, bool) { return -f, true })
	case batch.InDecimals:
		b.Kernel = monadic(func(d batch.Int128) (batch.Int128, bool) { return convert.Negate(d), true })
	case batch.InTimes:
		b.DuckDB, b.Kernel = "", monadic(func(t batch.Time) (batch.Time, bool) { return convert.NegateTime(t), true })
	default:
		return alwaysNull(t), nil
	}
	return b, nil
}
