package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"

	"github.com/skepdb/skep/gen-go/hs2"
)

// A thriftClient runs each statement synchronously, so that no pause between polls is timed.
type thriftClient struct {
	ctx       context.Context
	transport thrift.TTransport
	service   *hs2.TCLIServiceClient
	session   *hs2.TSessionHandle
}

func dialThrift(ctx context.Context, address string) (client, error) {
	const maxFrame = 1 << 30
	credentials := map[string]string{"username": "bench", "password": "unused"}
	transport, err := gohive.NewTSaslTransport(thrift.NewTSocketConf(address, nil), address, "PLAIN", credentials, maxFrame)
	if err != nil {
		return nil, err
	}
	if err := transport.Open(); err != nil {
		return nil, err
	}
	c := &thriftClient{ctx: ctx, transport: transport}
	c.service = hs2.NewTCLIServiceClientFactory(transport, thrift.NewTBinaryProtocolFactoryConf(nil))
	opened, err := checked(c.service.OpenSession(ctx, &hs2.TOpenSessionReq{ClientProtocol: hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10}))
	if err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	c.session = opened.SessionHandle
	return c, nil
}

// checked adds the error that a reply's status holds.
func checked[R interface{ GetStatus() *hs2.TStatus }](reply R, err error) (R, error) {
	if err == nil && reply.GetStatus().StatusCode > hs2.TStatusCode_SUCCESS_WITH_INFO_STATUS {
		err = errors.New(reply.GetStatus().GetErrorMessage())
	}
	return reply, err
}

func (c *thriftClient) query(sql string) ([][]string, error) {
	started, err := checked(c.service.ExecuteStatement(c.ctx, &hs2.TExecuteStatementReq{SessionHandle: c.session, Statement: sql}))
	if err != nil {
		return nil, err
	}
	return c.drain(started.OperationHandle)
}

// drain fetches an operation's rows, and closes it.
func (c *thriftClient) drain(operation *hs2.TOperationHandle) (rows [][]string, err error) {
	for more := operation.HasResultSet; more; {
		page, err := checked(c.service.FetchResults(c.ctx, &hs2.TFetchResultsReq{OperationHandle: operation, MaxRows: 10_000}))
		if err != nil {
			return nil, err
		}
		first := len(rows)
		for _, column := range page.Results.Columns {
			for i, cell := range cells(column) {
				if first+i == len(rows) {
					rows = append(rows, nil)
				}
				rows[first+i] = append(rows[first+i], cell)
			}
		}
		more = len(rows) > first
	}
	_, err = checked(c.service.CloseOperation(c.ctx, &hs2.TCloseOperationReq{OperationHandle: operation}))
	return rows, err
}

func cells(c *hs2.TColumn) []string {
	switch {
	case c.BoolVal != nil:
		return texts(c.BoolVal.Values, c.BoolVal.Nulls)
	case c.ByteVal != nil:
		return texts(c.ByteVal.Values, c.ByteVal.Nulls)
	case c.I16Val != nil:
		return texts(c.I16Val.Values, c.I16Val.Nulls)
	case c.I32Val != nil:
		return texts(c.I32Val.Values, c.I32Val.Nulls)
	case c.I64Val != nil:
		return texts(c.I64Val.Values, c.I64Val.Nulls)
	case c.DoubleVal != nil:
		return texts(c.DoubleVal.Values, c.DoubleVal.Nulls)
	case c.BinaryVal != nil:
		return texts(c.BinaryVal.Values, c.BinaryVal.Nulls)
	}
	return texts(c.StringVal.Values, c.StringVal.Nulls)
}

func texts[E any](values []E, nulls []byte) []string {
	result := make([]string, len(values))
	for i, value := range values {
		if result[i] = null; i/8 >= len(nulls) || nulls[i/8]&(1<<(i%8)) == 0 {
			result[i] = fmt.Sprint(value)
		}
	}
	return result
}

// close ignores failures, as the server may have ended.
func (c *thriftClient) close() {
	_, _ = c.service.CloseSession(c.ctx, &hs2.TCloseSessionReq{SessionHandle: c.session})
	_ = c.transport.Close()
}
