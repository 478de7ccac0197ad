package acid

import (
	"context"
	"io"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
)

// An eventWriter makes events of one operation out of rows and their IDs.
type eventWriter struct {
	format.Writer
	operation  int64
	operations *batch.Vector
	events     batch.Batch
}

func newEventWriter(layout format.Layout, out io.Writer, operation int64) (eventWriter, error) {
	inner, err := orc.NewEvents(layout).NewWriter(out)
	return eventWriter{Writer: inner, operation: operation, operations: batch.NewVector(types.Int, 0)}, err
}

func (w *eventWriter) write(ids, writers *batch.Vector, row []*batch.Vector) error {
	w.operations.Reset(ids.Len)
	fill(w.operations.Ints, w.operation)
	w.events.Len = ids.Len
	w.events.Columns = append(append(w.events.Columns[:0], w.operations, ids.Children[0], ids.Children[1], ids.Children[2], writers), row...)
	return w.Writer.Write(&w.events)
}

// A Counter numbers the rows that one statement of a write puts into one bucket, in however many files.
type Counter struct {
	Write, Bucket int64 // the bucket is encoded
	next          int64
}

type insertWriter struct {
	eventWriter
	counter *Counter
	ids     *batch.Vector
}

// NewInsertWriter returns a writer of new rows, which have the layout's columns.
func NewInsertWriter(layout format.Layout, out io.Writer, counter *Counter) (format.Writer, error) {
	events, err := newEventWriter(layout, out, orc.Insert)
	return &insertWriter{events, counter, batch.NewVector(RowID.Type, 0)}, err
}

func (w *insertWriter) Write(b *batch.Batch) error {
	w.ids.Reset(b.Len)
	fill(w.ids.Children[0].Ints, w.counter.Write)
	fill(w.ids.Children[1].Ints, w.counter.Bucket)
	for i := range b.Len {
		w.ids.Children[2].Ints[i] = w.counter.next + int64(i)
	}
	w.counter.next += int64(b.Len)
	return w.write(w.ids, w.ids.Children[0], b.Columns)
}

type copyWriter struct{ eventWriter }

// NewCopyWriter returns a writer of rows that keep their IDs. They have the layout's columns, and then RowID.
func NewCopyWriter(layout format.Layout, out io.Writer) (format.Writer, error) {
	events, err := newEventWriter(layout, out, orc.Insert)
	return &copyWriter{events}, err
}

func (w *copyWriter) Write(b *batch.Batch) error {
	last := len(b.Columns) - 1
	return w.write(b.Columns[last], b.Columns[last].Children[0], b.Columns[:last])
}

type deleteWriter struct {
	eventWriter
	deleter  int64
	deleters *batch.Vector
	absent   *batch.Batch
}

// NewDeleteWriter returns a writer of the deletes of a write. Its batches have one column, RowID, in order.
func NewDeleteWriter(layout format.Layout, out io.Writer, write int64) (format.Writer, error) {
	events, err := newEventWriter(layout, out, orc.Delete)
	return &deleteWriter{events, write, batch.NewVector(types.BigInt, 0), batch.New(layout.Columns, 0)}, err
}

func (w *deleteWriter) Write(b *batch.Batch) error {
	w.deleters.Reset(b.Len)
	fill(w.deleters.Ints, w.deleter)
	w.absent.Reset(b.Len)
	return w.write(b.Columns[0], w.deleters, w.absent.Columns)
}

// Buffered is zero so that a bucket's deletes, which take little room, are never spread over several files:
// Trino looks in only one.
func (*deleteWriter) Buffered() int64 { return 0 }

// DeletedRows lends use the IDs of all the rows that a directory's delete deltas name, bucket by bucket and in order.
func (d *Directory) DeletedRows(ctx context.Context, layout format.Layout, use func(bucket int, ids *batch.Batch) error) error {
	gone, err := d.readDeletes(ctx, layout)
	if err != nil {
		return err
	}
	runs := gone.runs()
	slices.SortStableFunc(runs, func(a, b run) int { return DecodeBucket(a.bucket) - DecodeBucket(b.bucket) })
	ids := batch.New([]types.Field{RowID}, 0)
	for _, key := range runs {
		for numbers := range slices.Chunk(gone[key], batch.MaxRows) {
			ids.Reset(len(numbers))
			parts := ids.Columns[0].Children
			fill(parts[0].Ints, key.write)
			fill(parts[1].Ints, key.bucket)
			copy(parts[2].Ints, numbers)
			if err := use(DecodeBucket(key.bucket), ids); err != nil {
				return err
			}
		}
	}
	return nil
}
