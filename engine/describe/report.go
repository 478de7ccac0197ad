package describe

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/task"
)

// A report is a result of string columns.
type report struct{ rows *batch.Batch }

func newReport(headings []string) report { return report{batch.New(task.TextColumns(headings...), 0)} }

// show returns a statement whose result, under the headings, is what fill adds.
func show(operation, title string, headings []string, fill func(context.Context, report) error) *task.Statement {
	return task.Show(operation, title, task.TextColumns(headings...), func(ctx context.Context) (*batch.Batch, error) {
		r := newReport(headings)
		return r.rows, fill(ctx, r)
	})
}

// row adds a row. The columns that it has no cell for are NULL.
func (r report) row(cells ...string) {
	r.rows.Len++
	for i, column := range r.rows.Columns {
		if at := column.Grow(1); i < len(cells) {
			column.Strings[at] = cells[i]
		} else {
			column.SetNull(at)
		}
	}
}

var lineEnd = regexp.MustCompile("\r\n|\n|\r")

// lines adds a row for each line of a text.
func (r report) lines(text string) {
	for _, line := range lineEnd.Split(text, -1) {
		r.row(line)
	}
}

// section starts a part of DESCRIBE's result.
func (r report) section(title string) {
	r.row("")
	r.row("# " + title)
}

func pad(text string) string { return fmt.Sprintf("%-20s", text) }

// field adds a padded name and value. A value's further lines stand in the third column.
func (r report) field(name, value string) {
	lines := lineEnd.Split(strings.TrimRight(value, "\r\n"), -1)
	r.row(pad(name), pad(lines[0]))
	for _, line := range lines[1:] {
		r.row("", pad(""), pad(line))
	}
}

var (
	controlEscapes = []string{`\`, `\\`, "\b", `\b`, "\n", `\n`, "\t", `\t`, "\f", `\f`, "\r", `\r`}
	javaEscaper    = strings.NewReplacer(append([]string{`"`, `\"`}, controlEscapes...)...)
)

// escape spells a text as a Java literal would, but leaves other scripts readable.
func escape(text string) string { return javaEscaper.Replace(text) }

// escapeUnprintable spells as \uXXXX each character that is not printable ASCII.
func escapeUnprintable(text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < ' ' || unit > 0x7f {
			out = fmt.Appendf(out, `\u%04X`, unit)
		} else {
			out = append(out, byte(unit))
		}
	}
	return string(out)
}

// list prints items as Java prints a list.
func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func each[T any](items []T, format func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return texts
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func orNull(text string) string { return either(text == "", "null", text) }

func yesNo(yes bool) string { return either(yes, "Yes", "No") }
