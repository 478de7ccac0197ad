package function

import (
	"regexp"
	"slices"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestWordsFollowJavasGrammar(t *testing.T) {
	const letters, digits = `(?:[^\PL\p{Han}\p{Hiragana}\p{Katakana}ー]\pM*)+`, `\pN+`
	const word = `(?:` + letters + `(?:[\p{Pd}\p{Pc}\x{ad}‧"'.]` + letters + `)*[।॥]?)`
	const number = `(?:` + digits + `(?:["',٫.]` + digits + `)*)`
	const tail = `(?:` + number + word + `)*(?:` + number + `[%&¢٪‰‱]?)?`
	token := regexp.MustCompile(`(?:` + word + `|[\p{Sc}#.])?` + tail + `|\p{Han}+|[\p{Hiragana}ー]+|[\p{Katakana}ー]+`)
	token.Longest()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("ab1é2 .,'-_$#%¢\u0301।中〇あアー½")), 0, 200, -1).Draw(t, "text")
		want := slices.DeleteFunc(token.FindAllString(text, -1), func(s string) bool {
			first, _ := utf8.DecodeRuneInString(s)
			return !unicode.IsLetter(first) && !unicode.IsDigit(first)
		})
		if got := appendWords(nil, text); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
