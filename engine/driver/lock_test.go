package driver

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/task"
)

func TestLockTimeoutNamesTheHolder(t *testing.T) {
	s := open(t, "hive.lock.numretries=1", "hive.lock.sleep.between.retries=10ms")
	bob := s.as("bob")
	s.do("create table t (n int) partitioned by (p int)", "insert into t values (1, 1), (2, 2)", "lock table t partition (p=1) exclusive")
	s.expect("show locks t", "default@t@p=1,EXCLUSIVE")
	s.expectPart("show locks extended", "LOCK_MODE:EXPLICIT", "LOCK_QUERYSTRING:lock table t partition (p=1) exclusive")
	bob.expect("select n from t where p = 2", "2")
	bob.refuse("select n from t", "default@t@p=1 is still locked EXCLUSIVE by ann")
	bob.refuse("drop table t", "by ann")
	bob.refuse("describe t", "by ann")
	bob.do("set hive.lock.mapred.only.operation=true", "describe t")
	bob.refuse("insert into t values (3, 1)", "by ann")
	s.do("unlock table t partition (p=1)")
	s.refuse("unlock table t", "not locked")
	s.refuse("lock table t partition (p=3) shared", "10006")
	bob.expect("select count(*) from t", "2")
}

func TestWriterWaitsForReadersOnlyToCommit(t *testing.T) {
	s := open(t)
	s.do(createThousand)
	x := s.compile("select n from thousand")
	rows, err := x.Run(t.Context())
	s.check(err)
	done := s.as("bob").start(t.Context(), "insert overwrite table thousand values (1)")
	<-x.Wanted()
	read := 0
	s.check(task.Drain(rows, func(b *batch.Batch) error { read += b.Len; return nil }))
	x.Close()
	if s.check(<-done); read != 1000 {
		t.Errorf("read %d rows", read)
	}
	s.expect("select * from thousand", "1")
}

func TestStatementIsCompiledAgainAfterAChange(t *testing.T) {
	s := open(t)
	s.do("create table a (n int)", "create table b (n int)", "insert into b values (2)", "create view v as select n from a")
	throughView, insert, star, gone := s.compile("select n from v"), s.compile("insert into a values (1)"), s.compile("select * from b"), s.compile("select n from a")
	s.do("alter view v as select n from b", "alter table a set fileformat parquet", "alter table b add columns (m int)")
	if rows, err := finish(t.Context(), throughView); rows != "2" {
		t.Errorf("got %q, %v", rows, err)
	}
	_, err := finish(t.Context(), insert)
	s.check(err)
	s.expect("select n from a", "1")
	if _, err := finish(t.Context(), star); err == nil || !strings.Contains(err.Error(), "columns changed") {
		t.Errorf("got %v", err)
	}
	s.do("drop table a")
	if _, err := finish(t.Context(), gone); err == nil || !strings.Contains(err.Error(), "Table not found") {
		t.Errorf("got %v", err)
	}
}

func TestCancelInEveryPhase(t *testing.T) {
	s := open(t, "skep.query.slots=1")
	s.do(createThousand, "create table locked (n int)", "lock table locked exclusive")
	cause := errors.New("enough")
	cancelWhen := func(text string, reached func()) {
		t.Helper()
		ctx, cancel := context.WithCancelCause(t.Context())
		done := s.start(ctx, text)
		reached()
		cancel(cause)
		if err := <-done; !errors.Is(err, cause) {
			t.Errorf("%s: %v", text, err)
		}
	}
	cancelWhen("select * from locked", s.awaitWaitingLock)
	cancelWhen(endless, func() {
		await(func() bool { return s.runtime.admitted.Load() == 1 })
		cancelWhen("select count(*) from thousand", func() {
			await(func() bool { return s.runtime.queued.Load() == 1 })
			s.expect("select 1", "1") // Neither this nor SHOW needs a slot.
			s.expect("show tables", "locked|thousand")
		})
	})
	s.do("unlock table locked")

	x := s.compile("select * from thousand")
	rows, err := x.Run(t.Context())
	s.check(err)
	s.do("lock table locked shared")
	cancelWhen("insert into thousand values (1)", s.awaitWaitingLock) // to commit
	s.check(rows.Close())
	x.Close()
	s.do("unlock table locked")
	s.expectFiles("thousand", "000000_0")
}

func TestKillQuery(t *testing.T) {
	s := open(t, "hive.users.in.admin.role=carol,dave")
	s.do(createThousand, "kill query 'nothing'")
	x := s.compile(endless)
	s.as("bob").refuse("kill query '"+x.QueryID()+"'", "No privilege")
	s.as("ann").do("kill query '" + x.QueryID() + "'")
	if _, err := finish(t.Context(), x); !errors.Is(err, ErrKilled) {
		t.Errorf("by ID, before it runs: %v", err)
	}
	s.do("set hive.query.tag=nightly")
	done := s.start(t.Context(), endless)
	await(func() bool { return s.runtime.admitted.Load() == 1 })
	s.as("dave").do("kill query 'nightly'")
	if err := <-done; !errors.Is(err, ErrKilled) {
		t.Errorf("by tag, while it runs: %v", err)
	}
}
