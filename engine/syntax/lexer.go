package syntax

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/skepdb/skep/hiveerr"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // text is in lower case
	symbolToken           // text is the operator's first spelling
	quotedToken           // text is the name without its quotes
	stringToken           // text is the value
	numberToken
	hintToken
)

type token struct {
	Span
	kind   tokenKind
	text   string
	closer int // for an opening parenthesis, the index of the token that closes it, or of the end
}

type lexer struct {
	src      string
	standard bool // double quotes enclose names
	at       int
	pos      hiveerr.Pos // of src[at]
	tokens   []token
	open     []int // the parentheses not yet closed
}

// lex returns all the tokens of src, the last being an endToken.
func lex(src string, o Options) []token {
	l := lexer{src: src, standard: o.StandardQuotes, pos: hiveerr.Pos{Line: 1}}
	l.tokens = make([]token, 0, min(len(src)/4+2, 1<<16))
	for l.at < len(src) {
		l.scan(src[l.at:])
	}
	for _, i := range l.open {
		l.tokens[i].closer = len(l.tokens)
	}
	l.emit(endToken, "", 0)
	return l.tokens
}

func (l *lexer) scan(rest string) {
	switch c := rest[0]; {
	case c == ' ' || c == '\n' || c == '\t' || c == '\r':
		l.skip(1)
	case isWordByte(c):
		l.word(rest)
	case c == '`' || c == '"' && l.standard:
		l.quotedName(rest)
	case c == '\'' || c == '"':
		n := stringLength(rest)
		if n < 0 {
			l.fail("the string that starts here has no closing %c", c)
		}
		l.emit(stringToken, unescape(rest[1:n-1]), n)
	case strings.HasPrefix(rest, "--"):
		l.skip(lineLength(rest))
	case strings.HasPrefix(rest, "/*"):
		l.comment(rest)
	case c == '$':
		l.dollar(rest)
	default:
		l.symbol(rest)
	}
}

func (l *lexer) skip(n int) {
	for _, c := range []byte(l.src[l.at : l.at+n]) {
		if c == '\n' {
			l.pos = hiveerr.Pos{Line: l.pos.Line + 1}
		} else if utf8.RuneStart(c) {
			l.pos.Col++
		}
	}
	l.at += n
}

func (l *lexer) emit(kind tokenKind, text string, n int) {
	l.tokens = append(l.tokens, token{Span: Span{l.pos, l.at, l.at + n}, kind: kind, text: text})
	l.skip(n)
}

func (l *lexer) fail(format string, args ...any) {
	panic(syntaxError(l.pos, fmt.Sprintf(format, args...)))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// run returns where the run of bytes that starts at s[i] ends.
func run(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

var charsetLiteral = regexp.MustCompile(`^_([\w.:-]{1,40})\s+0[xX]([[:xdigit:]]+)\b`)

// word reads a name or a number. Names may start with digits, so the longer reading wins.
func (l *lexer) word(rest string) {
	n := run(rest, 0, isWordByte)
	if isDigit(rest[0]) {
		if m := numberLength(rest); m >= n {
			l.emit(numberToken, rest[:m], m)
			return
		}
	}
	if rest[0] == '_' {
		if m := charsetLiteral.FindStringSubmatch(rest); m != nil {
			l.emit(stringToken, l.decode(m[1], m[2]), len(m[0]))
			return
		}
	}
	l.emit(wordToken, strings.ToLower(rest[:n]), n)
}

func numberLength(s string) int {
	whole := run(s, 0, isDigit)
	n := whole
	if n < len(s) && s[n] == '.' {
		n = run(s, n+1, isDigit)
	}
	if n+1 < len(s) && s[n]|0x20 == 'e' {
		digits := n + 1
		if s[digits] == '+' || s[digits] == '-' {
			digits++
		}
		if end := run(s, digits, isDigit); end > digits {
			n = end
		}
	}
	switch {
	case n+1 < len(s) && strings.EqualFold(s[n:n+2], "bd"):
		return n + 2
	case n < len(s) && (s[n]|0x20 == 'd' || n == whole && strings.IndexByte("lsyLSY", s[n]) >= 0):
		return n + 1
	}
	return n
}

// decode returns the text of a literal such as _UTF-8 0xE982B5.
func (l *lexer) decode(charset, digits string) string {
	if strings.EqualFold(charset, "utf8") {
		charset = "utf-8"
	}
	encoding, err := ianaindex.IANA.Encoding(charset)
	if err != nil || encoding == nil {
		l.fail("unknown character set %s", charset)
	}
	raw, err := hex.DecodeString(digits)
	if err == nil {
		raw, err = encoding.NewDecoder().Bytes(raw)
	}
	if err != nil {
		l.fail("invalid %s literal: %v", charset, err)
	}
	return string(raw)
}

func (l *lexer) quotedName(rest string) {
	n, quote := quotedNameLength(rest), rest[:1]
	if n < 0 {
		l.fail("the name that starts here has no closing %s", quote)
	}
	if n == 2 {
		l.fail("a quoted name cannot be empty")
	}
	l.emit(quotedToken, strings.ReplaceAll(rest[1:n-1], quote+quote, quote), n)
}

// comment keeps a hint only where one has a meaning.
func (l *lexer) comment(rest string) {
	n := commentLength(rest)
	if n < 0 {
		l.fail("the comment that starts here has no closing */")
	}
	if last := len(l.tokens) - 1; rest[2] == '+' && last >= 0 && l.tokens[last].is("select") {
		l.emit(hintToken, rest[3:n-2], n)
		return
	}
	l.skip(n)
}

var (
	variable = regexp.MustCompile(`^\$\{[^}\s]{1,200}\}`)
	typePart = regexp.MustCompile(`^(?i)\$(elem|key|value)\$`)
)

func (l *lexer) dollar(rest string) {
	if name := variable.FindString(rest); name != "" {
		l.fail("the variable %s is not set", name)
	}
	part := typePart.FindString(rest)
	if part == "" {
		l.fail("character '$' not supported here")
	}
	l.emit(symbolToken, strings.ToLower(part), len(part))
}

var longSymbols = [...]struct{ written, text string }{
	{"<=>", "<=>"}, {"<=", "<="}, {">=", ">="}, {"<>", "<>"}, {"!=", "<>"}, {"==", "="}, {"||", "||"}, {"!", "not"},
}

func (l *lexer) symbol(rest string) {
	for _, s := range longSymbols {
		if strings.HasPrefix(rest, s.written) {
			l.emit(symbolToken, s.text, len(s.written))
			return
		}
	}
	switch c, last := rest[0], len(l.open)-1; {
	case c == '(':
		if l.open = append(l.open, len(l.tokens)); len(l.open) > MaxDepth {
			panic(tooDeep(l.pos))
		}
	case c == ')' && last >= 0:
		l.tokens[l.open[last]].closer = len(l.tokens)
		l.open = l.open[:last]
	case strings.IndexByte(".:,;)[]=<>/+-*%&~|^?", c) < 0:
		r, _ := utf8.DecodeRuneInString(rest)
		l.fail("character %q not supported here", r)
	}
	l.emit(symbolToken, rest[:1], 1)
}

// is reports whether the token is the keyword or symbol.
func (t *token) is(text string) bool {
	return t.text == text && (t.kind == wordToken || t.kind == symbolToken)
}
