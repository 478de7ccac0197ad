package serde

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// CSV is OpenCSVSerde: strings that may be quoted, by the rules of opencsv 2.3. A record is always one line.
type CSV struct {
	layout                   format.Layout
	separator, quote, escape string // one character each
	writtenEscape            string
	emptyIsNull              bool // an empty field without quotes is NULL, as Spark writes it
}

// NewCSV returns OpenCSVSerde.
func NewCSV(layout format.Layout) (*CSV, error) {
	character := func(name, fallback string) string {
		value := layout.Property(name, fallback)
		_, size := utf8.DecodeRuneInString(value)
		return value[:size]
	}
	c := &CSV{layout: layout, separator: character("separatorChar", ","), quote: character("quoteChar", `"`), escape: character("escapeChar", `"`)}
	c.emptyIsNull = layout.Flag("skep.csv.empty.is.null", false)
	if c.writtenEscape = c.escape; c.escape == `"` { // Hive takes this for "not set", and its reader's default differs.
		c.escape = `\`
	}
	switch {
	case c.separator == "" || c.quote == "" || c.escape == "":
		return nil, hiveerr.Semantic("separatorChar, quoteChar and escapeChar cannot be empty")
	case c.separator == c.quote || c.separator == c.escape || c.quote == c.escape && c.quote != noCharacter:
		return nil, hiveerr.Semantic("The separator, quote, and escape characters must be different!")
	}
	return c, nil
}

// noCharacter as a quote or escape character keeps the writer from using one.
const noCharacter = "\x00"

// NewDecoder implements SerDe.
func (c *CSV) NewDecoder(columns []int) Decoder {
	d, table, texts := csvDecoder{CSV: c}, newCellTable(columns), batch.NewVector(types.String, 0)
	var fields []string
	return func(records Records, out []*batch.Vector) error {
		d.arena.reset()
		table.resize(len(records.Rows))
		for row, record := range records.Rows {
			fields = d.cut(fields[:0], record, table.width)
			table.setRow(row, fields, absentField)
		}
		for i, cells := range table.cells {
			if out[i].Type.Kind == types.KindString {
				setFields(out[i], cells, records.ValidUTF8)
				continue
			}
			setFields(texts, cells, records.ValidUTF8)
			if err := convert.Vector(texts, out[i], c.layout.Zone); err != nil {
				return err
			}
		}
		return nil
	}
}

// absentField stands for a field that a record lacks. No line holds it.
const absentField = "\n\xff"

func setFields(out *batch.Vector, cells []string, valid bool) {
	out.Reset(len(cells))
	parseCells(cells, absentField, out, out.Strings, func(s string) (string, bool) { return s, true })
	format.FitTexts(out, valid)
}

type csvDecoder struct {
	*CSV
	arena arena
}

// cut appends up to limit fields of a record. One whose quotes never close is left out.
func (d *csvDecoder) cut(fields []string, record string, limit int) []string {
	for at := 0; at <= len(record) && len(fields) < limit && record != ""; {
		field, size, ok := d.plainField(record[at:])
		if !ok {
			if field, size, ok = d.anyField(record, at); !ok {
				break
			}
		}
		if size == 0 && d.emptyIsNull {
			field = absentField
		}
		fields, at = append(fields, field), at+size+len(d.separator)
	}
	return fields
}

// plainField reads the first field of s if it has no escape, and no quote but those around it.
func (d *csvDecoder) plainField(s string) (field string, size int, ok bool) {
	inside, quoted := strings.CutPrefix(s, d.quote)
	stop := d.separator
	if quoted {
		stop = d.quote
	}
	end := 0
	for end < len(inside) && inside[end] != stop[0] && inside[end] != d.quote[0] && inside[end] != d.escape[0] {
		end++
	}
	after, ok := inside[end:], true
	if quoted {
		after, ok = strings.CutPrefix(after, d.quote)
	}
	return inside[:end], len(s) - len(after), ok && (after == "" || strings.HasPrefix(after, d.separator))
}

func (d *csvDecoder) anyField(record string, start int) (field string, size int, ok bool) {
	text, first := d.arena.bytes, len(d.arena.bytes)
	inQuotes, inField, at := false, false, start
	for at < len(record) && (inQuotes || !strings.HasPrefix(record[at:], d.separator)) {
		c, next := characterAt(record, at), ""
		if inQuotes || inField {
			next = characterAt(record, at+len(c))
		}
		switch {
		case c == d.escape && (next == d.quote || next == d.escape):
			text, at = append(text, next...), at+len(next)
		case c == d.escape:
		case c == d.quote && next == d.quote:
			text, at, inField = append(text, c...), at+len(c), !inField
		case c == d.quote:
			if d.isInner(record[:at], record[at+len(c):]) {
				if len(text) > first && strings.TrimFunc(format.Lend(text[first:]), unicode.IsSpace) == "" {
					text = text[:first]
				} else {
					text = append(text, c...)
				}
			}
			inQuotes, inField = !inQuotes, !inField
		default:
			text, inField = append(text, c...), true
		}
		at += len(c)
	}
	return d.arena.keep(text), at - start, !inQuotes
}

func characterAt(s string, at int) string {
	_, size := utf8.DecodeRuneInString(s[at:])
	return s[at : at+size]
}

// isInner reports whether a quote between two parts of a record is text. Among the first three characters none is.
func (c *CSV) isInner(before, after string) bool {
	return after != "" && !strings.HasPrefix(after, c.separator) && !strings.HasSuffix(before, c.separator) &&
		(len(before) > 2*utf8.UTFMax || utf8.RuneCountInString(before) > 2)
}

// NewEncoder implements SerDe. NULL is written as nothing, which reads as the empty string.
func (c *CSV) NewEncoder(bool) (Encoder, error) {
	check := settings.CheckTextValues.Get(c.layout.Settings)
	quote, escaper, unwritten := c.quote, c.escaper(check), "\r\n"
	if quote == noCharacter {
		quote, unwritten = "", unwritten+c.separator
	}
	if c.escape == noCharacter {
		unwritten += c.escape
	}
	var special [256]bool
	for _, b := range []byte(unwritten + c.quote + c.escape + c.writtenEscape) {
		special[b] = true
	}
	var text []byte
	return func(dst []byte, b *batch.Batch, row int) ([]byte, error) {
		for i, v := range b.Columns {
			if i > 0 {
				dst = append(dst, c.separator...)
			}
			if v.IsNull(row) {
				continue
			}
			if v.Type.Kind == types.KindDecimal {
				text = convert.AppendShortDecimal(text[:0], v.Decimals[row], v.Type.Scale)
			} else {
				text = convert.AppendText(text[:0], v, row, c.layout.Zone)
			}
			value := format.Lend(text)
			if slices.ContainsFunc(text, func(b byte) bool { return special[b] }) {
				if check && strings.ContainsAny(value, unwritten) {
					return nil, unwritable(c.layout.Columns[i].Name, "it holds a line end or delimiter that OpenCSVSerde cannot escape")
				}
				value = escaper.Replace(value)
			}
			dst = append(append(append(dst, quote...), value...), quote...)
		}
		return dst, nil
	}, nil
}

// escaper returns Hive's escaping, or if asked one that Hive's reader undoes.
func (c *CSV) escaper(reversible bool) *strings.Replacer {
	switch {
	case reversible && c.escape == noCharacter:
		return strings.NewReplacer(c.quote, c.quote+c.quote)
	case reversible && c.escape != c.writtenEscape:
		return strings.NewReplacer(c.quote, c.quote+c.quote, c.escape, c.escape+c.escape)
	case c.writtenEscape == noCharacter:
		return strings.NewReplacer()
	}
	return strings.NewReplacer(c.quote, c.writtenEscape+c.quote, c.writtenEscape, c.writtenEscape+c.writtenEscape)
}
