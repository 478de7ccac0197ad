// Package hivejson reads JSON as Hive's functions and SerDes do. It walks the text in place and builds no tree.
package hivejson

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth bounds the nesting of a document.
const maxDepth = 1000

// A Value is the text of one well-formed JSON value, with no space around it. The empty Value is none.
type Value string

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v == "" || v[0] == 'n' }

func (v Value) startsWith(c byte) bool { return v != "" && v[0] == c }

func (v Value) isContainer() bool { return v.startsWith('{') || v.startsWith('[') }

// A scanner checks JSON. Its methods take the offset of something, and return the offset after it or -1.
type scanner struct {
	text string
	// strict refuses control characters and unknown escapes in strings, which Hive's functions allow.
	strict bool
}

func (s scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s scanner) space(i int) int {
	for c := s.at(i); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = s.at(i) {
		i++
	}
	return i
}

// first returns the value that starts the text. Like Hive, it does not look at what follows.
func (s scanner) first() Value {
	start := s.space(0)
	if end := s.value(start, 0); end >= 0 {
		return Value(s.text[start:end])
	}
	return ""
}

func (s scanner) value(i, depth int) int {
	switch s.at(i) {
	case '"':
		return s.string(i)
	case '{', '[':
		return s.container(i, depth, nil)
	case 't':
		return s.word(i, "true")
	case 'f':
		return s.word(i, "false")
	case 'n':
		return s.word(i, "null")
	}
	return s.number(i)
}

// container passes visit, unless nil, each member of an object or, with no key, each item of an array.
func (s scanner) container(i, depth int, visit func(key, value Value)) int {
	closing := s.text[i] + 2 // } follows { by two, as ] does [.
	if i = s.space(i + 1); s.at(i) == closing {
		return i + 1
	}
	for depth < maxDepth {
		var key Value
		if closing == '}' {
			end := s.string(i)
			colon := s.space(end)
			if s.at(colon) != ':' {
				break
			}
			key, i = Value(s.text[i:end]), s.space(colon+1)
		}
		end := s.value(i, depth+1)
		if end >= 0 && visit != nil {
			visit(key, Value(s.text[i:end]))
		}
		if i = s.space(end); s.at(i) == closing {
			return i + 1
		} else if s.at(i) != ',' {
			break
		}
		i = s.space(i + 1)
	}
	return -1
}

func (s scanner) word(i int, word string) int {
	if strings.HasPrefix(s.text[i:], word) {
		return i + len(word)
	}
	return -1
}

func (s scanner) string(i int) int {
	if s.at(i) != '"' {
		return -1
	}
	for i++; i < len(s.text); i++ {
		if !s.strict {
			i += plainBytes(s.text[i:])
		}
		switch c := s.text[i]; {
		case c == '"':
			return i + 1
		case c == '\\':
			i++
			if s.at(i) == 'u' && codeUnit(s.text[i+1:]) < 0 || s.strict && strings.IndexByte(`"\/bfnrtu`, s.at(i)) < 0 {
				return -1
			}
		case c < ' ' && s.strict:
			return -1
		}
	}
	return -1
}

// plainBytes skips, a word at a time, bytes that are no quote or backslash. It leaves at least one byte.
func plainBytes(s string) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; n+8 < len(s); n += 8 {
		b := s[n : n+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
		if found := ((quotes-ones)&^quotes | (backslashes-ones)&^backslashes) & highs; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	return n
}

func (s scanner) number(i int) int {
	if s.at(i) == '-' {
		i++
	}
	end := s.digits(i)
	if s.at(i) == '0' && end > i+1 {
		return -1
	}
	if s.at(end) == '.' {
		end = s.digits(end + 1)
	}
	if s.at(end)|0x20 == 'e' {
		if end++; s.at(end) == '+' || s.at(end) == '-' {
			end++
		}
		end = s.digits(end)
	}
	return end
}

func (s scanner) digits(start int) int {
	i := start
	for s.at(i)-'0' <= 9 {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

// each visits the members of an object or the items of an array.
func (v Value) each(visit func(key, value Value)) { scanner{text: string(v)}.container(0, 0, visit) }

// codeUnit reads four hexadecimal digits, or gives -1.
func codeUnit(s string) rune {
	if n, err := strconv.ParseUint(s[:min(4, len(s))], 16, 16); err == nil && len(s) >= 4 {
		return rune(n)
	}
	return -1
}

// unquoted returns the characters of a string value.
func (v Value) unquoted() string {
	s := string(v[1 : len(v)-1])
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	text := make([]byte, 0, len(s))
	for {
		before, after, escaped := strings.Cut(s, `\`)
		if text = append(text, before...); !escaped {
			return string(text)
		}
		text, s = appendUnescaped(text, after)
	}
}

// spells reports whether a string value has the characters, which most keys show by their length or first byte.
func (v Value) spells(text string) bool {
	if len(v)-2 < len(text) || text != "" && v[1] != text[0] && v[1] != '\\' {
		return false
	}
	return v.unquoted() == text
}

// appendUnescaped reads what follows a backslash.
func appendUnescaped(dst []byte, s string) (_ []byte, rest string) {
	if i := strings.IndexByte("bfnrt", s[0]); i >= 0 {
		return append(dst, "\b\f\n\r\t"[i]), s[1:]
	}
	if s[0] != 'u' {
		return append(dst, s[0]), s[1:]
	}
	r, s := codeUnit(s[1:]), s[5:]
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(dst, r), s
	}
	if strings.HasPrefix(s, `\u`) {
		if pair := utf16.DecodeRune(r, codeUnit(s[2:])); pair != utf8.RuneError {
			return utf8.AppendRune(dst, pair), s[6:]
		}
	}
	return append(dst, '?'), s // as Java encodes half of a pair
}
