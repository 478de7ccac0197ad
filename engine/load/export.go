package load

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
)

// An export is one EXPORT statement.
type export struct {
	session  *task.Session
	table    *metastore.Table
	spec     []string
	path     string
	snapshot acid.Snapshot // of a transactional table
}

func compileExport(ctx context.Context, s *task.Session, st *syntax.Export) (_ *task.Statement, err error) {
	e := &export{session: s}
	if e.table, err = s.NamedTable(ctx, st.Table); err != nil {
		return nil, err
	}
	switch {
	case isView(e.table):
		return nil, hiveerr.Semantic("Views and Materialized Views can not be exported.")
	case isForeign(e.table):
		return nil, hiveerr.ExportOfForeign.New("%s", e.table.QualifiedName())
	}
	if err := task.CheckPlain(e.table); err != nil {
		return nil, err
	}
	if e.spec, err = s.PartialSpec(ctx, e.table, st.Partition); err != nil {
		return nil, err
	}
	if e.path, _, err = s.Catalog.Warehouse().Locate(st.Path); err != nil {
		return nil, err
	}
	if err := e.checkPathIsFree(); err != nil {
		return nil, err
	}
	statement := move(s, "EXPORT", "Export "+e.table.QualifiedName()+" to "+warehouse.Shown(e.path), e.stage)
	return statement.Reading(task.Table(e.table)).Writing(task.Object{Path: warehouse.URI(e.path), Access: task.Overwrites}), nil
}

func (e *export) checkPathIsFree() error {
	fsys := e.session.Catalog.Warehouse().FS
	info, err := fsys.Stat(e.path)
	switch {
	case warehouse.IsMissing(err):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return hiveerr.InvalidPath.New("Target is not a directory : %s", warehouse.URI(e.path))
	}
	entries, err := fsys.ReadDir(e.path)
	if len(entries) > 0 {
		return hiveerr.InvalidPath.New("Target is not an empty directory : %s", warehouse.URI(e.path))
	}
	return err
}

func (e *export) stage(ctx context.Context, staged *catalog.Write) (err error) {
	var partitions []*metastore.Partition
	if e.table.IsTransactional() {
		if e.snapshot, err = e.session.Catalog.Snapshot(ctx, e.table); err != nil {
			return err
		}
	}
	folders := []*metastore.Partition{e.table.AsPartition()}
	if len(e.spec) > 0 {
		if partitions, err = e.session.Catalog.Partitions(ctx, e.table, e.spec); err != nil {
			return err
		}
		if folders = partitions; len(partitions) == 0 && !slices.Contains(e.spec, "") {
			return hiveerr.PartitionNotFound.New("%s", e.table.PartitionName(e.spec))
		}
	}
	if err := e.checkPathIsFree(); err != nil { // Again, since the statement may have waited for its locks.
		return err
	}
	target, err := staged.Directory(ctx, e.path)
	if err != nil {
		return err
	}
	for _, p := range folders {
		folder := cmp.Or(p.Name, dataFolder)
		target.AddFolder(folder)
		if err := e.copyData(ctx, target, folder, p); err != nil {
			return err
		}
	}
	content, err := encodeMetadata(ctx, e.table, partitions)
	if err != nil {
		return err
	}
	file, err := target.CreateNamed(nil, metadataFile)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Finish(catalog.UnknownRows))
}

func (e *export) copyData(ctx context.Context, target *catalog.Target, folder string, p *metastore.Partition) error {
	w := e.session.Catalog.Warehouse()
	if !e.table.IsTransactional() {
		files, err := w.DataFiles(p.Location)
		return cmp.Or(err, target.CopyAll(nil, folder, files))
	}
	d, err := acid.List(w, p.Location, e.snapshot)
	if err != nil {
		return err
	}
	if !e.table.IsUpdatable() {
		return target.CopyAll(nil, folder, d.Files())
	}
	layout, err := e.session.Layout(e.table, p.Storage)
	if err != nil {
		return err
	}
	table := acid.NewTable(ctx, layout, d)
	for bucket, files := range acid.ByBucket(d.Files()) {
		out, err := target.CreateNamed(nil, filepath.Join(folder, warehouse.DataFileName(bucket, "")))
		if err == nil {
			err = errors.Join(rewrite(ctx, table, len(layout.Columns), files, out), out.Finish(catalog.UnknownRows))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rewrite writes the rows that are left in some files of a transactional table as one plain file.
func rewrite(ctx context.Context, table *acid.Table, columns int, files []format.File, out io.Writer) error {
	writer, err := table.NewWriter(out)
	if err != nil {
		return err
	}
	return cmp.Or(acid.ReadAll(ctx, table, files, acid.FirstColumns(columns), writer.Write), writer.Finish())
}
