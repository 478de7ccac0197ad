package load

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formats"
)

// A source is a file to load, and the path by which the statement reached it: its own, or a link's.
type source struct {
	format.File
	named string
}

// A load is one LOAD DATA statement.
type load struct {
	*syntax.Load
	session *task.Session
	table   *metastore.Table
	values  []string // of the partition
	sources []source
	nested  bool // some sources lie in subfolders
}

func compileLoad(ctx context.Context, s *task.Session, st *syntax.Load) (_ *task.Statement, err error) {
	l := &load{Load: st, session: s}
	if err := l.findSources(); err != nil {
		return nil, err
	}
	if l.table, err = s.NamedTable(ctx, st.Table); err != nil {
		return nil, err
	}
	switch {
	case isView(l.table):
		return nil, hiveerr.InsertIntoView.New("%s", l.table.QualifiedName())
	case isForeign(l.table):
		return nil, hiveerr.LoadIntoForeign.New("%s", l.table.QualifiedName())
	case l.table.Storage.StoredAsSubDirectories:
		return nil, hiveerr.LoadIntoSkewFolders.New("%s", l.table.QualifiedName())
	}
	if err := task.CheckPlain(l.table); err != nil {
		return nil, err
	}
	if l.values, err = s.PartialSpec(ctx, l.table, st.Partition); err != nil {
		return nil, err
	}
	path, err := warehouse.Path(l.location())
	if err != nil {
		return nil, err
	}
	statement, err := l.compile(ctx)
	if err != nil {
		return nil, err
	}
	return statement.Reading(task.Object{Path: warehouse.URI(path)}), nil
}

func (l *load) compile(ctx context.Context) (*task.Statement, error) {
	if l.nested || slices.Contains(l.values, "") || !l.fitsBuckets() {
		return l.asInsert(ctx)
	}
	object := task.Partition(l.table, l.table.PartitionName(l.values))
	if object.Access = task.Appends; l.Overwrite {
		object.Access = task.Overwrites
	}
	return move(l.session, "LOAD", "Load "+l.Path+" into "+l.table.QualifiedName(), l.stage).Writing(object), nil
}

// location returns the statement's path. Without LOCAL, one that names no file system is on the default one.
func (l *load) location() string { return l.session.Catalog.Warehouse().QualifyUnless(l.Local, l.Path) }

// findSources lists the files that the path matches, or those in the one folder that it does.
func (l *load) findSources() error {
	w := l.session.Catalog.Warehouse()
	if l.Local && warehouse.NamesRemote(l.Path) {
		return hiveerr.Semantic(`Path is not legal '%s': Source file system should be "file" if "local" is specified`, l.Path)
	}
	matches, err := w.Glob(l.location())
	if err != nil {
		return err
	}
	matches = slices.DeleteFunc(matches, func(path string) bool { return warehouse.Hidden(filepath.Base(path)) })
	if len(matches) == 1 {
		if matches, err = w.Children(matches[0]); err != nil {
			return err
		}
	}
	if len(matches) == 0 {
		return hiveerr.Semantic("Invalid path '%s': No files matching path %s", l.Path, l.Path)
	}
	if w, err = w.ListedAbove(matches); err != nil {
		return err
	}
	for _, match := range matches {
		if err := l.addSources(w, match); err != nil {
			return err
		}
	}
	return nil
}

func (l *load) addSources(w *warehouse.Warehouse, match string) error {
	path, err := w.Resolve(match)
	if err != nil {
		return err
	}
	files, err := w.DataFiles(path)
	if err != nil {
		return err
	}
	named := match // A link is removed, and not what it points to.
	if parent, err := w.Resolve(filepath.Dir(match)); err == nil {
		named = filepath.Join(parent, filepath.Base(match))
	}
	l.nested = l.nested || len(files) != 1 || files[0].Path != path
	for _, file := range files {
		l.sources = append(l.sources, source{file, named})
	}
	return nil
}

// fitsBuckets reports whether the files may join the table's buckets as they are.
func (l *load) fitsBuckets() bool {
	storage := l.table.Storage
	if len(storage.BucketColumns) == 0 {
		return true
	}
	if settings.Strict(settings.StrictBucketing, l.session.Settings) {
		return false
	}
	filled := map[int]bool{}
	for _, file := range l.sources {
		number, ok := warehouse.BucketNumber(filepath.Base(file.named))
		if !ok || number >= int(storage.Buckets) || filled[number] {
			return false
		}
		filled[number] = true
	}
	return true
}

func loadOfEvents(file format.File) error {
	return hiveerr.LoadOfEvents.New("%q was created by Acid write - it cannot be loaded into another Acid table", warehouse.URI(file.Path))
}

func (l *load) stage(ctx context.Context, staged *catalog.Write) error {
	target, err := staged.Table(ctx, l.table, catalog.WriteOptions{Overwrite: l.Overwrite, Static: l.values})
	if err != nil {
		return err
	}
	storage, err := target.Storage(l.values)
	if err != nil {
		return err
	}
	layout, err := l.session.Layout(l.table, storage)
	if err != nil {
		return err
	}
	for _, file := range l.sources {
		if settings.CheckFileFormat.Get(l.session.Settings) && file.Size > 0 {
			if err := formats.Check(layout, file.File); err != nil {
				return hiveerr.WrongFileFormat.New("%v", err)
			}
		}
		if l.table.IsUpdatable() && acid.HoldsEvents(file.File) {
			return loadOfEvents(file.File)
		}
		if name := filepath.Base(file.named); l.Local {
			err = target.Copy(l.values, name, file.File)
		} else {
			err = target.Move(l.values, name, file.File, file.named)
		}
		if err != nil {
			return err
		}
	}
	l.session.Log("Loaded %d files into %s", len(l.sources), l.table.QualifiedName())
	return nil
}
