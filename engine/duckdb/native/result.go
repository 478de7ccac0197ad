package native

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// A Result is a running statement. It is a batch.Reader whose strings point into DuckDB's memory.
type Result struct {
	db       *Database
	program  *Program
	prepared duck.PreparedStatement
	stream   duck.Result
	started  bool
	chunk    duck.DataChunk
	rows     *batch.Batch
	err      error // io.EOF after the last row

	stopWatching func() bool

	mu   sync.Mutex // keeps other goroutines from a connection that has gone back to the pool
	conn duck.Connection
}

// Query compiles a statement that calls the program and whose first columns have the types.
// The first Next runs it. Ending ctx stops the work.
func (db *Database) Query(ctx context.Context, sql string, p *Program, columns []types.T) (*Result, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	conn, err := db.acquire()
	if err != nil {
		return nil, err
	}
	r := &Result{db: db, program: p, conn: conn, rows: batch.New(fieldsOf(columns), 0)}
	p.ctx, r.stopWatching = ctx, context.AfterFunc(ctx, r.interrupt)
	running.Store(p.firstHandle, p)
	if err := r.prepare(sql); err != nil {
		r.finish(err)
		return nil, err
	}
	return r, nil
}

// Exec runs a statement to its end.
func (db *Database) Exec(ctx context.Context, sql string, p *Program) error {
	r, err := db.Query(ctx, sql, p, nil)
	for err == nil {
		_, err = r.Next()
	}
	if err == io.EOF { //nolint:errorlint // Next never wraps it.
		return nil
	}
	return err
}

func (r *Result) prepare(sql string) error {
	if err := r.db.registerFunctions(r.conn, r.program); err != nil {
		return err
	}
	for name, value := range r.program.Settings {
		if err := runScript(r.conn, "SET SESSION "+name+" = "+value); err != nil {
			return err
		}
	}
	if duck.Prepare(r.conn, sql, &r.prepared) != duck.StateSuccess {
		return r.db.explain(r.program, duck.PrepareError(r.prepared))
	}
	return nil
}

// interrupt repeats itself because DuckDB forgets an interruption when it starts the next phase of a statement.
func (r *Result) interrupt() {
	for pause := time.Millisecond; r.withConnection(duck.Interrupt); pause = min(2*pause, time.Second) {
		time.Sleep(pause)
	}
}

func (r *Result) withConnection(f func(duck.Connection)) (held bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn.Ptr == nil {
		return false
	}
	f(r.conn)
	return true
}

// Progress returns DuckDB's estimate of the work done, from 0 to 1. Any goroutine may call it.
func (r *Result) Progress() float64 {
	percent := 100.0
	r.withConnection(func(conn duck.Connection) {
		progress := duck.QueryProgress(conn)
		percent, _, _ = duck.QueryProgressTypeMembers(&progress)
	})
	return min(max(percent/100, 0), 1)
}

// Next lends the next rows until the following call.
func (r *Result) Next() (*batch.Batch, error) {
	if r.err == nil {
		if err := r.fetch(); err != nil {
			r.finish(err)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.rows, nil
}

func (r *Result) fetch() error {
	if !r.started {
		if err := r.start(); err != nil {
			return err
		}
	}
	for r.rows.Len = 0; r.rows.Len == 0; r.rows.Len = int(duck.DataChunkGetSize(r.chunk)) {
		duck.DestroyDataChunk(&r.chunk)
		if r.program.ctx.Err() != nil {
			return context.Cause(r.program.ctx)
		}
		if r.chunk = duck.FetchChunk(r.stream); r.chunk.Ptr == nil {
			if message := duck.ResultError(&r.stream); message != "" {
				return r.db.explain(r.program, message)
			}
			return io.EOF
		}
	}
	for i, column := range r.rows.Columns {
		readVector(column, duck.DataChunkGetVector(r.chunk, duck.IdxT(i)), r.rows.Len)
	}
	return nil
}

func (r *Result) start() error {
	r.started = true
	var pending duck.PendingResult
	defer duck.DestroyPending(&pending)
	if duck.PendingPreparedStreaming(r.prepared, &pending) == duck.StateSuccess {
		work(pending)
	}
	if duck.ExecutePending(pending, &r.stream) != duck.StateSuccess {
		return r.db.explain(r.program, duck.ResultError(&r.stream))
	}
	for i, column := range r.rows.Columns {
		if !holds(duck.ColumnLogicalType(&r.stream, duck.IdxT(i)), column.Type) {
			return fmt.Errorf("internal error: column %d of the result is not of type %s", i+1, column.Type)
		}
	}
	return nil
}

// Close stops the statement and waits for its callbacks to end.
func (r *Result) Close() error {
	if r.err == nil {
		r.finish(io.ErrClosedPipe)
	}
	return nil
}

func (r *Result) finish(err error) {
	r.err = err
	r.stopWatching()
	r.mu.Lock()
	conn := r.conn
	r.conn = duck.Connection{}
	r.mu.Unlock()

	complete := err == io.EOF //nolint:errorlint // fetch never wraps it.
	if !complete {
		duck.Interrupt(conn)
	} else if r.program.Report != nil {
		r.program.Report(readProfile(duck.GetProfilingInfo(conn)))
	}
	duck.DestroyDataChunk(&r.chunk)
	duck.DestroyResult(&r.stream)
	duck.DestroyPrepare(&r.prepared)
	if complete && len(r.program.Settings) == 0 {
		r.db.release(conn)
	} else {
		// An abandoned stream keeps its tasks and memory for as long as its connection lives, and settings last too.
		duck.Disconnect(&conn)
	}
	running.Delete(r.program.firstHandle)
}
