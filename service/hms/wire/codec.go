// Package wire defines the Metastore API's objects, and carries them over Thrift's protocols.
//
// The Go structs are the interface definition. A field's ID is one more than that of the field before it, unless its
// tag gives one. A nil pointer is left out, and so is the zero value of a field whose tag says "optional".
// Generated code would not do: it can neither hold a map whose keys are lists, nor send a list while it is being read.
package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/apache/thrift/lib/go/thrift"
)

// A Layout says which fields of a struct travel, and under which IDs.
type Layout []field

type field struct {
	id       int16
	index    int
	optional bool
	kind     thrift.TType
}

// LayoutOf numbers some fields of a struct from 1, in the order of their names. The name _ skips an ID.
func LayoutOf(t reflect.Type, names string) (layout Layout) {
	for i, name := range strings.Fields(names) {
		if f, found := t.FieldByName(name); found {
			layout = append(layout, field{int16(i + 1), f.Index[0], strings.Contains(f.Tag.Get("wire"), "optional"), kindOf(f.Type)})
		} else if name != "_" {
			panic(fmt.Sprintf("%s has no field %s", t, name))
		}
	}
	return layout
}

// A variant is a struct that travels as LayoutOf arranges it.
type variant interface{ fields() string }

var layouts sync.Map

func layoutOf(t reflect.Type) (layout Layout) {
	if known, found := layouts.Load(t); found {
		return known.(Layout)
	}
	if v, ok := reflect.Zero(t).Interface().(variant); ok {
		layout = LayoutOf(t, v.fields())
	} else {
		for i, id := 0, 0; i < t.NumField(); i++ {
			number, optional := strings.CutSuffix(t.Field(i).Tag.Get("wire"), "optional")
			given, _ := strconv.Atoi(strings.TrimSpace(number))
			id = cmp.Or(given, id+1)
			layout = append(layout, field{int16(id), i, optional, kindOf(t.Field(i).Type)})
		}
	}
	layouts.Store(t, layout)
	return layout
}

// A Set is a Thrift set.
type Set[T any] []T

// Pairs are a Thrift map, as structs of a key and a value.
type Pairs[K, V any] []struct {
	Key   K
	Value V
}

// A Stream is a list of structs that is sent a slice at a time. The slices must add up to Len.
type Stream struct {
	Len  int
	Next func() (any, error)
}

// A Box is a struct whose field 1 has any type. It can only be written, and is empty if it holds nil.
type Box struct{ Value any }

func (Set[T]) kind() thrift.TType      { return thrift.SET }
func (Pairs[K, V]) kind() thrift.TType { return thrift.MAP }
func (Stream) kind() thrift.TType      { return thrift.LIST }

type container interface{ kind() thrift.TType }

var kinds = [...]thrift.TType{
	reflect.Bool: thrift.BOOL, reflect.Int16: thrift.I16, reflect.Int32: thrift.I32, reflect.Int64: thrift.I64, reflect.Float64: thrift.DOUBLE,
	reflect.String: thrift.STRING, reflect.Slice: thrift.LIST, reflect.Map: thrift.MAP, reflect.Struct: thrift.STRUCT,
}

func kindOf(t reflect.Type) thrift.TType {
	switch {
	case t.Kind() == reflect.Pointer:
		return kindOf(t.Elem())
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return thrift.STRING
	case t.Kind() == reflect.Slice && t.PkgPath() != "", t == reflect.TypeFor[Stream]():
		return reflect.Zero(t).Interface().(container).kind()
	}
	return kinds[t.Kind()]
}

// A writer writes values. Its first error sticks.
type writer struct {
	ctx context.Context
	p   thrift.TProtocol
	err error
}

// Send writes a message whose struct holds the fields that are not nil, each under its index as its ID.
func Send(ctx context.Context, p thrift.TProtocol, name string, kind thrift.TMessageType, sequence int32, fields []any) error {
	w := &writer{ctx: ctx, p: p}
	w.check(p.WriteMessageBegin(ctx, name, kind, sequence))
	w.numbered(fields)
	if w.check(p.WriteMessageEnd(ctx)); w.err != nil {
		return w.err
	}
	return p.Flush(ctx)
}

func (w *writer) check(err error) {
	if err != nil && w.err == nil {
		w.err = err
	}
}

func (w *writer) numbered(fields []any) {
	w.check(w.p.WriteStructBegin(w.ctx, ""))
	for id, value := range fields {
		if value != nil {
			w.field(int16(id), kindOf(reflect.TypeOf(value)), reflect.ValueOf(value))
		}
	}
	w.check(cmp.Or(w.p.WriteFieldStop(w.ctx), w.p.WriteStructEnd(w.ctx)))
}

func (w *writer) field(id int16, kind thrift.TType, v reflect.Value) {
	if v.Kind() != reflect.Pointer || !v.IsNil() {
		w.check(w.p.WriteFieldBegin(w.ctx, "", kind, id))
		w.value(kind, v)
		w.check(w.p.WriteFieldEnd(w.ctx))
	}
}

func (w *writer) value(kind thrift.TType, v reflect.Value) {
	switch v = reflect.Indirect(v); kind {
	case thrift.BOOL:
		w.check(w.p.WriteBool(w.ctx, v.Bool()))
	case thrift.I16:
		w.check(w.p.WriteI16(w.ctx, int16(v.Int())))
	case thrift.I32:
		w.check(w.p.WriteI32(w.ctx, int32(v.Int())))
	case thrift.I64:
		w.check(w.p.WriteI64(w.ctx, v.Int()))
	case thrift.DOUBLE:
		w.check(w.p.WriteDouble(w.ctx, v.Float()))
	case thrift.STRING:
		if v.Kind() == reflect.String {
			w.check(w.p.WriteString(w.ctx, v.String()))
		} else {
			w.check(w.p.WriteBinary(w.ctx, v.Bytes()))
		}
	case thrift.STRUCT:
		w.structure(v)
	case thrift.MAP:
		w.pairs(v)
	default:
		if v.Kind() == reflect.Struct {
			w.stream(v.Interface().(Stream))
			return
		}
		// The binary and compact protocols write a set as they do a list.
		w.check(w.p.WriteListBegin(w.ctx, kindOf(v.Type().Elem()), v.Len()))
		w.elements(v)
		w.check(w.p.WriteListEnd(w.ctx))
	}
}

func (w *writer) structure(v reflect.Value) {
	if v.Type() == reflect.TypeFor[Box]() {
		w.numbered([]any{1: v.Field(0).Interface()})
		return
	}
	w.check(w.p.WriteStructBegin(w.ctx, ""))
	for _, f := range layoutOf(v.Type()) {
		if value := v.Field(f.index); !f.optional || !value.IsZero() {
			w.field(f.id, f.kind, value)
		}
	}
	w.check(cmp.Or(w.p.WriteFieldStop(w.ctx), w.p.WriteStructEnd(w.ctx)))
}

func (w *writer) elements(v reflect.Value) {
	kind := kindOf(v.Type().Elem())
	for i := range v.Len() {
		w.value(kind, v.Index(i))
	}
}

func (w *writer) stream(s Stream) {
	w.check(w.p.WriteListBegin(w.ctx, thrift.STRUCT, s.Len))
	for sent := 0; sent < s.Len && w.err == nil; {
		if sent > 0 {
			w.check(w.p.Flush(w.ctx))
		}
		slice, err := s.Next()
		if w.check(err); err == nil {
			w.elements(reflect.ValueOf(slice))
			sent += reflect.ValueOf(slice).Len()
		}
	}
	w.check(w.p.WriteListEnd(w.ctx))
}

func (w *writer) pairs(v reflect.Value) {
	if texts, ok := reflect.TypeAssert[map[string]string](v); ok {
		w.check(w.p.WriteMapBegin(w.ctx, thrift.STRING, thrift.STRING, len(texts)))
		for key, value := range texts {
			w.check(cmp.Or(w.p.WriteString(w.ctx, key), w.p.WriteString(w.ctx, value)))
		}
	} else {
		key, value := kindOf(v.Type().Elem().Field(0).Type), kindOf(v.Type().Elem().Field(1).Type)
		w.check(w.p.WriteMapBegin(w.ctx, key, value, v.Len()))
		for i := range v.Len() {
			w.value(key, v.Index(i).Field(0))
			w.value(value, v.Index(i).Field(1))
		}
	}
	w.check(w.p.WriteMapEnd(w.ctx))
}

// maxElements bounds the elements of all the lists and maps in a message: one byte can make a large empty struct.
const maxElements = 1 << 24

// A Reader reads one message's values. Its first error sticks. Fields that it does not expect are skipped.
type Reader struct {
	ctx      context.Context
	p        thrift.TProtocol
	elements int
	Err      error
}

// NewReader returns a reader of the message that has begun on a protocol.
func NewReader(ctx context.Context, p thrift.TProtocol) *Reader { return &Reader{ctx: ctx, p: p} }

func (r *Reader) check(err error) {
	if err != nil && r.Err == nil {
		r.Err = err
	}
}

// Fields reads a struct. For each field it calls read, which reports whether it has taken the value.
func (r *Reader) Fields(read func(id int16, kind thrift.TType) bool) {
	_, err := r.p.ReadStructBegin(r.ctx)
	for r.check(err); r.Err == nil; {
		_, kind, id, err := r.p.ReadFieldBegin(r.ctx)
		if r.check(err); err != nil || kind == thrift.STOP {
			break
		}
		if !read(id, kind) {
			r.check(r.p.Skip(r.ctx, kind))
		}
		r.check(r.p.ReadFieldEnd(r.ctx))
	}
	if r.Err == nil {
		r.check(r.p.ReadStructEnd(r.ctx))
	}
}

// Struct reads a struct of a layout into what a pointer points at.
func (r *Reader) Struct(layout Layout, pointer any) {
	r.structure(layout, reflect.ValueOf(pointer).Elem())
}

// Value reads a value of a kind into what a pointer points at, and reports whether that can hold it.
func (r *Reader) Value(kind thrift.TType, pointer any) bool {
	v := reflect.ValueOf(pointer).Elem()
	return r.value(kind, kindOf(v.Type()), v)
}

func (r *Reader) structure(layout Layout, v reflect.Value) {
	r.Fields(func(id int16, kind thrift.TType) bool {
		at := slices.IndexFunc(layout, func(f field) bool { return f.id == id })
		return at >= 0 && r.value(kind, layout[at].kind, v.Field(layout[at].index))
	})
}

func (r *Reader) value(kind, want thrift.TType, v reflect.Value) bool {
	if kind != want && (kind != thrift.I16 || want != thrift.I32) { // Limits come in both widths.
		return false
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch kind {
	case thrift.BOOL:
		v.SetBool(read(r, r.p.ReadBool))
	case thrift.I16:
		v.SetInt(int64(read(r, r.p.ReadI16)))
	case thrift.I32:
		v.SetInt(int64(read(r, r.p.ReadI32)))
	case thrift.I64:
		v.SetInt(read(r, r.p.ReadI64))
	case thrift.DOUBLE:
		v.SetFloat(read(r, r.p.ReadDouble))
	case thrift.STRING:
		if v.Kind() == reflect.String {
			v.SetString(read(r, r.p.ReadString))
		} else {
			v.SetBytes(read(r, r.p.ReadBinary))
		}
	case thrift.STRUCT:
		r.structure(layoutOf(v.Type()), v)
	case thrift.MAP:
		r.pairs(v)
	default:
		element, size, err := r.p.ReadListBegin(r.ctx)
		r.each(v, size, err, func(v reflect.Value) { r.element(element, v) })
		r.check(r.p.ReadListEnd(r.ctx))
	}
	return true
}

func read[T any](r *Reader, from func(context.Context) (T, error)) T {
	value, err := from(r.ctx)
	r.check(err)
	return value
}

func (r *Reader) element(kind thrift.TType, v reflect.Value) {
	if r.Err == nil && !r.value(kind, kindOf(v.Type()), v) {
		r.Err = fmt.Errorf("a container holds %s where %s belongs", kind, kindOf(v.Type()))
	}
}

func (r *Reader) count(size int, err error) {
	if r.check(err); size > maxElements-r.elements {
		r.check(errors.New("the message has more than " + strconv.Itoa(maxElements) + " elements"))
	}
	r.elements += size
}

// each fills a slice, which grows only as its elements arrive.
func (r *Reader) each(v reflect.Value, size int, err error, fill func(reflect.Value)) {
	if r.count(size, err); r.Err == nil {
		v.Set(reflect.MakeSlice(v.Type(), 0, min(size, 64)))
	}
	for i := 0; i < size && r.Err == nil; i++ {
		v.Grow(1)
		v.SetLen(i + 1)
		fill(v.Index(i))
	}
}

func (r *Reader) pairs(v reflect.Value) {
	key, value, size, err := r.p.ReadMapBegin(r.ctx)
	if v.Kind() == reflect.Slice {
		r.each(v, size, err, func(pair reflect.Value) { r.element(key, pair.Field(0)); r.element(value, pair.Field(1)) })
	} else if r.count(size, err); size > 0 && (key != thrift.STRING || value != thrift.STRING) {
		r.check(errors.New("a map of parameters holds other things than strings"))
	} else if size > 0 {
		texts := map[string]string{}
		for i := 0; i < size && r.Err == nil; i++ {
			name := read(r, r.p.ReadString)
			texts[name] = read(r, r.p.ReadString)
		}
		v.Set(reflect.ValueOf(texts))
	}
	r.check(r.p.ReadMapEnd(r.ctx))
}
