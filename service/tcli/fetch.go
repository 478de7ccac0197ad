package tcli

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/session/cursor"
	"github.com/skepdb/skep/settings"
)

const (
	fetchMethod = "FetchResults"
	fetchLog    = 1
)

var pages = sync.Pool{New: func() any { return new(cursor.Page) }}

// fetch fills the page, and reports whether the client takes it as columns.
func (s *service) fetch(ctx context.Context, req *hs2.TFetchResultsReq, page *cursor.Page) (columnar bool, _ *hs2.TStatus) {
	op, err := s.operation(ctx, req)
	if err != nil {
		return false, status(err)
	}
	fromStart := req.Orientation == hs2.TFetchOrientation_FETCH_FIRST
	if !fromStart && req.Orientation != hs2.TFetchOrientation_FETCH_NEXT {
		return false, failure(hiveerr.Code{SQLState: "HY106"}, "The fetch type "+req.Orientation.String()+" is not supported for this resultset")
	}
	maxRows := min(max(settings.MaxFetchSize.Get(op.Session.Settings()), 1), math.MaxInt32)
	if req.MaxRows > 0 {
		maxRows = min(maxRows, req.MaxRows)
	}
	read := op.Fetch
	if req.FetchType == fetchLog {
		read = op.FetchLog
	}
	return protocolOf(op.Session) >= columnarSince, statementStatus(read(ctx, page, fromStart, int(maxRows)))
}

func (s *service) FetchResults(ctx context.Context, req *hs2.TFetchResultsReq) (*hs2.TFetchResultsResp, error) {
	var page cursor.Page
	columnar, outcome := s.fetch(ctx, req, &page)
	return fetchReply(outcome, &page, columnar), nil
}

func fetchReply(outcome *hs2.TStatus, page *cursor.Page, columnar bool) *hs2.TFetchResultsResp {
	reply := &hs2.TFetchResultsResp{Status: outcome}
	if outcome.StatusCode == hs2.TStatusCode_SUCCESS_STATUS {
		reply.HasMoreRows, reply.Results = new(page.Len > 0), rowSetOf(page, columnar)
	}
	return reply
}

// directFetch serves FetchResults in the binary protocol, whose lists are a page's bytes as they stand. It saves
// building a value, and making a call, for every cell.
type directFetch struct {
	service   *service
	generated thrift.TProcessorFunction
}

func (f *directFetch) Process(ctx context.Context, sequence int32, in, out thrift.TProtocol) (bool, thrift.TException) {
	if _, binary := out.(*thrift.TBinaryProtocol); !binary {
		return f.generated.Process(ctx, sequence, in, out)
	}
	var args hs2.TCLIServiceFetchResultsArgs
	if err := errors.Join(args.Read(ctx, in), in.ReadMessageEnd(ctx)); err != nil {
		return false, thrift.WrapTException(err)
	}
	page := pages.Get().(*cursor.Page)
	defer pages.Put(page)
	columnar, outcome := f.service.fetch(ctx, args.Req, page)
	err := out.WriteMessageBegin(ctx, fetchMethod, thrift.REPLY, sequence)
	if columnar && outcome.StatusCode == hs2.TStatusCode_SUCCESS_STATUS {
		err = errors.Join(err, writeColumns(out.Transport(), page))
	} else {
		err = errors.Join(err, (&hs2.TCLIServiceFetchResultsResult{Success: fetchReply(outcome, page, columnar)}).Write(ctx, out))
	}
	err = errors.Join(err, out.WriteMessageEnd(ctx), out.Flush(ctx))
	return err == nil, thrift.WrapTException(err)
}
