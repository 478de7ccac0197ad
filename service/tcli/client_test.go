package tcli

import (
	"context"
	"fmt"
	"net"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/service/listener"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/settings"
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// A testServer is the whole stack on a loopback port.
type testServer struct {
	address  string
	sessions *session.Manager
}

// startServer takes settings as key=value.
func startServer(t *testing.T, pairs ...string) *testServer {
	var values settings.Values
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		values = must(values.With(key, value))
	}
	runtime := must(driver.Open(t.Context(), driver.Config{Config: catalog.Config{DataDir: t.TempDir()}, Settings: values}))
	l, open := must(net.Listen("tcp", "127.0.0.1:0")), &auth.Authenticator{}
	s := &testServer{address: l.Addr().String(), sessions: session.NewManager(runtime)}
	var workers sync.WaitGroup
	workers.Go(func() {
		(&listener.Server{Processor: NewProcessor(s.sessions, open), Auth: open}).Serve(t.Context(), l)
	})
	workers.Go(func() { s.sessions.Run(t.Context(), settings.SessionCheckInterval.Get(values)) })
	t.Cleanup(func() { workers.Wait(); must(0, runtime.Close()) })
	return s
}

// A client makes raw calls in one session.
type client struct {
	*hs2.TCLIServiceClient
	t       *testing.T
	ctx     context.Context
	conn    net.Conn
	session *hs2.TSessionHandle
}

var binaryProtocol, compactProtocol = thrift.NewTBinaryProtocolFactoryConf(nil), thrift.NewTCompactProtocolFactoryConf(nil)

func (s *testServer) dial(t *testing.T, protocol thrift.TProtocolFactory) *client {
	conn := must(net.Dial("tcp", s.address))
	t.Cleanup(func() { conn.Close() })
	p := protocol.GetProtocol(thrift.NewStreamTransportRW(conn))
	return &client{TCLIServiceClient: hs2.NewTCLIServiceClient(thrift.NewTStandardClient(p, p)), t: t, ctx: t.Context(), conn: conn}
}

func (s *testServer) connect(t *testing.T) *client {
	return s.dial(t, binaryProtocol).open(newestProtocol, nil)
}

func (c *client) open(version hs2.TProtocolVersion, configuration map[string]string) *client {
	reply := must(c.OpenSession(c.ctx, &hs2.TOpenSessionReq{ClientProtocol: version, Configuration: configuration}))
	if c.expectSuccess(reply.Status); reply.ServerProtocolVersion != min(version, newestProtocol) {
		c.t.Errorf("asked for %v, got %v", version, reply.ServerProtocolVersion)
	}
	c.session = reply.SessionHandle
	return c
}

func (c *client) expectSuccess(status *hs2.TStatus) {
	c.t.Helper()
	if !reflect.DeepEqual(status, &hs2.TStatus{}) {
		c.t.Fatalf("got %v: %s", status.StatusCode, status.GetErrorMessage())
	}
}

func (c *client) expectFailure(status *hs2.TStatus, want string) {
	c.t.Helper()
	got := fmt.Sprintf("%s %d %s", status.GetSqlState(), status.GetErrorCode(), status.GetErrorMessage())
	if status.StatusCode != hs2.TStatusCode_ERROR_STATUS || !strings.Contains(got, want) {
		c.t.Errorf("got %v: %.500s, want %q", status.StatusCode, got, want)
	}
}

func (c *client) send(req hs2.TExecuteStatementReq) *hs2.TExecuteStatementResp {
	req.SessionHandle = c.session
	return must(c.ExecuteStatement(c.ctx, &req))
}

// run returns the handle of the last statement.
func (c *client) run(statements ...string) (op *hs2.TOperationHandle) {
	c.t.Helper()
	for _, statement := range statements {
		op = c.handle(c.send(hs2.TExecuteStatementReq{Statement: statement}))
	}
	return op
}

func (c *client) start(statement string) *hs2.TOperationHandle {
	c.t.Helper()
	return c.handle(c.send(hs2.TExecuteStatementReq{Statement: statement, RunAsync: true}))
}

type operationReply interface {
	GetStatus() *hs2.TStatus
	GetOperationHandle() *hs2.TOperationHandle
}

func (c *client) handle(reply operationReply) *hs2.TOperationHandle {
	c.t.Helper()
	c.expectSuccess(reply.GetStatus())
	return reply.GetOperationHandle()
}

func (c *client) status(op *hs2.TOperationHandle) *hs2.TGetOperationStatusResp {
	return must(c.GetOperationStatus(c.ctx, &hs2.TGetOperationStatusReq{OperationHandle: op}))
}

func (c *client) await(op *hs2.TOperationHandle) *hs2.TGetOperationStatusResp {
	for {
		if reply := c.status(op); !reply.IsSetOperationState() || reply.GetOperationState() != hs2.TOperationState_RUNNING_STATE {
			return reply
		}
	}
}

func (c *client) fetch(op *hs2.TOperationHandle, from hs2.TFetchOrientation, maxRows int64) *hs2.TFetchResultsResp {
	return must(c.FetchResults(c.ctx, &hs2.TFetchResultsReq{OperationHandle: op, Orientation: from, MaxRows: maxRows}))
}

// rows returns the next page, in either of its forms, as text.
func (c *client) rows(reply *hs2.TFetchResultsResp) (rows []string) {
	c.t.Helper()
	c.expectSuccess(reply.Status)
	for _, row := range reply.Results.Rows {
		var cells []string
		for _, cell := range row.ColVals {
			cells = append(cells, textOf(member(cell).FieldByName("Value").Elem()))
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	for i, column := range reply.Results.Columns {
		values, nulls := member(column).FieldByName("Values"), member(column).FieldByName("Nulls").Bytes()
		for row := range values.Len() {
			cell := values.Index(row)
			if row/8 < len(nulls) && nulls[row/8]>>(row%8)&1 == 1 {
				cell = reflect.Value{}
			}
			if i == 0 {
				rows = append(rows, textOf(cell))
			} else {
				rows[row] += "|" + textOf(cell)
			}
		}
	}
	return rows
}

// member returns the field of a Thrift union that is set.
func member(union any) reflect.Value {
	for _, field := range reflect.ValueOf(union).Elem().Fields() {
		if !field.IsNil() {
			return field.Elem()
		}
	}
	panic("an empty union")
}

func textOf(cell reflect.Value) string {
	if !cell.IsValid() {
		return "NULL"
	} else if cell.Kind() == reflect.Slice {
		return string(cell.Bytes())
	}
	return fmt.Sprint(cell)
}

func (c *client) expectRows(op *hs2.TOperationHandle, want ...string) {
	c.t.Helper()
	if got := c.rows(c.fetch(op, hs2.TFetchOrientation_FETCH_NEXT, 0)); strings.Join(got, "\n") != strings.Join(want, "\n") {
		c.t.Errorf("got %q, want %q", got, want)
	}
}
