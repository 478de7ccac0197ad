package catalog

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

func TestASnapshotIsOneMomentForAllTables(t *testing.T) {
	f := newFixture(t)
	a, b := f.create(transactional(newTable("a"))), f.create(transactional(newTable("b")))
	f.must(f.write(a, WriteOptions{}, "1", ""))
	slow, _ := f.begin()
	w := slow.NewWrite()
	defer w.Abort()
	f.must(f.stage(w, a, WriteOptions{}, "2", ""))
	f.must(f.stage(w, b, WriteOptions{}, "2", ""))
	f.must(f.write(a, WriteOptions{}, "3", ""))

	reader, _ := f.begin()
	f.expect(reader, a, "1 3")
	f.must(w.Commit(t.Context()))
	f.must(f.write(b, WriteOptions{}, "4", ""))
	f.expect(reader, a, "1 3")
	f.expect(reader, b, "")

	later, _ := f.begin()
	f.expect(later, a, "1 2 3")
	f.expect(later, b, "2 4")
}

func TestTheCleanerWaitsForSnapshots(t *testing.T) {
	f := newFixture(t)
	table := f.create(transactional(newTable("t")))
	f.must(f.write(table, WriteOptions{}, "old", ""))
	reader, reading := f.begin()
	f.expect(reader, table, "old")
	f.must(f.write(table, WriteOptions{Overwrite: true}, "new", ""))

	clean := func(wantDone bool, wantFolders int) {
		t.Helper()
		done, err := f.Clean(t.Context(), table, table.AsPartition())
		f.must(err)
		folders, err := filepath.Glob(filepath.Join(f.warehouse.Root, "t", "*"))
		if f.must(err); done != wantDone || len(folders) != wantFolders {
			t.Fatalf("done is %t with folders %v", done, folders)
		}
	}
	clean(false, 2)
	f.expect(reader, table, "old")
	reading.End()
	clean(true, 1)
	reader, _ = f.begin()
	f.expect(reader, table, "new")
}

func TestAnAbortedTransactionCannotCommit(t *testing.T) {
	f := newFixture(t)
	table := f.create(transactional(newTable("t")))
	var stopped error
	transaction := f.NewTransaction(func(cause error) { stopped = cause })
	defer transaction.End()
	w := f.In(transaction).NewWrite()
	defer w.Abort()
	f.must(f.stage(w, table, WriteOptions{}, "lost", ""))
	open, _ := f.Transactions()
	f.AbortTransactions([]int64{open[0].ID})
	f.refuses(stopped, "aborted the transaction")
	f.refuses(w.Commit(t.Context()), "aborted the transaction")
	f.must(f.write(table, WriteOptions{}, "kept", ""))
	reader, _ := f.begin()
	f.expect(reader, table, "kept")
}

func TestIDsAreNotReusedAfterARestart(t *testing.T) {
	f := newFixture(t)
	table := f.create(transactional(newTable("t")))
	f.must(f.write(table, WriteOptions{}, "1", ""))
	_, before := f.Transactions()
	f.restart()
	f.must(f.write(table, WriteOptions{}, "2", ""))
	reader, _ := f.begin()
	f.expect(reader, table, "1 2")
	if _, err := os.Stat(filepath.Join(f.warehouse.Root, "t", "delta_0000002_0000002_0000")); err != nil {
		t.Error(err)
	}
	if open, _ := f.Transactions(); open[0].ID <= before {
		t.Errorf("transaction %d follows %d", open[0].ID, before)
	}
}

func TestAnOverwriteKeepsTheInsertsOfItsOwnWrite(t *testing.T) {
	f := newFixture(t)
	table := f.create(transactional(newTable("t")))
	f.must(f.write(table, WriteOptions{}, "old", ""))
	c, _ := f.begin()
	w := c.NewWrite()
	defer w.Abort()
	f.must(f.stage(w, table, WriteOptions{}, "added", ""))
	f.must(f.stage(w, table, WriteOptions{Overwrite: true}, "new", ""))
	f.must(w.Commit(t.Context()))
	reader, _ := f.begin()
	f.expect(reader, table, "added new")
}

func TestATableTakesOverTheWritesInItsFolder(t *testing.T) {
	f := newFixture(t)
	for _, folder := range []string{"base_0000004_v0000900", "delta_0000005_0000005_0000", "delta_0000006_0000006_0000"} {
		f.put(filepath.Join(f.outside, "t", folder, "bucket_00000"), folder[:len("delta_0000005")])
	}
	table := transactional(newTable("t"))
	table.Location = warehouse.URI(filepath.Join(f.outside, "t"))
	table = f.create(table)
	f.must(f.AdoptWrites(t.Context(), table, metastore.Writes{Last: 7, Aborted: []int64{5}}))
	f.restart()
	f.must(f.write(table, WriteOptions{}, "ours", ""))
	reader, _ := f.begin()
	f.expect(reader, table, "base_0000004_ delta_0000006 ours")
	_, err := f.Clean(t.Context(), table, table.AsPartition())
	f.must(err)
	for folder, want := range map[string]bool{"delta_0000005_0000005_0000": false, "delta_0000008_0000008_0000": true} {
		if found, _ := warehouse.Exists(disk, filepath.Join(f.outside, "t", folder)); found != want {
			t.Errorf("%s exists: %t", folder, found)
		}
	}
}
