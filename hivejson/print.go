package hivejson

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/convert"
)

// Text returns a value as Hive's functions give it: a string without quotes, and anything else in compact form.
func (v Value) Text() string {
	switch {
	case v.startsWith('"'):
		return v.unquoted()
	case v.isContainer():
		return string(v.appendCompact(make([]byte, 0, len(v))))
	case v == "-0":
		return "0"
	case v.isFraction():
		return string(convert.AppendFloat(make([]byte, 0, 32), v.float(), 64))
	}
	return string(v)
}

func (v Value) isNumber() bool { return v != "" && (v[0] == '-' || v[0]-'0' <= 9) }

func (v Value) isFraction() bool { return v.isNumber() && strings.ContainsAny(string(v), ".eE") }

func (v Value) float() float64 {
	f, _ := strconv.ParseFloat(string(v), 64) // Out of range, it is infinite, as in Java.
	return f
}

func (v Value) appendCompact(dst []byte) []byte {
	switch {
	case v.startsWith('['):
		dst = append(dst, '[')
		v.each(func(_, item Value) { dst = append(item.appendCompact(dst), ',') })
		return closed(dst, ']')
	case v.startsWith('{'):
		dst = append(dst, '{')
		for _, m := range v.members(make([]member, 0, scannedMembers)) {
			dst = append(m.value.appendCompact(append(appendQuoted(dst, m.name), ':')), ',')
		}
		return closed(dst, '}')
	case v.startsWith('"'), v.isFraction() && math.IsInf(v.float(), 0):
		return appendQuoted(dst, v.Text())
	}
	return append(dst, v.Text()...)
}

// closed ends a container in place of the comma after its last part.
func closed(dst []byte, closing byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, closing)
}

type member struct {
	name  string
	value Value
}

// scannedMembers is how many members are compared one by one before an index pays.
const scannedMembers = 16

// members lists an object in an empty slice. A repeated name keeps its first place and its last value.
func (v Value) members(list []member) []member {
	var places map[string]int // counted from 1, for the members past those scanned
	v.each(func(key, value Value) {
		name := key.unquoted()
		place := slices.IndexFunc(list[:min(len(list), scannedMembers)], func(m member) bool { return m.name == name })
		if place = max(place, places[name]-1); place >= 0 {
			list[place].value = value
			return
		}
		if list = append(list, member{name, value}); len(list) > scannedMembers {
			if places == nil {
				places = map[string]int{}
			}
			places[name] = len(list)
		}
	})
	return list
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := range len(s) {
		if c := s[i]; c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[short])
		} else {
			dst = fmt.Appendf(dst, `\u%04X`, c)
		}
	}
	return append(dst, '"')
}
