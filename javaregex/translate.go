package javaregex

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on a pattern, far above real use.
const (
	maxNesting     = 200
	maxTranslation = 4 << 20
)

// A fragment is part of a pattern in the syntax that regexp2 reads, and RE2 too if the translator stays regular.
type fragment struct {
	text     string
	nullable bool // it can match no characters
	// chars is the set of a fragment that is one of its characters, or with run, one or more of them.
	chars set
	run   bool
	// literal is the only text that the fragment matches, if it is nothing but that text.
	literal string
}

// inRE2 returns the whole pattern in RE2's syntax, or "" if that would match other texts.
func (t *translator) inRE2(f fragment) string {
	text := f.text
	// Last in the pattern, $ may as well consume the line break that it allows, unless it could split a CR LF.
	if before, ok := strings.CutSuffix(text, finalLineEnd); ok && !t.readsReturn {
		text = before + `(?:\r\n|[\n\r\x{85}\x{2028}\x{2029}])?\z`
	}
	if t.irregular || strings.Contains(text, finalLineEnd) {
		return ""
	}
	return text
}

// The assertions that RE2 lacks, in terms of lookaround.
const (
	lineBreak     = `(?:\r\n|(?<!\r)\n|[\r\x{85}\x{2028}\x{2029}])`
	finalLineEnd  = `(?=` + lineBreak + `?\z)`
	anyLineEnd    = `(?=` + lineBreak + `|\z)`
	anyLineStart  = `(?:\A|(?<=[\n\x{85}\x{2028}\x{2029}])|(?<=\r)(?!\n))(?!\z)`
	wordCharacter = `[\p{L}\p{Nd}\p{Mn}_]`
	wordBoundary  = `(?:(?<=` + wordCharacter + `)(?!` + wordCharacter + `)|(?<!` + wordCharacter + `)(?=` + wordCharacter + `))`
)

// A translator reads a pattern of java.util.regex. It spells out every class and flag, on which engines differ.
type translator struct {
	rest   string
	flags  string
	groups int
	names  map[string]int
	depth  int
	// irregular is set by what RE2 lacks or answers differently, apart from finalLineEnd.
	irregular bool
	// readsReturn is set by a class that holds a carriage return.
	readsReturn bool
	err         error
}

var quotation = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|\z)|\\.`)

func newTranslator(pattern string) *translator {
	return &translator{names: map[string]int{}, rest: quotation.ReplaceAllStringFunc(pattern, func(escape string) string {
		quoted, ok := strings.CutPrefix(escape, `\Q`)
		if !ok {
			return escape
		}
		var b strings.Builder
		for _, r := range strings.TrimSuffix(quoted, `\E`) {
			fmt.Fprintf(&b, `\x{%x}`, r)
		}
		return b.String()
	})}
}

func (t *translator) fail(reason string) {
	if t.err == nil {
		t.err = errors.New(reason)
	}
	t.rest = ""
}

func (t *translator) has(flag rune) bool { return strings.ContainsRune(t.flags, flag) }

func (t *translator) accept(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	if t.rest = t.rest[size:]; size == 0 {
		t.fail("unexpected end")
	}
	return r
}

func (t *translator) upTo(end string) string {
	text, rest, ok := strings.Cut(t.rest, end)
	if t.rest = rest; !ok {
		t.fail("missing " + end)
	}
	return text
}

func (t *translator) descend() {
	if t.depth++; t.depth > maxNesting {
		t.fail("the pattern is nested too deeply")
	}
}

func (t *translator) skipComments() {
	for t.has('x') {
		if t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r"); !t.accept("#") {
			return
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
}

// alternatives = sequence { "|" sequence }
func (t *translator) alternatives() fragment {
	first := t.sequence()
	if !strings.HasPrefix(t.rest, "|") {
		return first
	}
	text, nullable, chars := []byte(first.text), first.nullable, first.chars
	single := first.chars != nil && !first.run
	for t.accept("|") {
		next := t.sequence()
		text, nullable = t.grow(append(text, '|'), next), nullable || next.nullable
		if single = single && next.chars != nil && !next.run; single {
			chars = append(chars[:len(chars):len(chars)], next.chars...)
		}
	}
	if single {
		return oneOf(chars.union(nil))
	}
	return fragment{text: string(text), nullable: nullable}
}

func (t *translator) grow(text []byte, f fragment) []byte {
	if len(text)+len(f.text) > maxTranslation {
		t.fail("the pattern is too large")
	}
	return append(text, f.text...)
}

// sequence = { atom [ quantifier ] }
func (t *translator) sequence() fragment {
	var text, literal []byte
	var last fragment
	count, nullable, plain := 0, true, true
	for t.skipComments(); t.rest != "" && t.rest[0] != '|' && t.rest[0] != ')'; t.skipComments() {
		atom := t.atom()
		t.readsReturn = t.readsReturn || atom.chars.contains('\r')
		last = t.quantified(atom)
		text, literal = t.grow(text, last), append(literal, last.literal...)
		count, nullable, plain = count+1, nullable && last.nullable, plain && last.literal != ""
	}
	if count == 1 {
		return last
	}
	if !plain {
		literal = nil
	}
	return fragment{text: string(text), nullable: nullable, literal: string(literal)}
}

var quantifierSyntax = regexp.MustCompile(`^(?:[*+?]|\{(\d+)(?:,\d*)?\})`)

func (t *translator) quantified(f fragment) fragment {
	t.skipComments()
	match := quantifierSyntax.FindStringSubmatch(t.rest)
	if match == nil {
		return f
	}
	quantifier := match[0]
	t.rest = t.rest[len(quantifier):]
	repeated := fragment{
		text:     "(?:" + f.text + ")" + quantifier,
		nullable: f.nullable || quantifier != "+" && strings.Trim(match[1], "0") == "",
	}
	t.irregular = t.irregular || f.nullable && quantifier != "?" // Engines leave an empty turn of a loop differently.
	switch {
	case t.accept("?"):
		repeated.text += "?"
	case t.accept("+"):
		repeated.text, t.irregular = "(?>"+repeated.text+")", true
	case quantifier == "+":
		repeated.chars, repeated.run = f.chars, true
	}
	return repeated
}

func oneOf(chars set) fragment {
	f := fragment{text: chars.String(), chars: chars}
	if len(chars) == 1 && chars[0].lo == chars[0].hi && utf8.ValidRune(chars[0].lo) {
		f.literal = string(chars[0].lo)
	}
	return f
}

func (t *translator) atom() fragment {
	if chars := t.classEscape(); chars != nil {
		return oneOf(chars)
	}
	if text := t.assertion(); text != "" {
		t.irregular = t.irregular || text != finalLineEnd && text != `\A` && text != `\z`
		return fragment{text: text, nullable: true}
	}
	switch {
	case t.accept("("):
		return t.group()
	case t.accept("["):
		chars := t.class()
		t.accept("]")
		return oneOf(chars)
	case t.accept("."):
		return oneOf(t.dot())
	case t.accept(`\R`):
		t.readsReturn = true
		return fragment{text: `(?:\r\n|` + verticalSpace.String() + ")"}
	case t.accept(`\k<`):
		return t.backReference(t.names[t.upTo(">")])
	case len(t.rest) > 1 && t.rest[0] == '\\' && t.rest[1] >= '1' && t.rest[1] <= '9':
		var group int
		group, t.rest = groupNumber(t.rest[1:], t.groups)
		return t.backReference(group)
	case strings.IndexAny(t.rest, "*+?{") == 0:
		t.fail("dangling meta character " + t.rest[:1])
	}
	r := t.character()
	return oneOf(t.anyCase(set{{r, r}}))
}

// groupNumber reads a digit, and as many more as still name one of the groups.
func groupNumber(s string, groups int) (group int, rest string) {
	group, s = int(s[0]-'0'), s[1:]
	for s != "" && isDigit(rune(s[0])) && group*10+int(s[0]-'0') <= groups {
		group, s = group*10+int(s[0]-'0'), s[1:]
	}
	return group, s
}

func (t *translator) dot() set {
	switch {
	case t.has('s'):
		return everything
	case t.has('d'):
		return setOf('\n', '\n').complement()
	}
	return lineTerminators.complement()
}

func (t *translator) assertion() string {
	switch multiline, unix := t.has('m'), t.has('d'); {
	case multiline && unix && t.accept("^"):
		return `(?<![^\n])(?!\z)`
	case multiline && unix && t.accept("$"):
		return `(?![^\n])`
	case multiline && t.accept("^"):
		return anyLineStart
	case multiline && t.accept("$"):
		return anyLineEnd
	case t.accept("^") || t.accept(`\A`):
		return `\A`
	case unix && (t.accept("$") || t.accept(`\Z`)):
		return `(?=\n?\z)`
	case t.accept("$") || t.accept(`\Z`):
		return finalLineEnd
	case t.accept(`\z`):
		return `\z`
	case t.accept(`\G`):
		return `\G`
	case t.accept(`\b`):
		return wordBoundary
	case t.accept(`\B`):
		return "(?!" + wordBoundary + ")"
	}
	return ""
}

func (t *translator) backReference(group int) fragment {
	if group == 0 {
		t.fail("reference to an unknown named group")
	}
	t.irregular = true
	open := "(?:"
	if t.has('i') {
		open = "(?i:"
	}
	return fragment{text: open + `\k<` + strconv.Itoa(group) + ">)", nullable: true}
}

var (
	flagSyntax = regexp.MustCompile(`^\?([idmsuxU]*)(?:-([idmsuxU]*))?([:)])`)
	nameSyntax = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9]*$`)
)

// group reads from after a ( to after its ).
func (t *translator) group() fragment {
	outerFlags := t.flags
	open := "(?:"
	if match := flagSyntax.FindStringSubmatch(t.rest); match != nil {
		t.rest = t.rest[len(match[0]):]
		t.setFlags(match[1], match[2])
		if match[3] == ")" {
			return fragment{nullable: true}
		}
	} else {
		open = t.groupOpening()
	}
	t.descend()
	body := t.alternatives()
	t.depth, t.flags = t.depth-1, outerFlags
	if !t.accept(")") {
		t.fail("unclosed group")
	}
	return fragment{text: open + body.text + ")", nullable: body.nullable || strings.ContainsAny(open, "=!")}
}

func (t *translator) setFlags(on, off string) {
	flags := ""
	for _, flag := range "idmsuxU" {
		if (t.has(flag) || strings.ContainsRune(on, flag)) && !strings.ContainsRune(off, flag) {
			flags += string(flag)
		}
	}
	t.flags = flags
}

func (t *translator) groupOpening() string {
	for _, special := range []string{"?=", "?!", "?<=", "?<!", "?>"} {
		if t.accept(special) {
			t.irregular = true
			return "(" + special
		}
	}
	t.groups++
	if t.accept("?<") {
		name := t.upTo(">")
		if !nameSyntax.MatchString(name) || t.names[name] > 0 {
			t.fail("bad or repeated group name " + name)
		}
		t.names[name] = t.groups
	}
	return "("
}
