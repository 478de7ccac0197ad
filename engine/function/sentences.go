package function

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
)

func sentencesKernel(args []*batch.Vector, out *batch.Vector) error {
	propagateNulls(args[:1], out)
	sentences := out.Children[0]
	var words []string
	for row, text := range args[0].Strings {
		out.Spans[row].Start = sentences.Len
		for text != "" {
			sentence := firstSentence(text)
			words = appendWords(words[:0], strings.TrimSpace(sentence))
			setStrings(sentences, sentences.Grow(1), words)
			out.Spans[row].Len++
			text = text[len(sentence):]
		}
	}
	return nil
}

// sentenceEnd follows the breaks that Java's BreakIterator makes. A sentence ends where its first group does.
var sentenceEnd = sync.OnceValue(func() *regexp.Regexp {
	const closing, space = `\p{Pe}\p{Pf}"'`, `[\t\r\f\n\x{2028}\p{Zs}]`
	const period, symbol = `[.．][.．` + closing + `]*`, `[^\pL\pN\t\r\f\n\x{2028}\x{2029}\p{Zs}\p{Pe}\p{Pf}!?。！？.．]`
	return regexp.MustCompile(`([!?。！？][!?。！？.．` + closing + `]*` + space + `*\x{2029}?|[।॥]` + space + `*|\x{2029})` +
		`|(` + period + space + `+)[^\PL\p{Ll}]|(` + period + space + `{2,})\pL|(` + period + space + `*)` + symbol + `+\pL`)
})

func firstSentence(text string) string {
	// The pattern is slow to pass over what cannot start it.
	from := strings.IndexFunc(text, func(r rune) bool {
		return r == '.' || r == '!' || r == '?' || r >= utf8.RuneSelf && strings.ContainsRune("。！？．।॥\u2029", r)
	})
	if from < 0 {
		return text
	}
	if match := sentenceEnd().FindStringSubmatchIndex(text[from:]); match != nil {
		return text[:from+max(match[3], match[5], match[7], match[9])]
	}
	return text
}

// appendWords adds those of Java's tokens that start with a letter or a digit.
func appendWords(words []string, sentence string) []string {
	for sentence != "" {
		first, size := utf8.DecodeRuneInString(sentence)
		rest := afterToken(sentence)
		if first >= utf8.RuneSelf {
			for _, script := range unspacedScripts {
				if other := strings.TrimLeftFunc(sentence, script); len(other) < len(rest) {
					rest = other
				}
			}
		}
		length := len(sentence) - len(rest)
		if length > 0 && (unicode.IsLetter(first) || unicode.IsDigit(first)) {
			words = append(words, sentence[:length])
		}
		sentence = sentence[max(length, size):]
	}
	return words
}

// A run in one of the unspacedScripts is one token.
var unspacedScripts = []func(rune) bool{
	func(r rune) bool { return unicode.Is(unicode.Han, r) },
	func(r rune) bool { return r == 'ー' || unicode.Is(unicode.Hiragana, r) },
	func(r rune) bool { return r == 'ー' || unicode.Is(unicode.Katakana, r) },
}

// afterToken skips words and numbers that follow each other, maybe with a sign before them or after the last number.
func afterToken(s string) string {
	rest := afterWord(s)
	if len(rest) == len(s) {
		rest = afterOne(s, func(r rune) bool { return r == '#' || r == '.' || unicode.Is(unicode.Sc, r) })
	}
	for {
		number := afterJoined(rest, afterDigits, among(`"',٫.`))
		if len(number) == len(rest) {
			return rest
		}
		if rest = afterWord(number); len(rest) == len(number) {
			return afterOne(rest, among("%&¢٪‰‱"))
		}
	}
}

func afterWord(s string) string {
	rest := afterJoined(s, afterLetters, func(r rune) bool {
		return r != ' ' && (unicode.In(r, unicode.Pd, unicode.Pc) || among("\u00ad‧\"'.")(r))
	})
	if len(rest) == len(s) {
		return s
	}
	return afterOne(rest, among("।॥"))
}

// afterJoined skips runs with one joiner between each two.
func afterJoined(s string, afterRun func(string) string, joins func(rune) bool) string {
	for next := s; ; {
		rest := afterRun(next)
		if len(rest) == len(next) {
			return s
		}
		s, next = rest, afterOne(rest, joins)
	}
}

func afterDigits(s string) string { return strings.TrimLeftFunc(s, unicode.IsNumber) }

func afterLetters(s string) string {
	for i, r := range s {
		switch {
		case r < utf8.RuneSelf && unicode.IsLetter(r):
		case r < utf8.RuneSelf:
			return s[i:]
		case i > 0 && unicode.IsMark(r):
		case !unicode.IsLetter(r) || r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			return s[i:]
		}
	}
	return ""
}

func afterOne(s string, wanted func(rune) bool) string {
	if r, size := utf8.DecodeRuneInString(s); wanted(r) {
		return s[size:]
	}
	return s
}

func among(chars string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(chars, r) }
}
