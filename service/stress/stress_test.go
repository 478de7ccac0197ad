// Package stress holds the test of the whole server under many sessions at once. Run it with -race too.
package stress

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/service/listener"
	"github.com/skepdb/skep/service/tcli"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/settings"
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

type server struct {
	t             *testing.T
	address, data string
	runtime       *driver.Runtime
	sessions      *session.Manager

	// appended says of each append whether it was acknowledged. One that was cut short may or may not be there.
	appended sync.Map
}

func start(t *testing.T) *server {
	slog.SetLogLoggerLevel(slog.LevelWarn)
	s := &server{t: t, data: t.TempDir()}
	values := must(settings.Values{}.With(settings.DisconnectedSessionTimeout.Name, "20ms"))
	s.runtime = must(driver.Open(t.Context(), driver.Config{Config: catalog.Config{DataDir: s.data}, Settings: values}))
	l, open := must(net.Listen("tcp", "127.0.0.1:0")), &auth.Authenticator{}
	s.address, s.sessions = l.Addr().String(), session.NewManager(s.runtime)
	var workers sync.WaitGroup
	workers.Go(func() {
		(&listener.Server{Processor: tcli.NewProcessor(s.sessions, open), Auth: open}).Serve(t.Context(), l)
	})
	workers.Go(func() { s.sessions.Run(t.Context(), 20*time.Millisecond) })
	t.Cleanup(func() { workers.Wait(); must(0, s.runtime.Close()) })
	return s
}

func (s *server) connect() *client.Session {
	return must(client.Open(s.t.Context(), client.Config{Address: s.address}))
}

// query returns rows of integers.
func query(ctx context.Context, c *client.Session, text string) (rows [][]int64, err error) {
	op, err := c.Execute(ctx, text)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, op.Close()) }()
	for status := (client.Status{}); !status.Finished; {
		if status, err = op.Poll(); err != nil {
			return nil, err
		}
	}
	if columns, err := op.Columns(); columns == nil {
		return nil, err
	}
	columns, err := op.Fetch()
	b := must(client.Batch(columns))
	for row := range b.Len {
		rows = append(rows, nil)
		for _, v := range b.Columns {
			rows[row] = append(rows[row], v.Ints[row])
		}
	}
	return rows, err
}

// abandon starts a statement, and drops the connection with its session still open.
func (s *server) abandon(text string) {
	conn := must(net.Dial("tcp", s.address))
	defer conn.Close()
	ctx, c := s.t.Context(), hs2.NewTCLIServiceClientFactory(thrift.NewStreamTransportRW(conn), thrift.NewTBinaryProtocolFactoryConf(nil))
	handle := must(c.OpenSession(ctx, &hs2.TOpenSessionReq{ClientProtocol: hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10})).SessionHandle
	must(c.ExecuteStatement(ctx, &hs2.TExecuteStatementReq{SessionHandle: handle, Statement: "create temporary table mine as select * from ten"}))
	must(c.ExecuteStatement(ctx, &hs2.TExecuteStatementReq{SessionHandle: handle, Statement: text, RunAsync: true}))
}

// Every write has a number of its own. It puts that in ten rows, over two partitions, of each table that it touches.
const (
	overwrite    = "from ten insert overwrite table whole select %[1]d, n %% 2 insert overwrite table twin select %[1]d"
	appendRows   = "insert into log select %d, n %% 2 from ten"
	readWhole    = "select count(*), count(distinct v) from (select v from whole union all select v from twin) t"
	readLog      = "select v, count(*) from log group by v"
	sessionCount = 64
	steps        = 4
)

// step does one random thing. One time in four it is cut short, and may then fail.
func (s *server) step(c *client.Session, random *rand.Rand, number int64) error {
	choices := [][]string{
		{readWhole}, {readWhole}, {readLog}, {fmt.Sprintf(overwrite, number)}, {fmt.Sprintf(appendRows, number)}, {fmt.Sprintf(appendRows, number)},
		{fmt.Sprintf("alter table whole set tblproperties ('changed'='%d')", number), "alter table log set fileformat " + []string{"sequencefile", "textfile"}[number%2]},
		{fmt.Sprintf("create table t%d as select * from log", number), fmt.Sprintf("drop table t%d", number)},
	}
	statements, ctx := choices[random.IntN(len(choices))], s.t.Context()
	isAppend := statements[0] == fmt.Sprintf(appendRows, number)
	if isAppend {
		s.appended.Store(number, false)
	}
	switch random.IntN(8) {
	case 0:
		s.abandon(statements[0])
		return nil
	case 1:
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, time.Duration(random.IntN(200))*time.Millisecond)
		defer cancel()
	}
	for _, text := range statements {
		rows, err := query(ctx, c, text)
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", text, err)
		case text == readWhole && fmt.Sprint(rows) != "[[20 1]]":
			return fmt.Errorf("saw a mix of versions: %v", rows)
		case text == readLog:
			return s.checkLog(rows)
		case isAppend:
			s.appended.Store(number, true)
		}
	}
	return nil
}

func (s *server) checkLog(rows [][]int64) error {
	for _, row := range rows {
		if _, sent := s.appended.Load(row[0]); !sent || row[1] != 10 {
			return fmt.Errorf("the log has %d rows of append %d", row[1], row[0])
		}
	}
	return nil
}

func TestManySessionsSeeWholeVersionsAndLeakNothing(t *testing.T) {
	s := start(t)
	first := s.connect()
	for _, text := range []string{
		"create table ten as select explode(array(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)) n", "create table whole (v bigint) partitioned by (p int)",
		"create table twin (v bigint) stored as parquet", "create table log (v bigint) partitioned by (p int)", fmt.Sprintf(overwrite, -1), readWhole,
	} {
		must(query(t.Context(), first, text))
	}
	goroutines := startedGoroutines()

	var users sync.WaitGroup
	for user := range sessionCount {
		users.Go(func() {
			c, random := s.connect(), rand.New(rand.NewPCG(1, uint64(user)))
			for step := range steps {
				if err := s.step(c, random, int64(user*steps+step)); err != nil {
					t.Error(err)
				}
			}
			must(0, c.Close())
		})
	}
	users.Wait()

	s.eventually("sessions", func() any { return len(s.sessions.Sessions()) - 1 }, 0)
	s.eventually("locks", func() any { return len(s.runtime.Catalog().Locks().List()) }, 0)
	s.eventually("goroutines", func() any { return max(startedGoroutines()-goroutines, 0) }, 0)
	s.eventually("files", s.litter, "")
	rows := must(query(t.Context(), first, readLog))
	must(0, s.checkLog(rows))
	for _, row := range rows {
		s.appended.Delete(row[0])
	}
	s.appended.Range(func(number, acknowledged any) bool {
		if acknowledged.(bool) {
			t.Errorf("append %d was lost", number)
		}
		return true
	})
	must(0, first.Close())
}

// startedGoroutines counts those that a go statement began. DuckDB's threads each get another for good, on their first call into Go.
func startedGoroutines() int {
	stacks := make([]byte, 16<<20)
	return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "\ncreated by ")
}

func (s *server) eventually(what string, left func() any, none any) {
	for deadline := time.Now().Add(time.Minute); left() != none; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Errorf("%s left behind: %v", what, left())
			return
		}
	}
}

// litter lists staging folders, scratch files, and the files of either that are still open.
func (s *server) litter() any {
	var found []string
	must(0, filepath.WalkDir(s.data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name()[0] == '.' || !entry.IsDir() && strings.Contains(path, "/scratch/")) {
			found = append(found, path)
		}
		return nil
	}))
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		if path, _ := os.Readlink(descriptor); strings.HasPrefix(path, s.data+"/warehouse") || strings.HasPrefix(path, s.data+"/scratch") {
			found = append(found, "open: "+path)
		}
	}
	return strings.Join(found, " ")
}

func TestIdleSessionsAreSmall(t *testing.T) {
	inUse := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapInuse + m.StackInuse)
	}
	s := start(t)
	before := inUse()
	for range 1000 {
		c := s.connect()
		must(query(t.Context(), c, "set a=b"))
		defer c.Close()
	}
	grown := (inUse() - before) >> 20 // the clients' side included
	if t.Logf("1,000 sessions take %d MiB", grown); grown >= 100 {
		t.Fail()
	}
}
