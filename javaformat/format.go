// Package javaformat prints values as java.util.Formatter does in the US locale.
package javaformat

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// A Format is a parsed format string. It is safe for concurrent use.
type Format struct {
	specs []spec
	tail  string
	zone  *time.Location
}

// A spec is one conversion, and the text before it.
type spec struct {
	before, text     string
	arg              int
	flags            string
	width, precision int // -1 when absent
	verb             byte
	upper, ofTime    bool
}

// maxWidth bounds a width or a precision.
const maxWidth = 1 << 20

var specPattern = regexp.MustCompile(`^%(\d+\$)?([-#+ 0,(<]*)(\d+)?(\.\d+)?([tT])?([a-zA-Z%])`)

// allowedFlags has the flags that each conversion takes, besides "<".
var allowedFlags = map[byte]string{
	'b': "-", 'h': "-", 's': "-", 'c': "-", '%': "-", 'n': "",
	'd': "-+ 0,(", 'o': "-#0", 'x': "-#0", 'e': "-#+ 0(", 'f': "-#+ 0,(", 'g': "-+ 0,(", 'a': "-#+ 0",
}

// Parse reads a format string. Times are shown in the zone.
func Parse(text string, zone *time.Location) (*Format, error) {
	f := &Format{zone: zone}
	next, last := 0, -1
	for {
		at := strings.IndexByte(text, '%')
		if at < 0 {
			f.tail = text
			return f, nil
		}
		match := specPattern.FindStringSubmatch(text[at:])
		if match == nil {
			return nil, fmt.Errorf("the format has an unknown conversion at %.10q", text[at:])
		}
		s, ok := newSpec(match)
		switch {
		case !ok:
			return nil, fmt.Errorf("%.40q is not a valid conversion", match[0])
		case !s.takesValue():
		case s.has('<'):
			s.arg = last
		case match[1] == "":
			s.arg, last, next = next, next, next+1
		default:
			last = s.arg
		}
		s.before, text = text[:at], text[at+len(match[0]):]
		f.specs = append(f.specs, s)
	}
}

func newSpec(match []string) (s spec, valid bool) {
	s = spec{
		text: match[0], arg: number(strings.TrimSuffix(match[1], "$")) - 1, flags: match[2],
		width: number(match[3]), precision: number(strings.TrimPrefix(match[4], ".")),
		verb: match[6][0], upper: match[5] == "T", ofTime: match[5] != "",
	}
	if !s.ofTime && strings.Contains("BHSCXEGA", match[6]) {
		s.verb, s.upper = s.verb|0x20, true
	}
	allowed, valid := allowedFlags[s.verb]
	if s.ofTime {
		allowed, valid = "-", strings.Contains(timeVerbs, match[6])
	}
	for i, flag := range s.flags {
		valid = valid && strings.ContainsRune(allowed+"<", flag) && !strings.ContainsRune(s.flags[:i], flag)
	}
	switch {
	case s.width < 0 && (s.has('-') || s.has('0')), s.has('-') && s.has('0'), s.has('+') && s.has(' '),
		s.precision >= 0 && (s.ofTime || strings.IndexByte("cdox%n", s.verb) >= 0),
		s.width >= 0 && s.verb == 'n', max(s.width, s.precision) > maxWidth:
		return s, false
	}
	return s, valid
}

func number(digits string) int {
	if digits == "" {
		return -1
	}
	n, _ := strconv.Atoi(digits) // Too many digits give the greatest int, which is refused in turn.
	return n
}

func (s *spec) has(flag byte) bool { return strings.IndexByte(s.flags, flag) >= 0 }

func (s *spec) takesValue() bool { return s.verb != '%' && s.verb != 'n' }

// Append formats a row of primitive arguments.
func (f *Format) Append(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	for i := range f.specs {
		s := &f.specs[i]
		dst = append(dst, s.before...)
		start := len(dst)
		switch {
		case s.verb == '%':
			dst = append(dst, '%')
		case s.verb == 'n':
			dst = append(dst, '\n')
		case s.arg < 0 || s.arg >= len(args):
			return nil, fmt.Errorf("there is no argument for %q", s.text)
		default:
			var ok bool
			if dst, ok = s.appendValue(dst, args[s.arg], row, f.zone); !ok {
				return nil, fmt.Errorf("%q cannot print this value of type %s", s.text, args[s.arg].Type)
			}
		}
		if s.upper {
			dst = append(dst[:start], cases.Upper(language.Und).String(string(dst[start:]))...)
		}
		if missing := s.width - utf8.RuneCount(dst[start:]); s.has('-') {
			dst = insert(dst, len(dst), ' ', missing)
		} else {
			dst = insert(dst, start, ' ', missing)
		}
	}
	return append(dst, f.tail...), nil
}

// insert puts n copies of a byte at an offset.
func insert(dst []byte, at int, fill byte, n int) []byte {
	if n <= 0 {
		return dst
	}
	dst = append(dst, make([]byte, n)...)
	copy(dst[at+n:], dst[at:])
	for i := range n {
		dst[at+i] = fill
	}
	return dst
}

func (s *spec) appendValue(dst []byte, v *batch.Vector, row int, zone *time.Location) ([]byte, bool) {
	start, null := len(dst), v.IsNull(row)
	switch {
	case s.verb == 'b' && !s.ofTime:
		dst = strconv.AppendBool(dst, !null && (v.Type.Kind != types.KindBoolean || v.Bools[row]))
	case null:
		dst = append(dst, "null"...)
	case s.ofTime:
		t, ok := timeOf(v, row, zone)
		return appendTime(dst, s.verb, t), ok
	case s.verb == 's' && v.Type.Kind == types.KindDecimal: // Hive hands over a double.
		dst = convert.AppendFloat(dst, floatOf(v, row), 64)
	case s.verb == 's':
		dst = AppendObject(dst, v, row, zone)
	case s.verb == 'h':
		dst = strconv.AppendUint(dst, uint64(uint32(hashCode(v, row, zone))), 16)
	default:
		return s.appendNumber(dst, v, row)
	}
	for end, n := start, 0; s.precision >= 0 && end < len(dst); n++ {
		if n == s.precision {
			return dst[:end], true
		}
		_, size := utf8.DecodeRune(dst[end:])
		end += size
	}
	return dst, true
}
