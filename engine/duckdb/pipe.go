package duckdb

import (
	"context"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

// pipeRows stands in for an estimate, since nothing is known of what a user's code gives.
const pipeRows = 1_000_000

// OwnPipe reads a stream as a table. The stream's input is a query of its own, which starts when the table is first read.
func (p *printer) OwnPipe(n *plan.Pipe) *sqlprint.Block {
	if n.Correlated() {
		p.Fail(hiveerr.Unsupported("A script or a Java table function in a correlated subquery"))
	}
	start := func() (batch.Reader, error) {
		ctx, cancel := context.WithCancel(p.program.Context())
		var rows batch.Reader
		input, err := p.engine.Run(ctx, n.Feed())
		if err == nil {
			rows, err = n.Stream(ctx, input, len(n.Carried()))
		}
		if err != nil {
			cancel()
			return nil, err
		}
		return pipeReader{rows, cancel}, nil
	}
	return p.Table(p.program.AddTable(native.Table{
		Columns: typesOf(n.Columns()), Rows: pipeRows, Threads: 1,
		Pieces: 1, Splits: func(int) ([]format.Split, error) { return []format.Split{start}, nil },
	}), p.Names(n.Columns()))
}

// A pipeReader stops the input's query when it is closed, as a LIMIT above it may do early.
type pipeReader struct {
	batch.Reader
	cancel context.CancelFunc
}

func (r pipeReader) Close() error {
	r.cancel()
	return r.Reader.Close()
}
