package tcli

import (
	"cmp"
	"errors"

	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/session"
)

// The codes that Hive gives the failures that have no number of their own.
var (
	runFailed = hiveerr.Code{Num: 1, SQLState: "08S01"}
	canceled  = hiveerr.Code{SQLState: "HY008"}
	timedOut  = hiveerr.Code{SQLState: "HYT00"}
)

func failure(code hiveerr.Code, message string) *hs2.TStatus {
	return &hs2.TStatus{
		StatusCode: hs2.TStatusCode_ERROR_STATUS, SqlState: unless(code.SQLState == "", code.SQLState),
		ErrorCode: &code.Num, ErrorMessage: &message,
	}
}

// status is the outcome of a call that is not about a statement.
func status(err error) *hs2.TStatus {
	if err == nil {
		return &hs2.TStatus{StatusCode: hs2.TStatusCode_SUCCESS_STATUS}
	}
	if coded, ok := errors.AsType[*hiveerr.Error](err); ok {
		return failure(coded.Code, err.Error())
	}
	return failure(hiveerr.Code{}, err.Error())
}

// statementStatus words a statement's failure as Hive does, since clients match on the text.
func statementStatus(err error) *hs2.TStatus {
	coded, isCoded := errors.AsType[*hiveerr.Error](err)
	switch {
	case err == nil, errors.Is(err, session.ErrInvalidSession), errors.Is(err, session.ErrInvalidOperation), errors.Is(err, session.ErrDraining):
		return status(err)
	case session.StateAfter(err) == session.Canceled:
		return failure(canceled, err.Error())
	case session.StateAfter(err) == session.TimedOut:
		return failure(timedOut, err.Error())
	case !isCoded:
		return failure(runFailed, "Error while processing statement: FAILED: Execution Error: "+err.Error())
	case coded.Class == hiveerr.ClassCommand:
		return failure(coded.Code, "Error while processing statement: "+err.Error())
	case coded.Code.SQLState == runFailed.SQLState:
		return failure(coded.Code, "Error while processing statement: FAILED: Execution Error: "+err.Error())
	}
	return failure(coded.Code, "Error while compiling statement: FAILED: "+cmp.Or(coded.Class, "SemanticException")+" "+err.Error())
}
