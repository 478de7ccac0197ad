//go:build integration && long

package integration

import (
	"encoding/json"
	"fmt"
	"net"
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

// startPeer runs a launcher, whose arguments follow a folder and a port, until stop is called or the test ends.
func startPeer(t *testing.T, launcher []string, dir string, arguments ...string) (port int, stop func()) {
	address := freeAddress(t)
	_, number, _ := net.SplitHostPort(address)
	peer := exec.Command("../peers/"+launcher[0], append(append(launcher[1:], dir, number), arguments...)...)
	peer.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, peer.Start())
	stop = func() {
		if peer.ProcessState == nil {
			_, _ = syscall.Kill(-peer.Process.Pid, syscall.SIGKILL), peer.Wait()
		}
	}
	t.Cleanup(stop)
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if probe, err := net.Dial("tcp", address); err == nil {
			check(t, probe.Close())
			break
		}
	}
	return must(strconv.Atoi(number))(t), stop
}

// An exchange is a statement for one of two engines, and its rows.
type exchange struct {
	on              func(statement string) (string, error)
	statement, rows string
}

func converse(t *testing.T, exchanges []exchange) {
	for _, e := range exchanges {
		if got, err := e.on(e.statement); err != nil || strings.TrimSpace(got) != e.rows && e.rows != "" {
			t.Errorf("%s: got %q, %.1500v; want %q", e.statement, got, err, e.rows)
		}
	}
}

func (c client) asking(t *testing.T) func(string) (string, error) {
	return func(statement string) (string, error) { return c.try(t, statement) }
}

func TestSparkSharesTheCatalog(t *testing.T) {
	s := startServer(t)
	port, _ := startPeer(t, []string{"spark"}, s.files, s.metastorePort())
	session, skep := (&server{port: port}).connect(t, "ann", "x"), s.connect(t, "ann", "x").asking(t)
	spark := func(statement string) (string, error) {
		if strings.HasPrefix(statement, "select") {
			return session.try(t, statement)
		}
		cursor := session.Cursor() // It cannot fetch the empty result that Spark gives other statements.
		defer cursor.Close()
		cursor.Exec(t.Context(), statement)
		return "", cursor.Err
	}
	converse(t, []exchange{
		{spark, "create database shop", ""},
		{spark, "create table shop.p (n int, day string, hr int) using parquet partitioned by (day, hr)", ""},
		{spark, "insert into shop.p values (1, '2024-01', 0), (2, '2024-02', 10), (4, '2024-02', 11)", ""},
		{spark, "select sum(n) from shop.p where day like '%-02' and hr in (0, 10)", "2"},
		{spark, "alter table shop.p drop partition (day='2024-01', hr=0)", ""},
		{spark, "alter table shop.p add columns (note string)", ""},
		{skep, "select n, note, hr from shop.p order by n", "2 <nil> 10\n4 <nil> 11"},
		{spark, "create table shop.o using orc as select 1 n, array('a') tags", ""},
		{spark, "alter table shop.o rename to shop.o2", ""},
		{skep, "select n, tags[0] from shop.o2", "1 a"},
		{skep, "alter table shop.o2 rename to shop.o3", ""},
		{spark, "select n from shop.o3", "1"},
		{spark, "create table shop.c (n int, s string, k int) using csv options (header true) partitioned by (k) location '" + s.files + "/c'", ""},
		{spark, `insert into shop.c values (1, 'a,"b"', 1), (2, null, 1), (3, '', 2)`, ""},
		{skep, "select n + k, s from shop.c order by n", "2 a,\"b\"\n3 <nil>\n5"},
		{spark, "create table shop.b using parquet clustered by (n) into 2 buckets as select 5 n, named_struct('x', 1L) s", ""},
		{skep, "select n, s.x from shop.b", "5 1"},
		{skep, "create table shop.own (n int) partitioned by (day date) stored as parquet", ""},
		{skep, "insert into shop.own values (7, '2024-01-01'), (8, '2024-01-02')", ""},
		{spark, "insert into shop.own partition (day='2024-01-03') values (9)", ""},
		{spark, "select sum(n) from shop.own where day > date '2024-01-01'", "17"},
		{skep, "select sum(n) from shop.own", "24"},
		{spark, "create view shop.v as select n from shop.own", ""},
		{spark, "drop database shop cascade", ""},
		{skep, "show databases", "default"},
	})
}

// askTrino runs a statement by Trino's HTTP protocol.
func askTrino(port int, statement string) (rows string, err error) {
	request, err := http.NewRequest(http.MethodPost, fmt.Sprintf("http://127.0.0.1:%d/v1/statement", port), strings.NewReader(statement))
	for err == nil {
		request.Header.Set("X-Trino-User", "ann")
		request.Header.Set("X-Trino-Catalog", "hive")
		response, failure := http.DefaultClient.Do(request)
		if failure != nil {
			return "", failure
		}
		var page struct {
			NextURI string
			Data    [][]any
			Error   *struct{ Message string }
		}
		err = json.NewDecoder(response.Body).Decode(&page)
		response.Body.Close()
		for _, row := range page.Data {
			rows += fmt.Sprintln(row...)
		}
		if page.Error != nil {
			return "", fmt.Errorf("%s", page.Error.Message)
		} else if page.NextURI == "" {
			break
		}
		request, err = http.NewRequest(http.MethodGet, page.NextURI, nil)
	}
	return rows, err
}

func TestTrinoSharesTheCatalog(t *testing.T) {
	s := startServer(t)
	port, _ := startPeer(t, []string{"trino"}, t.TempDir(), s.metastorePort())
	trino, skep := func(statement string) (string, error) { return askTrino(port, statement) }, s.connect(t, "ann", "x").asking(t)
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		if rows, _ := trino("select count(*) from system.runtime.nodes"); rows == "1\n" {
			break
		}
	}
	converse(t, []exchange{
		{trino, "create schema shop", ""},
		{trino, "create table shop.p with (partitioned_by = array['day']) as select * from (values (1, 1.5, date '2024-01-01', 'a'), (2, -2.5, null, 'b')) t (n, price, due, day)", ""},
		{trino, "insert into shop.p values (4, 0.5, null, 'b'), (8, 0.5, null, 'c')", ""},
		{trino, "delete from shop.p where day = 'c'", ""},
		{trino, "alter table shop.p add column note varchar", ""},
		{trino, "alter table shop.p rename to shop.q", ""},
		{trino, "select sum(n) from shop.q where day = 'b'", "6"},
		{trino, "analyze shop.q", ""},
		{trino, "show stats for (select price from shop.q where day = 'b')", "price <nil> 2 0 <nil> -2.5 0.5\n<nil> <nil> <nil> <nil> 2 <nil> <nil>"},
		{skep, "select n, day from shop.q order by n", "1 a\n2 b\n4 b"},
		{trino, "create view shop.v as select n from shop.q", ""},
		{trino, "select count(*) from shop.v", "3"},
		{skep, "create table shop.own stored as parquet as select 7 n, timestamp '2024-01-01 10:00:00' t", ""},
		{skep, "analyze table shop.own compute statistics for columns", ""},
		{trino, "select n from shop.own", "7"},
		{skep, "create transactional table shop.acid (id int, n int) stored as orc", ""},
		{skep, "insert into shop.acid values (1, 1), (2, 2), (3, 4)", ""},
		{skep, "update shop.acid set n = 10 where id = 1", ""},
		{trino, "select sum(n), count(*) from shop.acid", "16 3"},
		{skep, "alter table shop.acid compact 'major' and wait", ""},
		{skep, "delete from shop.acid where id = 2", ""},
		{trino, "select sum(n), count(*) from shop.acid", "14 2"},
		{trino, "show tables from shop", "acid\nown\nq\nv"},
		{trino, "drop schema shop cascade", ""},
		{skep, "show databases", "default"},
	})
}

// Hive has transactional tables only with the schema that peers/hive describes.
func TestMigrationFromHive(t *testing.T) {
	if os.Getenv("HIVE_SCHEMA") == "" {
		t.Skip("HIVE_SCHEMA is not set")
	}
	dir := t.TempDir()
	port, stop := startPeer(t, []string{"hive", "server"}, dir)
	hive := connectExactly(t, port)
	hive.query(t, migrated.setUp...)
	rows := hive.query(t, migrated.query)
	stop()
	port, _ = startPeer(t, []string{"hive", "metastore"}, dir)
	checkMigration(t, fmt.Sprint("thrift://127.0.0.1:", port), filepath.Join(dir, "warehouse"), rows, func(program *exec.Cmd) *exec.Cmd { return program })
}
