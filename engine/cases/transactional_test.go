package cases

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/engine/transaction"
	"github.com/skepdb/skep/settings"
)

// rowsOf runs statements that must succeed, and returns the rows of the last, sorted.
func rowsOf(t *testing.T, session *driver.Driver, statements ...string) (rows []string) {
	t.Helper()
	for _, statement := range statements {
		if rows = answer(t.Context(), session, statement); len(rows) > 0 && strings.HasPrefix(rows[0], "ERROR") {
			t.Fatalf("%s: %s", statement, rows[0])
		}
	}
	return slices.Sorted(slices.Values(rows[min(1, len(rows)):]))
}

func expectRows(t *testing.T, session *driver.Driver, query string, want ...string) {
	t.Helper()
	if got := rowsOf(t, session, query); !slices.Equal(got, want) {
		t.Fatalf("%s gives\n%.2000q, want\n%.2000q", query, got, want)
	}
}

// A tableModel is what table t should hold: for each id a value, from which its other columns follow.
type tableModel struct {
	*rand.Rand
	values map[int]int
	nextID int
}

const modelColumns = "%[1]s, %[2]s, array(concat('v', %[2]s), 'x'), named_struct('m', map(%[2]s, %[1]s))"

// step changes the model at random, and returns the statement that does the same and the rows that it counts.
func (m *tableModel) step() (statement string, count int) {
	divisor := 2 + m.IntN(9)
	remainder := m.IntN(divisor)
	where := fmt.Sprintf("id %% %d = %d", divisor, remainder)
	matching := func(change func(id int)) {
		for _, id := range slices.Collect(maps.Keys(m.values)) {
			if id%divisor == remainder {
				change(id)
				count++
			}
		}
	}
	const set = "v = v + 1, tags = array(concat('v', v + 1), 'x'), nest = named_struct('m', map(v + 1, t.id))"
	switch kind := m.IntN(10); {
	case kind < 3 || len(m.values) == 0:
		first := m.nextID
		for count = []int{1, 5, 2500}[m.IntN(3)]; m.nextID < first+count; m.nextID++ {
			m.values[m.nextID] = 0
		}
		return fmt.Sprintf("insert into t select "+modelColumns+", id %% 2 from (select pos + %[3]d id from (select posexplode(split(space(%[4]d), ' '))) n) n",
			"id", "0", first, count-1), count
	case kind < 5:
		matching(func(id int) { m.values[id]++ })
		return "update t set " + set + " where " + where, count
	case kind < 7:
		matching(func(id int) { delete(m.values, id) })
		return "delete from t where " + where, count
	case kind < 9:
		matching(func(id int) {
			if m.values[id]++; id%3 == 0 {
				delete(m.values, id)
			}
		})
		m.values[m.nextID], m.nextID = 7, m.nextID+1
		return fmt.Sprintf("merge into t using (select id k from t where %[3]s union all select %[4]d) s on t.id = k when matched and k %% 3 = 0 then delete "+
			"when matched then update set %[5]s when not matched then insert values ("+modelColumns+", k %% 2)", "k", "7", where, m.nextID-1, set), count + 1
	}
	return "insert overwrite table t select * from t", len(m.values)
}

func (m *tableModel) rows(from int) (rows []string) {
	for id, v := range m.values {
		if id >= from {
			rows = append(rows, fmt.Sprintf("%d\t%d\t\"v%[2]d\"\t%[1]d", id, v))
		}
	}
	slices.Sort(rows)
	return rows
}

func TestTransactionalTablesFollowAModel(t *testing.T) {
	const columns = "create transactional table t (id int, v int, tags array<string>, nest struct<m:map<int,int>>"
	for seed, create := range []string{
		columns + ", p int) stored as orc tblproperties ('orc.row.index.stride'='1000', 'orc.stripe.size'='10000')",
		columns + ") partitioned by (p int) clustered by (id) into 3 buckets stored as orc",
	} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			session := open(t, t.TempDir())
			m := &tableModel{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), values: map[int]int{}}
			rowsOf(t, session, create)
			for range 24 {
				statement, count := m.step()
				x, err := session.Compile(t.Context(), statement, driver.Options{})
				must(t, err)
				_, err = x.Run(t.Context())
				if x.Close(); err != nil || x.RowsModified() != int64(count) {
					t.Fatalf("%s: changed %d rows, want %d: %v", statement, x.RowsModified(), count, err)
				}
				if kind := m.IntN(6); kind < 2 {
					before := rowsOf(t, session, "select row__id, * from t")
					rowsOf(t, session, "alter table t compact '"+[]string{"minor", "major"}[kind]+"' and wait")
					expectRows(t, session, "select row__id, * from t", before...)
				}
				from := m.IntN(2) * m.IntN(m.nextID)
				expectRows(t, session, fmt.Sprint("select id, v, tags[0], nest.m[v] from t where id >= ", from), m.rows(from)...)
				expectRows(t, session, "select count(*) from t", fmt.Sprint(len(m.values)))
			}
		})
	}
}

func TestInsertOnlyTablesKeepTheirRowsThroughCompaction(t *testing.T) {
	session := open(t, t.TempDir())
	for _, format := range []string{"textfile", "orc", "parquet", "avro"} {
		rowsOf(t, session, "drop table if exists t",
			"create table t (n int, ts timestamp) stored as "+format+" tblproperties ('transactional'='true', 'transactional_properties'='insert_only')")
		var want []string
		for n, kind := range []string{"", "minor", "", "major", "major"} {
			rowsOf(t, session, fmt.Sprintf("insert into t values (%d, '1500-01-01 02:03:04.5')", n))
			if want = append(want, fmt.Sprintf("%d\t\"1500-01-01 02:03:04.5\"", n)); kind != "" {
				rowsOf(t, session, "alter table t compact '"+kind+"' and wait")
				expectRows(t, session, "select count(distinct regexp_extract(input__file__name, '.*/', 0)) from t where input__file__name rlike '_v\\\\d+/'", "1")
			}
			expectRows(t, session, "select * from t", want...)
		}
	}
}

func TestAnUpdateFindsAPartitionHoweverItIsSpelled(t *testing.T) {
	session := open(t, t.TempDir())
	rowsOf(t, session, "create transactional table t (n int) partitioned by (m int) stored as orc", "insert into t values (1, 1), (2, null)")
	table, err := session.Catalog().Table(t.Context(), "default", "t")
	must(t, err)
	must(t, session.Catalog().RenamePartition(t.Context(), table, []string{"1"}, []string{"01"}))
	rowsOf(t, session, "update t set n = n + 10")
	expectRows(t, session, "select * from t", "11\t1", "12\tNULL")
	expectRows(t, session, "show partitions t", `"m=01"`, `"m=__HIVE_DEFAULT_PARTITION__"`)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never saw " + what)
		}
	}
}

func TestTheCompactorSparesAnOpenReader(t *testing.T) {
	folder := t.TempDir()
	session := open(t, folder)
	values, err := settings.Values{}.With(settings.InitiatorInterval.Name, "5ms")
	must(t, err)
	values, err = values.With(settings.CleanerInterval.Name, "5ms")
	must(t, err)
	defer transaction.StartCompactor(session.Catalog(), values)()
	state := func(want string) func() bool {
		return func() bool { return len(rowsOf(t, session, "show compactions t type 'major' status '"+want+"'")) == 1 }
	}
	rowsOf(t, session, "create transactional table t (n int) stored as orc location '"+folder+"/t'")
	for n := range 10 {
		rowsOf(t, session, fmt.Sprintf("insert into t values (%d)", n))
	}
	reader, err := session.Compile(t.Context(), "select n from t", driver.Options{})
	must(t, err)
	defer reader.Close()
	rows, err := reader.Run(t.Context())
	must(t, err)
	expectRows(t, session, "show compactions")

	rowsOf(t, session, "delete from t where n < 5") // the eleventh delta
	eventually(t, "a compaction", state("ready for cleaning"))
	time.Sleep(50 * time.Millisecond) // The cleaner has its turns.
	_, err = os.Stat(filepath.Join(folder, "t", "delta_0000001_0000001_0000"))
	must(t, err)
	count := 0
	must(t, task.Drain(rows, func(b *batch.Batch) error { count += b.Len; return nil }))
	if reader.Close(); count != 10 {
		t.Errorf("the reader got %d rows", count)
	}

	eventually(t, "the cleaner", state("succeeded"))
	if left, _ := filepath.Glob(filepath.Join(folder, "t", "*")); len(left) != 1 || !strings.Contains(left[0], "base_0000011_v") {
		t.Errorf("the table has %q", left)
	}
	expectRows(t, session, "select sum(n) from t", "35")
}

func TestWritersDoNotWaitForAReader(t *testing.T) {
	session := open(t, t.TempDir())
	rowsOf(t, session, "create transactional table t stored as orc as select 1 n", "set hive.lock.numretries=1", "set hive.lock.sleep.between.retries=1ms")
	reader, err := session.Compile(t.Context(), "select n from t", driver.Options{})
	must(t, err)
	defer reader.Close()
	rows, err := reader.Run(t.Context())
	must(t, err)
	rowsOf(t, session, "update t set n = 2", "insert overwrite table t values (3)", "truncate table t")
	var seen []int64
	must(t, task.Drain(rows, func(b *batch.Batch) error { seen = append(seen, b.Columns[0].Ints...); return nil }))
	if !slices.Equal(seen, []int64{1}) {
		t.Errorf("the reader saw %d", seen)
	}
	expectRows(t, session, "select * from t")
}

func TestAbortTransactionsStopsAStatement(t *testing.T) {
	session := open(t, t.TempDir())
	rowsOf(t, session, "create transactional table t (n bigint) stored as orc", "insert into t select pos from (select posexplode(split(space(9999), ' '))) n")
	ended := make(chan []string)
	go func() {
		ended <- answer(t.Context(), session, "insert into t select max(hash(a.n, b.n, c.n)) from t a, t b, t c")
	}()
	var listed []string
	eventually(t, "the transaction", func() bool { listed = rowsOf(t, session, "show transactions"); return len(listed) == 2 })
	id, _, _ := strings.Cut(listed[0], "\t")
	rowsOf(t, session, "abort transactions "+strings.Trim(id, `"`))
	if got := <-ended; len(got) != 1 || !strings.Contains(got[0], "10263") {
		t.Errorf("the statement gave %q", got)
	}
	expectRows(t, session, "select count(*) from t", "10000")
}
