package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formats"
)

// A Write gathers files for tables and directories where no reader sees them, and then publishes them
// all at once. It and its targets may be used from several goroutines until Commit or Abort.
type Write struct {
	catalog *Catalog
	staging *staging

	mu      sync.Mutex
	targets []*Target
	files   []*File
	// consumed are files from elsewhere that the commit deletes.
	consumed []string
	writes   map[string]*tableWrite // by the name of a transactional table
	ended    bool
}

// WriteOptions say what a write does to a table.
type WriteOptions struct {
	// Overwrite replaces the rows of each partition that the write includes, or of an unpartitioned table.
	Overwrite bool
	// Create makes the table, as CreateTable would, in the same commit. Its folder must hold no data.
	Create bool
	// AmongFiles lets a table be created in a folder that holds data.
	AmongFiles bool
	// Static holds values of leading partition keys. If it has them all, that partition is included.
	Static []string
	// KeepStorage leaves existing partitions' columns and formats as they are.
	KeepStorage bool
	// Delete says that the files name rows to delete from a transactional table.
	Delete bool
	// Compact says that the files hold rows that a transactional table already has, and are named with their folders.
	Compact bool
}

// A Target is a table or directory that a write fills.
type Target struct {
	write   *Write
	ctx     context.Context // the statement's, for lookups while files are made
	table   *metastore.Table
	path    string
	options WriteOptions
	slots   map[string]*slot // by partition name
	delta   acid.Folder      // in a transactional table
	loaded  int              // how many whole files it has taken
	home    string           // of the slots under path, once there is one
}

// A slot is one folder of a target: a partition, an unpartitioned table or a directory.
type slot struct {
	partition *metastore.Partition // as it will be made, if it does not exist
	storage   *metastore.Storage   // how its new files are laid out
	home      string               // the folder under which its files are staged
	files     []*File
	folders   []string // to be made in it even if they get no file
}

// A File is a staged file.
type File struct {
	path, name string
	out        io.WriteCloser // nil once finished
	size       int64
	rows       Rows
	deletes    bool // its rows are ones that are gone
}

// NewWrite begins a write, which must end with Abort whether or not it is committed.
func (c *Catalog) NewWrite() *Write {
	return &Write{catalog: c, staging: &staging{catalog: c}, writes: map[string]*tableWrite{}}
}

// Table adds a table as a target.
func (w *Write) Table(ctx context.Context, t *metastore.Table, options WriteOptions) (target *Target, err error) {
	c := w.catalog
	if options.Create {
		if t, err = c.prepareTable(ctx, t, true); err != nil {
			return nil, err
		}
		if err := cmp.Or(c.checkNameIsFree(ctx, t), c.checkHasNoData(t, options)); err != nil {
			return nil, err
		}
	}
	target = &Target{write: w, ctx: ctx, table: t, options: options}
	if target.path, err = c.warehouse.ResolveStored(t.Location); err != nil {
		return nil, err
	}
	if t.IsTransactional() {
		if err := w.enlist(ctx, target); err != nil {
			return nil, err
		}
	}
	return target, w.add(target, len(options.Static) == len(t.PartitionKeys))
}

func (c *Catalog) checkHasNoData(t *metastore.Table, options WriteOptions) error {
	if options.AmongFiles {
		return nil
	}
	found, err := c.countFiles(t.Location)
	if found.files > 0 {
		return refuse(ErrInvalid, hiveerr.LocationNotEmpty, "%s", t.Location)
	}
	return err
}

// Directory adds as a target a folder that a user named, all of whose contents the write replaces.
func (w *Write) Directory(ctx context.Context, location string) (*Target, error) {
	path, err := w.catalog.warehouse.Resolve(location)
	if err != nil {
		return nil, err
	}
	if err := w.catalog.checkDirectory(ctx, path); err != nil {
		return nil, err
	}
	target := &Target{write: w, ctx: ctx, path: path, options: WriteOptions{Overwrite: true}}
	return target, w.add(target, true)
}

func (w *Write) add(target *Target, static bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	target.slots = map[string]*slot{}
	w.targets = append(w.targets, target)
	if !static {
		return nil
	}
	_, err := target.slot(&metastore.Partition{Values: target.options.Static})
	return err
}

// Table returns the target's table, with its location if the write creates it, or nil for a directory.
func (t *Target) Table() *metastore.Table { return t.table }

// Include makes a partition part of the write even if it gets no file. One that does not exist is
// made like the template, which needs only values.
func (t *Target) Include(template *metastore.Partition) error {
	t.write.mu.Lock()
	defer t.write.mu.Unlock()
	_, err := t.slot(template)
	return err
}

// AddFolder gives a directory a subfolder, even if no file goes into it.
func (t *Target) AddFolder(name string) {
	t.write.mu.Lock()
	defer t.write.mu.Unlock()
	t.slots[""].folders = append(t.slots[""].folders, name)
}

// Storage includes a partition and returns how its new files must be laid out: as the table's are,
// unless they join older files in another format.
func (t *Target) Storage(values []string) (*metastore.Storage, error) {
	t.write.mu.Lock()
	defer t.write.mu.Unlock()
	s, err := t.slot(&metastore.Partition{Values: values})
	if err != nil {
		return nil, err
	}
	return s.storage, nil
}

func (t *Target) slot(template *metastore.Partition) (s *slot, err error) {
	c, name := t.write.catalog, ""
	partitioned := t.table != nil && len(t.table.PartitionKeys) > 0
	if partitioned {
		if err := checkValues(t.table, template.Values); err != nil {
			return nil, err
		}
		name = t.table.PartitionName(template.Values)
	}
	if s := t.slots[name]; s != nil {
		return s, nil
	}
	s, folder := &slot{}, t.path
	if partitioned {
		if s.partition, s.storage, err = t.partition(name, template); err != nil {
			return nil, err
		}
		if folder, err = c.partitionPath(t.table, t.path, s.partition); err != nil {
			return nil, err
		}
		if warehouse.Within(folder, t.path) {
			folder = t.path
		}
	} else if t.table != nil {
		s.storage = t.table.Storage
	}
	if s.home = t.home; s.home == "" || folder != t.path {
		if s.home, err = c.nearestFolder(folder); err != nil {
			return nil, err
		}
	}
	if t.slots[name] = s; folder == t.path {
		t.home = s.home
	}
	return s, nil
}

// partition returns the named partition as it exists or will be made, and the storage that the write leaves it with.
func (t *Target) partition(name string, template *metastore.Partition) (*metastore.Partition, *metastore.Storage, error) {
	c := t.write.catalog
	if !t.options.Create {
		existing, err := c.PartitionsByName(t.ctx, t.table, []string{name})
		if err != nil {
			return nil, nil, err
		}
		if len(existing) > 0 {
			storage, err := t.storageAfter(existing[0].Storage)
			return existing[0], storage, err
		}
	}
	p, err := c.newPartition(t.table, template)
	if err != nil {
		return nil, nil, err
	}
	return p, p.Storage, nil
}

func (t *Target) storageAfter(old *metastore.Storage) (*metastore.Storage, error) {
	table := t.table.Storage
	switch {
	case t.options.KeepStorage || t.options.Delete:
		return old, nil
	case t.options.Overwrite && !t.table.IsTransactional(): // Older snapshots still read the old files.
		return table, nil
	}
	merged := table.Clone()
	merged.InputFormat, merged.OutputFormat, merged.SerDe = old.InputFormat, old.OutputFormat, old.SerDe
	merged.SerDeParameters = maps.Clone(old.SerDeParameters)
	if old.Buckets != table.Buckets {
		merged.Buckets, merged.BucketColumns, merged.SortColumns = -1, nil, nil
	}
	if t.options.Overwrite || slices.Equal(old.Columns, table.Columns) {
		return merged, nil
	}
	return merged, formats.CheckRetyping(old.SerDe, fieldsOf(old.Columns), fieldsOf(table.Columns))
}

// nearestFolder returns the path if it exists or need not, and otherwise its nearest ancestor that does.
func (c *Catalog) nearestFolder(path string) (string, error) {
	info, err := c.warehouse.FS.Stat(path)
	switch {
	case warehouse.IsMissing(err) && warehouse.IsObject(path):
		return path, nil
	case warehouse.IsMissing(err) && warehouse.IsRemote(path) && slices.Contains(c.warehouse.Roots(), path):
		return path, warehouse.MkdirAll(c.warehouse.FS, path)
	case warehouse.IsMissing(err):
		return c.nearestFolder(filepath.Dir(path))
	case err == nil && !info.IsDir():
		return "", invalid("Cannot write into %s: it is not a folder", warehouse.URI(path))
	}
	return path, err
}

// stage reserves a file that will be published under a name, which may have folders, in a partition.
func (t *Target) stage(values []string, name string) (*File, error) {
	t.write.mu.Lock()
	defer t.write.mu.Unlock()
	s, err := t.slot(&metastore.Partition{Values: values})
	if err != nil {
		return nil, err
	}
	return t.write.stageIn(s, name)
}

func (w *Write) stageIn(s *slot, name string) (f *File, err error) {
	if w.ended {
		return nil, errEnded
	}
	f = &File{name: name, rows: UnknownRows}
	if f.path, err = w.staging.newPath(s.home); err != nil {
		return nil, err
	}
	s.files, w.files = append(s.files, f), append(w.files, f)
	return f, nil
}

var errEnded = errors.New("the write has ended")

func (w *Write) open(f *File) error {
	out, err := w.catalog.warehouse.FS.Create(f.path)
	if err == nil {
		f.out = out
	}
	return err
}

// Create starts the file of a bucket, or of the writer with that number, in the partition with the values.
func (t *Target) Create(values []string, number int, extension string) (*File, error) {
	return t.CreateNamed(values, warehouse.DataFileName(number, extension))
}

// CreateNamed starts a file under any relative name. If that is taken at the commit, it becomes a _copy_N.
func (t *Target) CreateNamed(values []string, name string) (*File, error) {
	f, err := t.stage(values, name)
	if err != nil {
		return nil, err
	}
	f.deletes = t.options.Delete
	return f, t.write.open(f)
}

// Copy adds a copy of a file.
func (t *Target) Copy(values []string, name string, source format.File) error {
	f, err := t.stage(values, t.loadedName(name))
	if err != nil {
		return err
	}
	if warehouse.IsObject(f.path) && t.bring(f, source) {
		f.size = source.Size
		return nil
	}
	return t.fill(f, source)
}

// CopyAll adds a copy of each file, under its own name, to a subfolder.
func (t *Target) CopyAll(values []string, folder string, sources []format.File) (err error) {
	for i := 0; i < len(sources) && err == nil; i++ {
		err = t.Copy(values, filepath.Join(folder, filepath.Base(sources[i].Path)), sources[i])
	}
	return err
}

// copyStride is how many bytes are copied between looks at the context.
const copyStride = 16 << 20

func (t *Target) fill(f *File, source format.File) error {
	in, err := source.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := t.write.catalog.warehouse.FS.Create(f.path)
	if err != nil {
		return err
	}
	reader, ok := in.(io.Reader) // Between plain files the kernel copies, or shares blocks.
	if !ok {
		reader = io.NewSectionReader(in, 0, source.Size)
	}
	for n := int64(copyStride); n == copyStride && err == nil; f.size += n {
		n, err = io.Copy(out, io.LimitReader(reader, copyStride))
		err = cmp.Or(err, context.Cause(t.ctx))
	}
	if err != nil {
		warehouse.Discard(out)
		return err
	}
	return out.Close()
}

// bring stages a file without reading it, and reports whether it could.
func (t *Target) bring(f *File, source format.File) bool {
	w := t.write.catalog.warehouse
	if warehouse.IsObject(f.path) && warehouse.SameMount(source.Path, f.path) {
		return w.CopyObject(source.Path, f.path, source.Size) == nil
	}
	return w.FS.Link(source.Path, f.path) == nil
}

// Move adds a file, and has the commit remove the path by which it was named: its own, or a link's.
func (t *Target) Move(values []string, name string, source format.File, named string) error {
	f, err := t.stage(values, t.loadedName(name))
	if err != nil {
		return err
	}
	// HDFS has no links. There the commit renames the file itself, unless that lies where it may delete.
	if home := filepath.Dir(filepath.Dir(f.path)); warehouse.IsRemote(home) && !warehouse.IsObject(home) &&
		warehouse.SameMount(named, home) && named == source.Path && !warehouse.Within(named, home) {
		f.path, f.size = named, source.Size
		return nil
	}
	if named == source.Path && t.bring(f, source) {
		f.size = source.Size
	} else if err := t.fill(f, source); err != nil { // It is on another file system, or stays there.
		return err
	}
	t.write.mu.Lock()
	defer t.write.mu.Unlock()
	t.write.consumed = append(t.write.consumed, named)
	return nil
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.out.Write(p)
	f.size += int64(n)
	return n, err
}

// Finish closes the file, and records what it holds.
func (f *File) Finish(rows Rows) error {
	err := f.out.Close()
	f.out, f.rows = nil, rows
	return err
}

// Abort deletes whatever has not been committed, and the files that a commit replaced.
// Nothing may still be writing. It may be called more than once.
func (w *Write) Abort() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ended = true
	for _, f := range w.files {
		if f.out != nil {
			warehouse.Discard(f.out)
			f.out = nil
		}
	}
	w.staging.remove()
	if len(w.writes) > 0 {
		w.catalog.transactions.mu.Lock()
		defer w.catalog.transactions.mu.Unlock()
		w.closeWritesLocked()
	}
}
