package function

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/javaformat"
	"github.com/skepdb/skep/types"
)

func init() {
	padding := takes(printedParam, intParam, printedParam).vagueCount()
	joinable := textParam.orNull().or(param{wants: "an array of strings", accepts: func(t types.T) bool {
		return t.Kind == types.KindArray && (t.Elem().IsText() || t.Elem().IsVoid())
	}})
	register(
		Func{
			Name: "concat", Bind: matches(printedParam).optional(1).repeating().then(bindConcat),
			Doc: "concat(a, b, ...), or a || b, joins its arguments end to end. It is NULL if any of them is.",
		},
		Func{
			Name: "concat_ws", Bind: takes(textParam.orNull(), joinable).repeating().then(bindConcatWS),
			Doc: "concat_ws(separator, a, b, ...) joins strings and arrays of strings with a separator, and skips NULL arguments.",
		},
		Func{
			Name: "lpad", Bind: padding.computed(types.String, padKernel(true)),
			Doc: "lpad(s, n, fill) makes s n characters long, by repeating fill before it or by cutting its end.",
		},
		Func{
			Name: "rpad", Bind: padding.computed(types.String, padKernel(false)),
			Doc: "rpad(s, n, fill) makes s n characters long, by repeating fill after it or by cutting its end.",
		},
		Func{
			Name: "repeat", Doc: "repeat(s, n) is n copies of s.",
			Bind: matches(stringParam, implicitParam(types.Int)).computed(types.String, building(
				func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
					return appendCopies(dst, args[0].Strings[row], int(args[1].Ints[row]))
				})),
		},
		Func{
			Name: "space", Doc: "space(n) is n spaces.",
			Bind: matches(implicitParam(types.Int)).computed(types.String, building(
				func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
					return appendCopies(dst, " ", int(args[0].Ints[row]))
				})),
		},
		Func{
			Name: "reverse", Doc: "reverse(s) has the characters of s from last to first.",
			Bind: matches(stringParam).computed(types.String, buildingFrom(appendReversed)),
		},
		Func{
			Name: "replace", Doc: "replace(s, old, new) puts new in the place of each old in s.",
			Bind: matches(stringParam, stringParam, stringParam).then(bindReplace),
		},
		Func{
			Name: "translate", Bind: takes(textParam.orNull(), textParam.orNull(), textParam.orNull()).then(bindTranslate),
			Doc: "translate(s, from, to) swaps each character of from for the one at its place in to, or drops it if to is shorter.",
		},
		Func{
			Name: "quote", Doc: "quote(s) puts s in single quotes, with a backslash before each one inside.",
			Bind: matches(printedParam).lowered(types.String, `('''' || replace($1, '''', '\''') || '''')`),
		},
		Func{
			Name: "elt", Doc: "elt(n, a, b, ...) is the nth of the strings, counting from 1, or NULL if there is none.",
			Bind: takes(primitiveParam.cast(types.Int), printedParam).repeating().computed(types.String, pickString),
		},
	)
}

func bindConcat(c *Call) (Binding, error) {
	if len(c.Args) == 0 {
		return Binding{Result: types.String, DuckDB: "''"}, nil
	}
	return Binding{Result: concatType(c.Args), DuckDB: concatenation(1, len(c.Args))}, nil
}

// concatenation joins many arguments in halves, as each || copies all that is before it.
func concatenation(first, last int) string {
	const longest = 4
	if last-first < longest {
		return "(" + placeholders(first, last, " || ") + ")"
	}
	middle := (first + last) / 2
	return "(" + concatenation(first, middle) + " || " + concatenation(middle+1, last) + ")"
}

// concatType is a char or varchar when all the parts have lengths whose sum fits one.
func concatType(parts []types.T) types.T {
	result, longest := types.Char(0), types.MaxCharLength
	for _, part := range parts {
		if part.Kind == types.KindVarchar {
			result.Kind, longest = part.Kind, types.MaxVarcharLength
		}
		if result.Length += part.Length; part.Length == 0 || result.Length > longest {
			return types.String
		}
	}
	return result
}

func bindConcatWS(c *Call) (Binding, error) {
	if slices.ContainsFunc(c.Args, func(t types.T) bool { return !t.IsText() }) {
		return Binding{Result: types.String, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
			propagateNulls(args[:1], out)
			return buildRows(appendSeparated, args, out)
		}}, nil
	}
	return Binding{Result: types.String, DuckDB: "concat_ws($*)"}, nil
}

func appendSeparated(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	first := true
	for _, arg := range args[1:] {
		if arg.IsNull(row) {
			continue
		}
		if !first {
			dst = javaformat.AppendObject(dst, args[0], row, nil)
		}
		first = false
		if arg.Type.Kind != types.KindArray {
			dst = javaformat.AppendObject(dst, arg, row, nil)
			continue
		}
		for span, i := arg.Spans[row], 0; i < span.Len; i++ {
			if i > 0 {
				dst = javaformat.AppendObject(dst, args[0], row, nil)
			}
			dst = javaformat.AppendObject(dst, arg.Children[0], span.Start+i, nil)
		}
	}
	return dst, nil
}

func padKernel(before bool) Kernel {
	return building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		s, width, fill := args[0].Strings[row], int(args[1].Ints[row]), args[2].Strings[row]
		if fill == "" || width < 0 {
			return nil, errNoValue
		}
		missing, fillChars := width-utf8.RuneCountInString(s), utf8.RuneCountInString(fill)
		if missing <= 0 {
			return append(dst, firstChars(s, width)...), nil
		}
		if !before {
			dst, s = append(dst, s...), ""
		}
		dst, err := appendCopies(dst, fill, missing/fillChars)
		return append(append(dst, firstChars(fill, missing%fillChars)...), s...), err
	})
}

func appendCopies(dst []byte, s string, n int) ([]byte, error) {
	if s == "" || n <= 0 {
		return dst, nil
	}
	if len(dst)+n*len(s) > maxBuiltText {
		return nil, errTextTooLong
	}
	dst = slices.Grow(dst, n*len(s))
	for range n {
		dst = append(dst, s...)
	}
	return dst, nil
}

func appendReversed(dst []byte, s string) []byte {
	for s != "" {
		r, size := utf8.DecodeLastRuneInString(s)
		dst, s = utf8.AppendRune(dst, r), s[:len(s)-size]
	}
	return dst
}

func bindReplace(c *Call) (Binding, error) {
	if old, _ := c.literalText(1); old != "" {
		return Binding{Result: types.String, DuckDB: "replace($*)"}, nil
	}
	// An empty old matches around every character, where DuckDB finds it nowhere.
	return Binding{Result: types.String, Kernel: triadic(func(s, old, with string) (string, bool) {
		return strings.ReplaceAll(s, old, with), true
	})}, nil
}

// bindTranslate goes by a table of bytes when the characters are constant and ASCII.
func bindTranslate(c *Call) (Binding, error) {
	from, knownFrom := c.literalText(1)
	to, knownTo := c.literalText(2)
	if !knownFrom || !knownTo || !allASCII(from+to) {
		return Binding{Result: types.String, DuckDB: "translate($*)"}, nil
	}
	const dropped = -1
	var table [256]int16
	for b := range table {
		switch at := strings.IndexByte(from, byte(b)); {
		case at < 0:
			table[b] = int16(b)
		case at < len(to):
			table[b] = int16(to[at])
		default:
			table[b] = dropped
		}
	}
	return Binding{Result: types.String, Kernel: buildingFrom(func(dst []byte, s string) []byte {
		for i := range len(s) {
			if b := table[s[i]]; b != dropped {
				dst = append(dst, byte(b))
			}
		}
		return dst
	})}, nil
}

func pickString(args []*batch.Vector, out *batch.Vector) error {
	for row, n := range args[0].Ints {
		if args[0].IsNull(row) || n < 1 || n >= int64(len(args)) {
			out.SetNull(row)
		} else {
			out.Set(row, args[n], row)
		}
	}
	return nil
}
