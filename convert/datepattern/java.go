package datepattern

import (
	"fmt"
	"strings"
)

// A run is a piece of a Java pattern: a letter that is repeated, a bracket, or else literal text.
type run struct {
	letter byte
	count  int
	text   string
}

// splitRuns reads a Java pattern. Quotes make text literal, and two together are a quote.
// Each of the marks is a run of its own.
func splitRuns(pattern, marks string) ([]run, error) {
	var runs []run
	for rest := pattern; rest != ""; {
		c, n := rest[0], 1
		switch {
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			n = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			runs = append(runs, run{letter: c, count: n})
		case strings.IndexByte(marks, c) >= 0:
			runs = append(runs, run{letter: c, count: 1})
		case strings.HasPrefix(rest, "''"):
			runs, n = append(runs, run{text: "'"}), 2
		case c == '\'':
			if n = quotedLength(rest); n == 0 {
				return nil, fmt.Errorf("the pattern ends inside quotes: %s", pattern)
			}
			runs = append(runs, run{text: strings.ReplaceAll(rest[1:n-1], "''", "'")})
		default:
			for n < len(rest) && rest[n] >= 0x80 {
				n++
			}
			runs = append(runs, run{text: rest[:n]})
		}
		rest = rest[n:]
	}
	return runs, nil
}

// quotedLength measures the quoted text that starts s, with its quotes, or returns 0 if it never ends.
func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch {
		case strings.HasPrefix(s[i:], "''"):
			i++
		case s[i] == '\'':
			return i + 1
		}
	}
	return 0
}

// sharedLetters are the numeric fields that both Java languages spell alike.
var sharedLetters = map[byte]field{
	'd': dayOfMonth, 'D': dayOfYear, 'w': weekOfYear, 'W': weekOfMonth, 'y': yearOfEra, 'Y': weekYear, 'M': month, 'L': month,
	'H': hour, 'k': hourFrom1, 'K': hourOfHalfDay, 'h': hourOfHalfDayFrom1, 'm': minute, 's': second,
}
