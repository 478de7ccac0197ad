//go:build integration

package integration

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// get returns the status code and the body of a path on the web port.
func (s *server) get(t testing.TB, path string) (int, string) {
	t.Helper()
	return send(t, must(http.NewRequest(http.MethodGet, s.urls["web page"].String()+path, nil))(t))
}

func send(t testing.TB, request *http.Request) (int, string) {
	t.Helper()
	reply, err := http.DefaultClient.Do(request)
	check(t, err)
	defer reply.Body.Close()
	return reply.StatusCode, string(must(io.ReadAll(reply.Body))(t))
}

// awaitPage waits for a path's body to hold the text.
func (s *server) awaitPage(t testing.TB, path, text string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if _, body := s.get(t, path); strings.Contains(body, text) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%s never had %q:\n%s", path, text, body)
		}
	}
}

func TestServeRefusesByName(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	script := writeFile(t, t.TempDir(), "init.sql", "create table t (a int);\nselect b from t;")
	for flags, want := range map[string]string{
		"--data " + s.data:                        "in use by another Skep process",
		"--port " + strconv.Itoa(s.port):          "--port chooses another",
		"--web-port " + s.urls["web page"].Port(): "--web-port chooses another",
		"--hiveconf skep.sessions.max=many":       "skep.sessions.max",
		"--hiveconf novalue":                      "KEY=VALUE",
		"--nope":                                  "skep serve --help",
		"--init " + script:                        "init.sql: statement 2 (select b from t): [Error 10004]",
		"--allow-path " + s.files + " --password-file " + s.writeFile(t, "passwords", ""): "statements could read or replace",
	} {
		refused := exec.CommandContext(t.Context(), binary, append(strings.Fields("serve --data :memory: --port 0"), strings.Fields(flags)...)...)
		defer time.AfterFunc(time.Minute, func() { _ = refused.Process.Kill() }).Stop()
		if out, err := refused.CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: got %v, %s", flags, err, out)
		}
	}
}

func TestDataOutlivesTheServer(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--init", writeFile(t, t.TempDir(), "init.sql", "\ufeffcreate table t (a string);\r\n-- a comment\r\ninsert into t values ('a;b')"))
	s.stop(t)
	s.start(t)
	expectLines(t, s.connect(t, "ann", "x").query(t, "select * from t"), "a;b")
}

func TestAThrowawayServerLeavesNothing(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--data", ":memory:")
	file := s.connect(t, "ann", "x").query(t, "create table t as select 1 as a", "select input__file__name from t")
	file = filepath.Clean(strings.TrimPrefix(strings.TrimSpace(file), "file:"))
	must(os.Stat(file))(t)
	s.stop(t)
	data, _, _ := strings.Cut(file, "/warehouse/")
	if _, err := os.Stat(data); !os.IsNotExist(err) {
		t.Errorf("%s: got %v", data, err)
	}
}

func TestSIGTERMDrains(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--drain", "1m")
	locker, waiter := s.connect(t, "ann", "x"), s.connect(t, "ann", "x")
	locker.query(t, "create table t (a int)", "insert into t values (7)", "lock table t exclusive")
	waiter.query(t, "set hive.lock.numretries=2", "set hive.lock.sleep.between.retries=1s")
	s.awaitPage(t, "/readyz", "ready")
	outcome := make(chan error)
	go func() { _, err := waiter.try(t, "select * from t"); outcome <- err }()
	s.awaitPage(t, "/metrics", "skep_statements_running 1")

	check(t, s.process.Process.Signal(syscall.SIGTERM))
	s.awaitPage(t, "/readyz", "draining")
	s.awaitPage(t, "/healthz", "ok")
	if _, err := locker.try(t, "select 1"); err == nil || !strings.Contains(err.Error(), "shutting down") {
		t.Errorf("a new statement got %v", err)
	}
	if err := <-outcome; err == nil || !strings.Contains(strings.ToLower(err.Error()), "lock") {
		t.Errorf("the statement did not come to its own end: %v", err)
	}
	check(t, s.process.Wait())
}

func TestLogAndMetrics(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--log-format", "json")
	c := s.connect(t, "ann", "x")
	c.query(t, "set fs.s3a.secret.key=hunter2", "create table t (a int)", "insert into t values (1), (2)", "select * from t")
	_, _ = c.try(t, "select * from nope")
	for _, want := range []string{
		`skep_statements_total{kind="QUERY",state="finished"} 2`, `skep_statements_total{kind="UNKNOWN",state="failed"} 1`,
		"skep_rows_written_total 2", "skep_rows_fetched_total 2", "skep_sessions_open 1", "skep_engine_slots_used 0",
	} {
		s.awaitPage(t, "/metrics", want+"\n")
	}
	s.stop(t)
	var statements []string
	for line := range strings.Lines(s.log(t)) {
		var entry struct {
			Msg, User, State, Error string
			QueryID                 string `json:"query_id"`
		}
		if check(t, json.Unmarshal([]byte(line), &entry)); entry.Msg == "statement" {
			statements = append(statements, entry.User+" "+entry.State+" "+entry.QueryID[:min(len(entry.QueryID), 5)]+entry.Error)
		}
	}
	expectLines(t, strings.Join(statements, "\n"), strings.Repeat("ann finished skep_\n", 4)+"ann failed [Error 10001]: Line 1:14 Table not found 'nope'")
	if strings.Contains(s.log(t), "hunter2") {
		t.Error("the log has a secret")
	}
}

func TestVersion(t *testing.T) {
	t.Parallel()
	if out := run(t, exec.Command(binary, "version")); !strings.HasPrefix(out, "skep ") || !strings.Contains(out, "Hive 4.0.1") {
		t.Errorf("got %s", out)
	}
}
