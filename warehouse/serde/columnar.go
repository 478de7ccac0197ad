package serde

import "github.com/skepdb/skep/batch"

// A Columnar encodes each value of a row as a cell of its own. It is safe for concurrent use.
type Columnar interface {
	NewCellDecoder(column int) CellDecoder
	NewCellEncoder(column int) CellEncoder
}

// A CellDecoder resets out to the values of the cells, which borrow from them and from the decoder until its next call.
type CellDecoder func(cells []string, out *batch.Vector) error

// A CellEncoder appends the cell of a value to dst.
type CellEncoder func(dst []byte, v *batch.Vector, row int) ([]byte, error)

// NewCellDecoder implements Columnar, as ColumnarSerDe.
func (d *Delimited) NewCellDecoder(column int) CellDecoder {
	decoder := (&textDecoder{Delimited: d}).newColumn(d.layout.Columns[column].Type, 1)
	return func(cells []string, out *batch.Vector) error {
		decoder.arena.reset()
		decoder.decode(cells, out)
		return nil
	}
}

// NewCellEncoder implements Columnar, as ColumnarSerDe.
func (d *Delimited) NewCellEncoder(column int) CellEncoder {
	return d.newEncoder(false).newValue(d.layout.Columns[column].Name, d.layout.Columns[column].Type, 1, nil).append
}
