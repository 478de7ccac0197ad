package avro

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/skepdb/skep/warehouse/binio"
)

// appendDefault encodes a default that a schema gives in JSON, and reports whether it suits the type.
func appendDefault(dst []byte, s *schema, value any) (_ []byte, ok bool) {
	switch s.kind {
	case nullKind:
		return dst, value == nil
	case booleanKind:
		b, ok := value.(bool)
		return binio.AppendBool(dst, b), ok
	case intKind, longKind:
		number, _ := value.(json.Number)
		n, err := number.Int64()
		return binary.AppendVarint(dst, n), err == nil
	case floatKind, doubleKind:
		f, err := strconv.ParseFloat(fmt.Sprint(value), 64)
		return appendFloat(dst, s.kind, f), err == nil
	case unionKind:
		for i, branch := range s.parts {
			if encoded, ok := appendDefault(binary.AppendVarint(dst, int64(i)), branch, value); ok {
				return encoded, true
			}
		}
		return dst, false
	case arrayKind, mapKind, recordKind:
		return appendDefaultParts(dst, s, value)
	}
	text, ok := value.(string)
	if s.kind == bytesKind || s.kind == fixedKind { // A character stands for each byte.
		var bytes []byte
		for _, r := range text {
			bytes = append(bytes, byte(r))
		}
		text = string(bytes)
	}
	dst, fits := appendText(dst, s, text)
	return dst, ok && fits
}

func appendDefaultParts(dst []byte, s *schema, value any) (_ []byte, ok bool) {
	items, isList := value.([]any)
	members, isObject := value.(map[string]any)
	if ok = isObject; s.kind == arrayKind {
		ok = isList
	}
	add := func(part *schema, value any) {
		if ok {
			dst, ok = appendDefault(dst, part, value)
		}
	}
	if s.kind == recordKind {
		for _, f := range s.fields {
			member, given := members[f.name]
			if !given {
				member = f.attributes["default"]
			}
			add(f.schema, member)
		}
		return dst, ok
	}
	for _, item := range items {
		dst = binary.AppendVarint(dst, 1)
		add(s.parts[0], item)
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		dst = binio.AppendBytes(binary.AppendVarint(dst, 1), key)
		add(s.parts[0], members[key])
	}
	return append(dst, 0), ok
}

func appendFloat(dst []byte, k kind, f float64) []byte {
	if k == floatKind {
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(f)))
	}
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
}

// appendText encodes a string, bytes, fixed or enum, and reports whether the type has the value.
func appendText(dst []byte, s *schema, text string) ([]byte, bool) {
	switch s.kind {
	case fixedKind:
		return append(dst, text...), len(text) == s.attributes.number("size")
	case enumKind:
		i := slices.Index(s.symbols, text)
		return binary.AppendVarint(dst, int64(i)), i >= 0
	default:
		return binio.AppendBytes(dst, text), true
	}
}
