package spark

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/parquet"
)

// A result that may be larger than these goes through files. Spark's driver holds all of one that it serves.
const maxServedBytes, maxServedRows = 32 << 20, 100_000

// mayBeLarge guesses whether a plan gives many rows. Groups are taken to be few, unless they are to be written.
func mayBeLarge(root plan.Node, written bool) bool {
	switch n := root.(type) {
	case *plan.Limit:
		return n.Count > maxServedRows && mayBeLarge(n.Input, written)
	case *plan.Aggregate:
		return written && len(n.Keys) > 0 && mayBeLarge(n.Input, written)
	case *plan.Scan:
		return plan.ScannedBytes(n) > maxServedBytes
	case *plan.SharedRef:
		return mayBeLarge(n.Shared.Input, written)
	}
	for _, input := range plan.Inputs(root) {
		if mayBeLarge(*input, written) {
			return true
		}
	}
	return false
}

// rows is a job's result.
type rows struct {
	ctx     context.Context
	query   *query
	job     *job
	relay   *relay // nil if the server gives the rows
	started time.Time
	count   int64

	wire *batch.Batch // in the types that travel
	next int          // its first row that has not been given
	out  batch.Batch
	err  error
}

func newRows(ctx context.Context, q *query, columns []*plan.Column) *rows {
	r := &rows{ctx: ctx, query: q, started: time.Now(), wire: &batch.Batch{}}
	for _, column := range columns {
		r.out.Columns = append(r.out.Columns, batch.NewVector(column.Type, 0))
	}
	return r
}

func (r *rows) Progress() float64 { return r.job.share() }

func (r *rows) Next() (*batch.Batch, error) {
	if r.err == nil {
		if r.err = r.fill(); r.err != nil {
			r.job.close()
		}
		if report := engine.Profiler(r.ctx); report != nil && errors.Is(r.err, io.EOF) {
			report(&engine.Operator{Name: "Spark", Rows: r.count, Time: time.Since(r.started)})
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return &r.out, nil
}

func (r *rows) fill() (err error) {
	if err := cmp.Or(context.Cause(r.ctx), r.job.wait()); err != nil {
		return err
	}
	if r.next == r.wire.Len {
		if r.next = 0; r.relay != nil {
			r.job.close()
			r.wire, err = r.relay.next()
		} else if r.wire, err = r.job.fetch(); err == nil && r.wire.Len == 0 {
			err = io.EOF
		}
		if err != nil {
			return err
		}
	}
	if len(r.wire.Columns) < len(r.out.Columns) {
		return lower.ErrWire
	}
	r.out.Reset(min(r.wire.Len-r.next, batch.MaxRows))
	for i, column := range r.out.Columns {
		if err := lower.FromWire(r.wire.Columns[i], r.next, column); err != nil {
			return err
		}
	}
	r.next, r.count = r.next+r.out.Len, r.count+int64(r.out.Len)
	return nil
}

func (r *rows) Close() (err error) {
	r.job.close()
	if r.relay != nil {
		err = r.relay.closeReader()
	}
	r.query.release()
	return err
}

// relayThrough makes the query write its rows to scratch files.
func (r *rows) relayThrough(config Config) error {
	folder, remove, err := config.Scratch()
	if err != nil {
		return err
	}
	r.query.removals = append(r.query.removals, remove)
	r.query.sql = overwriteDirectory(folder, "parquet", map[string]string{"compression": "snappy"}) + r.query.sql
	r.relay = &relay{warehouse: config.Warehouse, folder: folder}
	var layout format.Layout
	for i, column := range r.out.Columns {
		layout.Columns = append(layout.Columns, types.Field{Name: outputName(i), Type: lower.WireType(column.Type)})
		r.relay.request.Columns = append(r.relay.request.Columns, i)
	}
	r.relay.format = parquet.New(layout)
	return nil
}

// A relay reads the files that Spark wrote, in order.
type relay struct {
	warehouse *warehouse.Warehouse
	folder    string
	format    format.Format
	request   format.Request

	listed bool
	files  []format.File
	splits []format.Split
	reader batch.Reader
}

func (r *relay) next() (b *batch.Batch, err error) {
	for err == nil {
		switch {
		case !r.listed:
			r.listed = true
			r.files, err = writtenFiles(r.warehouse, r.folder)
		case r.reader != nil:
			if b, err = r.reader.Next(); !errors.Is(err, io.EOF) {
				return b, err
			}
			err = r.closeReader()
		case len(r.splits) > 0:
			r.reader, err = r.splits[0]()
			r.splits = r.splits[1:]
		case len(r.files) > 0:
			r.splits, err = r.format.Split(r.files[0], r.request)
			r.files = r.files[1:]
		default:
			err = io.EOF
		}
	}
	return nil, err
}

func (r *relay) closeReader() (err error) {
	if r.reader != nil {
		err, r.reader = r.reader.Close(), nil
	}
	return err
}
