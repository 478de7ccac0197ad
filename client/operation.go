package client

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/skepdb/skep/gen-go/hs2"
)

const fetchRows = 10000

// An Operation is a statement that the server has compiled. Close must end it.
type Operation struct {
	session *Session
	ctx     context.Context
	// calls does not end with ctx, since a call that is cut short would leave its reply on the connection.
	calls        context.Context
	handle       *hs2.TOperationHandle
	stopWatching func() bool
	canceled     chan func() // gives what hangs up the connection that canceled
}

// A Status is what a running or finished operation has done.
type Status struct {
	Finished     bool
	Progress     float64 // from 0 to 1
	RowsModified int64
}

// Execute starts a statement. Ending ctx cancels it.
func (s *Session) Execute(ctx context.Context, statement string) (*Operation, error) {
	calls := context.WithoutCancel(ctx)
	call, answered := s.prompt(calls)
	defer answered()
	reply, err := checked(s.ExecuteStatement(call, &hs2.TExecuteStatementReq{SessionHandle: s.handle, Statement: statement, RunAsync: true}))
	if err != nil {
		return nil, err
	}
	op := &Operation{session: s, ctx: ctx, calls: calls, handle: reply.OperationHandle, canceled: make(chan func(), 1)}
	op.stopWatching = context.AfterFunc(ctx, op.cancel)
	return op, nil
}

// cancel uses a connection of its own, because the session's may be waiting for a reply.
func (op *Operation) cancel() {
	defer time.AfterFunc(patience, op.session.hangUp).Stop()
	l, err := op.session.config.dial(op.calls)
	if err != nil {
		op.canceled <- func() {} // Close also cancels.
		return
	}
	defer time.AfterFunc(patience, l.hangUp).Stop()
	_, _ = l.CancelOperation(op.calls, &hs2.TCancelOperationReq{OperationHandle: op.handle})
	op.canceled <- l.hangUp
}

// Poll returns the status, after the server has waited a little for it to change. A failed statement is an error.
func (op *Operation) Poll() (Status, error) {
	call, answered := op.session.prompt(op.calls)
	defer answered()
	reply, err := checked(op.session.GetOperationStatus(call, &hs2.TGetOperationStatusReq{OperationHandle: op.handle, GetProgressUpdate: new(true)}))
	if err != nil {
		return Status{}, cmp.Or(context.Cause(op.ctx), err)
	}
	switch state := reply.GetOperationState(); state {
	case hs2.TOperationState_FINISHED_STATE:
		return Status{Finished: true, Progress: 1, RowsModified: max(reply.GetNumModifiedRows(), 0)}, nil
	case hs2.TOperationState_INITIALIZED_STATE, hs2.TOperationState_PENDING_STATE, hs2.TOperationState_RUNNING_STATE:
		var status Status
		if update := reply.ProgressUpdateResponse; update != nil {
			status.Progress = update.ProgressedPercentage
		}
		return status, context.Cause(op.ctx)
	default:
		failure := &Error{reply.GetSqlState(), reply.GetErrorCode(), cmp.Or(reply.GetErrorMessage(), "The statement ended in "+state.String())}
		return Status{}, cmp.Or(context.Cause(op.ctx), error(failure))
	}
}

// Log returns the lines of the operation log that it has not returned before.
func (op *Operation) Log() ([]string, error) {
	const logRows = 1
	columns, err := op.fetch(logRows)
	if len(columns) == 0 || columns[0].StringVal == nil {
		return nil, err
	}
	return columns[0].StringVal.Values, nil
}

// Columns returns those of a finished operation's result set, or nil if it has none.
func (op *Operation) Columns() ([]*hs2.TColumnDesc, error) {
	if !op.handle.HasResultSet {
		return nil, nil
	}
	reply, err := checked(op.session.GetResultSetMetadata(op.calls, &hs2.TGetResultSetMetadataReq{OperationHandle: op.handle}))
	if err != nil || reply.Schema == nil {
		return nil, err
	}
	return reply.Schema.Columns, nil
}

// Fetch returns the result's next rows, which are none at its end.
func (op *Operation) Fetch() ([]*hs2.TColumn, error) {
	columns, err := op.fetch(0)
	return columns, cmp.Or(context.Cause(op.ctx), err)
}

func (op *Operation) fetch(kind int16) ([]*hs2.TColumn, error) {
	call, answered := op.session.prompt(op.calls)
	defer answered()
	reply, err := checked(op.session.FetchResults(call, &hs2.TFetchResultsReq{OperationHandle: op.handle, MaxRows: fetchRows, FetchType: kind}))
	if err != nil || reply.Results == nil {
		return nil, err
	}
	if len(reply.Results.Rows) > 0 {
		return nil, errors.New("the server is older than Hive 0.13, and does not send rows as columns")
	}
	return reply.Results.Columns, nil
}

// Close frees the operation on the server.
func (op *Operation) Close() error {
	if !op.stopWatching() {
		// A server may take a session to be abandoned when the connection that last used it closes.
		defer (<-op.canceled)()
	}
	call, answered := op.session.prompt(op.calls)
	defer answered()
	_, err := checked(op.session.CloseOperation(call, &hs2.TCloseOperationReq{OperationHandle: op.handle}))
	return err
}
