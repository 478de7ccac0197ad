package function

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert/numberpattern"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	base := implicitParam(types.Int)
	register(
		Func{
			Name: "bin", Doc: "bin(n) is the binary digits of a bigint, in two's complement.",
			Bind: matches(bigIntParam).computed(types.String, building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
				return strconv.AppendUint(dst, uint64(args[0].Ints[row]), 2), nil
			})),
		},
		Func{
			Name: "conv", Bind: matches(stringParam, base, base).computed(types.String, building(appendInBase)),
			Doc: "conv(digits, from, to) rewrites a 64-bit number in another base from 2 to 36. The result has a sign if to is negative.",
		},
		Func{
			Name: "format_number", Bind: takes(numericParam.orNull(), integerParam.or(paramOfKind("a string", types.KindString))).then(bindFormatNumber),
			Doc: "format_number(x, d) prints x with commas and d places. format_number(x, pattern) follows a pattern of Java's DecimalFormat.",
		},
	)
}

const maxBase = 36

func appendInBase(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	text, from, to := args[0].Strings[row], args[1].Ints[row], args[2].Ints[row]
	signed := to < 0
	if to = max(to, -to); text == "" || min(from, to) < 2 || max(from, to) > maxBase {
		return nil, errNoValue
	}
	text, negative := strings.CutPrefix(text, "-")
	n := leadingNumber(text, uint64(from))
	switch large := n > math.MaxInt64; {
	case signed && large:
		dst, n = append(dst, '-'), -n
	case signed && negative:
		dst = append(dst, '-')
	case negative && large:
		n = math.MaxUint64
	case negative:
		n = -n
	}
	start := len(dst)
	dst = strconv.AppendUint(dst, n, int(to))
	for i := start; i < len(dst); i++ {
		if dst[i] >= 'a' {
			dst[i] -= 'a' - 'A'
		}
	}
	return dst, nil
}

// leadingNumber reads the digits that start s. Too large a number sticks at the largest.
func leadingNumber(s string, base uint64) (n uint64) {
	for i := range len(s) {
		digit := uint64(s[i] - '0')
		if digit > 9 {
			digit = uint64(s[i]|0x20-'a') + 10
		}
		if digit >= base {
			break
		}
		over, product := bits.Mul64(n, base)
		if n = product + digit; over != 0 || n < product {
			return math.MaxUint64
		}
	}
	return n
}

func bindFormatNumber(c *Call) (Binding, error) {
	patternOf := func(places *batch.Vector, row int) (numberpattern.Pattern, error) {
		if places.Ints[row] < 0 {
			return numberpattern.Pattern{}, fmt.Errorf("argument 2 of format_number must be >= 0, but %d was found", places.Ints[row])
		}
		return numberpattern.Grouped(int(places.Ints[row])), nil
	}
	if places, ok := c.literalInt(1); ok && places < 0 && c.Const(0) != nil {
		_, err := patternOf(c.Const(1), 0)
		return Binding{}, wrongArguments("%v", err)
	}
	if c.Args[1].IsText() {
		if c.Const(1) == nil {
			return Binding{}, wrongType(1, "Format string passed must be a constant STRING")
		}
		text, _ := c.literalText(1)
		pattern, err := numberpattern.Compile(text)
		if err != nil {
			return Binding{}, hiveerr.Semantic("%v", err)
		}
		patternOf = func(*batch.Vector, int) (numberpattern.Pattern, error) { return pattern, nil }
	}
	return Binding{Result: types.String, Kernel: building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		pattern, err := patternOf(args[1], row)
		switch x := args[0]; {
		case err != nil:
			return nil, err
		case x.Type.IsFloating():
			return pattern.AppendFloat(dst, x.Floats[row]), nil
		default:
			return pattern.AppendDecimal(dst, exactAt(x, row), x.Type.Scale), nil
		}
	})}, nil
}
