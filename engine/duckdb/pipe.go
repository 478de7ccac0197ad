package duckdb

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/warehouse/format"
)

// pipeRows stands in for an estimate, since nothing is known of what a user's code gives.
const pipeRows = 1_000_000

// pipe reads a stream as a table. The stream's input is a query of its own, which starts when the table is first read.
func (p *printer) pipe(n *plan.Pipe) *block {
	start := func() (batch.Reader, error) {
		ctx := p.program.Context()
		input, err := p.engine.Run(ctx, n.Feed())
		if err != nil {
			return nil, err
		}
		return n.Stream(ctx, input, len(n.Carried()))
	}
	return p.table(p.program.AddTable(native.Table{
		Columns: typesOf(n.Columns()), Rows: pipeRows, Threads: 1,
		Pieces: 1, Splits: func(int) ([]format.Split, error) { return []format.Split{start}, nil },
	}), p.names(n.Columns()))
}
