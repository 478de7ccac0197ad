// Package convert holds Hive's text forms of values, its casts and its order. The common paths allocate nothing.
package convert

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// AppendText appends a value that is not NULL as HiveServer2 shows it.
// Only a timestamp with local time zone needs the zone.
func AppendText(dst []byte, v *batch.Vector, row int, zone *time.Location) []byte {
	switch v.Type.Kind {
	case types.KindBoolean:
		return strconv.AppendBool(dst, v.Bools[row])
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return strconv.AppendInt(dst, v.Ints[row], 10)
	case types.KindDecimal:
		return AppendDecimal(dst, v.Decimals[row], v.Type.Scale)
	case types.KindFloat:
		return AppendFloat(dst, v.Floats[row], 32)
	case types.KindDouble:
		return AppendFloat(dst, v.Floats[row], 64)
	case types.KindString, types.KindVarchar, types.KindBinary:
		return append(dst, v.Strings[row]...)
	case types.KindChar:
		return appendPadding(append(dst, v.Strings[row]...), v.Strings[row], v.Type)
	case types.KindDate:
		return AppendDate(dst, v.Ints[row])
	case types.KindTimestamp:
		return AppendTimestamp(dst, v.Times[row])
	case types.KindTimestampTZ:
		return AppendTimestampTZ(dst, v.Times[row], zone)
	case types.KindIntervalYearMonth:
		return appendYearMonth(dst, v.Ints[row])
	case types.KindIntervalDayTime:
		return appendDayTime(dst, v.Times[row])
	default:
		return AppendJSON(dst, v, row, zone)
	}
}

func appendPadding(dst []byte, s string, t types.T) []byte {
	for range t.Length - utf8.RuneCountInString(s) {
		dst = append(dst, ' ')
	}
	return dst
}

// AppendJSON appends a value as HiveServer2 shows it inside an array, map, struct or union.
// That is not quite JSON: binary values, intervals and map keys that are numbers have no quotes.
func AppendJSON(dst []byte, v *batch.Vector, row int, zone *time.Location) []byte {
	if v.IsNull(row) {
		return append(dst, "null"...)
	}
	switch v.Type.Kind {
	case types.KindString, types.KindVarchar, types.KindChar:
		dst = AppendEscaped(append(dst, '"'), v.Strings[row])
		if v.Type.Kind == types.KindChar {
			dst = appendPadding(dst, v.Strings[row], v.Type)
		}
		return append(dst, '"')
	case types.KindBinary:
		return append(dst, ValidText(v.Strings[row])...)
	case types.KindDecimal:
		return AppendShortDecimal(dst, v.Decimals[row], v.Type.Scale)
	case types.KindDate, types.KindTimestamp, types.KindTimestampTZ:
		return append(AppendText(append(dst, '"'), v, row, zone), '"')
	case types.KindArray:
		return append(appendEntries(append(dst, '['), v, row, zone), ']')
	case types.KindMap:
		return append(appendEntries(append(dst, '{'), v, row, zone), '}')
	case types.KindStruct:
		return append(appendFields(append(dst, '{'), v, row, zone), '}')
	case types.KindUnion:
		dst = strconv.AppendInt(append(dst, '{'), v.Ints[row], 10)
		return append(AppendJSON(append(dst, ':'), v.Children[v.Ints[row]], row, zone), '}')
	default:
		return AppendText(dst, v, row, zone)
	}
}

func appendEntries(dst []byte, v *batch.Vector, row int, zone *time.Location) []byte {
	span := v.Spans[row]
	for entry := span.Start; entry < span.End(); entry++ {
		if entry > span.Start {
			dst = append(dst, ',')
		}
		dst = AppendJSON(dst, v.Children[0], entry, zone)
		if v.Type.Kind == types.KindMap {
			dst = AppendJSON(append(dst, ':'), v.Children[1], entry, zone)
		}
	}
	return dst
}

func appendFields(dst []byte, v *batch.Vector, row int, zone *time.Location) []byte {
	for i, field := range v.Type.Fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		if !v.Type.KeepsCase {
			field.Name = strings.ToLower(field.Name)
		}
		dst = append(append(dst, '"'), field.Name...)
		dst = AppendJSON(append(dst, '"', ':'), v.Children[i], row, zone)
	}
	return dst
}

// AppendEscaped appends s as it stands between the quotes of a JSON string.
func AppendEscaped(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[short])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return dst
}

// FitText returns s as a char or varchar holds it: cut to the length, and for char without its trailing spaces.
func FitText(s string, t types.T) string {
	if t.Length > 0 && len(s) > t.Length {
		kept := 0
		for i := range s {
			if kept == t.Length {
				s = s[:i]
				break
			}
			kept++
		}
	}
	if t.Kind == types.KindChar {
		return strings.TrimRight(s, " ")
	}
	return s
}

// ValidText returns bytes as Java decodes them from UTF-8, with U+FFFD for each malformed sequence.
func ValidText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	valid := make([]byte, 0, len(s)+8)
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			size = malformedLength(s)
		}
		valid, s = utf8.AppendRune(valid, r), s[size:]
	}
	return string(valid)
}

// malformedLength counts the bytes that one U+FFFD replaces: a character cut short, or a whole surrogate.
func malformedLength(s string) int {
	n := 1
	if s[0] == 0xED {
		for n < min(len(s), 3) && !utf8.RuneStart(s[n]) {
			n++
		}
		return n
	}
	for n < len(s) && !utf8.FullRuneInString(s[:n+1]) {
		n++
	}
	return n
}

// Trim removes what Java's String.trim does: spaces and control characters.
func Trim(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// A TextBuffer makes many short strings from few allocations. The zero TextBuffer is ready.
type TextBuffer struct{ block strings.Builder }

// String returns a copy of text.
func (b *TextBuffer) String(text []byte) string {
	if b.block.Cap()-b.block.Len() < len(text) {
		size := max(len(text), min(2*b.block.Cap(), 32<<10))
		b.block = strings.Builder{}
		b.block.Grow(size)
	}
	start := b.block.Len()
	b.block.Write(text)
	return b.block.String()[start:]
}
