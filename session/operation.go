package session

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/session/cursor"
	"github.com/skepdb/skep/types"
)

// The errors of operations that were stopped.
var (
	ErrCanceled = errors.New("Query was cancelled")
	ErrTimedOut = errors.New("Query timed out")
)

// A State is how far an operation has come. It starts as Running and changes once.
type State uint8

// The states. The work itself decides the last one: a write that commits as it is canceled is Finished.
const (
	Running State = iota
	Finished
	Failed
	Canceled
	TimedOut
)

func (s State) String() string {
	return [...]string{"running", "finished", "failed", "canceled", "timed out"}[s]
}

// A Status is a state and what is known in it.
type Status struct {
	State              State
	Err                error // set in the states after Finished
	Started, Completed time.Time
	RowsModified       int64
	Progress           float64 // from 0 to 1
}

// An Operation is a statement, or a question about the catalog, with its result.
type Operation struct {
	Handle  Handle
	Session *Session

	log       operationLog
	execution *driver.Execution // nil for a question about the catalog
	result    *cursor.Cursor    // nil without a result set

	query atomic.Pointer[Query] // nil for a question about the catalog

	cancel  context.CancelCauseFunc
	started time.Time
	used    time.Time // guarded by the manager's mutex

	finishing sync.Once
	outcome   Status        // set before done is closed
	done      chan struct{} // closed when the state changes; a large result may still be streaming
	stopped   chan struct{} // closed when all work has ended
}

func (s *Session) newOperation(ctx context.Context) (context.Context, *Operation) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx)) // It outlives the connection.
	return ctx, &Operation{
		Handle: newHandle(), Session: s, cancel: cancel, started: time.Now(),
		done: make(chan struct{}), stopped: make(chan struct{}),
	}
}

// Answer returns a finished operation whose result is the rows.
func (s *Session) Answer(ctx context.Context, columns []types.Field, rows *batch.Batch) (*Operation, error) {
	_, op := s.newOperation(ctx)
	op.result = cursor.Of(columns, rows)
	op.finish(nil)
	close(op.stopped)
	return op, s.add(op)
}

func (op *Operation) finish(err error) {
	op.finishing.Do(func() {
		op.outcome = Status{State: StateAfter(err), Err: err, Started: op.started, Completed: time.Now(), Progress: 1}
		if op.execution != nil {
			op.outcome.RowsModified = op.execution.RowsModified()
		}
		close(op.done)
	})
}

// StateAfter returns the state of an operation that ended with the error.
func StateAfter(err error) State {
	switch {
	case err == nil:
		return Finished
	case errors.Is(err, ErrTimedOut):
		return TimedOut
	case errors.Is(err, ErrCanceled), errors.Is(err, driver.ErrKilled):
		return Canceled
	}
	return Failed
}

// Wait returns the status once the operation is no longer running, or when ctx ends.
func (op *Operation) Wait(ctx context.Context) Status {
	select {
	case <-op.done:
	case <-ctx.Done():
		if !isClosed(op.done) {
			return Status{State: Running, Started: op.started, Progress: op.execution.Progress()}
		}
	}
	return op.outcome
}

// QueryID returns the name by which logs and KILL QUERY know the statement.
func (op *Operation) QueryID() string {
	if op.execution == nil {
		return ""
	}
	return op.execution.QueryID()
}

// Columns returns those of the result set, or nil if there is none.
func (op *Operation) Columns() []types.Field {
	if op.result == nil {
		return nil
	}
	return op.result.Fields()
}

// Fetch fills the page with the result's next rows, or its first. It waits for a running operation.
func (op *Operation) Fetch(ctx context.Context, page *cursor.Page, fromStart bool, maxRows int) error {
	switch status := op.Wait(ctx); {
	case status.State == Running:
		return ctx.Err()
	case status.Err != nil:
		return status.Err
	case op.result == nil:
		return errors.New("The statement has no result set")
	}
	err := op.result.Fetch(ctx, page, fromStart, maxRows)
	if err == nil {
		op.Session.manager.metrics.rowsFetched.Add(float64(page.Len))
	}
	return err
}

// FetchLog fills the page with the log's next lines, or its first.
func (op *Operation) FetchLog(ctx context.Context, page *cursor.Page, fromStart bool, maxRows int) error {
	return op.log.fetch(ctx, page, fromStart, maxRows)
}

// Cancel stops the work, and returns when it has stopped.
func (op *Operation) Cancel() {
	op.cancel(ErrCanceled)
	<-op.stopped
}

// Close cancels the operation and frees its result.
func (op *Operation) Close() {
	op.Cancel()
	op.Session.remove(op)
	if op.result == nil {
		return
	}
	if err := op.result.Close(); err != nil {
		slog.Warn("cannot close a result's spool", "cause", err)
	}
}
