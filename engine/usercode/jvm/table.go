package jvm

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/skepdb/skep/batch"
)

// A tableReader gives each row of its input with the array of rows that a GenericUDTF makes of it. As in Hive, those that
// the class makes when it is closed go with the last row.
type tableReader struct {
	*call
	input    batch.Reader
	instance int
	carried  int
	made     *batch.Vector
	last     []*batch.Vector // the carried columns of the latest row; nil before the first
	done     bool
}

func (c *call) stream(_ context.Context, input batch.Reader, carried int) (batch.Reader, error) {
	instance, err := c.acquire()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	return &tableReader{call: c, input: input, instance: instance, carried: carried, made: batch.NewVector(c.result, 0)}, nil
}

func (r *tableReader) Next() (*batch.Batch, error) {
	if r.done {
		return nil, io.EOF
	}
	rows, err := r.input.Next()
	if r.done = err == io.EOF; r.done && (r.last != nil || r.carried == 0) { //nolint:errorlint // A reader never wraps it.
		final, err := r.make(opFinish, &batch.Batch{Len: 1, Columns: r.last})
		if err == nil && r.made.Spans[0].Len == 0 {
			return nil, io.EOF // An outer lateral view would make a row of nothing.
		}
		return final, err
	}
	if err != nil {
		return nil, err
	}
	r.last = make([]*batch.Vector, r.carried)
	for i := range r.last {
		r.last[i] = batch.NewVector(rows.Columns[i].Type, 0)
		r.last[i].Append(rows.Columns[i], rows.Len-1)
	}
	return r.make(opCall, rows)
}

func (r *tableReader) make(op byte, rows *batch.Batch) (*batch.Batch, error) {
	r.made.Reset(rows.Len)
	err := r.apply(op, r.instance, rows.Columns[r.carried:], r.made)
	return &batch.Batch{Len: rows.Len, Columns: append(slices.Clip(rows.Columns[:r.carried]), r.made)}, err
}

func (r *tableReader) Close() error { return r.input.Close() }
