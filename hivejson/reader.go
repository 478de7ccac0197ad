package hivejson

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// A Reader reads documents into vectors, by the rules of json_read and the JSON SerDes.
type Reader struct {
	IgnoreUnknownFields bool
	ColumnIndexNames    bool // a member named _col2 is a struct's third field
	StringifyComplex    bool // an object or array may be read as a string
	RawBinary           bool // a binary is a string's own bytes, not Base64
	// ParseTimestamp, unless nil, replaces convert.ParseStrictTimestamp.
	ParseTimestamp func(string) (batch.Time, bool)
}

// Read sets a row of out, which holds a zero value, from a document. Its strings may share the document's memory.
func (r Reader) Read(document string, out *batch.Vector, row int) error {
	v := scanner{text: document, strict: true}.first()
	if v == "" {
		return errors.New("the text is not well-formed JSON")
	}
	return r.read(v, out, row)
}

func (r Reader) read(v Value, out *batch.Vector, row int) error {
	switch kind := out.Type.Kind; {
	case v.IsNull():
		out.SetNull(row)
		return nil
	case kind == types.KindStruct && v.startsWith('{'):
		return r.readStruct(v, out, row)
	case kind == types.KindMap && v.startsWith('{') && out.Type.Key().IsPrimitive():
		return r.readMap(v, out, row)
	case kind == types.KindArray && v.startsWith('['):
		return r.readArray(v, out, row)
	case out.Type.IsPrimitive() && !v.isContainer(), kind == types.KindString && r.StringifyComplex:
		if r.readPrimitive(v, out, row) {
			return nil
		}
	}
	return fmt.Errorf("cannot read the JSON value %.60s as %s", v, out.Type)
}

func (r Reader) readStruct(v Value, out *batch.Vector, row int) (err error) {
	fields := out.Type.Fields
	found := append(make([]Value, 0, 32), make([]Value, len(fields))...)
	field := -1
	v.each(func(key, value Value) {
		name := key.unquoted()
		// Members mostly come in the order of the fields.
		if field++; field >= len(fields) || fields[field].Name != name {
			field = r.fieldIndex(out.Type, name)
		}
		if field >= 0 {
			found[field] = value
		} else if !r.IgnoreUnknownFields {
			err = fmt.Errorf("the JSON member %.60q is not a field of %s", name, out.Type)
		}
	})
	for i := 0; i < len(found) && err == nil; i++ {
		err = r.read(found[i], out.Children[i], row)
	}
	return err
}

func (r Reader) fieldIndex(t types.T, name string) int {
	if digits, ok := strings.CutPrefix(name, "_col"); ok && r.ColumnIndexNames {
		if i, err := strconv.ParseUint(digits, 10, 31); err == nil && int(i) < len(t.Fields) {
			return int(i)
		}
	}
	return t.FieldIndex(name)
}

func (r Reader) readArray(v Value, out *batch.Vector, row int) (err error) {
	items := out.Children[0]
	start := items.Len
	v.each(func(_, item Value) {
		if err == nil {
			err = r.read(item, items, items.Grow(1))
		}
	})
	out.Spans[row] = batch.Span{Start: start, Len: items.Len - start}
	return err
}

func (r Reader) readMap(v Value, out *batch.Vector, row int) error {
	members := v.members(make([]member, 0, scannedMembers))
	keys, start := out.Children[0], out.AddEntries(row, len(members)).Start
	for i, m := range members {
		if keys.Type.Kind == types.KindString {
			keys.Strings[start+i] = m.name
		} else if err := r.read(Value(appendQuoted(nil, m.name)), keys, start+i); err != nil {
			return err
		}
		if err := r.read(m.value, out.Children[1], start+i); err != nil {
			return err
		}
	}
	return nil
}

func (r Reader) readPrimitive(v Value, out *batch.Vector, row int) (ok bool) {
	switch t := out.Type; {
	case t.IsText():
		out.Strings[row] = convert.FitText(v.Text(), t)
	case t.IsInteger():
		out.Ints[row] = convert.Wrap(v.integer(max(t.Kind, types.KindInt)), t.Kind)
	case t.Kind == types.KindDouble:
		out.Floats[row] = v.double()
	case t.Kind == types.KindFloat:
		out.Floats[row] = float64(float32(v.double()))
	case t.Kind == types.KindBoolean:
		out.Bools[row] = convert.Trim(v.Text()) == "true" || v.isNumber() && !v.isFraction() && v.float() != 0
	case t.Kind == types.KindDecimal:
		// Hive passes an unquoted number through a double, and loses digits.
		if out.Decimals[row], ok = convert.ParseDecimal(strings.Trim(string(v), `"`), t.Precision, t.Scale); !ok {
			out.SetNull(row)
		}
	case t.Kind == types.KindDate:
		out.Ints[row], ok = convert.ParseDate(v.Text())
		return ok
	case t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ:
		out.Times[row], ok = r.timestamp(v.Text())
		return ok
	case t.Kind == types.KindBinary && v.startsWith('"'):
		out.Strings[row], ok = r.binary(v.unquoted())
		return ok
	case t.Kind == types.KindBinary && !r.RawBinary:
		out.SetNull(row)
	default:
		return false
	}
	return true
}

func (r Reader) timestamp(s string) (batch.Time, bool) {
	if r.ParseTimestamp != nil {
		return r.ParseTimestamp(s)
	}
	return convert.ParseStrictTimestamp(s)
}

func (r Reader) binary(s string) (string, bool) {
	if r.RawBinary {
		return s, true
	}
	data, err := base64.StdEncoding.DecodeString(s)
	return string(data), err == nil
}

// integer is Jackson's lenient reading of any scalar as an int or a long: 0 for what is no number.
func (v Value) integer(kind types.Kind) int64 {
	if !v.isNumber() || v.isFraction() {
		if n, err := strconv.ParseInt(convert.Trim(v.Text()), 10, 64); err == nil && n == convert.Wrap(n, kind) {
			return n
		}
		return convert.FloatToInt(v.double(), kind)
	}
	n, err := strconv.ParseInt(string(v), 10, 64)
	if err != nil {
		// 10^64 is a multiple of 2^64, so only the last 64 digits reach the low bits.
		huge, _ := new(big.Int).SetString(strings.TrimPrefix(string(v[max(len(v)-64, 0):]), "-"), 10)
		if n = int64(huge.And(huge, new(big.Int).SetUint64(1<<64-1)).Uint64()); v[0] == '-' {
			return -n
		}
	}
	return n
}

func (v Value) double() float64 {
	switch {
	case v.isNumber():
		return v.float()
	case v == "true":
		return 1
	}
	if f, ok := convert.ParseFloat(v.Text(), 64); ok {
		return f
	}
	return 0
}
