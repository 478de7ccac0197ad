package function

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	ofDouble := func(name, template, doc string) Func {
		return Func{Name: name, Doc: name + "(x) is " + doc, Bind: matches(doubleParam).lowered(types.Double, template)}
	}
	periodic := func(name string) string {
		return "CASE WHEN isinf($1) THEN " + notANumber + " ELSE " + name + "($1) END"
	}
	// DuckDB takes NaN for the largest number.
	inverse := func(name string) string { return "CASE WHEN abs($1) <= 1 OR isnan($1) THEN " + name + "($1) END" }
	constant := func(value float64) func(*Call) (Binding, error) {
		return matches().then(func(*Call) (Binding, error) { return fixed(types.Double, value), nil })
	}
	register(
		ofDouble("sqrt", "CASE WHEN $1 >= 0 THEN sqrt($1) END", "the square root, or NULL below 0."),
		ofDouble("exp", "exp($1)", "e to the power x."),
		ofDouble("ln", naturalLog, "the natural logarithm, or NULL unless x is above 0."),
		ofDouble("log2", "CASE WHEN $1 > 0 THEN ln($1) / ln(2) END", "the logarithm to base 2, or NULL unless x is above 0."),
		ofDouble("log10", "CASE WHEN $1 > 0 THEN log10($1) END", "the logarithm to base 10, or NULL unless x is above 0."),
		ofDouble("sin", periodic("sin"), "the sine of x radians."),
		ofDouble("cos", periodic("cos"), "the cosine of x radians."),
		ofDouble("tan", periodic("tan"), "the tangent of x radians."),
		ofDouble("asin", inverse("asin"), "the angle in radians whose sine is x, or NULL if there is none."),
		ofDouble("acos", inverse("acos"), "the angle in radians whose cosine is x, or NULL if there is none."),
		ofDouble("atan", "atan($1)", "the angle in radians whose tangent is x."),
		ofDouble("sinh", "sinh($1)", "the hyperbolic sine."),
		ofDouble("cosh", "cosh($1)", "the hyperbolic cosine."),
		ofDouble("tanh", "tanh($1)", "the hyperbolic tangent."),
		ofDouble("degrees", "$1 * 180 / pi()", "x radians in degrees."),
		ofDouble("radians", "$1 / 180 * pi()", "x degrees in radians."),
		Func{Name: "pi", Doc: "pi() is the ratio of a circle's length to its width.", Bind: constant(math.Pi)},
		Func{Name: "e", Doc: "e() is the base of the natural logarithm.", Bind: constant(math.E)},
		Func{
			Name: "log", Bind: matches(doubleParam, doubleParam).optional(1).then(bindLog),
			Doc: "log([b, ]x) is the logarithm to base b, or e unless given. It is NULL unless b is above 1 and x above 0.",
		},
		Func{
			Name: "power", Aliases: []string{"pow"}, Doc: "power(x, p) is x to the power p.",
			Bind: takes(numberParam.cast(types.Double), numberParam.cast(types.Double)).vagueCount().then(bindPower),
		},
		Func{
			Name: "cbrt", Doc: "cbrt(x) is the cube root.",
			Bind: takes(numericParam.orNull().cast(types.Double)).computed(types.Double, monadic(func(f float64) (float64, bool) { return math.Cbrt(f), true })),
		},
		Func{Name: "abs", Doc: "abs(x) is x without its sign.", Bind: takes(numberParam).vagueType().then(bindAbs)},
		Func{Name: "sign", Doc: "sign(x) is -1, 0 or 1 as x is below, at or above 0.", Bind: matches(doubleParam).then(bindSign)},
		Func{
			Name: "factorial", Doc: "factorial(n) is the product of 1 to n, or NULL unless n is from 0 to 20.",
			Bind: takes(intParam.orNull()).computed(types.BigInt, monadic(factorial)),
		},
		Func{Name: "greatest", Doc: "greatest(a, b, ...) is the largest argument, or NULL if any is NULL.", Bind: bindOutermost},
		Func{Name: "least", Doc: "least(a, b, ...) is the smallest argument, or NULL if any is NULL.", Bind: bindOutermost},
		Func{
			Name: "width_bucket", Bind: takes(slices.Repeat([]param{numericParam.orNull()}, 4)...).then(bindWidthBucket),
			Doc: "width_bucket(x, from, to, n) is which of n equal parts of a range holds x: 0 before it, and n + 1 past it.",
		},
	)
}

const (
	notANumber = "'NaN'::DOUBLE"
	naturalLog = "CASE WHEN $1 > 0 THEN ln($1) END"
)

func bindLog(c *Call) (Binding, error) {
	if len(c.Args) == 1 {
		return Binding{Result: types.Double, DuckDB: naturalLog}, nil
	}
	return Binding{Result: types.Double, DuckDB: "CASE WHEN $1 > 1 AND $2 > 0 THEN ln($2) / ln($1) END"}, nil
}

func bindPower(c *Call) (Binding, error) {
	if isExact(c.Args[1]) {
		return Binding{Result: types.Double, DuckDB: "pow($1, $2)"}, nil
	}
	return Binding{Result: types.Double, DuckDB: "CASE WHEN abs($1) = 1 AND NOT isfinite($2) THEN " + notANumber + " ELSE pow($1, $2) END"}, nil
}

func bindAbs(c *Call) (Binding, error) {
	switch t := c.Args[0]; {
	case t.IsVoid() || t.Kind == types.KindChar || t.Kind == types.KindVarchar:
		return Binding{}, wrongArguments("abs takes a number or a string, got %s", t)
	case t.IsInteger():
		t = widestInteger([]types.T{t, types.Int})
		template := fmt.Sprintf("CASE WHEN $1 < %d THEN $1 ELSE abs($1) END", -largest(t))
		return Binding{Params: []types.T{t}, Result: t, DuckDB: template}, nil
	case t.Kind == types.KindDecimal:
		return Binding{Result: t, DuckDB: "abs($1)"}, nil
	}
	return Binding{Params: []types.T{types.Double}, Result: types.Double, DuckDB: "abs($1)"}, nil
}

func bindSign(c *Call) (Binding, error) {
	if t := c.Args[0]; t.Kind == types.KindDecimal || t.IsVoid() {
		return Binding{Params: c.Args, Result: types.Int, DuckDB: "sign($1)"}, nil
	}
	return Binding{Result: types.Double, DuckDB: "CASE WHEN isnan($1) THEN -1 ELSE sign($1) END"}, nil
}

func factorial(n int64) (int64, bool) {
	const largestThatFits = 20
	product := int64(1)
	for factor := range min(n, largestThatFits) {
		product *= factor + 1
	}
	return product, n >= 0 && n <= largestThatFits
}

// comparedAs returns the one type in which Hive compares all of some primitive types.
func comparedAs(args []types.T) types.T {
	shared := types.Void
	for _, arg := range args {
		switch t, ok := ComparisonType(shared, arg); {
		case ok:
			shared = t
		case stringParam.accepts(shared) && stringParam.accepts(arg):
			shared = types.String
		default:
			return types.Double
		}
	}
	return shared
}

func bindOutermost(c *Call) (Binding, error) {
	if len(c.Args) > 1 && !c.Args[0].IsPrimitive() {
		return Binding{}, wrongArguments("%s only takes primitive types, got %s", c.Name, c.Args[0])
	}
	if _, err := takes(primitiveParam, primitiveParam).repeating().check(c); err != nil {
		return Binding{}, err
	}
	t := comparedAs(c.Args)
	return Binding{
		Params: slices.Repeat([]types.T{t}, len(c.Args)), Result: t,
		DuckDB: "CASE WHEN " + allPresent(len(c.Args)) + " THEN " + c.Name + "($*) END",
	}, nil
}

// allPresent returns the condition that none of the first n arguments is NULL.
func allPresent(n int) string { return placeholders(1, n, " IS NOT NULL AND ") + " IS NOT NULL" }

func bindWidthBucket(c *Call) (Binding, error) {
	t := comparedAs(c.Args[:3])
	return Binding{Params: []types.T{t, t, t, types.Int}, Result: types.Int, Kernel: byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
		x, from, to, buckets := args[0], args[1], args[2], args[3].Ints[row]
		switch direction := convert.Compare(to, row, from, row); {
		case buckets <= 0:
			return errors.New("numBuckets in width_bucket function must be above 0")
		case direction == 0:
			return errors.New("maxValue cannot be equal to minValue in width_bucket function")
		case convert.Compare(x, row, from, row) == -direction, t.IsFloating() && math.IsNaN(x.Floats[row]):
			out.Ints[row] = 0
		case convert.Compare(x, row, to, row) != -direction:
			out.Ints[row] = convert.Wrap(buckets+1, types.KindInt)
		case t.IsFloating():
			round := func(f float64) float64 { return narrowed(f, t.Kind) }
			part, whole := round(x.Floats[row]-from.Floats[row]), round(to.Floats[row]-from.Floats[row])
			out.Ints[row] = convert.FloatToInt(round(round(round(round(float64(buckets))*part)/whole)+1), types.KindInt)
		default:
			out.Ints[row] = exactShare(exactAt(x, row), exactAt(from, row), exactAt(to, row), buckets) + 1
		}
		return nil
	})}, nil
}

// exactAt returns the unscaled digits of an integer or decimal.
func exactAt(v *batch.Vector, row int) batch.Int128 {
	if v.Type.Kind == types.KindDecimal {
		return v.Decimals[row]
	}
	return convert.Int128(v.Ints[row])
}

// exactShare returns n × (x - from) / (to - from), rounded down, for an x between the two.
func exactShare(x, from, to batch.Int128, n int64) int64 {
	part, partFits := convert.Add(x, convert.Negate(from))
	whole, wholeFits := convert.Add(to, convert.Negate(from))
	if product, fits := convert.Multiply(part, convert.Int128(n)); fits && partFits && wholeFits {
		return int64(convert.Divide(product, whole, convert.Down).Lo)
	}
	origin, share, size := convert.BigInt(from), convert.BigInt(x), convert.BigInt(to)
	share.Sub(share, origin).Mul(share, big.NewInt(n))
	return share.Quo(share, size.Sub(size, origin)).Int64()
}
