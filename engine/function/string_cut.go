package function

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	position := implicitParam(types.BigInt)
	textOrBinary := textParam.or(binaryParam)
	register(
		Func{
			Name: "length", Aliases: []string{"char_length", "character_length"},
			Bind: takes(textOrBinary).vagueType().then(bindLength),
			Doc:  "length(s) counts the characters of a string, or the bytes of a binary. The longer names count a binary's UTF-8 characters.",
		},
		Func{Name: "octet_length", Bind: takes(textOrBinary).vagueType().then(bindLength), Doc: "octet_length(s) counts the bytes of s."},
		Func{
			Name: "substr", Aliases: []string{"substring", "mid"},
			Bind: matches(binaryParam.or(stringParam), position, position).optional(1).then(bindSubstr),
			Doc:  "substr(s, start[, n]) is the part of s from a position, counted from 1 or, if negative, from the end, and at most n long.",
		},
		Func{
			Name: "substring_index", Bind: takes(textParam, textParam, intParam).computed(types.String, substringIndexKernel),
			Doc: "substring_index(s, separator, n) is s up to its nth separator or, if n is negative, from its nth separator from the end.",
		},
		Func{Name: "trim", Bind: bindTrim(strings.Trim), Doc: "trim(s[, characters]) drops spaces, or the given characters, from both ends of s."},
		Func{Name: "ltrim", Bind: bindTrim(strings.TrimLeft), Doc: "ltrim(s[, characters]) drops spaces, or the given characters, from the start of s."},
		Func{Name: "rtrim", Bind: bindTrim(strings.TrimRight), Doc: "rtrim(s[, characters]) drops spaces, or the given characters, from the end of s."},
	)
}

func bindLength(c *Call) (Binding, error) {
	b := Binding{Result: types.Int}
	switch binary := c.Args[0].Kind == types.KindBinary; {
	case !binary && c.Name == "octet_length":
		b.DuckDB = "strlen($1)"
	case !binary:
		b.DuckDB = "length($1)"
	case c.Name == "length" || c.Name == "octet_length":
		b.DuckDB = "octet_length($1)"
	default:
		b.Kernel = monadic(func(s string) (n int64, ok bool) {
			for i := range len(s) {
				if utf8.RuneStart(s[i]) {
					n++
				}
			}
			return n, true
		})
	}
	return b, nil
}

// bindTrim has a kernel since DuckDB's trim of given characters is slow, and its other also drops Unicode's spaces.
func bindTrim(trim func(s, characters string) string) func(*Call) (Binding, error) {
	return matches(textParam.orNull(), textParam.orNull()).optional(1).then(func(c *Call) (Binding, error) {
		if len(c.Args) == 1 {
			return Binding{Result: types.String, Kernel: monadic(func(s string) (string, bool) { return trim(s, " "), true })}, nil
		}
		return Binding{Result: types.String, Kernel: dyadic(func(s, characters string) (string, bool) { return trim(s, characters), true })}, nil
	})
}

func bindSubstr(c *Call) (Binding, error) {
	if !slices.ContainsFunc(c.Args[1:], func(t types.T) bool { return t.Kind != types.KindTinyInt && t.Kind != types.KindSmallInt }) {
		return Binding{}, wrongArguments("Ambiguous method for %s: cast the position to int or bigint", c.Name)
	}
	if c.Args[0].Kind == types.KindBinary && c.Name != "substring" { // Under that name, Hive reads a binary as text.
		return Binding{Result: types.Binary, Kernel: substrKernel(sliceBytes)}, nil
	}
	b := Binding{
		Params: []types.T{types.String, types.BigInt, types.BigInt}[:len(c.Args)],
		Result: types.String, Kernel: substrKernel(sliceChars),
	}
	start, knownStart := c.literalInt(1)
	n, knownLength := c.literalInt(2)
	if !knownStart || !knownLength && len(c.Args) > 2 || !within32Bits(start, n) {
		return b, nil
	}
	rest := ")"
	if knownLength {
		rest = fmt.Sprintf(", %d)", max(n, 0))
	}
	if start >= 0 {
		b.DuckDB = fmt.Sprintf("substr($1, %d%s", max(start, 1), rest)
	} else {
		b.DuckDB = fmt.Sprintf("CASE WHEN length($1) < %d THEN '' ELSE substr($1, %d%s END", -start, start, rest)
	}
	return b, nil
}

func within32Bits(a, b int64) bool { return min(a, b) >= math.MinInt32 && max(a, b) <= math.MaxInt32 }

func substrKernel(slice func(s string, start, n int) string) Kernel {
	return byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
		start, n := args[1].Ints[row], intOr(args, 2, row, math.MaxInt32)
		if !within32Bits(start, int64(n)) {
			out.SetNull(row)
		} else if n > 0 {
			out.Strings[row] = slice(args[0].Strings[row], int(start), n)
		}
		return nil
	})
}

// offsetOf turns a position in a text of the size into an offset. One outside the text gives its end.
func offsetOf(position, size int) int {
	switch {
	case position > size || -position > size:
		return size
	case position < 0:
		return size + position
	}
	return max(position-1, 0)
}

func sliceBytes(s string, start, n int) string {
	s = s[offsetOf(start, len(s)):]
	return s[:min(n, len(s))]
}

func sliceChars(s string, start, n int) string {
	size := len(s) // A bound is enough for a position from the start.
	if start < 0 {
		size = utf8.RuneCountInString(s)
	}
	return firstChars(s[len(firstChars(s, offsetOf(start, size))):], n)
}

func substringIndexKernel(args []*batch.Vector, out *batch.Vector) error {
	for row, s := range args[0].Strings {
		separator := args[1].Strings[row]
		switch { // Hive stops at the first argument that decides the answer.
		case args[0].IsNull(row), s != "" && args[1].IsNull(row), s != "" && separator != "" && args[2].IsNull(row):
			out.SetNull(row)
		case s != "" && separator != "":
			out.Strings[row] = substringIndex(s, separator, int(args[2].Ints[row]))
		}
	}
	return nil
}

func substringIndex(s, separator string, n int) string {
	if n >= 0 {
		if at := nthIndex(s, separator, 0, n); at >= 0 {
			return s[:at]
		}
	} else if at := nthLastIndex(s, separator, len(s), -n); at >= 0 {
		// Hive drops only the first character of the separator.
		return s[at+len(firstChars(separator, 1)):]
	}
	return s
}

// nthIndex returns the offset of the nth occurrence at or after from, or -1. Occurrences may overlap.
func nthIndex(s, part string, from, n int) int {
	at := 0
	for ; n > 0; n-- {
		i := strings.Index(s[from:], part)
		if i < 0 || from == len(s) {
			return -1
		}
		at = from + i
		from = at + len(firstChars(s[at:], 1))
	}
	return at
}

// nthLastIndex is nthIndex going backwards, over occurrences that start at or before from.
func nthLastIndex(s, part string, from, n int) int {
	at := 0
	for ; n > 0; n-- {
		if from < 0 {
			return -1
		}
		if at = strings.LastIndex(s[:min(from+len(part), len(s))], part); at < 0 {
			return -1
		}
		_, size := utf8.DecodeLastRuneInString(s[:at])
		from = at - max(size, 1)
	}
	return at
}
