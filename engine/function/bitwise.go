package function

import (
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{Name: "&", Doc: "a & b keeps the bits that both integers have.", Bind: bindBits("$1 & $2", func(a, b int64) int64 { return a & b })},
		Func{Name: "|", Doc: "a | b keeps the bits that either integer has.", Bind: bindBits("$1 | $2", func(a, b int64) int64 { return a | b })},
		Func{Name: "^", Doc: "a ^ b keeps the bits that only one integer has.", Bind: bindBits("xor($1, $2)", func(a, b int64) int64 { return a ^ b })},
		Func{Name: "~", Doc: "~a flips every bit of an integer.", Bind: matches(integerParam).then(func(c *Call) (Binding, error) {
			t := widestInteger(c.Args)
			return Binding{Params: []types.T{t}, Result: t, DuckDB: "~($1)", Kernel: monadic(func(i int64) (int64, bool) { return ^i, true })}, nil
		})},
		Func{
			Name: "shiftleft", Doc: "shiftleft(a, n) moves the bits of a up by n places.",
			Bind: bindShift(func(a, places int64, _ int) int64 { return a << places }),
		},
		Func{
			Name: "shiftright", Doc: "shiftright(a, n) moves the bits of a down by n places, keeping its sign.",
			Bind: bindShift(func(a, places int64, _ int) int64 { return a >> places }),
		},
		Func{
			Name: "shiftrightunsigned", Doc: "shiftrightunsigned(a, n) moves the bits of a down by n places, bringing in zeros.",
			Bind: bindShift(func(a, places int64, bits int) int64 { return int64(uint64(a) << (64 - bits) >> (64 - bits) >> places) }),
		},
	)
}

var integerParam = param{wants: "an integer", accepts: types.T.IsInteger}.orNull()

// widestInteger returns the widest of some integer types, or int if all are void.
func widestInteger(args []types.T) types.T {
	var t types.T
	for _, arg := range args {
		t.Kind = max(t.Kind, arg.Kind)
	}
	if t.IsVoid() {
		return types.Int
	}
	return t
}

func bindBits(native string, combine func(a, b int64) int64) func(*Call) (Binding, error) {
	return matches(integerParam, integerParam).then(func(c *Call) (Binding, error) {
		t := widestInteger(c.Args)
		kernel := dyadic(func(a, b int64) (int64, bool) { return combine(a, b), true })
		return Binding{Params: []types.T{t, t}, Result: t, DuckDB: native, Kernel: kernel}, nil
	})
}

// bindShift follows Java, which shifts an int or a long by the count modulo its width.
func bindShift(shift func(a, places int64, bits int) int64) func(*Call) (Binding, error) {
	return matches(integerParam, intParam.orNull()).then(func(c *Call) (Binding, error) {
		t := widestInteger([]types.T{c.Args[0], types.Int})
		bits := convert.Bits(t.Kind)
		return Binding{Params: []types.T{t, types.Int}, Result: t, Kernel: dyadic(func(a, places int64) (int64, bool) {
			return convert.Wrap(shift(a, places&int64(bits-1), bits), t.Kind), true
		})}, nil
	})
}
