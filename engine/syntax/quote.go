package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// reserved holds the words that are names only in quotes.
var reserved = wordSet(`all alter and any application array as authorization between bigint binary boolean both by case
	cast char column commit compactionid conf connector connectors constraint convert create cross cube current
	current_date current_timestamp cursor database date ddl dec decimal delete describe distinct div double drop else end
	except exchange exists extended external extract false fetch float floor following for force foreign from full
	function grant group grouping having if import in inner insert int integer intersect interval into is join lateral
	leading left less like local macro map merge minus more none not null numeric of older on only or order out outer
	over partition percent pkfk_join preceding precision prepare preserve primary procedure qualify range reads real
	reduce references regexp revoke right rlike rollback rollup row rows select set smallint some start sync table
	tablesample than then time timestamp timestamplocaltz to trailing transform trigger true truncate unbounded union
	unique uniquejoin update user using values varchar when where window with`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// QuoteName returns the name in backticks.
func QuoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

const (
	escapeLetters = "bnrtZ0"
	escapedBytes  = "\b\n\r\t\x1a\x00"
)

// QuoteString returns a literal whose value is s.
func QuoteString(s string) string {
	out := []byte{'\''}
	for _, c := range []byte(s) {
		switch escape := strings.IndexByte(escapedBytes, c); {
		case c == '\'' || c == '\\':
			out = append(out, '\\', c)
		case escape >= 0 && c != 0: // \0 and two digits would read as octal
			out = append(out, '\\', escapeLetters[escape])
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '\''))
}

// unescape returns the value of a string literal, given what is between its quotes.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for {
		plain, rest, found := strings.Cut(s, `\`)
		if out = append(out, plain...); !found {
			return string(out)
		}
		r, n := escape(rest)
		if n == 0 && (rest[0] == '%' || rest[0] == '_') {
			out = append(out, '\\') // left for LIKE to read
		} else if n > 0 {
			out = utf8.AppendRune(out, r)
		}
		s = rest[n:]
	}
}

// escape reads what follows a backslash. A length of 0 means that the next character stands for itself.
func escape(s string) (r rune, length int) {
	if unit, ok := codeUnit(s); ok {
		if !utf16.IsSurrogate(unit) {
			return unit, 5
		}
		if next, escaped := strings.CutPrefix(s[5:], `\`); escaped {
			if low, ok := codeUnit(next); ok && utf16.DecodeRune(unit, low) != utf8.RuneError {
				return utf16.DecodeRune(unit, low), 11
			}
		}
		return '?', 5 // as Java encodes half a pair
	}
	if len(s) >= 3 {
		if octal, err := strconv.ParseUint(s[:3], 8, 7); err == nil {
			return rune(octal), 3
		}
	}
	if i := strings.IndexByte(escapeLetters, s[0]); i >= 0 {
		return rune(escapedBytes[i]), 1
	}
	if s[0] == '\\' {
		return '\\', 1
	}
	return 0, 0
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 5 || s[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[1:5], 16, 16)
	return rune(unit), err == nil
}

// The functions below measure what s starts with, and return -1 if it never ends.

func stringLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			return i + 1
		case '\\':
			i++
		}
	}
	return -1
}

func quotedNameLength(s string) int {
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] {
			if i++; i == len(s) || s[i] != s[0] {
				return i
			}
		}
	}
	return -1
}

// commentLength lets comments nest. A /* within a word, as in a path such as logs/*, opens nothing.
func commentLength(s string) int {
	depth := 1
	for i := 2; i+1 < len(s); i++ {
		switch {
		case s[i] == '*' && s[i+1] == '/':
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		case s[i] == '/' && s[i+1] == '*' && s[i-1] <= ' ':
			depth++
			i++
		}
	}
	return -1
}

func lineLength(s string) int {
	return run(s, 0, func(c byte) bool { return c != '\n' && c != '\r' })
}

// Split cuts a script into statements at the semicolons outside quotes and comments. It leaves out the comments
// and space before each statement, and statements that hold nothing else.
func Split(script string) []string {
	var statements []string
	for script != "" {
		start, end := FirstStatement(script)
		if start < end {
			statements = append(statements, strings.TrimSpace(script[start:end]))
		}
		script = script[min(end+1, len(script)):]
	}
	return statements
}

// pieceLength measures the quoted text, comment or single byte that s starts with.
func pieceLength(s string) (n int, blank bool) {
	switch {
	case s[0] == '\'' || s[0] == '"':
		n = stringLength(s)
	case s[0] == '`':
		n = quotedNameLength(s)
	case strings.HasPrefix(s, "--"):
		return lineLength(s), true
	case strings.HasPrefix(s, "/*"):
		n, blank = commentLength(s), true
	case isWordByte(s[0]) && strings.HasPrefix(s[1:], "/*"):
		return 3, false // the glob in a command such as dfs -ls logs/*
	default:
		return 1, s[0] <= ' '
	}
	if n < 0 {
		return len(s), false
	}
	return n, blank
}
