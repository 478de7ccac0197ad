package function

import (
	"math"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	rounds := takes(numberParam, integerParam).optional(1)
	register(
		Func{
			Name: "round", Doc: "round(x[, d]) rounds to d places after the point, 0 unless given, with halves going away from zero.",
			Bind: rounds.then(func(c *Call) (Binding, error) { return bindRound(c, convert.HalfUp) }),
		},
		Func{
			Name: "bround", Doc: "bround(x[, d]) is round(x, d), with halves going to the even neighbour.",
			Bind: rounds.then(func(c *Call) (Binding, error) { return bindRound(c, convert.HalfEven) }),
		},
		Func{
			Name: "trunc", Bind: bindTrunc,
			Doc: "trunc(x[, d]) drops a number's digits past d places. trunc(date, unit) is the first day of its 'MM', 'Q' or 'YYYY'.",
		},
		Func{Name: "floor", Doc: "floor(x) is the largest whole number that is not above x.", Bind: bindWhole("floor", convert.Floor, math.Floor)},
		Func{
			Name: "ceil", Aliases: []string{"ceiling"}, Doc: "ceil(x) is the smallest whole number that is not below x.",
			Bind: bindWhole("ceil", convert.Ceiling, math.Ceil),
		},
	)
}

// maxPlaces is further from the point than any digit of any number.
const maxPlaces = 400

func bindRound(c *Call, rounding convert.Rounding) (Binding, error) {
	t := numberParam.typeFor(c.Args[0])
	constant := len(c.Args) == 1 || c.Const(1) != nil
	places, known := c.literalInt(1)
	if places != convert.Wrap(places, types.KindInt) {
		return Binding{}, wrongArguments("%s scale argument out of allowed range", c.Name)
	}
	known = known || len(c.Args) == 1
	b := Binding{Params: []types.T{t, types.BigInt}[:len(c.Args)], Result: t}
	switch {
	case t.IsVoid():
		return alwaysNull(t), nil
	case t.Kind == types.KindDecimal:
		if !constant && rounding != convert.Down {
			return Binding{}, wrongType(1, "%s scale argument for decimal must be constant", c.Name)
		}
		b.Result = roundedType(t, int(places), rounding)
		if !constant {
			b.Result = t
		}
		if known && rounding == convert.HalfUp && places >= 0 {
			b.DuckDB = nativeCast(t, b.Result)
		}
	case t.IsInteger() && known && places >= 0:
		b.DuckDB = "$1"
	case t.IsFloating() && known && places == 0 && rounding == convert.HalfUp:
		b.DuckDB = "round($1) + 0" // Hive has no negative zero here.
	}
	b.Kernel = roundKernel(t, b.Result, rounding)
	if !constant && rounding == convert.Down {
		b.Kernel = zeroForNullPlaces(b.Kernel)
	}
	return b, nil
}

func zeroForNullPlaces(kernel Kernel) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		places := batch.NewVector(types.BigInt, out.Len)
		for row, n := range args[1].Ints {
			if !args[1].IsNull(row) {
				places.Ints[row] = n
			}
		}
		return kernel([]*batch.Vector{args[0], places}, out)
	}
}

func roundedType(t types.T, places int, rounding convert.Rounding) types.T {
	whole, scale := wholeDigitsOf(t), min(max(places, 0), types.MaxPrecision)
	if places < t.Scale && rounding != convert.Down {
		whole++
	}
	return types.Decimal(min(max(whole+scale, 1), types.MaxPrecision), scale)
}

func roundKernel(t, result types.T, rounding convert.Rounding) Kernel {
	switch {
	case t.IsInteger():
		return withPlaces(func(i int64, places int) (int64, bool) {
			d, _ := roundDecimal(convert.Int128(i), 0, places, 0, rounding)
			return convert.Wrap(int64(d.Lo), t.Kind), true
		})
	case t.Kind == types.KindDecimal:
		return withPlaces(func(d batch.Int128, places int) (batch.Int128, bool) {
			d, ok := roundDecimal(d, t.Scale, places, result.Scale, rounding)
			return d, ok && convert.Fits(d, result.Precision)
		})
	case t.Kind == types.KindDouble && rounding == convert.Down:
		return withPlaces(func(f float64, places int) (float64, bool) { return convert.TruncateFloat(f, places), true })
	}
	return withPlaces(func(f float64, places int) (float64, bool) {
		return narrowed(convert.RoundFloat(f, places, rounding), t.Kind), true
	})
}

// withPlaces makes a kernel of f, whose second argument is 0 unless given.
func withPlaces[E element](f func(value E, places int) (E, bool)) Kernel {
	whole := monadic(func(value E) (E, bool) { return f(value, 0) })
	placed := dyadic(func(value E, places int64) (E, bool) { return f(value, int(max(-maxPlaces, min(places, maxPlaces)))) })
	return func(args []*batch.Vector, out *batch.Vector) error {
		if len(args) == 1 {
			return whole(args, out)
		}
		return placed(args, out)
	}
}

// roundDecimal rounds a decimal of one scale to some places, and returns it in another scale.
func roundDecimal(d batch.Int128, from, places, to int, rounding convert.Rounding) (batch.Int128, bool) {
	places = min(places, from)
	d, _ = convert.Shift(d, places-from, rounding)
	return convert.Shift(d, to-places, rounding)
}

var (
	numericParam   = param{wants: "a number", accepts: types.T.IsNumeric}
	truncatesDates = matches(momentParam, textParam).then(bindDateTrunc)
)

func bindTrunc(c *Call) (Binding, error) {
	if _, err := takes(primitiveParam, primitiveParam).optional(1).vagueCount().check(c); err != nil {
		return Binding{}, err
	}
	if !c.Args[0].IsNumeric() {
		return truncatesDates(c)
	}
	if _, err := matches(numericParam, numericParam).optional(1).check(c); err != nil {
		return Binding{}, err
	}
	if len(c.Args) == 2 && !c.Args[1].IsInteger() {
		if c.Const(1) != nil {
			return Binding{}, wrongArguments("trunc takes an integer count of places, got %s", c.Args[1])
		}
		return Binding{}, wrongType(1, "trunc takes an integer count of places, got %s", c.Args[1])
	}
	return bindRound(c, convert.Down)
}

// bindWhole binds floor or ceil.
func bindWhole(name string, rounding convert.Rounding, round func(float64) float64) func(*Call) (Binding, error) {
	return takes(numberParam).vagueCount().then(func(c *Call) (Binding, error) {
		switch t := c.Args[0]; {
		case t.IsInteger():
			return Binding{Result: types.BigInt, DuckDB: "$1", Kernel: monadic(func(i int64) (int64, bool) { return i, true })}, nil
		case t.Kind == types.KindDecimal:
			return Binding{
				Result: types.Decimal(min(wholeDigitsOf(t)+1, types.MaxPrecision), 0), DuckDB: name + "($1)",
				Kernel: monadic(func(d batch.Int128) (batch.Int128, bool) { return convert.Shift(d, -t.Scale, rounding) }),
			}, nil
		}
		return Binding{Params: []types.T{types.Double}, Result: types.BigInt, Kernel: monadic(func(f float64) (int64, bool) {
			return convert.FloatToInt(round(f), types.KindBigInt), true
		})}, nil
	})
}
