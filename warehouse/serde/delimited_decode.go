package serde

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/bytescan"
	"github.com/skepdb/skep/warehouse/format"
)

// NewDecoder implements SerDe.
func (d *Delimited) NewDecoder(columns []int) Decoder { return d.NewFilteringDecoder(columns, nil) }

// NewFilteringDecoder returns a decoder that may leave out rows that fail a predicate.
func (d *Delimited) NewFilteringDecoder(columns []int, predicates []format.Predicate) Decoder {
	table, state, filters := newCellTable(columns), &textDecoder{Delimited: d}, d.newFilters(columns, predicates)
	decoders := make([]*textColumn, len(columns))
	for i, column := range columns {
		decoders[i] = state.newColumn(d.layout.Columns[column].Type, 1)
	}
	// Cutting valid text at an ASCII byte leaves it valid.
	cutsCleanly := slices.Max(d.separators) < utf8.RuneSelf && d.escape < utf8.RuneSelf
	return func(records Records, out []*batch.Vector) error {
		if d.complexAsJSON {
			return hiveerr.Unsupported("Reading with DelimitedJSONSerDe")
		}
		state.arena.reset()
		state.valid = records.ValidUTF8 && cutsCleanly
		state.cutRows(records, table)
		for i := range filters {
			filters[i].apply(decoders[filters[i].position], table, out[filters[i].position])
		}
		for i, decoder := range decoders {
			decoder.decode(table.cells[i], out[i])
		}
		return nil
	}
}

// A textDecoder is what the columns of one decoder share.
type textDecoder struct {
	*Delimited
	arena  arena
	valid  bool
	fields []string
	marks  []int32
	kept   []int
}

func (d *textDecoder) cutRows(records Records, table *cellTable) {
	if table.width == 0 {
		return
	}
	table.resize(len(records.Rows))
	rest := d.takesRest && table.width == len(d.layout.Columns)
	if !d.escaped && !rest && d.wideSeparator == "" && records.Text != "" {
		d.cutLines(records, table)
		return
	}
	for row, record := range records.Rows {
		if d.wideSeparator != "" {
			d.fields = cutWide(d.fields[:0], record, d.wideSeparator, table.width)
		} else {
			d.fields = d.cut(d.fields[:0], record, d.separators[0], table.width, rest)
		}
		table.setRow(row, d.fields, d.null)
	}
}

// cutLines is the hot loop of a text scan. It finds the separators of all the records at once.
func (d *textDecoder) cutLines(records Records, table *cellTable) {
	text := records.Text
	d.marks = append(bytescan.Append(append(d.marks[:0], -1), text, d.separators[0]), math.MaxInt32)
	marks, count := d.marks, 0 // marks[0] comes before the record, and count more lie in it
	for row, record := range records.Rows {
		start := records.Starts[row]
		end := start + int32(len(record))
		for marks[1] < start {
			marks = marks[1:]
		}
		if count+1 >= len(marks) || marks[count] >= end || marks[count+1] < end { // Most have as many as the last.
			for count = 0; marks[count+1] < end; {
				count++
			}
		}
		for i, column := range table.columns {
			if column <= count {
				table.cells[i][row] = text[max(marks[column]+1, start):min(marks[column+1], end)]
			} else {
				table.cells[i][row] = d.null
			}
		}
		marks = marks[count:]
	}
}

func cutWide(fields []string, s, separator string, limit int) []string {
	for more := true; more && len(fields) < limit; {
		var field string
		field, s, more = strings.Cut(s, separator)
		fields = append(fields, field)
	}
	return fields
}

// cut appends up to limit parts of s to fields. With rest, the last part runs to the end.
func (d *textDecoder) cut(fields []string, s string, separator byte, limit int, rest bool) []string {
	for more := true; more && limit > 0; limit-- {
		field := s
		if limit > 1 || !rest {
			field, s, more = d.cutOnce(s, separator)
		}
		fields = append(fields, field)
	}
	return fields
}

// cutOnce cuts s at the first separator that is not escaped.
func (d *textDecoder) cutOnce(s string, separator byte) (before, after string, found bool) {
	for i := 0; i < len(s); i++ {
		if s[i] == separator {
			return s[:i], s[i+1:], true
		}
		if d.escaped && s[i] == d.escape {
			i++
		}
	}
	return s, "", false
}

// A textColumn decodes the cells of a column, or of a part of a complex one.
type textColumn struct {
	*textDecoder
	level    int
	children []*textColumn
	parts    [][]string // the children's cells
	keys     mapKeys
}

func (d *textDecoder) newColumn(t types.T, level int) *textColumn {
	c := &textColumn{textDecoder: d, level: level, parts: make([][]string, len(t.Fields))}
	for _, f := range t.Fields {
		c.children = append(c.children, d.newColumn(f.Type, level+ownLevels(t)))
	}
	return c
}

func (c *textColumn) decode(cells []string, out *batch.Vector) {
	out.Reset(len(cells))
	if out.Type.IsPrimitive() {
		c.decodePrimitives(cells, out)
		return
	}
	for i := range c.parts {
		c.parts[i] = c.parts[i][:0]
	}
	for row, cell := range cells {
		switch out.Type.Kind {
		case types.KindStruct:
			c.cutStruct(cell, out, row)
		case types.KindUnion:
			c.cutUnion(cell, out, row)
		default:
			c.cutEntries(cell, out, row)
		}
	}
	for i, child := range c.children {
		child.decode(c.parts[i], out.Children[i])
	}
	if out.Type.Kind == types.KindMap {
		c.keys.dropRepeats(out, keepFirst)
	}
}

func (c *textColumn) cutStruct(cell string, out *batch.Vector, row int) {
	c.fields = c.fields[:0]
	if cell == c.null {
		out.SetNull(row)
	} else {
		c.fields = c.cut(c.fields, cell, c.separators[c.level], len(c.parts), c.takesRest)
	}
	for i := range c.parts {
		part := c.null
		if i < len(c.fields) {
			part = c.fields[i]
		}
		c.parts[i] = append(c.parts[i], part)
	}
}

func (c *textColumn) cutUnion(cell string, out *batch.Vector, row int) {
	for i := range c.parts {
		c.parts[i] = append(c.parts[i], c.null)
	}
	tagText, value, found := c.cutOnce(cell, c.separators[c.level])
	tag, ok := convert.ParseInt(tagText, types.KindTinyInt)
	if cell == c.null || !found || !ok || tag < 0 || int(tag) >= len(c.parts) {
		out.SetNull(row)
		return
	}
	out.Ints[row], c.parts[tag][row] = tag, value
}

func (c *textColumn) cutEntries(cell string, out *batch.Vector, row int) {
	if cell == c.null {
		out.SetNull(row)
		return
	}
	start := len(c.parts[0])
	for more := cell != ""; more; {
		var entry string
		entry, cell, more = c.cutOnce(cell, c.separators[c.level])
		if out.Type.Kind == types.KindMap {
			key, value, found := c.cutOnce(entry, c.separators[c.level+1])
			if !found {
				value = c.null
			}
			entry, c.parts[1] = key, append(c.parts[1], value)
		}
		c.parts[0] = append(c.parts[0], entry)
	}
	out.Spans[row] = batch.Span{Start: start, Len: len(c.parts[0]) - start}
}
