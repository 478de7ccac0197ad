package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
)

// A record is a Thrift struct by field number, which an export holds in Thrift's JSON protocol. Its values are
// bool, int32, string, record, []any, and map[string]string. Reading leaves out those of any other type.
type record map[int16]any

// A list is a record's list for writing, which must name the type of its elements even if it has none.
type list struct {
	of    thrift.TType
	items []any
}

func listOf[T any](of thrift.TType, items []T, convert func(T) any) list {
	l := list{of: of}
	for _, item := range items {
		l.items = append(l.items, convert(item))
	}
	return l
}

func textList(items []string) list {
	return listOf(thrift.STRING, items, func(s string) any { return s })
}

// noLocations is a written map from lists to strings, with no entry.
type noLocations struct{}

// field returns a field of a record, or the zero value if it is absent or of another type.
func field[T any](r record, id int16) T { return as[T](r[id]) }

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// items converts the elements of a list that was read.
func items[T any](value any, convert func(any) T) (all []T) {
	for _, item := range as[[]any](value) {
		all = append(all, convert(item))
	}
	return all
}

func texts(value any) []string { return items(value, as[string]) }

func (r record) encode(ctx context.Context) (string, error) {
	buffer := thrift.NewTMemoryBuffer()
	p := thrift.NewTJSONProtocol(buffer)
	err := errors.Join(writeValue(ctx, p, r), p.Flush(ctx))
	return buffer.String(), err
}

func wireType(value any) thrift.TType {
	switch value.(type) {
	case bool:
		return thrift.BOOL
	case int32:
		return thrift.I32
	case string:
		return thrift.STRING
	case record:
		return thrift.STRUCT
	case list:
		return thrift.LIST
	}
	return thrift.MAP
}

func writeValue(ctx context.Context, p thrift.TProtocol, value any) (err error) {
	switch v := value.(type) {
	case bool:
		return p.WriteBool(ctx, v)
	case int32:
		return p.WriteI32(ctx, v)
	case string:
		return p.WriteString(ctx, v)
	case record:
		err = p.WriteStructBegin(ctx, "")
		for _, id := range slices.Sorted(maps.Keys(v)) {
			err = errors.Join(err, p.WriteFieldBegin(ctx, "", wireType(v[id]), id), writeValue(ctx, p, v[id]), p.WriteFieldEnd(ctx))
		}
		return errors.Join(err, p.WriteStructEnd(ctx))
	case list:
		err = p.WriteListBegin(ctx, v.of, len(v.items))
		for _, item := range v.items {
			err = errors.Join(err, writeValue(ctx, p, item))
		}
		return errors.Join(err, p.WriteListEnd(ctx))
	case map[string]string:
		err = p.WriteMapBegin(ctx, thrift.STRING, thrift.STRING, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			err = errors.Join(err, p.WriteString(ctx, key), p.WriteString(ctx, v[key]))
		}
	case noLocations:
		err = p.WriteMapBegin(ctx, thrift.LIST, thrift.STRING, 0)
	}
	return errors.Join(err, p.WriteMapEnd(ctx))
}

func decodeRecord(ctx context.Context, text string) (record, error) {
	buffer := thrift.NewTMemoryBuffer()
	buffer.WriteString(text)
	value, err := readValue(ctx, thrift.NewTJSONProtocol(buffer), thrift.STRUCT, 0)
	return as[record](value), err
}

const maxDepth = 16

func readValue(ctx context.Context, p thrift.TProtocol, t thrift.TType, depth int) (any, error) {
	if depth++; depth > maxDepth {
		return nil, fmt.Errorf("it nests deeper than %d", maxDepth)
	}
	switch t {
	case thrift.BOOL:
		return p.ReadBool(ctx)
	case thrift.I32:
		return p.ReadI32(ctx)
	case thrift.STRING:
		return p.ReadString(ctx)
	case thrift.STRUCT:
		return readRecord(ctx, p, depth)
	case thrift.LIST:
		var all []any
		of, size, err := p.ReadListBegin(ctx)
		for ; size > 0 && err == nil; size-- {
			var item any
			item, err = readValue(ctx, p, of, depth)
			all = append(all, item)
		}
		return all, errors.Join(err, p.ReadListEnd(ctx))
	case thrift.MAP:
		return readMap(ctx, p, depth)
	}
	return nil, p.Skip(ctx, t)
}

func readRecord(ctx context.Context, p thrift.TProtocol, depth int) (record, error) {
	if _, err := p.ReadStructBegin(ctx); err != nil {
		return nil, err
	}
	for r := (record{}); ; {
		_, t, id, err := p.ReadFieldBegin(ctx)
		if err != nil || t == thrift.STOP {
			return r, errors.Join(err, p.ReadStructEnd(ctx))
		}
		r[id], err = readValue(ctx, p, t, depth)
		if err := errors.Join(err, p.ReadFieldEnd(ctx)); err != nil {
			return nil, err
		}
	}
}

func readMap(ctx context.Context, p thrift.TProtocol, depth int) (map[string]string, error) {
	all := map[string]string{}
	keyType, valueType, size, err := p.ReadMapBegin(ctx)
	for ; size > 0 && err == nil; size-- {
		key, keyErr := readValue(ctx, p, keyType, depth)
		value, valueErr := readValue(ctx, p, valueType, depth)
		all[as[string](key)], err = as[string](value), errors.Join(keyErr, valueErr)
	}
	return all, errors.Join(err, p.ReadMapEnd(ctx))
}
