package catalog

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

// A faultyFS fails its nth operation. After a crash it fails every later one too, so that nothing is put back.
type faultyFS struct {
	count, nth atomic.Int64
	crash      atomic.Bool
}

func (f *faultyFS) failAt(nth int64, crash bool) {
	f.count.Store(0)
	f.nth.Store(nth)
	f.crash.Store(crash)
}

// do counts an operation, and does it unless it is to fail.
func (f *faultyFS) do(operation func() error) error {
	if n, nth := f.count.Add(1), f.nth.Load(); nth > 0 && (n == nth || n > nth && f.crash.Load()) {
		return syscall.ENOSPC
	}
	return operation()
}

func ask[T any](f *faultyFS, operation func(string) (T, error), path string) (result T, err error) {
	err = f.do(func() error {
		result, err = operation(path)
		return err
	})
	return result, err
}

var disk = warehouse.Local

func (f *faultyFS) Open(p string) (format.Content, error)   { return ask(f, disk.Open, p) }
func (f *faultyFS) Stat(p string) (fs.FileInfo, error)      { return ask(f, disk.Stat, p) }
func (f *faultyFS) ReadDir(p string) ([]fs.DirEntry, error) { return ask(f, disk.ReadDir, p) }
func (f *faultyFS) RealPath(p string) (string, error)       { return ask(f, disk.RealPath, p) }
func (f *faultyFS) Mkdir(p string) error                    { return f.do(func() error { return disk.Mkdir(p) }) }
func (f *faultyFS) Rename(a, b string) error                { return f.do(func() error { return disk.Rename(a, b) }) }
func (f *faultyFS) Link(a, b string) error                  { return f.do(func() error { return disk.Link(a, b) }) }
func (f *faultyFS) Remove(p string) error                   { return f.do(func() error { return disk.Remove(p) }) }
func (f *faultyFS) RemoveAll(p string) error                { return f.do(func() error { return disk.RemoveAll(p) }) }
func (f *faultyFS) Sync(string) error                       { return f.do(func() error { return nil }) }

func (f *faultyFS) Chmod(p string, mode fs.FileMode) error {
	return f.do(func() error { return disk.Chmod(p, mode) })
}

func (f *faultyFS) Create(p string) (io.WriteCloser, error) {
	out, err := ask(f, disk.Create, p)
	return faultyFile{out, f}, err
}

type faultyFile struct {
	io.WriteCloser
	fs *faultyFS
}

func (f faultyFile) Write(p []byte) (int, error) {
	return ask(f.fs, func(string) (int, error) { return f.WriteCloser.Write(p) }, "")
}

func (f faultyFile) Close() error {
	return errors.Join(f.WriteCloser.Close(), f.fs.do(func() error { return nil }))
}

// populate makes the tables that every scenario starts from.
func populate(f *fixture) {
	f.must(f.write(f.create(newTable("plain")), WriteOptions{}, "old", "", ""))
	f.must(f.write(f.create(newTable("parts", "a", "b")), WriteOptions{}, "old", "1/1", "1/2"))
	f.create(newTable("twin", "a", "b"))
	versioned := f.create(transactional(newTable("versioned", "a")))
	f.must(f.write(versioned, WriteOptions{}, "older", "1"))
	f.must(f.write(versioned, WriteOptions{Overwrite: true}, "old", "1"))
	f.put(filepath.Join(f.outside, "out", "stale"), "stale")
	f.put(filepath.Join(f.outside, "incoming"), "loaded")
}

var scenarios = map[string]func(*fixture) error{
	"append":    func(f *fixture) error { return f.write(f.get("plain"), WriteOptions{}, "new", "") },
	"overwrite": func(f *fixture) error { return f.write(f.get("plain"), WriteOptions{Overwrite: true}, "new", "") },
	"overwrite partitions": func(f *fixture) error {
		return f.write(f.get("parts"), WriteOptions{Overwrite: true}, "new", "1/1", "2/1")
	},
	"create as select": func(f *fixture) error {
		return f.write(newTable("made", "a"), WriteOptions{Create: true}, "new", "1", "2")
	},
	"transaction": func(f *fixture) error { return f.write(f.get("versioned"), WriteOptions{}, "new", "1", "2") },
	"clean": func(f *fixture) error {
		t := f.get("versioned")
		_, err := f.Clean(f.t.Context(), t, &metastore.Partition{Name: "a=1", Location: t.PartitionLocation("a=1")})
		return err
	},
	"table and directory": func(f *fixture) error {
		w := f.NewWrite()
		defer w.Abort()
		_, err := w.Directory(f.t.Context(), filepath.Join(f.outside, "out"))
		if err = cmp.Or(err, f.stage(w, f.get("plain"), WriteOptions{}, "new", "")); err != nil {
			return err
		}
		return w.Commit(f.t.Context())
	},
	"load": func(f *fixture) error {
		w := f.NewWrite()
		defer w.Abort()
		files, err := f.warehouse.DataFiles(filepath.Join(f.outside, "incoming"))
		if err != nil {
			return err
		}
		target, err := w.Table(f.t.Context(), f.get("plain"), WriteOptions{Overwrite: true})
		if err == nil {
			err = target.Move(nil, "incoming", files[0], files[0].Path)
		}
		if err != nil {
			return err
		}
		return w.Commit(f.t.Context())
	},
	"truncate":   func(f *fixture) error { return f.Truncate(f.t.Context(), f.get("parts"), nil) },
	"drop table": func(f *fixture) error { return f.DropTable(f.t.Context(), DefaultDatabase, "parts", DropOptions{}) },
	"drop partition": func(f *fixture) error {
		return f.DropPartitions(f.t.Context(), f.get("parts"), []string{"a=1/b=2"}, DropOptions{})
	},
	"rename table": func(f *fixture) error {
		return f.AlterTable(f.t.Context(), DefaultDatabase, "parts", AlterOptions{}, func(t *metastore.Table) error { t.Name = "renamed"; return nil })
	},
	"exchange partition": func(f *fixture) error {
		_, err := f.ExchangePartitions(f.t.Context(), f.get("parts"), f.get("twin"), []string{"1", "1"})
		return err
	},
}

func TestEveryFailureLeavesTheOldOrTheNew(t *testing.T) {
	for name, change := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			populate(f)
			before := f.state(true)
			f.fs.failAt(0, false)
			f.must(change(f))
			operations, after := f.fs.count.Load(), f.state(true)
			if before == after {
				t.Fatal("the scenario changes nothing")
			}
			f = nil
			for _, crash := range []bool{false, true} {
				for nth := int64(1); nth <= operations; nth++ {
					if f == nil {
						f = newFixture(t)
						populate(f)
					}
					if failNth(f, change, nth, crash, before, after) {
						f = nil
					}
				}
			}
		})
	}
}

// failNth tries a change with a fault, checks what that leaves, and reports whether the change was made even so.
func failNth(f *fixture, change func(*fixture) error, nth int64, crash bool, before, after string) bool {
	f.fs.failAt(nth, crash)
	err := change(f)
	f.fs.failAt(0, false)
	want := after
	if err != nil {
		want = before
	}
	check := func(when, got string) {
		if got != want {
			f.t.Fatalf("operation %d failed (crash: %t) and gave %v. %s there is:\n%s\nwant:\n%s", nth, crash, err, when, got, want)
		}
	}
	if !crash {
		check("At once", f.state(false))
	}
	f.restart()
	check("After a restart", f.state(true))
	return err == nil
}

func TestNothingIsServedUntilFilesArePutBack(t *testing.T) {
	f := newFixture(t)
	table := f.create(newTable("t"))
	f.must(f.write(table, WriteOptions{}, "old", ""))
	for nth := int64(1); f.unsettled.Load() == nil; nth++ {
		f.fs.failAt(nth, true)
		f.refuses(f.write(table, WriteOptions{Overwrite: true}, "new", ""), syscall.ENOSPC.Error())
	}
	_, err := f.Table(t.Context(), DefaultDatabase, "t")
	f.refuses(err, "cannot be put back yet")
	f.fs.failAt(0, false)
	f.expect(f.Catalog, f.get("t"), "old")
}
