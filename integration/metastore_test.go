//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (s *server) metastorePort() string { return s.urls["metastore"].Port() }

func expectRefusal(t *testing.T, c client, statement, part string) {
	t.Helper()
	if _, err := c.try(t, statement); err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("%s: got %v, want %q", statement, err, part)
	}
}

func TestHMSClient(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	expectLines(t, run(t, python(t, "metastore", "testdata/hms_client.py", s.metastorePort())), `
		['shop'] ann
		MANAGED_TABLE own {'Odd Key': 'é'} a number
		AlreadyExistsException: Table hive.shop.sales already exists
		NoSuchObjectException: hive.shop.none table not found
		InvalidOperationException: Database shop is not empty. One or more tables exist.
		2520
		True
		['day=d%2F0/hr=7', 'day=d%2F1/hr=7']
		[['d/3', '22'], ['d/3', '23']]
		MetaException: Error parsing partition filter: n is not a partitioning key for the table
		True
		yes
		1
		104
		['n', 'note', 'day', 'hr']
		['CREATE_DATABASE', 'CREATE_TABLE', 'ADD_PARTITION']
		TApplicationException: Invalid method name: 'get_type'`)
	expectLines(t, s.connect(t, "ann", "x").query(t, "select * from shop.sales where hr = 5"), "42 <nil> moved 5")
	s.stop(t)
	if log := s.log(t); !strings.Contains(log, "user=ann address=127.0.0.1:") || !strings.Contains(log, "call=get_table object=shop.sales") {
		t.Error("the log has no audit line")
	}
}

func TestPyIcebergLosesNoRacingCommit(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	expectLines(t, run(t, python(t, "metastore", "testdata/iceberg_client.py", s.metastorePort())), `
		data
		[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] 2
		[('lake', 'renamed')]
		TableAlreadyExistsError NoSuchTableError
		NamespaceNotEmptyError NoSuchNamespaceError`)
	expectRefusal(t, s.connect(t, "ann", "x"), "select * from lake.renamed", "The Iceberg table lake.renamed is not supported")
}

func TestHiveMetastoreClient(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	c := s.connect(t, "ann", "x")
	c.query(t, "create table model (n int, price decimal(6,2)) partitioned by (day date) skewed by (n) on (1, 2)",
		"insert into model values (1, -1.29, '2024-01-01'), (2, 3, '2024-01-01')", "analyze table model compute statistics for columns")
	expectLines(t, run(t, java(t, []string{"testdata/Metastore.java"}, "Metastore", s.urls["metastore"].String())), `
		[default, shop] A shop
		[[1], [2]]
		{[1]=somewhere} 2
		pk
		3
		2
		1
		[day=2023-12-31, day=2024-01-02]
		yes
		-1.29
		The table has been modified. The parameter value for key 'metadata_location' is 'second'. The expected was value was 'first'
		[sales]
		a.B
		[default] false`)
	expectLines(t, c.query(t, "select count(*) from model"), "0")
}

func TestHiveMetastoreClientLogsIn(t *testing.T) {
	t.Parallel()
	r := startRealm(t)
	s := startServer(t, append(r.flags(), "--proxy-user", "ann=bob")...)
	out := run(t, r.inside(java(t, []string{"testdata/MetastoreLogin.java"}, "MetastoreLogin", s.urls["metastore"].String())))
	expectLines(t, out, "ann\nbob\ntrue\n[default, first]")
}

// migrated is a catalog for any server to make, and a query of all that it holds.
var migrated = struct {
	setUp []string
	query string
}{
	[]string{
		"create database shop", "use shop",
		"create table items (id int, name string default 'none', primary key (id) disable novalidate) stored as parquet",
		"insert into items values (1, 'tea'), (2, 'jam')",
		"create transactional table sales (item int, n int) partitioned by (day string) stored as orc",
		"insert into sales partition (day='a/b') values (1, 10), (2, 20)", "update sales set n = 11 where item = 1",
		"create view named as select name, n, day from items join sales on id = item",
		"create external table far (n int) tblproperties ('table_type'='DELTA')",
	},
	"select * from shop.named",
}

// checkMigration migrates from a metastore whose files are in a folder.
func checkMigration(t *testing.T, from, files string, rows []string, inside func(*exec.Cmd) *exec.Cmd, flags ...string) {
	s := startServer(t)
	s.stop(t)
	migrate := func(more ...string) string {
		arguments := append([]string{"migrate", "--from", from, "--data", s.data, "--allow-path", files, "--database", "shop"}, flags...)
		return run(t, inside(exec.Command(binary, append(arguments, more...)...)))
	}
	const unreadable = "Not readable by SQL: shop.far: The Delta Lake table shop.far is not supported\n"
	if out := migrate("--dry-run", "--rewrite", "file:"+files+"/shop.db/items=hdfs://far/items"); !strings.Contains(out, "hdfs://far/items is outside the warehouse") {
		t.Errorf("the dry run printed %s", out)
	}
	for range 2 {
		expectLines(t, migrate(), unreadable+"Tables and views: 4 copied, of which SQL cannot read 1; 0 not copied")
	}
	s.start(t, "--allow-path", files)
	c := s.connect(t, "ann", "x")
	if got := connectExactly(t, s.port).query(t, migrated.query); len(rows) != 2 || !slices.Equal(got, rows) {
		t.Errorf("the copy has the rows %q, and the source %q", got, rows)
	}
	if out := c.query(t, "show create table shop.items"); !strings.Contains(out, "PRIMARY KEY") || !strings.Contains(out, "'none'") {
		t.Errorf("constraints are missing from %s", out)
	}
	list := func() string { return run(t, exec.Command("find", files)) }
	before := list()
	c.query(t, "alter table shop.items rename to shop.goods", "alter table shop.sales drop partition (day='a/b')", "drop database shop cascade")
	expectLines(t, list(), before)
}

func TestMigrationByKerberos(t *testing.T) {
	t.Parallel()
	files, r := t.TempDir(), startRealm(t)
	source := startServer(t, "--hiveconf", "hive.metastore.warehouse.dir="+files)
	rows := connectExactly(t, source.port).query(t, append(slices.Clone(migrated.setUp), migrated.query)...)
	source.stop(t)
	source.start(t, append(r.flags(), "--hiveconf", "hive.metastore.warehouse.dir="+files, "--hiveconf", "hive.users.in.admin.role=ann")...)
	checkMigration(t, "thrift://localhost:"+source.metastorePort(), files, rows, r.inside, "--principal", "hive/_HOST@EXAMPLE.COM")
}

func TestBackupOfALiveCatalog(t *testing.T) {
	t.Parallel()
	s, restored := startServer(t), t.TempDir()
	c, backup := s.connect(t, "ann", "x"), filepath.Join(restored, "catalog.db")
	c.query(t, "create view kept as select 7")
	run(t, exec.Command(binary, "backup", "--data", s.data, backup))
	c.query(t, "drop view kept")
	if exec.Command(binary, "backup", "--data", s.data, backup).Run() == nil {
		t.Error("a backup replaced another")
	}
	expectLines(t, startServer(t, "--data", restored).connect(t, "ann", "x").query(t, "select * from kept"), "7")
}

func TestAListenerVetoesChanges(t *testing.T) {
	t.Parallel()
	listener := writeFile(t, t.TempDir(), "listener", "#!/bin/sh\n! grep -q '\"CREATE_DATABASE\"' || { echo no new databases >&2; exit 1; }\n")
	check(t, os.Chmod(listener, 0o700))
	s := startServer(t, "--hiveconf", "hive.metastore.pre.event.listeners="+listener)
	c := s.connect(t, "ann", "x")
	c.query(t, "create table allowed (n int)")
	expectRefusal(t, c, "create database shop", "no new databases")
	if out, _ := python(t, "metastore", "testdata/hms_client.py", s.metastorePort()).CombinedOutput(); !strings.Contains(string(out), "no new databases") {
		t.Errorf("hmsclient printed %s", out)
	}
}

func TestEitherAPIAlone(t *testing.T) {
	t.Parallel()
	if s := startServer(t, "--no-metastore"); s.urls["metastore"] != nil {
		t.Error("the metastore is served")
	}
	s := startServer(t, "--metastore-only")
	if !strings.HasPrefix(s.jdbc, "thrift://") {
		t.Fatalf("the server is ready at %s", s.jdbc)
	}
	expectLines(t, run(t, exec.Command(binary, "migrate", "--from", s.jdbc, "--dry-run")),
		"Tables and views: 0 would be copied, of which SQL cannot read 0; 0 not copied")
}
