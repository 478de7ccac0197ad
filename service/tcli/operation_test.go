package tcli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/gen-go/hs2"
)

const (
	next, first = hs2.TFetchOrientation_FETCH_NEXT, hs2.TFetchOrientation_FETCH_FIRST
	// endless would run for days on what withDigits makes.
	endless = "select max(concat(a.n, b.n, c.n, d.n)) from thousand a, thousand b, thousand c, thousand d"
)

func withDigits(c *client) *client {
	c.run("create table digits (n int)", "insert into digits values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
		"create view thousand as select a.n * 100 + b.n * 10 + c.n as n from digits a, digits b, digits c")
	return c
}

func TestEveryVersionAndProtocolGivesTheSameRows(t *testing.T) {
	s := startServer(t)
	const query = `select true, 1Y, 2S, 3, 4L, cast(1.5 as float), 2.5D, 'é', cast('b' as binary), 1.50BD, date '2024-02-29', array(1, 2)
		union all select null, null, null, null, null, null, null, null, null, null, null, if(false, array(1), null) order by 4`
	for version := range newestProtocol + 2 {
		for _, protocol := range []thrift.TProtocolFactory{binaryProtocol, compactProtocol} {
			c := s.dial(t, protocol).open(version, nil)
			op := c.run(query)
			c.expectRows(op, "true|1|2|3|4|1.5|2.5|é|b|1.5|2024-02-29|[1,2]", strings.Repeat("NULL|", 11)+"NULL")
			end := c.fetch(op, next, 10).Results
			if wantColumns := 12 * min(int(version/columnarSince), 1); len(end.Columns) != wantColumns || len(end.Rows) != 0 {
				t.Errorf("%v ends with %v", version, end)
			}
		}
	}
}

func TestALargeResultPagesAndRewinds(t *testing.T) {
	c := withDigits(startServer(t).connect(t))
	op := c.start("select a.n * 100 + b.n as n, 'some padding' from thousand a, thousand b where b.n < 100 order by n")
	for _, size := range []int64{7777, 50000} {
		seen := 0
		for page := c.fetch(op, first, size); ; page = c.fetch(op, next, size) {
			rows := c.rows(page)
			if want := min(int(size), 10000, 100000-seen); len(rows) != want || page.Results.StartRowOffset != int64(seen) {
				t.Fatalf("after %d rows came %d at offset %d", seen, len(rows), page.Results.StartRowOffset)
			} else if want == 0 {
				break
			}
			for _, row := range rows {
				if row != strconv.Itoa(seen)+"|some padding" {
					t.Fatalf("row %d is %s", seen, row)
				}
				seen++
			}
		}
	}
	c.expectFailure(c.fetch(op, hs2.TFetchOrientation_FETCH_PRIOR, 1).Status, "HY106")
}

func TestStatusAndLog(t *testing.T) {
	c := withDigits(startServer(t).connect(t))
	op := c.start("insert into digits select * from digits where n < 3")
	if got := c.await(op); op.HasResultSet || !got.IsSetHasResultSet() || got.GetNumModifiedRows() != 3 || got.IsSetErrorMessage() {
		t.Errorf("got %v", got)
	}
	log := func() string {
		return strings.Join(c.rows(must(c.FetchResults(c.ctx, &hs2.TFetchResultsReq{OperationHandle: op, MaxRows: 100, FetchType: fetchLog}))), "\n")
	}
	id := must(c.GetQueryId(c.ctx, &hs2.TGetQueryIdReq{OperationHandle: op})).QueryId
	if lines := log(); id == "" || !strings.Contains(lines, "Completed executing command(queryId="+id+")") || log() != "" {
		t.Errorf("the log of %q is:\n%s", id, lines)
	}
}

func TestErrors(t *testing.T) {
	c := withDigits(startServer(t).connect(t))
	for statement, want := range map[string]string{
		"select * from nope":                     "42S02 10001 Error while compiling statement: FAILED: SemanticException [Error 10001]: Line 1:14 Table not found 'nope'",
		"select 1 from\n where":                  "42000 40000 Error while compiling statement: FAILED: ParseException line 2:1 ",
		"set hive.nope=1":                        "42000 1 Error while processing statement: ",
		"select " + strings.Repeat("(", 1e5):     "42000 40000",
		"select '" + strings.Repeat("x", 11<<20): "hive.query.max.length",
	} {
		c.expectFailure(c.send(hs2.TExecuteStatementReq{Statement: statement}).Status, want)
	}
	op := c.start("select assert_true(n < 5) from digits")
	if got := c.await(op); got.GetOperationState() != hs2.TOperationState_ERROR_STATE || !strings.Contains(got.GetErrorMessage(), "ASSERT_TRUE") || !got.IsSetSqlState() {
		t.Errorf("got %v: %s", got.GetOperationState(), got.GetErrorMessage())
	}
	c.expectFailure(c.fetch(op, next, 1).Status, "ASSERT_TRUE")
}

// With one slot, the last statement can run only if the others have really stopped.
func TestCancelTimeoutAndCloseStopTheWork(t *testing.T) {
	s := startServer(t, "skep.query.slots=1")
	c := withDigits(s.connect(t))
	expectState := func(c *client, op *hs2.TOperationHandle, want hs2.TOperationState) {
		t.Helper()
		if got := c.await(op); got.GetOperationState() != want {
			t.Errorf("got %v: %s, want %v", got.GetOperationState(), got.GetErrorMessage(), want)
		}
	}
	op := c.start("insert into digits " + endless)
	if state := c.status(op).GetOperationState(); state != hs2.TOperationState_RUNNING_STATE {
		t.Errorf("got %v", state)
	}
	c.expectSuccess(must(s.dial(t, compactProtocol).CancelOperation(c.ctx, &hs2.TCancelOperationReq{OperationHandle: op})).Status)
	expectState(c, op, hs2.TOperationState_CANCELED_STATE)

	expectState(c, c.handle(c.send(hs2.TExecuteStatementReq{Statement: endless, RunAsync: true, QueryTimeout: 1})), hs2.TOperationState_TIMEDOUT_STATE)
	old := s.dial(t, binaryProtocol).open(columnarSince, map[string]string{"hive.query.timeout.seconds": "200ms"})
	expectState(old, old.start(endless), hs2.TOperationState_CANCELED_STATE)
	old.expectFailure(old.send(hs2.TExecuteStatementReq{Statement: endless}).Status, "HYT00")

	other := s.connect(t)
	other.status(other.start(endless))
	other.expectSuccess(must(other.CloseSession(c.ctx, &hs2.TCloseSessionReq{SessionHandle: other.session})).Status)
	c.expectRows(c.run("select count(n) from digits"), "10")
}

func TestAClientThatLeavesASynchronousStatementStopsIt(t *testing.T) {
	s := startServer(t, "skep.query.slots=1")
	c, leaver := withDigits(s.connect(t)), s.connect(t)
	must(0, leaver.conn.SetReadDeadline(time.Now().Add(300*time.Millisecond)))
	if _, err := leaver.ExecuteStatement(c.ctx, &hs2.TExecuteStatementReq{SessionHandle: leaver.session, Statement: endless}); err == nil {
		t.Fatal("the statement ended")
	}
	leaver.conn.Close()
	c.expectRows(c.run("select count(n) from digits"), "10")
}

func TestHandles(t *testing.T) {
	s := startServer(t)
	c := s.connect(t)
	op := c.run("set hivevar:x=7", "select ${x}")
	c.conn.Close()
	other := s.dial(t, binaryProtocol)
	other.session = c.session
	other.expectRows(op, "7")
	other.expectRows(other.run("select ${hivevar:x} + 1"), "8")

	op.OperationId.Secret[0]++
	other.expectFailure(other.status(op).Status, "Invalid OperationHandle")
	op.OperationId.Secret[0]--
	other.expectSuccess(must(other.CloseSession(c.ctx, &hs2.TCloseSessionReq{SessionHandle: c.session})).Status)
	other.expectFailure(other.status(op).Status, "Invalid OperationHandle")
	other.expectFailure(other.send(hs2.TExecuteStatementReq{Statement: "select 1"}).Status, "Invalid SessionHandle")
}

func TestOpenSessionAndOverlays(t *testing.T) {
	s := startServer(t)
	s.connect(t).run("create database sales")
	c := s.dial(t, binaryProtocol).open(newestProtocol, map[string]string{
		"use:database": "sales", "set:hivevar:a": "1", "set:hiveconf:b": "2", "c": "3", "hive.server2.proxy.user": "bob",
	})
	const query = "select current_database(), current_user(), ${a}, ${hiveconf:b}, ${hiveconf:c}"
	c.expectRows(c.handle(c.send(hs2.TExecuteStatementReq{Statement: query, ConfOverlay: map[string]string{"b": "9"}})), "sales|bob|1|9|3")
	c.expectRows(c.run(query), "sales|bob|1|2|3")
	for key, want := range map[string]string{"use:database": "nope", "set:hiveconf:skep.sessions.max": "cannot modify"} {
		c.expectFailure(must(c.OpenSession(c.ctx, &hs2.TOpenSessionReq{Configuration: map[string]string{key: "nope"}})).Status, want)
	}
}

func TestIdleSessionsAndOperationsExpire(t *testing.T) {
	s := startServer(t, "hive.server2.session.check.interval=10ms", "skep.sessions.max=2")
	c := withDigits(s.connect(t))
	await := func(done func() bool) {
		for !done() {
			time.Sleep(100 * time.Millisecond) // Asking is a use, so ask less often than the timeouts.
		}
	}
	op := c.run("set hive.server2.idle.operation.timeout=50ms", "select 1")
	await(func() bool { return c.status(op).Status.StatusCode == hs2.TStatusCode_ERROR_STATUS })

	for _, key := range []string{"hive.server2.idle.session.timeout", "skep.disconnected.session.timeout"} {
		var idle *client
		await(func() bool {
			idle = s.dial(t, binaryProtocol)
			return must(idle.OpenSession(c.ctx, &hs2.TOpenSessionReq{Configuration: map[string]string{key: "50ms"}})).IsSetSessionHandle()
		})
		idle.conn.Close()
	}
	await(func() bool { return must(c.OpenSession(c.ctx, &hs2.TOpenSessionReq{})).IsSetSessionHandle() })
	c.expectFailure(must(c.OpenSession(c.ctx, &hs2.TOpenSessionReq{})).Status, "skep.sessions.max")

	running := c.start(endless)
	time.Sleep(200 * time.Millisecond)
	if state := c.status(running).GetOperationState(); state != hs2.TOperationState_RUNNING_STATE {
		t.Errorf("a running statement became %v", state)
	}
}

func TestDrainingRefusesNewWorkAndKeepsResults(t *testing.T) {
	s := startServer(t)
	c := s.connect(t)
	op := c.run("select 1")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	s.sessions.Drain(ended)
	c.expectFailure(c.send(hs2.TExecuteStatementReq{Statement: "select 2"}).Status, "shutting down")
	c.expectFailure(must(c.OpenSession(c.ctx, &hs2.TOpenSessionReq{})).Status, "shutting down")
	c.expectRows(op, "1")
}

func TestAnIdleCursorDoesNotBlockAWriter(t *testing.T) {
	s := startServer(t)
	reader := withDigits(s.connect(t))
	op := reader.run("select a.n, repeat('x', 5000) from thousand a, digits b")
	s.connect(t).run("insert overwrite table digits values (1)")
	count := 0
	for rows := -1; rows != 0; count += rows {
		rows = len(reader.rows(reader.fetch(op, next, 0)))
	}
	if count != 10000 {
		t.Errorf("the reader got %d rows", count)
	}
}

func TestOneSessionRunsStatementsFromManyConnections(t *testing.T) {
	s := startServer(t)
	owner := withDigits(s.connect(t))
	var clients sync.WaitGroup
	var want []string
	for i := range 6 {
		c := s.dial(t, binaryProtocol)
		c.session, want = owner.session, append(want, strconv.Itoa(10+i))
		clients.Go(func() {
			c.start(fmt.Sprintf("set x%d=1", i))
			defer s.sessions.Sessions()
			defer s.sessions.Queries()
			c.await(c.start(fmt.Sprintf("insert into digits values (%d)", 10+i)))
			_, _ = c.CloseOperation(c.ctx, &hs2.TCloseOperationReq{OperationHandle: c.start(endless)})
		})
	}
	clients.Wait()
	if got := owner.rows(owner.fetch(owner.run("select n from digits where n > 9 order by n"), next, 0)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
