package serde

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// NewEncoder implements SerDe.
func (d *Delimited) NewEncoder(lines bool) (Encoder, error) {
	e := d.newEncoder(lines)
	separator, stops := d.wideSeparator, []byte(nil)
	if separator == "" {
		separator, stops = string(d.separators[:1]), d.separators[:1]
	}
	columns := make([]*valueEncoder, len(d.layout.Columns))
	for i, column := range d.layout.Columns {
		if d.takesRest && i == len(columns)-1 {
			stops = nil
		}
		columns[i] = e.newValue(column.Name, column.Type, 1, stops)
	}
	return func(dst []byte, b *batch.Batch, row int) (_ []byte, err error) {
		for i, column := range columns {
			start := len(dst)
			if dst, err = column.append(dst, b.Columns[i], row); err != nil {
				return nil, err
			}
			end := len(dst)
			if i < len(columns)-1 {
				dst = append(dst, separator...)
			}
			if d.wideSeparator != "" && e.check && cutEarly(dst[start:], separator, end-start) {
				return nil, unwritable(column.name, "it holds the delimiter, which MultiDelimitSerDe cannot escape")
			}
		}
		return dst, nil
	}, nil
}

// cutEarly reports whether a reader would find the separator within the first size bytes of text.
func cutEarly(text []byte, separator string, size int) bool {
	at := bytes.Index(text, []byte(separator))
	return at >= 0 && at < size
}

func unwritable(column, reason string) error {
	return hiveerr.UnwritableValue.New("the value would not read back: %s (column %s; SET %s=false writes it as Hive does)",
		reason, column, settings.CheckTextValues.Name)
}

// A textEncoder is what the columns of one encoder share.
type textEncoder struct {
	*Delimited
	check, lines bool
	needsEscape  [256]bool
	plain        []byte
}

func (d *Delimited) newEncoder(lines bool) *textEncoder {
	e := &textEncoder{Delimited: d, check: settings.CheckTextValues.Get(d.layout.Settings), lines: lines}
	if d.escaped {
		for _, b := range d.separators {
			e.needsEscape[b] = true
		}
		e.needsEscape[d.escape] = true
		// Hive reads escaped line ends whether or not the table asks it to write them.
		if d.layout.Flag("serialization.escape.crlf", false) || lines && e.check {
			e.needsEscape['\r'], e.needsEscape['\n'] = true, true
		}
	}
	return e
}

// A valueEncoder writes the values of a column, or of a part of a complex one.
type valueEncoder struct {
	*textEncoder
	name     string
	level    int
	children []*valueEncoder
	escapes  bool
	stops    *[256]bool // the bytes at which a reader would cut a value short; nil if none can occur
}

func (e *textEncoder) newValue(name string, t types.T, level int, stops []byte) *valueEncoder {
	v := &valueEncoder{textEncoder: e, name: name, level: level}
	if !t.IsPrimitive() && !e.complexAsJSON {
		for i, f := range t.Fields {
			own := e.separators[level : level+1]
			switch {
			case t.Kind == types.KindMap && i == 0:
				own = e.separators[level : level+2]
			case t.Kind == types.KindUnion, t.Kind == types.KindStruct && e.takesRest && i == len(t.Fields)-1:
				own = nil
			}
			v.children = append(v.children, e.newValue(name, f.Type, level+ownLevels(t), slices.Concat(stops, own)))
		}
		return v
	}
	anyByte := t.IsText() || !t.IsPrimitive()
	v.escapes = anyByte && e.escaped
	if !e.check || v.escapes || !anyByte && !slices.ContainsFunc(stops, occursInPlainValues) {
		return v
	}
	v.stops = &[256]bool{'\n': e.lines, '\r': e.lines}
	for _, b := range stops {
		v.stops[b] = true
	}
	return v
}

// occursInPlainValues reports whether the text of a value that is no string may hold the byte.
func occursInPlainValues(b byte) bool {
	return b >= ' ' && b <= 'z' && b != ',' && b != ';'
}

func (e *valueEncoder) append(dst []byte, v *batch.Vector, row int) (_ []byte, err error) {
	if v.IsNull(row) {
		return append(dst, e.null...), nil
	}
	if e.children == nil {
		return e.appendLeaf(dst, v, row)
	}
	separator := e.separators[e.level]
	switch v.Type.Kind {
	case types.KindUnion:
		tag := v.Ints[row]
		return e.children[tag].append(append(strconv.AppendInt(dst, tag, 10), separator), v.Children[tag], row)
	case types.KindStruct:
		return e.appendParts(dst, v, row, e.level)
	}
	span := v.Spans[row]
	for entry := span.Start; entry < span.End() && err == nil; entry++ {
		if entry > span.Start {
			dst = append(dst, separator)
		}
		dst, err = e.appendParts(dst, v, entry, e.level+1)
	}
	return dst, err
}

// appendParts appends a row of each child, with the separator of a level between them.
func (e *valueEncoder) appendParts(dst []byte, v *batch.Vector, row, level int) (_ []byte, err error) {
	for i, child := range e.children {
		if i > 0 {
			dst = append(dst, e.separators[level])
		}
		if dst, err = child.append(dst, v.Children[i], row); err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func (e *valueEncoder) appendLeaf(dst []byte, v *batch.Vector, row int) ([]byte, error) {
	start := len(dst)
	switch {
	case !v.Type.IsPrimitive():
		dst = convert.AppendJSON(dst, v, row, e.layout.Zone)
	case v.Type.Kind == types.KindBinary && (e.complexAsJSON || e.wideSeparator != "" && !e.check):
		dst = append(dst, v.Strings[row]...)
	default:
		dst = appendPrimitive(dst, v, row, e.layout.Zone)
	}
	if e.escapes {
		return e.escapeFrom(dst, start), nil
	}
	if stops := e.stops; stops != nil {
		for _, b := range dst[start:] {
			if stops[b] {
				return nil, e.refusal(v.Type)
			}
		}
	}
	return dst, nil
}

func (e *valueEncoder) refusal(t types.T) error {
	if t.IsText() {
		return unwritable(e.name, "it holds a delimiter, and the table has no ESCAPED BY")
	}
	return unwritable(e.name, fmt.Sprintf("it holds a delimiter, and ESCAPED BY does not apply to %s", t))
}

// escapeFrom escapes the end of dst.
func (e *textEncoder) escapeFrom(dst []byte, start int) []byte {
	for start < len(dst) && !e.needsEscape[dst[start]] {
		start++
	}
	e.plain = append(e.plain[:0], dst[start:]...)
	dst = dst[:start]
	for _, b := range e.plain {
		if e.needsEscape[b] {
			dst = append(dst, e.escape)
			switch b {
			case '\n':
				b = 'n'
			case '\r':
				b = 'r'
			}
		}
		dst = append(dst, b)
	}
	return dst
}
