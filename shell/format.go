package shell

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// A Layout says how result sets are printed.
type Layout struct {
	Format    string
	Header    bool
	NullEmpty bool   // print NULL as nothing
	Delimiter string // of the dsv format
}

// A format prints one result set.
type format interface {
	row(b *batch.Batch, row int)
	end()
}

var formats = map[string]func(*page) format{
	"table":    func(p *page) format { return &table{page: p} },
	"vertical": func(p *page) format { return vertical{p} },
	"csv2":     func(p *page) format { return newSeparated(p, ",") },
	"tsv2":     func(p *page) format { return newSeparated(p, "\t") },
	"dsv":      func(p *page) format { return newSeparated(p, p.Delimiter) },
	"json":     func(p *page) format { return newObjects(p, `{"resultset":[`, ",", "", "]}\n") },
	"jsonfile": func(p *page) format { return newObjects(p, "", "", "\n", "") },
}

// Formats lists the names of the output formats.
func Formats() string { return strings.Join(slices.Sorted(maps.Keys(formats)), ", ") }

// Validate refuses a layout that cannot be printed.
func (l Layout) Validate() error {
	if formats[l.Format] == nil {
		return fmt.Errorf("the output format %q is not one of %s", l.Format, Formats())
	}
	return nil
}

// A page is what every format works with.
type page struct {
	Layout
	out     *bytes.Buffer
	columns []column
	zone    *time.Location
	buffer  []byte
}

// text lends a value's text until the next call.
func (p *page) text(v *batch.Vector, row int) []byte {
	switch p.buffer = p.buffer[:0]; {
	case v.IsNull(row) && p.NullEmpty:
	case v.IsNull(row):
		p.buffer = append(p.buffer, "NULL"...)
	case v.Type.Kind == types.KindBinary:
		p.buffer = append(p.buffer, v.Strings[row]...)
	case v.Type.IsPrimitive():
		p.buffer = convert.AppendText(p.buffer, v, row, p.zone)
	default:
		p.buffer = convert.AppendJSON(p.buffer, v, row, p.zone)
	}
	return p.buffer
}

// printable spells out the characters that would move a terminal's cursor, or command it.
func printable(text string) string {
	text = convert.ValidText(text)
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var spelled strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			spelled.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

func padding(text string, width int) string {
	return strings.Repeat(" ", max(width-uniseg.StringWidth(text), 0))
}

// measuredRows is how many rows decide the widths of a table's columns. Later ones are printed as they come.
const measuredRows = 1000

type table struct {
	*page
	held   [][]string
	widths []int
}

func (t *table) row(b *batch.Batch, row int) {
	cells := make([]string, len(b.Columns))
	for i, v := range b.Columns {
		cells[i] = printable(string(t.text(v, row)))
	}
	if t.widths != nil {
		t.line(cells)
	} else if t.held = append(t.held, cells); len(t.held) == measuredRows {
		t.start()
	}
}

func (t *table) start() {
	names := make([]string, len(t.columns))
	t.widths = make([]int, len(t.columns))
	for i, c := range t.columns {
		names[i] = printable(c.name)
		t.widths[i] = uniseg.StringWidth(names[i])
		for _, cells := range t.held {
			t.widths[i] = max(t.widths[i], uniseg.StringWidth(cells[i]))
		}
	}
	if t.rule(); t.Header {
		t.line(names)
		t.rule()
	}
	for _, cells := range t.held {
		t.line(cells)
	}
}

func (t *table) line(cells []string) {
	for i, cell := range cells {
		if space := padding(cell, t.widths[i]); t.columns[i].number {
			t.out.WriteString("| " + space + cell + " ")
		} else {
			t.out.WriteString("| " + cell + space + " ")
		}
	}
	t.out.WriteString("|\n")
}

func (t *table) rule() {
	for _, width := range t.widths {
		t.out.WriteString("+" + strings.Repeat("-", width+2))
	}
	t.out.WriteString("+\n")
}

func (t *table) end() {
	if t.widths == nil {
		t.start()
	}
	t.rule()
}

type vertical struct{ *page }

func (v vertical) row(b *batch.Batch, row int) {
	width := 0
	for _, c := range v.columns {
		width = max(width, uniseg.StringWidth(printable(c.name)))
	}
	for i, c := range v.columns {
		name := printable(c.name)
		v.out.WriteString(name + padding(name, width+2) + printable(string(v.text(b.Columns[i], row))) + "\n")
	}
	v.out.WriteString("\n")
}

func (vertical) end() {}

// separated quotes, as RFC 4180 does, the values that hold the delimiter or a line's end, or that start with a quote.
type separated struct {
	*page
	delimiter []byte
}

func newSeparated(p *page, delimiter string) format {
	s := separated{p, []byte(delimiter)}
	if p.Header {
		for i, c := range p.columns {
			s.field(i, []byte(c.name))
		}
	}
	return s
}

func (s separated) row(b *batch.Batch, row int) {
	for i, v := range b.Columns {
		s.field(i, s.text(v, row))
	}
}

func (s separated) field(i int, text []byte) {
	if bytes.Contains(text, s.delimiter) || bytes.IndexByte(text, '\n') >= 0 || bytes.IndexByte(text, '\r') >= 0 || len(text) > 0 && text[0] == '"' {
		text = []byte(`"` + strings.ReplaceAll(string(text), `"`, `""`) + `"`)
	}
	if s.out.Write(text); i < len(s.columns)-1 {
		s.out.Write(s.delimiter)
	} else {
		s.out.WriteString("\n")
	}
}

func (separated) end() {}

// objects prints a JSON object for each row.
type objects struct {
	*page
	between, afterRow, closing string
	started                    bool
}

func newObjects(p *page, opening, between, afterRow, closing string) format {
	p.out.WriteString(opening)
	return &objects{page: p, between: between, afterRow: afterRow, closing: closing}
}

func (o *objects) row(b *batch.Batch, row int) {
	if o.started {
		o.out.WriteString(o.between)
	}
	o.started = true
	before := "{"
	for i, c := range o.columns {
		o.out.WriteString(before)
		o.quote(c.name)
		o.out.WriteString(":")
		before = ","
		v := b.Columns[i]
		// NaN, and a map whose keys are not strings, have no form in JSON but a string.
		switch text := o.text(v, row); {
		case v.IsNull(row):
			o.out.WriteString("null")
		case (c.number || c.nested || v.Type.Kind == types.KindBoolean) && json.Valid(text):
			o.out.Write(text)
		default:
			o.quote(string(text))
		}
	}
	o.out.WriteString("}" + o.afterRow)
}

func (o *objects) quote(text string) {
	o.out.Write(append(convert.AppendEscaped(append(o.out.AvailableBuffer(), '"'), convert.ValidText(text)), '"'))
}

func (o *objects) end() { o.out.WriteString(o.closing) }
