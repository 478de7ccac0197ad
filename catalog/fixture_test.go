package catalog

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/formats"
)

// A fixture is a catalog with one allowed folder, on a file system that can be made to fail.
type fixture struct {
	*Catalog
	t       testing.TB
	root    string
	outside string
	fs      *faultyFS
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	f := &fixture{t: t, root: root, outside: filepath.Join(root, "outside"), fs: &faultyFS{}}
	f.must(err)
	f.must(os.Mkdir(f.outside, 0o700))
	f.open()
	t.Cleanup(func() { f.must(f.Close()) })
	return f
}

func (f *fixture) open() {
	c, err := Open(f.t.Context(), Config{DataDir: filepath.Join(f.root, "data"), AllowPaths: []string{f.outside}, FS: f.fs})
	f.must(err)
	f.Catalog = c
}

func (f *fixture) restart() {
	f.must(f.Close())
	f.open()
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) refuses(err error, text string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		f.t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func newTable(name string, keys ...string) *metastore.Table {
	t := &metastore.Table{Database: DefaultDatabase, Name: name, Parameters: map[string]string{}, Storage: &metastore.Storage{
		Columns: []metastore.Column{{Name: "n", Type: "int"}}, InputFormat: formats.ORCInput, OutputFormat: formats.ORCOutput,
	}}
	for _, key := range keys {
		t.PartitionKeys = append(t.PartitionKeys, metastore.Column{Name: key, Type: "string"})
	}
	return t
}

func transactional(t *metastore.Table) *metastore.Table {
	t.Parameters[metastore.Transactional] = "true"
	return t
}

func (f *fixture) create(t *metastore.Table) *metastore.Table {
	f.t.Helper()
	f.must(f.CreateTable(f.t.Context(), t))
	return f.get(t.Name)
}

func (f *fixture) get(name string) *metastore.Table {
	f.t.Helper()
	t, err := f.Table(f.t.Context(), DefaultDatabase, name)
	f.must(err)
	return t
}

// stage adds a file of one row to each partition, given by its values joined with slashes, or "" for none.
func (f *fixture) stage(w *Write, t *metastore.Table, options WriteOptions, content string, partitions ...string) error {
	target, err := w.Table(f.t.Context(), t, options)
	if err != nil {
		return err
	}
	for _, name := range partitions {
		file, err := target.Create(strings.FieldsFunc(name, func(c rune) bool { return c == '/' }), 0, "")
		if err != nil {
			return err
		}
		if _, err := file.Write([]byte(content)); err != nil {
			return err
		}
		if err := file.Finish(Rows{Count: 1}); err != nil {
			return err
		}
	}
	return nil
}

// begin returns a view in a transaction, which ends with the test at the latest.
func (f *fixture) begin() (*Catalog, *Transaction) {
	transaction := f.NewTransaction(func(error) {})
	f.t.Cleanup(transaction.End)
	return f.In(transaction), transaction
}

func (f *fixture) write(t *metastore.Table, options WriteOptions, content string, partitions ...string) error {
	c, transaction := f.begin()
	defer transaction.End()
	w := c.NewWrite()
	defer w.Abort()
	if err := f.stage(w, t, options, content, partitions...); err != nil {
		return err
	}
	return w.Commit(f.t.Context())
}

func (f *fixture) put(path, content string) string {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// read returns the contents of the files that a view sees in a table, in order.
func (f *fixture) read(c *Catalog, t *metastore.Table) string {
	f.t.Helper()
	folders, err := c.Folders(f.t.Context(), t)
	f.must(err)
	var contents []string
	for _, p := range folders {
		files, err := c.warehouse.DataFiles(p.Location)
		f.must(err)
		if t.IsTransactional() {
			snapshot, err := c.Snapshot(f.t.Context(), t)
			f.must(err)
			d, err := acid.List(c.warehouse, p.Location, snapshot)
			f.must(err)
			files = d.Files()
		}
		for _, file := range files {
			content, err := os.ReadFile(file.Path)
			f.must(err)
			contents = append(contents, string(content))
		}
	}
	return strings.Join(contents, " ")
}

func (f *fixture) expect(c *Catalog, t *metastore.Table, want string) {
	f.t.Helper()
	if got := f.read(c, t); got != want {
		f.t.Fatalf("%s holds %q, want %q", t.Name, got, want)
	}
}

// state describes every object and file, apart from times. Staging folders are left out unless litter is set.
func (f *fixture) state(litter bool) string {
	f.t.Helper()
	var lines []string
	databases, err := f.DatabaseNames(f.t.Context())
	f.must(err)
	tables, err := f.Tables(f.t.Context(), "")
	f.must(err)
	for _, t := range tables {
		t, err := f.Table(f.t.Context(), t.Database, t.Name)
		f.must(err)
		folders, err := f.Folders(f.t.Context(), t)
		f.must(err)
		lines = append(lines, t.QualifiedName())
		for _, p := range folders {
			lines = append(lines, fmt.Sprint(p.Name, " at ", p.Location, " rows=", p.Parameters[numRows], " files=", p.Parameters[numFiles]))
		}
	}
	for _, top := range f.warehouse.Roots() {
		f.must(filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !litter && strings.HasPrefix(entry.Name(), warehouse.StagingPrefix) {
				return fs.SkipDir
			}
			content, _ := os.ReadFile(path) // A folder has none.
			lines = append(lines, path+" "+string(content))
			return err
		}))
	}
	return strings.ReplaceAll(strings.Join(append(databases, lines...), "\n"), f.root, "")
}
