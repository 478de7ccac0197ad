// Package numberpattern prints numbers by the patterns of java.text.DecimalFormat, with American symbols.
package numberpattern

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Pattern is a compiled DecimalFormat pattern. Several goroutines may use one.
type Pattern struct {
	positive, negative       affixes
	minWhole, maxWhole       int // maxWhole only counts with an exponent
	minFraction, maxFraction int
	group                    int // digits between commas, or 0
	exponent                 int // least digits of the exponent, or 0 for none
	alwaysPoint              bool
	shift                    int // 2 for percent, 3 for per mille
}

type affixes struct{ prefix, suffix string }

// maxFraction is the most digits that Java prints after the point of a double.
const maxFraction = 340

// Grouped returns the pattern #,##0.00 with that many zeros after the point.
func Grouped(places int) Pattern {
	places = min(places, maxFraction)
	return Pattern{negative: affixes{prefix: "-"}, minWhole: 1, minFraction: places, maxFraction: places, group: 3}
}

// Compile reads a pattern.
func Compile(pattern string) (Pattern, error) {
	if pattern == "" {
		return Pattern{negative: affixes{prefix: "-"}, maxFraction: maxFraction, group: 3}, nil
	}
	p, rest, ok := compilePart(pattern)
	p.negative = affixes{"-" + p.positive.prefix, p.positive.suffix}
	if ok && len(rest) > 1 {
		var second Pattern
		second, rest, ok = compilePart(rest[1:])
		if ok = ok && rest == ""; second.positive != p.positive {
			p.negative = second.positive
		}
	}
	if !ok {
		return p, fmt.Errorf("malformed number pattern %q", pattern)
	}
	return p, nil
}

const digitMarks = "#0,."

// compilePart reads up to a semicolon. Digit marks in the suffix count as part of the number, as they do in Java.
func compilePart(s string) (p Pattern, rest string, ok bool) {
	var number string
	affix, quoted := &p.positive.prefix, false
	for s != "" && (quoted || s[0] != ';') {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case strings.HasPrefix(s, "''"):
			*affix, size = *affix+"'", 2
		case r == '\'':
			quoted = !quoted
		case quoted:
			*affix += s[:size]
		case strings.ContainsRune(digitMarks, r):
			size = len(s) - len(strings.TrimLeft(s, digitMarks))
			number, affix = number+s[:size], &p.positive.suffix
			if zeros, found := strings.CutPrefix(s[size:], "E"); found {
				if p.exponent = len(zeros) - len(strings.TrimLeft(zeros, "0")); p.exponent == 0 {
					return p, s, false
				}
				size += 1 + p.exponent
			}
		case r == '%' || r == '‰':
			if p.shift != 0 {
				return p, s, false
			}
			*affix, p.shift = *affix+s[:size], map[rune]int{'%': 2, '‰': 3}[r]
		case strings.HasPrefix(s, "¤¤"):
			*affix, size = *affix+"USD", 2*size
		case r == '¤':
			*affix += "$"
		default:
			*affix += s[:size]
		}
		s = s[size:]
	}
	return p, s, p.readNumber(number) && !quoted && (s == "" || number != "")
}

// readNumber reads the digit marks: optional whole digits, then required ones, and the reverse after the point.
func (p *Pattern) readNumber(number string) bool {
	whole, fraction, hasPoint := strings.Cut(number, ".")
	comma := strings.LastIndexByte(whole, ',')
	if comma >= 0 {
		p.group = len(whole) - comma - 1
	}
	whole = strings.ReplaceAll(whole, ",", "")
	required, optional := strings.TrimLeft(whole, "#"), strings.TrimLeft(fraction, "0")
	p.minWhole, p.maxWhole = len(required), len(whole)
	p.minFraction, p.maxFraction = len(fraction)-len(optional), len(fraction)
	p.alwaysPoint = hasPoint && (whole == "" || fraction == "")
	if hasPoint && !strings.Contains(number, "0") {
		// With no zero at all, the mark beside the point counts as one.
		if p.minWhole = min(len(whole), 1); whole == "" {
			p.minFraction = min(len(fraction), 1)
		}
	}
	return strings.Trim(required, "0") == "" && strings.Trim(optional, "#") == "" && (comma < 0 || p.group > 0)
}
