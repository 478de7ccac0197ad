package catalog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

func TestADataDirectoryHasOneUser(t *testing.T) {
	f := newFixture(t)
	if _, err := Open(t.Context(), Config{DataDir: filepath.Join(f.root, "data")}); !errors.Is(err, ErrInUse) {
		t.Fatalf("got %v", err)
	}
}

func TestNoStatementDeletesAnotherTablesData(t *testing.T) {
	f := newFixture(t)
	outer := f.create(newTable("outer"))
	inner := newTable("inner")
	inner.Location = outer.Location + "/inner"
	inner = f.create(inner)
	f.must(f.write(outer, WriteOptions{}, "outer", ""))
	f.must(f.write(inner, WriteOptions{}, "inner", ""))

	f.refuses(f.write(outer, WriteOptions{Overwrite: true}, "new", ""), "it holds table default.inner")
	f.refuses(f.Truncate(t.Context(), outer, nil), "it holds table default.inner")
	_, err := f.NewWrite().Directory(t.Context(), f.warehouse.Root)
	f.refuses(err, "Cannot overwrite")
	f.must(f.DropTable(t.Context(), DefaultDatabase, "outer", DropOptions{}))
	f.expect(f.Catalog, outer, "inner")
}

func TestDroppingAnExternalTableLeavesItsFiles(t *testing.T) {
	f := newFixture(t)
	table := newTable("t")
	table.Type, table.Location = metastore.ExternalTable, f.outside
	table = f.create(table)
	f.must(f.write(table, WriteOptions{}, "kept", ""))
	f.must(f.DropTable(t.Context(), DefaultDatabase, "t", DropOptions{}))
	f.expect(f.Catalog, table, "kept")
}

func TestLocationsStayWithinTheAllowedRoots(t *testing.T) {
	f := newFixture(t)
	secret := filepath.Dir(f.put(filepath.Join(f.root, "secret", "file"), "secret"))
	link := filepath.Join(f.outside, "link")
	f.must(os.Symlink(secret, link))
	parts := f.create(newTable("parts", "a"))
	for _, location := range []string{secret, link, link + "/new", f.outside + "/../secret", f.outside + "x", filepath.Join(f.root, "data")} {
		table := newTable("t")
		table.Location = location
		f.refuses(f.CreateTable(t.Context(), table), "--allow-path")
		f.refuses(f.CreateDatabase(t.Context(), &metastore.Database{Name: "d", Location: location}), "--allow-path")
		_, err := f.AddPartitions(t.Context(), parts, []*metastore.Partition{{Values: []string{"1"}, Location: location}}, false)
		f.refuses(err, "--allow-path")
		_, err = f.NewWrite().Directory(t.Context(), location)
		f.refuses(err, "--allow-path")
	}
	f.must(os.Symlink(secret, filepath.Join(f.warehouse.Root, "parts", "a=1")))
	f.refuses(f.write(parts, WriteOptions{Overwrite: true}, "new", "1"), "--allow-path")
}

func TestTemporaryTablesBelongToTheirSession(t *testing.T) {
	f := newFixture(t)
	f.must(f.write(f.create(newTable("t")), WriteOptions{}, "lasting", ""))
	session := &fixture{Catalog: f.Session("ann"), t: t}
	hiding := newTable("t")
	hiding.Temporary = true
	hiding = session.create(hiding)
	f.must(session.write(hiding, WriteOptions{}, "passing", ""))
	f.expect(session.Catalog, session.get("t"), "passing")
	f.expect(f.Catalog, f.get("t"), "lasting")
	f.must(session.Close())
	f.expect(f.Catalog, hiding, "")
}

func TestAListenerVetoesAChange(t *testing.T) {
	f := newFixture(t)
	before := f.state(true)
	f.listeners = []Listener{func(_ context.Context, e metastore.Event) error { return fmt.Errorf("no %s of %s", e.Type, e.Table) }}
	f.refuses(f.write(newTable("t"), WriteOptions{Create: true}, "new", ""), "no CREATE_TABLE of t")
	if after := f.state(true); after != before {
		t.Errorf("there is now:\n%s", after)
	}
}

func TestExplicitLocksOutliveARestart(t *testing.T) {
	f := newFixture(t)
	object := lock.Object{Database: DefaultDatabase, Table: "t"}
	f.must(f.Lock(t.Context(), lock.Request{Claims: []lock.Claim{{Object: object, Mode: lock.Exclusive}}}))
	f.restart()
	reader := f.Locks().Enqueue(lock.Request{Claims: []lock.Claim{{Object: object}}})
	if reader.Granted() {
		t.Fatal("the lock is gone")
	}
	f.must(f.Unlock(t.Context(), object))
	if f.restart(); !reader.Granted() || len(f.Locks().List()) > 0 {
		t.Fatal("the lock stays")
	}
}

func TestPartitionNamesMatchAPartialSpec(t *testing.T) {
	f := newFixture(t)
	table := f.create(newTable("t", "a", "b"))
	f.must(f.write(table, WriteOptions{}, "", "1/x", "1/y", "10/x", "é:/x"))
	for spec, want := range map[[2]string][]string{
		{"1", ""}: {"a=1/b=x", "a=1/b=y"}, {"", "x"}: {"a=1/b=x", "a=10/b=x", "a=é%3A/b=x"}, {"é:", "x"}: {"a=é%3A/b=x"}, {"2", ""}: nil,
	} {
		if got, err := f.PartitionNames(t.Context(), table, spec[:]); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v", spec, got, err)
		}
	}
}

// The work that one partition costs must not depend on how many others there are.
func TestOnePartitionTakesAFixedNumberOfFileOperations(t *testing.T) {
	operations := func(partitions int) int64 {
		f := newFixture(t)
		table := f.create(newTable("t", "a"))
		templates := make([]*metastore.Partition, partitions)
		for i := range templates {
			templates[i] = &metastore.Partition{Values: []string{fmt.Sprint(i)}}
		}
		_, err := f.AddPartitions(t.Context(), table, templates, false)
		f.must(err)
		f.fs.failAt(0, false)
		f.must(f.write(table, WriteOptions{Overwrite: true}, "new", "1"))
		f.must(f.DropPartitions(t.Context(), table, []string{warehouse.PartitionName([]string{"a"}, []string{"1"})}, DropOptions{}))
		return f.fs.count.Load()
	}
	if few, many := operations(2), operations(500); few != many {
		t.Errorf("%d operations among 2 partitions, and %d among 500", few, many)
	}
}
