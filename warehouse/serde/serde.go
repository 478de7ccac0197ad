// Package serde holds Hive's encodings of a row as one record, or as one cell for each column. The files that hold
// the records are the business of packages text and sequence.
//
// Decoding works a column at a time: the records of a batch are cut into cells, which are parts of the records and
// no copies, and one loop turns a column's cells into a vector. A complex column cuts its cells into its children's.
package serde

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/format"
)

// A SerDe encodes the rows of one layout as records. It is safe for concurrent use; its decoders and encoders are not.
type SerDe interface {
	// NewDecoder returns a decoder of some of the layout's columns, in the order given.
	NewDecoder(columns []int) Decoder
	// NewEncoder returns an encoder. If the records are to be lines, it keeps line ends out of them.
	NewEncoder(lines bool) (Encoder, error)
}

// Records are the encoded rows of one batch.
type Records struct {
	Rows []string
	// Text, unless empty, holds all the rows in order, each from its place in Starts.
	Text   string
	Starts []int32
	// ValidUTF8 promises that every row is, which spares a check of each value.
	ValidUTF8 bool
}

// A Decoder resets a vector for each of its columns and fills it. Values borrow from the records and from the decoder
// until its next call.
type Decoder func(records Records, out []*batch.Vector) error

// An Encoder appends the record of a row to dst.
type Encoder func(dst []byte, b *batch.Batch, row int) ([]byte, error)

// An arena holds the strings that a decoder makes for one batch.
type arena struct{ bytes []byte }

func (a *arena) reset() { a.bytes = a.bytes[:0] }

// keep takes back the arena's bytes after an append, and returns what was appended.
func (a *arena) keep(grown []byte) string {
	added := grown[len(a.bytes):]
	a.bytes = grown
	return format.Lend(added)
}

// resize returns a slice of n elements, whatever their values, in s's memory if it can.
func resize[E any](s []E, n int) []E {
	if cap(s) < n {
		return make([]E, n)
	}
	return s[:n]
}

// cellTable holds the cells of some columns, for each row of a batch.
type cellTable struct {
	columns []int
	width   int        // how many leading fields of a record matter
	cells   [][]string // by position in columns
}

func newCellTable(columns []int) *cellTable {
	t := &cellTable{columns: columns, cells: make([][]string, len(columns))}
	for _, column := range columns {
		t.width = max(t.width, column+1)
	}
	return t
}

func (t *cellTable) resize(rows int) {
	for i := range t.cells {
		t.cells[i] = resize(t.cells[i], rows)
	}
}

// setRow takes a row's cells from its fields. Those that it lacks are given the cell that stands for NULL.
func (t *cellTable) setRow(row int, fields []string, null string) {
	for i, column := range t.columns {
		if column < len(fields) {
			t.cells[i][row] = fields[column]
		} else {
			t.cells[i][row] = null
		}
	}
}
