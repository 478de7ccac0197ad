package sink

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formats"
)

// A target is a compiled sink.
type target struct {
	sink    *plan.Sink
	input   plan.Node // the sink's, sorted if the table is
	object  task.Object
	create  bool
	columns []types.Field // those that go into files; the input's others are dynamic partition keys
	encoding
}

// An encoding is how the files of a table or partition are written.
type encoding struct {
	layout    format.Layout
	format    format.Format
	extension string
	buckets   int // none when not bucketed
	hashed    []int
	version   int
}

func (c Compiler) newTarget(sink *plan.Sink) (*target, error) {
	if sink.Directory != nil {
		return c.directoryTarget(sink)
	}
	if sink.Delete {
		return c.deleteTarget(sink)
	}
	table := sink.Table
	t := &target{sink: sink, input: sink.Input, object: task.Table(table), columns: sink.Fields[:len(table.Storage.Columns)]}
	if len(sink.StaticPartition) > 0 {
		t.object.Partition = table.PartitionName(sink.StaticPartition)
	}
	if t.object.Access = task.Appends; sink.Overwrite {
		t.object.Access = task.Overwrites
	}
	if keys := sortKeys(table.Storage, sink.Input.Columns()); len(keys) > 0 {
		t.input = &plan.Sort{Input: sink.Input, Keys: keys}
	}
	var err error
	t.encoding, err = encodingOf(c.Session, table, table.Storage)
	return t, err
}

func (c Compiler) directoryTarget(sink *plan.Sink) (*target, error) {
	s := c.Session
	w := s.Catalog.Warehouse()
	path, err := w.Resolve(w.QualifyUnless(sink.Directory.Local, sink.Directory.Path))
	if err != nil {
		return nil, err
	}
	storage, err := c.DirectoryStorage(sink.Directory)
	if err != nil {
		return nil, err
	}
	layout, err := s.Layout(&metastore.Table{Storage: storage}, storage)
	if err != nil {
		return nil, err
	}
	layout.Columns = sink.Fields
	// An export is not read back through a table's rules, so it may hold its own delimiters.
	if layout.Settings, err = layout.Settings.With(settings.CheckTextValues.Name, "false"); err != nil {
		return nil, err
	}
	f, err := formats.For(layout)
	if err != nil {
		return nil, err
	}
	object := task.Object{Path: warehouse.URI(path), Access: task.Overwrites}
	return &target{sink: sink, input: sink.Input, object: object, columns: sink.Fields, encoding: unbucketed(layout, f)}, nil
}

func unbucketed(layout format.Layout, f format.Format) encoding {
	e := encoding{layout: layout, format: f, extension: f.Extension()}
	if layout.InputFormat == formats.TextInput {
		e.extension = settings.OutputExtension.Get(layout.Settings) + e.extension
	}
	return e
}

func encodingOf(s *task.Session, table *metastore.Table, storage *metastore.Storage) (encoding, error) {
	layout, f, err := s.Format(table, storage)
	if err != nil {
		return encoding{}, err
	}
	e := unbucketed(layout, f)
	if storage.Buckets <= 0 || len(storage.BucketColumns) == 0 {
		return e, nil
	}
	e.buckets, e.version = int(storage.Buckets), 1
	if table.Parameters["bucketing_version"] == "2" {
		e.version = 2
	}
	for _, name := range storage.BucketColumns {
		at := columnIndex(table.Storage, name)
		if at < 0 {
			return e, hiveerr.Semantic("Bucket column %s is not a column of %s", name, table.QualifiedName())
		}
		e.hashed = append(e.hashed, at)
	}
	return e, nil
}

func columnIndex(storage *metastore.Storage, name string) int {
	return slices.IndexFunc(storage.Columns, func(c metastore.Column) bool { return strings.EqualFold(c.Name, name) })
}

// sortKeys orders all of the rows as each bucket is to be. Routing keeps the order within a file.
func sortKeys(storage *metastore.Storage, columns []*plan.Column) (keys []plan.SortKey) {
	for _, c := range storage.SortColumns {
		if at := columnIndex(storage, c.Name); at >= 0 {
			keys = append(keys, plan.SortKey{Expr: columns[at], Order: function.Order{Descending: c.Descending, NullsFirst: !c.Descending}})
		}
	}
	return keys
}

// encodingIn returns the encoding of new files in a partition. Rows that join older ones must be stored as they are.
func (t *target) encodingIn(s *task.Session, folder *catalog.Target, values []string) (encoding, error) {
	if len(values) == 0 || t.create {
		return t.encoding, nil
	}
	a, err := folder.Storage(values)
	if err != nil {
		return encoding{}, err
	}
	b := t.sink.Table.Storage
	if a.InputFormat == b.InputFormat && a.SerDe == b.SerDe && maps.Equal(a.SerDeParameters, b.SerDeParameters) &&
		a.Buckets == b.Buckets && slices.Equal(a.BucketColumns, b.BucketColumns) {
		return t.encoding, nil
	}
	return encodingOf(s, t.sink.Table, a)
}

func (t *target) isDynamic() bool { return len(t.sink.Fields) > len(t.columns) }

func (t *target) title() string {
	verb := "Insert into "
	if t.create {
		verb = "Fill the new table "
	} else if t.object.Access == task.Overwrites {
		verb = "Overwrite "
	} else if t.sink.Delete {
		verb = "Delete from "
	}
	return verb + t.name()
}

func (t *target) name() string {
	return cmp.Or(t.object.Path, strings.TrimSpace(t.object.Database+"."+t.object.Table+" "+t.object.Partition))
}

// fill runs the target's plan into staged files.
func (t *target) fill(ctx context.Context, w *write) error {
	s := w.session
	if t.sink.IfNotExists && len(t.sink.StaticPartition) > 0 && !t.isDynamic() {
		if existing, err := s.Catalog.PartitionsByName(ctx, t.sink.Table, []string{t.object.Partition}); len(existing) > 0 || err != nil {
			return err
		}
	}
	if err := t.checkMutable(s); err != nil {
		return err
	}
	folder, err := t.stage(ctx, w.staged)
	if err != nil {
		return err
	}
	w.id.CompareAndSwap(0, folder.Delta().Min)
	rows, err := t.export(ctx, w, folder)
	if errors.Is(err, engine.ErrCannotExport) {
		r := newRouter(ctx, w, t, folder)
		err = r.run()
		rows = r.rows
	}
	if err != nil {
		return err
	}
	if t.isDynamic() && rows == 0 && settings.ErrorOnNoPartition.Get(s.Settings) {
		return hiveerr.Semantic("This query creates no partitions. To turn off this error, set %s=false.", settings.ErrorOnNoPartition.Name)
	}
	if !t.sink.Delete || !t.sink.Update { // An updated row counts once.
		w.rows.Add(rows)
	}
	s.Log("Wrote %d rows to %s", rows, t.name())
	return nil
}

// checkMutable refuses to add to the files of an immutable table, or of the partitions that the statement names.
func (t *target) checkMutable(s *task.Session) error {
	table := t.sink.Table
	if table == nil || t.create || t.sink.Overwrite || !strings.EqualFold(table.Parameters["immutable"], "true") {
		return nil
	}
	files, err := s.Catalog.Warehouse().DataFiles(table.PartitionLocation(t.object.Partition))
	if len(files) > 0 {
		return hiveerr.ImmutableTable.New("%s", table.Name)
	}
	return err
}

func (t *target) stage(ctx context.Context, staged *catalog.Write) (*catalog.Target, error) {
	if t.sink.Directory != nil {
		return staged.Directory(ctx, t.object.Path)
	}
	return staged.Table(ctx, t.sink.Table, catalog.WriteOptions{Overwrite: t.sink.Overwrite, Create: t.create, Static: t.sink.StaticPartition, Delete: t.sink.Delete})
}

// isOrdered reports whether a plan gives its rows in an order that was asked for.
func isOrdered(node plan.Node) bool {
	switch node.(type) {
	case *plan.Sort:
		return true
	case *plan.Project, *plan.Filter, *plan.Limit:
		return isOrdered(*plan.Inputs(node)[0])
	}
	return false
}
