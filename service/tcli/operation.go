package tcli

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/session"
)

// pollWait is how long GetOperationStatus waits for a running operation. Clients ask again without a pause, and
// JDBC's cancel and log calls queue behind the wait.
const pollWait = 250 * time.Millisecond

var states = [...]hs2.TOperationState{
	session.Running:  hs2.TOperationState_RUNNING_STATE, // Some clients take PENDING for done.
	session.Finished: hs2.TOperationState_FINISHED_STATE,
	session.Failed:   hs2.TOperationState_ERROR_STATE,
	session.Canceled: hs2.TOperationState_CANCELED_STATE,
	session.TimedOut: hs2.TOperationState_TIMEDOUT_STATE,
}

func operationHandle(op *session.Operation, kind hs2.TOperationType) *hs2.TOperationHandle {
	return &hs2.TOperationHandle{OperationId: identifierOf(op.Handle), OperationType: kind, HasResultSet: op.Columns() != nil}
}

func (s *service) ExecuteStatement(ctx context.Context, req *hs2.TExecuteStatementReq) (*hs2.TExecuteStatementResp, error) {
	op, err := s.execute(ctx, req)
	if err != nil {
		return &hs2.TExecuteStatementResp{Status: statementStatus(err)}, nil
	}
	return &hs2.TExecuteStatementResp{Status: status(nil), OperationHandle: operationHandle(op, hs2.TOperationType_EXECUTE_STATEMENT)}, nil
}

func (s *service) execute(ctx context.Context, req *hs2.TExecuteStatementReq) (*session.Operation, error) {
	found, err := s.session(ctx, req)
	if err != nil {
		return nil, err
	}
	timeout := time.Duration(min(max(req.QueryTimeout, 0), math.MaxInt32)) * time.Second
	op, err := found.Execute(ctx, session.Statement{Text: req.Statement, Overlay: req.ConfOverlay, Timeout: timeout})
	if err != nil || req.RunAsync {
		return op, err
	}
	if outcome := op.Wait(ctx); outcome.State != session.Finished {
		op.Close() // The client gets no handle to close it with.
		return nil, cmp.Or(outcome.Err, ctx.Err())
	}
	return op, nil
}

func (s *service) GetOperationStatus(ctx context.Context, req *hs2.TGetOperationStatusReq) (*hs2.TGetOperationStatusResp, error) {
	op, err := s.operation(ctx, req)
	if err != nil {
		return &hs2.TGetOperationStatusResp{Status: status(err)}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, pollWait)
	defer cancel()
	now := op.Wait(ctx)
	if now.State == session.TimedOut && protocolOf(op.Session) < timedOutSince {
		now.State = session.Canceled
	}
	reply := &hs2.TGetOperationStatusResp{
		Status: status(nil), OperationState: new(states[now.State]), HasResultSet: new(op.Columns() != nil),
		OperationStarted: new(now.Started.UnixMilli()),
	}
	if now.State != session.Running {
		reply.OperationCompleted, reply.NumModifiedRows = new(now.Completed.UnixMilli()), &now.RowsModified
	}
	if now.Err != nil {
		failure := statementStatus(now.Err)
		reply.SqlState, reply.ErrorCode, reply.ErrorMessage = failure.SqlState, failure.ErrorCode, failure.ErrorMessage
	}
	if req.GetGetProgressUpdate() {
		// There are no vertices for beeline to draw, but other clients read the fraction.
		reply.ProgressUpdateResponse = &hs2.TProgressUpdateResp{
			Status: hs2.TJobExecutionStatus_NOT_AVAILABLE, ProgressedPercentage: now.Progress, StartTime: now.Started.UnixMilli(),
		}
	}
	return reply, nil
}

func (s *service) GetQueryId(ctx context.Context, req *hs2.TGetQueryIdReq) (*hs2.TGetQueryIdResp, error) { //nolint:staticcheck // The API's spelling.
	op, err := s.operation(ctx, req)
	if err != nil {
		return &hs2.TGetQueryIdResp{}, nil // The reply has no status. JDBC takes an empty name for none.
	}
	return &hs2.TGetQueryIdResp{QueryId: op.QueryID()}, nil
}

func (s *service) CancelOperation(ctx context.Context, req *hs2.TCancelOperationReq) (*hs2.TCancelOperationResp, error) {
	op, err := s.operation(ctx, req)
	if err == nil {
		op.Cancel()
	}
	return &hs2.TCancelOperationResp{Status: status(err)}, nil
}

func (s *service) CloseOperation(ctx context.Context, req *hs2.TCloseOperationReq) (*hs2.TCloseOperationResp, error) {
	op, err := s.operation(ctx, req)
	if err == nil {
		op.Close()
	}
	return &hs2.TCloseOperationResp{Status: status(err)}, nil
}

func (s *service) GetResultSetMetadata(ctx context.Context, req *hs2.TGetResultSetMetadataReq) (*hs2.TGetResultSetMetadataResp, error) {
	op, err := s.operation(ctx, req)
	if err != nil {
		return &hs2.TGetResultSetMetadataResp{Status: status(err)}, nil
	}
	return &hs2.TGetResultSetMetadataResp{Status: status(nil), Schema: schemaOf(op.Columns(), op.Session)}, nil
}
