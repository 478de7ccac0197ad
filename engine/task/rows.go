package task

import (
	"errors"
	"io"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// TextColumns returns a string column for each name.
func TextColumns(names ...string) []types.Field {
	columns := make([]types.Field, len(names))
	for i, name := range names {
		columns[i] = types.Field{Name: name, Type: types.String}
	}
	return columns
}

// Lines returns a batch of one string column.
func Lines(lines []string) *batch.Batch {
	return &batch.Batch{Len: len(lines), Columns: []*batch.Vector{{Type: types.String, Len: len(lines), Strings: lines}}}
}

type pager struct {
	rows, page *batch.Batch
	next       int
}

// Pages reads a batch of any length in pages of at most batch.MaxRows.
func Pages(rows *batch.Batch) batch.Reader {
	page := &batch.Batch{}
	for _, column := range rows.Columns {
		page.Columns = append(page.Columns, batch.NewVector(column.Type, 0))
	}
	return &pager{rows: rows, page: page}
}

func (p *pager) Next() (*batch.Batch, error) {
	n := min(p.rows.Len-p.next, batch.MaxRows)
	if n == 0 {
		return nil, io.EOF
	}
	p.page.Reset(n)
	for i, column := range p.page.Columns {
		for row := range n {
			column.Set(row, p.rows.Columns[i], p.next+row)
		}
	}
	p.next += n
	return p.page, nil
}

func (p *pager) Close() error { return nil }

// Drain passes each of a reader's batches to use, and closes the reader.
func Drain(rows batch.Reader, use func(*batch.Batch) error) error {
	defer rows.Close()
	for {
		b, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = use(b)
		}
		if err != nil {
			return err
		}
	}
}
