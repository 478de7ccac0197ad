package driver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestPartitionsAreNamedAsInHive(t *testing.T) {
	s := open(t)
	s.do("create table t (v int) partitioned by (a string, b int)",
		"insert into t partition (a='x', b=1) values (1)",
		"insert into t partition (a='x', b) values (2, 1), (3, null)",
		"insert into t values (4, 'a/b:c', 7), (5, '', 7)")
	s.expectFiles("t", "a=__HIVE_DEFAULT_PARTITION__/b=7/000000_0 a=a%2Fb%3Ac/b=7/000000_0 "+
		"a=x/b=1/000000_0 a=x/b=1/000000_0_copy_1 a=x/b=__HIVE_DEFAULT_PARTITION__/000000_0")
	s.do("insert overwrite table t partition (a, b) values (6, 'x', 1)",
		"insert overwrite table t partition (a='x', b=1) if not exists select 99")
	s.expect("select v from t order by v", "3|4|5|6")
	s.expect("select v from t where b is null", "3")
	s.expect("select v from t where a like 'a/%' and b + 1 = 8", "4")
}

func TestPruningKeepsWhatTheFilterPasses(t *testing.T) {
	s := open(t)
	s.do("create table flat (n int, s string, d date, i int)",
		"insert into flat values (1, 'a', '2020-01-01', 9), (2, 'a-b', '2020-01-02', 10), (4, 'a:b', null, -1), (8, 'b', '2021-01-01', null), (16, '10', '2020-01-02', 10)")
	for _, keys := range []string{"s, d, i", "d, i, s", "i, s, d"} {
		s.do("drop table if exists t", "create table t partitioned by ("+keys+") as select n, "+keys+" from flat")
		for _, filter := range []string{
			"s in ('a', 'a:b', '')", "s between 'a' and 'a-b'", "s >= 'a0'", "'a-c' > s", "s not between 'a' and 'a-b'", "s not in ('a')", "s = 10",
			"d > '2020-01-01' and d <= '2021-01-01'", "d in ('2020-01-02')", "d is null", "i > 9", "i in (9L, 10L)", "i = 10 and s < 'a'", "s = 'a' and s = 'b'",
		} {
			s.expect("select sum(n) from t where "+filter, s.do("select sum(n) from flat where "+filter))
		}
	}
}

func TestMultiInsertIsOneCommit(t *testing.T) {
	s := open(t, "hive.exec.parallel=true")
	s.do(createThousand, "create table a (n int)", "create table b (n int) partitioned by (p int)", "insert into a values (-1)")
	const insert = "from thousand insert overwrite table a select n insert overwrite directory '@DIR@/out' select max(n) " +
		"insert into b select n, n % 2 where assert_true(n < @LIMIT@) is null"
	s.refuse(strings.Replace(insert, "@LIMIT@", "999", 1), "ASSERT_TRUE")
	s.expect("select * from a", "-1")
	s.expect("dfs -ls -C @DIR@", "")
	s.expectFiles("", "a/000000_0 thousand/000000_0")

	s.do(strings.Replace(insert, "@LIMIT@", "1000", 1))
	s.expect("select (select count(*) from a), count(*), count(distinct p) from b", "1000,1000,2")
	s.expect("dfs -cat @DIR@/out/*", "999")
}

func TestMultiInsertReadsItsSourceOnce(t *testing.T) {
	s := open(t)
	s.do(createThousand, "create table a (r double)", "create table b (r double)",
		"from (select rand() r from thousand) t insert into a select r insert into b select r")
	s.expect("select count(*) from (select r from a except all select r from b) t", "0")
}

func TestOverwriteMayReadItsOwnTable(t *testing.T) {
	s := open(t)
	s.do(createThousand, "insert overwrite table thousand select n + 1 from thousand where n < 3")
	s.expect("select n from thousand order by n", "1|2|3")
	s.do("insert overwrite table thousand select n from thousand where false")
	s.expect("select count(*) from thousand", "0")
}

func TestBucketsAreHashedAndSorted(t *testing.T) {
	s := open(t)
	s.do("create table t (n int) clustered by (n) sorted by (n desc) into 3 buckets tblproperties ('bucketing_version'='1')",
		"insert into t select n from "+numbers("9")+" t")
	s.expectFiles("t", "000000_0 000001_0 000002_0")
	s.expect("dfs -cat ${hiveconf:hive.metastore.warehouse.dir}/t/000001_0", "7|4|1") // The first hash of an int is the int.
}

func TestCreateAsAppearsWholeOrNotAtAll(t *testing.T) {
	s := open(t)
	s.do(createThousand)
	s.refuse("create table t as select n from thousand where assert_true(n < 999) is null", "ASSERT_TRUE")
	s.expect("show tables", "thousand")
	s.expectFiles("", "thousand/000000_0")
	s.do("create table t partitioned by (p) stored as orc as select n, n % 2 p from thousand")
	s.expect("select p, sum(n) from t group by p order by p", "0,249500|1,250000")
}

func TestCompressedOutputIsReadBack(t *testing.T) {
	s := open(t)
	s.do("set hive.exec.compress.output=true", "set mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec", createThousand)
	s.expectFiles("thousand", "000000_0.gz")
	s.expect("select sum(n) from thousand", "499500")
}

func TestWritesKeepBasicStatistics(t *testing.T) {
	s := open(t)
	s.do("create table t (s string)", "insert into t values ('a'), ('bc')", "insert into t values ('d')")
	s.expectPart("show tblproperties t", "numFiles,2", "numRows,3", "totalSize,7")
	x := s.compile("insert overwrite table t select s from t where s > 'a'")
	if _, err := finish(t.Context(), x); err != nil || x.RowsModified() != 2 {
		t.Errorf("modified %d rows: %v", x.RowsModified(), err)
	}
	s.expectPart("show tblproperties t", "numFiles,1", "numRows,2", "totalSize,5")
}

func TestRowsJoinAPartitionInItsOwnFormat(t *testing.T) {
	s := open(t)
	s.do("create table t (n int) partitioned by (p int)", "insert into t values (1, 1)",
		"alter table t set fileformat orc", "insert into t values (2, 1), (3, 2)")
	s.expect("select * from t order by n", "1,1|2,1|3,2")
	s.expect("dfs -cat ${hiveconf:hive.metastore.warehouse.dir}/t/p=1/*", "1|2")
}

func TestImmutableTableIsFilledOnce(t *testing.T) {
	s := open(t)
	s.do("create table t (n int) partitioned by (p int) tblproperties ('immutable'='true')", "create table u (n int) tblproperties ('immutable'='true')",
		"insert into t partition (p=1) values (1)", "insert into t partition (p=2) values (1)", "insert into u values (1)", "insert overwrite table u values (2)")
	s.refuse("insert into t partition (p=1) values (2)", "10256")
	s.refuse("insert into u values (3)", "10256")
}

func TestLimitsOnPartitionsAndFiles(t *testing.T) {
	s := open(t)
	s.do(createThousand, "create table t (n int) partitioned by (p int)")
	s.refuse("insert into t select n, n from thousand", "hive.exec.max.dynamic.partitions.pernode")
	s.do("set hive.exec.max.created.files=3")
	s.refuse("insert into t select n, n % 4 from thousand", "hive.exec.max.created.files")
	s.expectFiles("t", "")
}

// With little memory, the rows of most partitions wait on disk, and each partition still gets one file.
func TestManyPartitionsInLittleMemory(t *testing.T) {
	s := open(t, "skep.write.memory=2Mb", "hive.exec.max.dynamic.partitions.pernode=1000")
	s.do(createThousand, "create table t (n int, f double, b boolean, ts timestamp, a array<string>, m map<int,struct<d:decimal(9,2)>>) partitioned by (p int) stored as orc",
		"create view v as select a.n * 1000 + b.n n, -a.n / 7 f, a.n < b.n b, cast(concat('1969-01-01 00:00:07.', a.n) as timestamp) ts, "+
			"array(cast(a.n as string), null) a, if(b.n % 7 = 0, null, map(b.n, named_struct('d', cast(a.n as decimal(9,2))))) m, b.n % 200 p "+
			"from thousand a, thousand b where a.n < 60",
		"insert into t select * from v")
	s.expect("select count(*), count(distinct input__file__name) from t", "60000,200")
	const digest = "select sum(hash(n, f, b, ts, a[0], a[1], size(m), m[n % 1000].d, p)) from "
	s.expect(digest+"t", s.do(digest+"v"))
}

func TestCanceledWriteLeavesNothing(t *testing.T) {
	s := open(t)
	s.do(createThousand, "create table t (n int)")
	ctx, cancel := context.WithCancelCause(t.Context())
	done := s.start(ctx, "insert into t select a.n + b.n + c.n + d.n from thousand a, thousand b, thousand c, thousand d")
	await(func() bool { return s.files("t") != "" })
	cause := errors.New("enough")
	cancel(cause)
	if err := <-done; !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
	s.expectFiles("t", "")
}

func BenchmarkConstantSelect(b *testing.B) {
	s := open(b)
	for b.Loop() {
		s.do("select 1")
	}
}

func BenchmarkOneRowInsert(b *testing.B) {
	s := open(b)
	s.do("create table t (a int, s string)")
	for b.Loop() {
		s.do("insert into t values (1, 'a')")
	}
}

func BenchmarkOnePartition(b *testing.B) {
	for _, count := range []int{100, 100000} {
		s := open(b)
		s.do("create table t (n int) partitioned by (d string, h int)", "insert into t values (1, '1', 99)")
		for start := 0; start < count; start += 1000 {
			var add strings.Builder
			for i := start; i < min(start+1000, count); i++ {
				fmt.Fprintf(&add, " partition (d='%d', h=%d)", i/10, i%10)
			}
			s.do("alter table t add" + add.String())
		}
		for _, filter := range []string{"d = '1' and h = 99", "d = '1' and h > 50", "h = 99", "d in ('1', 'x') and h = 99", "d >= '1' and d < '10' and h = 99"} {
			b.Run(fmt.Sprint(count, "/", filter), func(b *testing.B) {
				for b.Loop() {
					s.expect("select n from t where "+filter, "1")
				}
			})
		}
	}
}
