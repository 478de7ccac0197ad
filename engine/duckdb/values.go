package duckdb

import (
	"io"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/warehouse/format"
)

// OwnValues prints one row as constants, which DuckDB can fold, and hands over more as a table, which it need not parse.
func (p *printer) OwnValues(n *plan.Values) *sqlprint.Block {
	if n.Rows.Len != 1 {
		return p.Table(p.constantTable(n.Rows, n.Output), p.Names(n.Output))
	}
	b := &sqlprint.Block{}
	for i, column := range n.Output {
		b.Items = append(b.Items, sqlprint.Item{Name: p.Name(column), SQL: p.literal(n.Rows.Columns[i], 0)})
	}
	return b
}

func (p *printer) constantTable(rows *batch.Batch, columns []*plan.Column) string {
	split := func() (batch.Reader, error) { return &sliceReader{all: rows}, nil }
	return p.program.AddTable(native.Table{
		Columns: typesOf(columns), Rows: int64(rows.Len), Threads: 1,
		Pieces: 1, Splits: func(int) ([]format.Split, error) { return []format.Split{split}, nil },
	})
}

// A sliceReader cuts a batch of any length into those that a reader may give.
type sliceReader struct {
	all  *batch.Batch
	next int
}

func (r *sliceReader) Next() (*batch.Batch, error) {
	first, n := r.next, min(r.all.Len-r.next, batch.MaxRows)
	r.next += n
	switch n {
	case 0:
		return nil, io.EOF
	case r.all.Len:
		return r.all, nil
	}
	slice := &batch.Batch{Len: n}
	for _, from := range r.all.Columns {
		column := batch.NewVector(from.Type, n)
		for row := range n {
			column.Set(row, from, first+row)
		}
		slice.Columns = append(slice.Columns, column)
	}
	return slice, nil
}

func (r *sliceReader) Close() error { return nil }
