package batch

import "github.com/skepdb/skep/types"

// MaxRows is the most rows that a Reader puts in one batch.
const MaxRows = 2048

// A Batch is a run of rows. It may have rows and no columns, as when a scan only counts.
type Batch struct {
	Len     int
	Columns []*Vector
}

// New returns a batch of n zero rows with a column for each field.
func New(fields []types.Field, n int) *Batch {
	b := &Batch{Len: n, Columns: make([]*Vector, len(fields))}
	for i, f := range fields {
		b.Columns[i] = NewVector(f.Type, n)
	}
	return b
}

// Reset makes b a batch of n zero rows, keeping its memory.
func (b *Batch) Reset(n int) {
	b.Len = n
	for _, column := range b.Columns {
		column.Reset(n)
	}
}

// A Reader gives the rows of a file or a query. One goroutine uses it at a time.
type Reader interface {
	// Next lends the next 1 to MaxRows rows until the following call. After the last it returns io.EOF.
	Next() (*Batch, error)
	Close() error
}
