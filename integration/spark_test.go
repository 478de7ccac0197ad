//go:build integration

package integration

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/engine/spark/sparktest"
)

const sparkPassword = "not-for-the-log"

// serveWithSpark starts a server, and a session for each engine.
func serveWithSpark(t *testing.T, address string, flags ...string) (s *server, local, spark client) {
	url := fmt.Sprintf("jdbc:hive2://%s/;user=%s;password=%s", address, must(user.Current())(t).Username, sparkPassword)
	s = startServer(t, append([]string{"--spark-url", url}, flags...)...)
	local, spark = s.connect(t, "ann", "x"), s.connect(t, "ann", "x")
	spark.query(t, "set hive.execution.engine=spark")
	return s, local, spark
}

// noCopies makes Spark read every file itself, or refuse.
var noCopies = []string{"--hiveconf", "skep.spark.copy.limit=0"}

func engineContract(t *testing.T) string {
	return string(must(os.ReadFile("testdata/engines/contract.txt"))(t))
}

func TestEngineContract(t *testing.T) {
	t.Parallel()
	t.Run("local", func(t *testing.T) {
		s := startServer(t)
		c := s.connect(t, "ann", "x")
		c.play(t, "set hive.execution.engine=spark\n"+engineContract(t), "@DIR@", s.files)
		if plan := c.query(t, "explain select * from t"); !strings.Contains(plan, "Engine: local") {
			t.Errorf("without a cluster, the plan is\n%s", plan)
		}
	})
	t.Run("spark", func(t *testing.T) {
		s, _, spark := serveWithSpark(t, sparktest.Address(t), noCopies...)
		spark.play(t, engineContract(t), "@DIR@", s.files)
		shown := spark.query(t, "explain extended select * from t")
		if !strings.Contains(shown, "Engine: spark") || !strings.Contains(shown, "USING parquet") {
			t.Errorf("the plan is\n%s", shown)
		}
		if strings.Contains(shown+spark.query(t, "set -v")+s.log(t), sparkPassword) {
			t.Error("the password shows")
		}
		if left := must(filepath.Glob(filepath.Join(s.data, "warehouse", ".*")))(t); len(left) > 0 {
			t.Errorf("scratch files are left: %v", left)
		}
	})
}

// expectSameRows runs queries on both engines.
func expectSameRows(t *testing.T, local, spark client, queries ...string) {
	t.Helper()
	for _, query := range queries {
		want := local.query(t, query)
		if got, err := spark.try(t, query); err != nil || got != want || want == "" {
			t.Errorf("%s: %.1000v\nSpark:\n%.3000s\nlocal:\n%.3000s", query, err, got, want)
		}
	}
}

func TestSparkReadsFilesAsSkepDoes(t *testing.T) {
	t.Parallel()
	s, local, spark := serveWithSpark(t, sparktest.Address(t), noCopies...)
	t.Run("columnar", func(t *testing.T) {
		local.query(t, `create table edges stored as orc as select id, t, cast(t as date) d, cast('ab ' as char(4)) c,
				named_struct('n', id, 'times', array(t, null)) s, cast(id / 8 as float) f, cast(id / 7 as decimal(30, 20)) x, binary('\u00ff') y, map('b', id, 'a', null) m
			from (select posexplode(array(timestamp '0001-01-01 00:00:00.000000001', timestamp '1500-03-01 01:00:00', null,
				timestamp '1969-12-31 23:59:58.5', timestamp '9999-12-31 23:59:59.999999999')) as (id, t)) times`,
			"create table old stored as parquet as select * from edges",
			"set hive.parquet.write.int64.timestamp=true",
			"create table counted stored as parquet as select id, t from edges where id in (2, 3)",
			"insert into edges (id, t, d) values (9, '1582-10-10 01:02:03', '1582-10-10')",
			"alter table old change id id bigint", "alter table old add columns (added string)", "alter table old change c c char(1)",
			"insert into old (id, added) values (5000000000, 'new')")
		expectSameRows(t, local, spark, "select * from edges order by id", "select * from old order by id", "select * from counted order by id")
		local.query(t, "alter table old change f f string")
		spark.play(t, "select f from old !! a column of type float as string")
	})
	t.Run("text", func(t *testing.T) {
		const lines = "\uFEFFid|not data\n1|a\\|b\\n\\\\|1.9|TRUE|2020-1-2x|k:1,k:2,\\N:3,j|1,x,2\r\n\n2|\\N| 1|yes|2020-02-30||,\r3|\xff\"|-0|false|\\N|\\N|\\N|more"
		s.writeFile(t, "text/a", lines)
		s.writeFile(t, "text/b", strings.ReplaceAll(lines, "\n1|", "\n4|"))
		for i, escape := range []string{"", `escaped by '\\'`} {
			local.query(t, fmt.Sprintf(`create external table text%d (id int, s string, n tinyint, b boolean, d date, m map<string, int>, r struct<a: int, b: string>)
				row format delimited fields terminated by '|' %s collection items terminated by ',' map keys terminated by ':'
				location '%s/text' tblproperties ('skip.header.line.count' = '%[1]d')`, i, escape, s.files))
			expectSameRows(t, local, spark, fmt.Sprintf("select *, input__file__name f from text%d order by id, s, f", i))
		}
	})
	t.Run("paths", func(t *testing.T) {
		names := []string{"a,b{c}[1]*?/f,1", "a,b{c}[1]*?/f\\2", "ab1/k=7/é $x+%41", "t:1/f", "'", "b/f"}
		for i, name := range names {
			s.writeFile(t, "odd{1}/"+name, fmt.Sprintln(i))
		}
		s.writeFile(t, "odd{1}/b/_hidden", "99")
		s.writeFile(t, "elsewhere/k=1/f", "100")
		check(t, os.Rename(filepath.Join(s.files, "odd{1}/t:1"), filepath.Join(s.files, "t:1")))
		local.query(t, "create external table odd (n int) partitioned by (k int)", strings.ReplaceAll(
			"alter table odd add partition (k=2) location '@/odd{1}' partition (k=3) location '@/elsewhere/k=1' partition (k=4) location '@/t:1'", "@", s.files))
		expectSameRows(t, local, spark, "select n, k, input__file__name f from odd order by n", "select sum(n) s from odd")
	})
	t.Run("transactional", func(t *testing.T) {
		local.query(t, "set hive.support.concurrency=true", "set hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
			"create transactional table ledger (n int, s string) partitioned by (k int) stored as orc",
			"insert into ledger values (1, 'a', 1), (2, 'b', 1), (3, 'c', 2), (4, 'd', 2), (5, 'e', 3)", "delete from ledger where n = 1")
		spark.query(t, "update ledger set s = 'new' where n = 4")
		spark.play(t, "select * from ledger order by n -> 2 b 1|3 c 2|4 new 2|5 e 3")
		expectSameRows(t, local, spark, "select row__id r, k from ledger order by n", "select count(*) n from ledger")
	})
	t.Run("refused", func(t *testing.T) {
		local.query(t, "create table records stored as avro as select 1 n")
		spark.play(t, "select * from records !! AvroContainerInputFormat, in more than skep.spark.copy.limit of default.records, is not supported")
	})
}

func TestSparkIsGivenCopiesOfWhatItCannotRead(t *testing.T) {
	t.Parallel()
	_, _, spark := serveWithSpark(t, sparktest.Address(t))
	spark.play(t, `
		create table records stored as avro as select 1 n
		create temporary table mine as select 1 n, 'x' s
		create table nested stored as orc as select map('b', array(n), 'a', if(n = 1, null, array(2))) m from records
		select m from nested -> {"b":[1],"a":null}
		select s, records.block__offset__inside__file >= 0 o from records join mine on records.n = mine.n -> x true
		create table many stored as parquet as select stack(1, 0) n
		insert into many values `+strings.Join(slices.Repeat([]string{"(1)"}, 6000), ",")+`
		select sum(n) s from many -> 6000`)
}

func TestLargeScansGoToSpark(t *testing.T) {
	t.Parallel()
	s, c, _ := serveWithSpark(t, sparktest.Address(t), "--hiveconf", "skep.spark.threshold=1Mb")
	const rows, width = 40_000, 1000 // The result is too large for Spark's server to give.
	var lines strings.Builder
	for n := range rows {
		fmt.Fprintf(&lines, "%d\x01%s\n", n, strings.Repeat("x", width))
	}
	s.writeFile(t, "large/f", lines.String())
	c.query(t, "create external table large (n int, s string) location '"+s.files+"/large'", "create table small as select 1 n")
	for query, engine := range map[string]string{
		"select count(*) from large": "spark", "select * from small": "local", "select n from large limit 1, 2147483647": "local",
	} {
		if plan := c.query(t, "explain "+query); !strings.Contains(plan, "Engine: "+engine) {
			t.Errorf("%s should run on %s:\n%s", query, engine, plan)
		}
	}
	// The last has SQL, for which Spark then has no plan.
	c.play(t, `
		create table sorted as select n from large order by n desc
		select n from sorted limit 2 offset 39998 -> 1|0
		select count(*) n from (select map(n % 2, 1) m from large intersect select map(1, 1)) s -> 1`)
}
