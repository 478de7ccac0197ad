package javaregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads a character class after its [, and stops before its ].
// As in Java 8, a leading ^ does not negate the classes nested in it.
func (t *translator) class() set {
	t.descend()
	defer func() { t.depth-- }()
	var members, excluded set
	negated, empty := t.accept("^"), true
	for t.err == nil {
		t.skipComments()
		switch {
		case t.rest == "":
			t.fail("unclosed character class")
		case t.rest[0] == ']' && !empty:
			return members.union(nil).minus(excluded)
		case t.accept("["):
			members = append(members, t.class()...)
			t.accept("]")
		case t.accept("&&"):
			if empty {
				members = t.class()
			} else if !strings.HasPrefix(t.rest, "]") {
				excluded = excluded.union(t.class().complement())
			}
		case negated:
			if empty {
				members = append(members, everything...)
			}
			excluded = excluded.union(t.classMember())
		default:
			members = append(members, t.classMember()...)
		}
		if empty = false; len(members) > maxTranslation/8 {
			t.fail("the pattern is too large")
		}
	}
	return nil
}

func (t *translator) classMember() set {
	if s := t.classEscape(); s != nil {
		return s
	}
	lo := t.character()
	hi := lo
	if !strings.HasPrefix(t.rest, "-]") && !strings.HasPrefix(t.rest, "-[") && t.accept("-") {
		if hi = t.character(); hi < lo {
			t.fail("illegal character range")
			return nil
		}
	}
	return t.anyCase(set{{lo, hi}})
}

func (t *translator) anyCase(s set) set {
	switch {
	case !t.has('i'):
		return s
	case t.has('u') || t.has('U'):
		return s.folded(lastCased)
	}
	return s.folded(unicode.MaxASCII)
}

// classEscape reads an escape that stands for several characters, such as \d. It returns nil at anything else.
func (t *translator) classEscape() set {
	if len(t.rest) < 2 || t.rest[0] != '\\' || !strings.ContainsRune("dDsSwWhHvVpP", rune(t.rest[1])) {
		return nil
	}
	letter := t.rest[1]
	t.rest = t.rest[2:]
	var s set
	switch letter | 0x20 {
	case 'd':
		s = property("Digit", t.has('U'))
	case 's':
		s = property("Space", t.has('U'))
	case 'w':
		s = property("Word", t.has('U'))
	case 'h':
		s = horizontalSpace
	case 'v':
		s = verticalSpace
	default:
		var name string
		if t.accept("{") {
			name = t.upTo("}")
		} else {
			name = string(t.next())
		}
		if s = property(name, t.has('U')); s == nil {
			t.fail("unknown character property {" + name + "}")
		}
	}
	if letter < 'a' {
		s = s.complement()
	}
	return append(set{}, s...)
}

// character reads one character, or an escape that stands for one.
func (t *translator) character() rune {
	if !t.accept(`\`) {
		return t.next()
	}
	r := t.next()
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch {
	case r == 'c':
		return t.next() ^ 64
	case r == '0':
		return t.octal()
	case r == 'x' && t.accept("{"):
		return t.code(t.upTo("}"), 16)
	case r == 'x':
		return t.hex(2)
	case r == 'u':
		return t.utf16()
	case isASCIILetter(r) || isDigit(r):
		t.fail(`illegal escape \` + string(r))
	}
	return r
}

func (t *translator) octal() rune {
	n := min(len(t.rest)-len(strings.TrimLeft(t.rest, "01234567")), 3)
	if n == 3 && t.rest[0] > '3' {
		n = 2
	}
	digits := t.rest[:n]
	t.rest = t.rest[n:]
	return t.code(digits, 8)
}

func (t *translator) hex(n int) rune {
	var digits []rune
	for range n {
		digits = append(digits, t.next())
	}
	return t.code(string(digits), 16)
}

func (t *translator) utf16() rune {
	first := t.hex(4)
	if rest := t.rest; utf16.IsSurrogate(first) && t.accept(`\u`) {
		if pair := utf16.DecodeRune(first, t.hex(4)); pair != unicode.ReplacementChar {
			return pair
		}
		t.rest = rest
	}
	return first
}

func (t *translator) code(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 21)
	if err != nil || n > unicode.MaxRune {
		t.fail("illegal character code")
		return 0
	}
	return rune(n)
}
