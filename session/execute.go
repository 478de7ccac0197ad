package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/session/cursor"
	"github.com/skepdb/skep/settings"
)

// A Statement is a client's request to run something.
type Statement struct {
	Text    string
	Overlay map[string]string // settings for this statement alone
	Timeout time.Duration     // 0 for none
}

// Execute compiles a statement and starts it. A statement that does not compile leaves no operation.
func (s *Session) Execute(ctx context.Context, statement Statement) (*Operation, error) {
	ctx, op := s.newOperation(ctx)
	op.describe(statement.Text)
	if err := s.add(op); err != nil {
		return nil, err
	}
	stopTimer := op.startTimer(statement)
	if err := guard(ctx, func() error { return op.compile(ctx, statement) }); err != nil {
		stopTimer()
		op.finish(err)
		op.retire(err)
		close(op.stopped)
		op.Close()
		return nil, err
	}
	go func() {
		defer close(op.stopped)
		finish := func(err error) {
			stopTimer()
			op.finish(err)
		}
		err := guard(ctx, func() error { return op.run(ctx, func() { finish(nil) }) })
		if op.result != nil {
			op.result.End(err)
		}
		finish(err)
		op.retire(err)
	}()
	return op, nil
}

// startTimer enforces the shorter of the client's timeout and the session's.
func (op *Operation) startTimer(statement Statement) (stop func()) {
	values := op.Session.Settings()
	if text, ok := statement.Overlay[settings.QueryTimeout.Name]; ok {
		values, _ = values.With(settings.QueryTimeout.Name, text) // Compiling refuses a bad value.
	}
	timeout := settings.QueryTimeout.Get(values)
	if statement.Timeout > 0 && (timeout <= 0 || statement.Timeout < timeout) {
		timeout = statement.Timeout
	}
	if timeout <= 0 {
		return func() {}
	}
	timer := time.AfterFunc(timeout, func() { op.cancel(fmt.Errorf("%w after %g seconds", ErrTimedOut, timeout.Seconds())) })
	return func() { timer.Stop() }
}

func (op *Operation) compile(ctx context.Context, statement Statement) error {
	s := op.Session
	x, err := s.driver.Compile(ctx, statement.Text, driver.Options{Overlay: statement.Overlay, Log: op.log.add})
	if err != nil {
		return err
	}
	op.execution = x
	if columns := x.Columns(); columns != nil {
		op.result = cursor.New(columns, s.Catalog().ScratchDir(), settings.SpoolSize.Get(s.Settings()))
	}
	return nil
}

// run does the statement's work and gives up its locks. It calls streaming when the client may start on a result
// that is too large to wait for; until then, an error in a row fails the statement itself.
func (op *Operation) run(ctx context.Context, streaming func()) error {
	x := op.execution
	defer x.Close()
	op.describeCompiled()
	rows, err := x.Run(ctx)
	if err != nil || rows == nil {
		return err
	}
	return errors.Join(op.result.Fill(ctx, rows, x.Zone(), x.Wanted(), streaming), rows.Close())
}

// guard turns a panic into an error, and the failure of work that was stopped into the reason for stopping it.
func guard(ctx context.Context, work func() error) (err error) {
	defer hiveerr.Recover(&err)
	if err = work(); err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
