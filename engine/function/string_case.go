package function

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{Name: "upper", Aliases: []string{"ucase"}, Doc: "upper(s) is s in capitals.", Bind: bindLetterCase("upper", upperText)},
		Func{Name: "lower", Aliases: []string{"lcase"}, Doc: "lower(s) is s in small letters.", Bind: bindLetterCase("lower", lowerText)},
		Func{
			Name: "initcap", Doc: "initcap(s) starts each word of s with a capital, and makes its other letters small.",
			Bind: takes(textParam).computed(types.String, buildingFrom(appendCapitalized)),
		},
	)
}

// upperText and lowerText use Unicode's full mappings, in which one letter may become several.
func upperText(s string) string {
	if allASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

func lowerText(s string) string {
	if allASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

func bindLetterCase(native string, change func(string) string) func(*Call) (Binding, error) {
	return takes(printedParam).vagueType().then(func(c *Call) (Binding, error) {
		result, longest := types.String, many
		if arg := c.Args[0]; arg.Length > 0 {
			result, longest = arg, arg.Length
		}
		return Binding{
			Result: result,
			DuckDB: "CASE WHEN strlen($1) <> length($1) THEN $K ELSE " + native + "($1) END", // DuckDB agrees on ASCII.
			Kernel: monadic(func(s string) (string, bool) { return firstChars(change(s), longest), true }),
		}, nil
	})
}

func appendCapitalized(dst []byte, s string) []byte {
	if !allASCII(s) {
		s = lowerText(s)
	}
	startsWord := true
	for _, r := range s {
		if startsWord {
			r = unicode.ToTitle(r)
		} else if r >= 'A' && r <= 'Z' {
			r += 'a' - 'A'
		}
		dst = utf8.AppendRune(dst, r)
		startsWord = r >= '\t' && r <= '\r' || r >= 0x1c && r <= ' '
	}
	return dst
}
