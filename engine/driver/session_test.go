package driver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestSessionsKeepTheirOwnState(t *testing.T) {
	s := open(t)
	other := s.as("ann")
	s.do("create database d", "use d", "set hivevar:v=1", "set system:s=2", "create temporary macro twice(x int) 2 * x",
		"create temporary table t as select 5 n", "prepare p from select twice(n) + ? from t")
	s.expect("execute p using ${v}", "11")
	other.expect("select current_database(), '${v}', '${system:s}'", "default,${v},${system:s}")
	other.refuse("select twice(1)", "Invalid function")
	other.refuse("select * from d.t", "Table not found")
	other.refuse("execute p using 1", "Prepare it first")
}

func TestPreparedStatements(t *testing.T) {
	s := open(t)
	s.do("create table t (n int, s string)", "insert into t values (1, 'a'), (2, 'b''c')", "create database d",
		"prepare p from select n from t where s = ? or n > abs(?)", "use d")
	s.expect("execute p using 'a', 5", "1")
	s.expect(`execute p using 'x\' or \'1\'=\'1', 1`, "2")
	s.refuse("execute p using 'a'", "2 parameters")
	s.refuse("prepare p from select 1", "already exists")
	s.refuse("prepare q from select * from absent where n = ?", "Table not found")
	s.expectPart("explain execute p using 'a', 5", "Scan default.t")
}

func TestMacrosAreChecked(t *testing.T) {
	s := open(t)
	s.refuse("create temporary macro m(x int, x int) x", "more than once")
	s.refuse("create temporary macro m(x int, y int) x", "Expected columns [x, y] but found [x]")
	s.refuse("create temporary macro m(x int) nope(x)", "Invalid function")
	s.do("create temporary macro m(x int) x + 1", "create temporary macro m(x int) m(x)")
	s.refuse("select m(1)", "nests more than")
}

func TestOverlayLastsForOneStatement(t *testing.T) {
	s := open(t)
	const query = "select '${hiveconf:my.key}'"
	x, err := s.Compile(t.Context(), query, Options{Overlay: map[string]string{"my.key": "given"}})
	s.check(err)
	if rows, err := finish(t.Context(), x); rows != "given" {
		t.Errorf("got %q, %v", rows, err)
	}
	s.expect(query, "${hiveconf:my.key}")
	if _, err := s.Compile(t.Context(), query, Options{Overlay: map[string]string{"hive.exec.pre.hooks": "audit"}}); err == nil {
		t.Error("an overlay set a restricted key")
	}
}

func TestSecretsAndEnvironmentStayHidden(t *testing.T) {
	s := open(t, "fs.s3a.secret.key=hunter2", "my.token=hunter2", "hive.conf.hidden.list=my.token", "skep.environment.visible=PATH")
	for _, text := range []string{"set", "set -v", "set fs.s3a.secret.key", "set hiveconf:my.token", "select '${hiveconf:my.token}${hiveconf:fs.s3a.secret.key}'"} {
		if rows := s.do(text); strings.Contains(rows, "hunter2") || strings.Contains(rows, "env:HOME") {
			t.Errorf("%s shows %s", text, rows)
		}
	}
	s.expect("select '${env:PATH}', '${env:HOME}'", os.Getenv("PATH")+",${env:HOME}")
}

func TestCommandWhitelist(t *testing.T) {
	s := open(t, "hive.security.command.whitelist=set")
	s.do("set a=b", "set time zone 'Asia/Tokyo'")
	s.expect("set hive.local.time.zone", "hive.local.time.zone=Asia/Tokyo")
	s.refuse("-- a comment\ndfs -ls @DIR@", "Insufficient privileges to execute dfs")
	s.refuse("reset", "Insufficient privileges to execute reset")
}

func TestSubstitutionIsBounded(t *testing.T) {
	s := open(t, "hive.query.max.length=1Kb")
	s.do("set hivevar:a=${b}${b}${b}${b}", "set hivevar:b=${c}${c}${c}${c}", "set hivevar:c="+strings.Repeat("x", 100))
	s.refuse("select '${a}'", "hive.query.max.length")
}

func TestFileCommands(t *testing.T) {
	s := open(t)
	s.check(os.WriteFile(filepath.Join(s.dir, "a b.txt"), []byte("one\ntwo\n"), 0o600))
	s.do("dfs -mkdir -p @DIR@/x/y", "dfs -put '@DIR@/a b.txt' @DIR@/x/y/a.txt", "dfs -touchz @DIR@/x/empty", "dfs -cp @DIR@/x @DIR@/z",
		"dfs -mv @DIR@/z/y/a.txt @DIR@/z/b.txt", "dfs -chmod 640 @DIR@/z/b.txt", "dfs -test -z @DIR@/z/empty")
	s.expect("dfs -ls -R -C @DIR@/z", "@DIR@/z/b.txt|@DIR@/z/empty|@DIR@/z/y")
	s.expectPart("dfs -ls @DIR@/z/*.txt", "-rw-r-----")
	s.expect("dfs -cat @DIR@/{x/y,z}/?.txt", "one|two|one|two")
	s.expect("dfs -tail @DIR@/z/b.txt", "one|two")
	s.expect("dfs -du -s @DIR@/z", "8  8  @DIR@/z")
	s.expect("dfs -count @DIR@/z", "           2            2                  8 @DIR@/z")
	s.refuse("dfs -test -d @DIR@/z/empty", "fails the test")
	s.refuse("dfs -cp @DIR@/z/b.txt @DIR@/z/empty", "exists")
	s.refuse("dfs -rm @DIR@/z", "is a directory")
	s.do("dfs -rm -r -f @DIR@/z @DIR@/absent")
	s.expect("dfs -ls -C @DIR@", "@DIR@/a b.txt|@DIR@/x")
}

func TestFileCommandsStayInTheAllowedFolders(t *testing.T) {
	s := open(t)
	outside := t.TempDir()
	s.check(os.WriteFile(filepath.Join(outside, "private"), []byte("x"), 0o600))
	s.check(os.Symlink(outside, filepath.Join(s.dir, "link")))
	s.do("create database d")
	for _, text := range []string{
		"dfs -cat " + outside + "/private", "dfs -cat @DIR@/link/private", "dfs -touchz @DIR@/link/new", "dfs -cat " + s.data + "/catalog.db",
		"add file @DIR@/link/private", "insert overwrite directory '@DIR@/link/out' select 1",
	} {
		s.refuse(text, "--allow-path")
	}
	s.refuse("dfs -rm -r ${hiveconf:hive.metastore.warehouse.dir}/d.db", "the database d")
	s.refuse("dfs -rm -r @DIR@", "the server's own folders")
}

func TestExplain(t *testing.T) {
	s := open(t)
	s.do("create table t (n int) partitioned by (p int)", "insert into t values (1, 1), (2, 2), (3, 2)", "create table u (n int)")
	const insert = "insert overwrite table u select n from t where p > 1"
	s.expectPart("explain "+insert, "Stage-1 depends on stages: Stage-0", "Overwrite default.u", "partitions: 1: p=2")
	s.expectPart("explain vectorization detail "+insert, "STAGE PLANS:")
	s.expectPart("explain extended "+insert, "Engine SQL:", "files: 1, of 4 bytes")
	s.expectPart("explain ast "+insert, "ABSTRACT SYNTAX TREE:", "Call >")
	s.expect("explain locks "+insert, "LOCK INFORMATION:|default@t -> SHARED|default@u -> OVERWRITE")
	s.expect("explain authorization "+insert, "INPUTS: |  default@t|  default@t@p=2|OUTPUTS: |  default@u|CURRENT_USER: |  ann|OPERATION: |  QUERY")
	s.expectPart("explain analyze "+insert, "2 rows in")
	var formatted map[string]map[string]any
	if s.check(json.Unmarshal([]byte(s.do("explain formatted "+insert)), &formatted)); len(formatted["STAGE PLANS"]) != 2 {
		t.Errorf("got %v", formatted)
	}
	s.do("explain drop table u")
	s.expect("select count(*) from u", "0")
}

func TestLogGivesEachPhase(t *testing.T) {
	s := open(t)
	s.do("create table t (n int)")
	var lines []string
	x, err := s.Compile(t.Context(), "insert into t values (1), (2)", Options{Log: func(line string) { lines = append(lines, line) }})
	s.check(err)
	_, err = finish(t.Context(), x)
	s.check(err)
	want := `(?s)^INFO  : Compiling command\(queryId=` + x.QueryID() + `\): insert.*Parse: .*Analyze: .*Lock: .*Wrote 2 rows to default.t.*Stage-0: .*Stage-1: .*Completed executing`
	if log := strings.Join(lines, "\n"); !regexp.MustCompile(want).MatchString(log) || x.Progress() != 1 {
		t.Errorf("progress %v, log:\n%s", x.Progress(), log)
	}
}
