//go:build integration

package integration

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	hiveserver "github.com/skepdb/skep/client"
	"github.com/skepdb/skep/warehouse"
)

var kills = flag.Int("kills", 10, "how often TestTransfersSurviveKills kills the server")

// A bank has accounts in three partitions. Each teller's own row counts its transfers, in the statement that makes them.
type bank struct {
	t        *testing.T
	tellers  [3]teller
	readings atomic.Int64
}

type teller struct {
	random                  *rand.Rand
	acknowledged, attempted int64
}

const accounts, opening = 12, 1000

func TestTransfersSurviveKills(t *testing.T) {
	t.Parallel()
	var flags []string
	for _, setting := range []string{"check.interval=30ms", "delta.num.threshold=3", "cleaner.run.interval=20ms", "worker.sleep.time=20ms"} {
		flags = append(flags, "--hiveconf", "hive.compactor."+setting)
	}
	s, b := startServer(t, flags...), &bank{t: t}
	var rows []string
	for id := range accounts + len(b.tellers) {
		rows = append(rows, fmt.Sprintf("(%d, %d, 0, %d)", id, opening, id%3))
	}
	connectExactly(t, s.port).query(t,
		"create transactional table accounts (id int, balance bigint, transfers bigint) partitioned by (branch int) stored as orc",
		"insert into accounts values "+strings.Join(rows, ", "))
	random := rand.New(rand.NewPCG(1, 0))
	for i := range b.tellers {
		b.tellers[i].random = rand.New(rand.NewPCG(2, uint64(i)))
	}
	var transfers int64
	for range *kills {
		b.workUntilKilled(s, random.IntN(12), time.Duration(random.IntN(30_000))*time.Microsecond)
		s.start(t, flags...)
		if transfers = b.audit(s); t.Failed() {
			return
		}
	}
	bases := countEntries(t, s, "base_")
	t.Logf("%d kills, %d transfers, %d readings, %d bases", *kills, transfers, b.readings.Load(), bases)
	if transfers == 0 || b.readings.Load() == 0 || bases == 0 {
		t.Error("too little was done to tell")
	}
	if litter := countEntries(t, s, warehouse.StagingPrefix); litter > 0 {
		t.Errorf("%d staging folders are left", litter)
	}
}

// countEntries stops the server, and counts the names in its data directory that have a prefix.
func countEntries(t *testing.T, s *server, prefix string) (count int) {
	s.stop(t)
	check(t, filepath.WalkDir(s.data, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(entry.Name(), prefix) {
			count++
		}
		return err
	}))
	return count
}

// workUntilKilled kills the server a while after some transfers, however fast the machine is.
func (b *bank) workUntilKilled(s *server, transfers int, after time.Duration) {
	var running sync.WaitGroup
	var made atomic.Int64
	repeat := func(do func(*hiveserver.Session) error) {
		session := connectExactly(b.t, s.port).Session
		running.Go(func() {
			err := do(session)
			for err == nil {
				err = do(session)
			}
			if _, answered := errors.AsType[*hiveserver.Error](err); answered {
				b.t.Errorf("a statement failed while the server lived: %v", err)
			}
		})
	}
	for i := range b.tellers {
		repeat(func(session *hiveserver.Session) error {
			defer made.Add(1)
			return b.transfer(session, i)
		})
	}
	repeat(b.read)
	repeat(b.read)
	for deadline := time.Now().Add(time.Minute); made.Load() < int64(transfers) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(after)
	check(b.t, s.process.Process.Kill())
	_ = s.process.Wait() // It reports the signal.
	running.Wait()
}

func (b *bank) transfer(session *hiveserver.Session, number int) error {
	teller, own := &b.tellers[number], accounts+number
	from, amount := teller.random.IntN(accounts), teller.random.IntN(100)
	to := (from + 1 + teller.random.IntN(accounts-1)) % accounts
	statement := fmt.Sprintf(`update accounts set balance = balance + case id when %[1]d then -%[3]d when %[2]d then %[3]d else 0 end,
		transfers = transfers + if(id = %[4]d, 1, 0) where id in (%[1]d, %[2]d, %[4]d)`, from, to, amount, own)
	if teller.random.IntN(3) == 0 {
		statement = fmt.Sprintf(`merge into accounts a using (select %[1]d id, -%[3]d change, 0 n union all select %[2]d, %[3]d, 0 union all select %[4]d, 0, 1) c
			on a.id = c.id when matched then update set balance = balance + change, transfers = transfers + n`, from, to, amount, own)
	}
	teller.attempted++
	_, err := numbers(b.t.Context(), session, statement)
	if err == nil {
		teller.acknowledged++
	}
	return err
}

func (b *bank) read(session *hiveserver.Session) error {
	const count = accounts + int64(len(b.tellers))
	got, err := numbers(b.t.Context(), session, "select stack(2, count(*), sum(balance)) from accounts")
	if err == nil && !slices.Equal(got, []int64{count, count * opening}) {
		b.t.Errorf("a reader saw these accounts and this total: %d", got)
	} else if err == nil {
		b.readings.Add(1)
	}
	return err
}

// audit checks that each teller's acknowledged transfers are there, and at most the one more that it had in hand.
func (b *bank) audit(s *server) (total int64) {
	session := connectExactly(b.t, s.port).Session
	check(b.t, b.read(session))
	counts := must(numbers(b.t.Context(), session, fmt.Sprint("select transfers from accounts where id >= ", accounts, " order by id")))(b.t)
	for i, count := range counts {
		teller := &b.tellers[i]
		if count < teller.acknowledged || count > teller.attempted {
			b.t.Errorf("teller %d has %d transfers: %d were acknowledged, and %d attempted", i, count, teller.acknowledged, teller.attempted)
		}
		teller.acknowledged, teller.attempted, total = count, count, total+count
	}
	return total
}

// numbers runs a statement, and returns its first column if it has any.
func numbers(ctx context.Context, session *hiveserver.Session, statement string) ([]int64, error) {
	op, err := session.Execute(ctx, statement)
	for status := (hiveserver.Status{}); err == nil && !status.Finished; {
		status, err = op.Poll()
	}
	if err != nil {
		return nil, err
	}
	defer op.Close()
	if !strings.HasPrefix(statement, "select") {
		return nil, nil
	}
	var rows *batch.Batch
	columns, err := op.Fetch()
	if err == nil {
		rows, err = hiveserver.Batch(columns)
	}
	if err != nil {
		return nil, err
	}
	return rows.Columns[0].Ints, nil
}

// Hive has transactional tables only with the schema that peers/hive describes.
func TestHiveReadsWhatSkepUpdated(t *testing.T) {
	if os.Getenv("HIVE_SCHEMA") == "" {
		t.Skip("HIVE_SCHEMA is not set")
	}
	t.Parallel()
	s := startServer(t)
	// Hive hides a compaction that has the ID of one of its own aborted transactions. After a restart, Skep's are far higher.
	connectExactly(t, s.port).query(t, "create transactional table first stored as orc as select 1 n")
	s.stop(t)
	s.start(t)
	hive, skep := connectExactly(t, startHive(t)), connectExactly(t, s.port)
	database := fmt.Sprint("updated_", os.Getpid())
	hive.query(t, fmt.Sprintf("create database %s managedlocation '%s/managed'", database, s.files), "use "+database)
	defer hive.query(t, "drop database "+database+" cascade")
	create := func(name string) string {
		return fmt.Sprintf("create transactional table %s (id int, name string) partitioned by (p int) clustered by (id) into 2 buckets stored as orc location '%s/managed/%s'", name, s.files, name)
	}
	for name, last := range map[string]string{"written": "select 1", "minor": "alter table minor compact 'minor' and wait", "major": "alter table major compact 'major' and wait"} {
		skep.query(t, create(name),
			"insert into "+name+" select pos, concat('n', pos), pos % 2 from (select posexplode(split(space(99), ' '))) n",
			"update "+name+" set name = upper(name) where id % 3 = 0",
			"merge into "+name+" t using (select explode(array(4, 5, 500)) id) s on t.id = s.id when matched and s.id = 4 then delete "+
				"when matched then update set name = 'five' when not matched then insert values (s.id, 'new', 0)",
			last, "delete from "+name+" where id between 10 and 20")
		hive.query(t, create(name), "msck repair table "+name)
		read := "select row__id, * from " + name
		hive.query(t, read) // Hive takes the IDs that it has skipped to be open until a later transaction is a second old.
		time.Sleep(2 * time.Second)
		if got, want := hive.query(t, read), skep.query(t, read); len(want) != 89 || !slices.Equal(got, want) {
			t.Errorf("%s has %d rows, and as Hive reads it: %s", name, len(want), firstDifference(got, want))
		}
	}
}
