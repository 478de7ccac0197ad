package javaformat

import (
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// AppendObject adds what String.valueOf gives for Hive's object for a value: a char has its padding, NULL is null and
// an array is [a, b]. Only a timestamp with a local time zone needs the zone.
func AppendObject(dst []byte, v *batch.Vector, row int, zone *time.Location) []byte {
	if v.IsNull(row) {
		return append(dst, "null"...)
	}
	switch v.Type.Kind {
	case types.KindString, types.KindVarchar:
		return append(dst, v.Strings[row]...)
	case types.KindChar:
		dst = append(dst, v.Strings[row]...)
		return insert(dst, len(dst), ' ', v.Type.Length-utf8.RuneCountInString(v.Strings[row]))
	case types.KindBinary:
		return fmt.Appendf(dst, "% x", v.Strings[row])
	case types.KindDecimal:
		return convert.AppendShortDecimal(dst, v.Decimals[row], v.Type.Scale)
	case types.KindBoolean:
		return strconv.AppendBool(dst, v.Bools[row])
	case types.KindArray:
		return appendParts(dst, "[]", v.Spans[row].Len, func(dst []byte, i int) []byte {
			return AppendObject(dst, v.Children[0], v.Spans[row].Start+i, zone)
		})
	case types.KindMap:
		return appendParts(dst, "{}", v.Spans[row].Len, func(dst []byte, i int) []byte {
			entry := v.Spans[row].Start + i
			return AppendObject(append(AppendObject(dst, v.Children[0], entry, zone), '='), v.Children[1], entry, zone)
		})
	case types.KindStruct:
		return appendParts(dst, "[]", len(v.Children), func(dst []byte, i int) []byte { return AppendObject(dst, v.Children[i], row, zone) })
	case types.KindUnion:
		return AppendObject(append(strconv.AppendInt(dst, v.Ints[row], 10), ':'), v.Children[v.Ints[row]], row, zone)
	default:
		return convert.AppendText(dst, v, row, zone)
	}
}

func appendParts(dst []byte, brackets string, n int, part func(dst []byte, i int) []byte) []byte {
	dst = append(dst, brackets[0])
	for i := range n {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = part(dst, i)
	}
	return append(dst, brackets[1])
}
