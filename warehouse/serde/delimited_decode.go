package serde

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// NewDecoder implements SerDe.
func (d *Delimited) NewDecoder(columns []int) Decoder {
	table, state := newCellTable(columns), &textDecoder{Delimited: d}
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
		state.cutRows(records.Rows, table)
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
	ends   []int
}

func (d *textDecoder) cutRows(rows []string, table *cellTable) {
	if table.width == 0 {
		return
	}
	table.resize(len(rows))
	rest := d.takesRest && table.width == len(d.layout.Columns)
	if !d.escaped && !rest && d.wideSeparator == "" {
		d.cutPlainRows(rows, table)
		return
	}
	for row, record := range rows {
		if d.wideSeparator != "" {
			d.fields = cutWide(d.fields[:0], record, d.wideSeparator, table.width)
		} else {
			d.fields = d.cut(d.fields[:0], record, d.separators[0], table.width, rest)
		}
		table.setRow(row, d.fields, d.null)
	}
}

// stride is how many bytes of a record are searched for separators at a time.
const stride = 32

// cutPlainRows is the hot loop of a text scan. It stops in each record after the last field that matters.
func (d *textDecoder) cutPlainRows(rows []string, table *cellTable) {
	d.ends = resize(d.ends, table.width+stride+2)
	ends, width, pattern := d.ends, table.width, uint64(d.separators[0])*0x0101010101010101
	ends[0] = -1
	for row, record := range rows {
		found := 0
		for at := 0; at < len(record) && found < width; at += stride {
			var mask uint32
			switch left := len(record) - at; {
			case left >= stride:
				mask = matchStride(record[at:], pattern)
			case at > 0:
				mask = matchStride(record[len(record)-stride:], pattern) >> (stride - left)
			default:
				mask = matchShort(record, byte(pattern))
			}
			for ; mask != 0; mask &= mask - 1 {
				found++
				ends[found] = at + bits.TrailingZeros32(mask)
			}
		}
		ends[found+1] = len(record)
		for i, column := range table.columns {
			if column <= found {
				table.cells[i][row] = record[ends[column]+1 : ends[column+1]]
			} else {
				table.cells[i][row] = d.null
			}
		}
	}
}

// matchStride returns a bit for each of the first 32 bytes of s that equals the byte that pattern repeats.
func matchStride(s string, pattern uint64) uint32 {
	s = s[:stride]
	return zeroBytes(word(s)^pattern) | zeroBytes(word(s[8:])^pattern)<<8 |
		zeroBytes(word(s[16:])^pattern)<<16 | zeroBytes(word(s[24:])^pattern)<<24
}

func matchShort(s string, b byte) (mask uint32) {
	for i := len(s) - 1; i >= 0; i-- {
		mask <<= 1
		if s[i] == b {
			mask |= 1
		}
	}
	return mask
}

func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// zeroBytes returns a bit for each byte of w that is zero. The product gathers the bytes' top bits into one byte.
func zeroBytes(w uint64) uint32 {
	const low = 0x7F7F7F7F7F7F7F7F
	return uint32(^((w&low + low) | w | low) * 0x0002040810204081 >> 56)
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
