package serde

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A cellFilter drops the rows that fail a predicate before their other cells are parsed.
type cellFilter struct {
	format.Predicate
	position int // of its column in the table of cells
	rest     int // how many batches it sits out, having dropped too little
}

func (d *Delimited) newFilters(columns []int, predicates []format.Predicate) (filters []cellFilter) {
	for _, p := range predicates {
		position, t := slices.Index(columns, p.Column), d.layout.Columns[p.Column].Type
		switch {
		case position < 0 || len(columns) == 1 || !p.IsQuick():
		case t.Kind == types.KindString: // These need no parsing, so they go first.
			filters = slices.Insert(filters, 0, cellFilter{Predicate: p, position: position})
		default:
			filters = append(filters, cellFilter{Predicate: p, position: position})
		}
	}
	return filters
}

// apply decodes the filter's column into scratch, and keeps in the table only the rows that match.
func (f *cellFilter) apply(column *textColumn, table *cellTable, scratch *batch.Vector) {
	if f.rest > 0 {
		f.rest--
		return
	}
	column.decode(table.cells[f.position], scratch)
	kept := f.Matches(column.kept[:0], scratch)
	if column.kept = kept; 4*len(kept) > 3*scratch.Len {
		f.rest = 32
	}
	for i, cells := range table.cells {
		for to, from := range kept {
			cells[to] = cells[from]
		}
		table.cells[i] = cells[:len(kept)]
	}
}
