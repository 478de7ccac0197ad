package duckdb

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

// selection returns what the statement reads of a scan's column.
func (p *printer) selection(column plan.ScanColumn) types.Selection {
	if column.Source != plan.FromData || column.Column.Type.IsPrimitive() || isDeep(column) {
		return nil
	}
	return p.selections()[column.Column]
}

// isDeep reports whether a column is left to the Go readers, whole. Converting it in SQL would nest a lambda for each
// array, and DuckDB's time and memory for those double with each level.
func isDeep(column plan.ScanColumn) bool {
	const mostLevels = 6
	return nestsPast(column.Column.Type, mostLevels)
}

func nestsPast(t types.T, levels int) bool {
	return levels < 0 || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return nestsPast(f.Type, levels-1) })
}

// widen gives a value of a narrowed type its whole type again, with NULL for what is not selected.
func (p *printer) widen(narrow string, t types.T, s types.Selection) string {
	switch {
	case !s.Drops(t):
		return narrow
	case t.Kind == types.KindArray:
		return p.eachItem(narrow, func(item string) string { return p.widen(item, t.Elem(), s.Of(0)) })
	}
	kept := s.Kept(t)
	return packStruct(narrow, t, s, func(i int) string {
		return p.widen(fieldAt(narrow, slices.Index(kept, i)), t.Fields[i].Type, s.Of(i))
	})
}

func (p *printer) eachItem(array string, convert func(item string) string) string {
	item := p.NewName("e")
	return "list_transform(" + array + ", lambda " + item + ": " + convert(item) + ")"
}

func fieldAt(record string, index int) string {
	return "struct_extract_at(" + record + ", " + strconv.Itoa(index+1) + ")"
}

// packStruct makes a struct of type t from another. Asking whether that one is NULL would have DuckDB read all its
// fields, so a struct of which only parts are selected is never NULL.
func packStruct(from string, t types.T, s types.Selection, field func(i int) string) string {
	fields := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		fields[i] = cast("NULL", f.Type)
	}
	for _, i := range s.Kept(t) {
		fields[i] = field(i)
	}
	for i := range fields {
		fields[i] = "f" + strconv.Itoa(i) + " := " + fields[i]
	}
	packed := "struct_pack(" + strings.Join(fields, ", ") + ")"
	if s == nil {
		return "CASE WHEN " + from + " IS NOT NULL THEN " + packed + " END"
	}
	return packed
}

// narrowed returns a view of what is selected of a vector, unless its reader has left out the rest already.
func narrowed(v *batch.Vector, t types.T, s types.Selection) *batch.Vector {
	if !s.Drops(t) || !v.Type.Equal(t) {
		return v
	}
	view := *v
	view.Type, view.Children = s.Narrow(t), nil
	for _, i := range s.Kept(t) {
		view.Children = append(view.Children, narrowed(v.Children[i], t.Fields[i].Type, s.Of(i)))
	}
	return &view
}
