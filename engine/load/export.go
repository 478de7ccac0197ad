package load

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// An export is one EXPORT statement.
type export struct {
	session *task.Session
	table   *metastore.Table
	spec    []string
	path    string
}

func compileExport(ctx context.Context, s *task.Session, st *syntax.Export) (_ *task.Statement, err error) {
	e := &export{session: s}
	if e.table, err = findTable(ctx, s, st.Table); err != nil {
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
	if e.spec, err = partitionSpec(ctx, s, e.table, st.Partition); err != nil {
		return nil, err
	}
	if e.path, err = s.Catalog.Warehouse().Resolve(st.Path); err != nil {
		return nil, err
	}
	if err := e.checkPathIsFree(); err != nil {
		return nil, err
	}
	statement := move(s, "EXPORT", "Export "+e.table.QualifiedName()+" to "+e.path, e.stage)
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
	folders := []*metastore.Partition{{Location: e.table.Location, Storage: e.table.Storage}}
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

func (e *export) copyData(_ context.Context, target *catalog.Target, folder string, p *metastore.Partition) error {
	files, err := e.session.Catalog.Warehouse().DataFiles(p.Location)
	for i := 0; i < len(files) && err == nil; i++ {
		err = target.Copy(nil, filepath.Join(folder, filepath.Base(files[i].Path)), files[i])
	}
	return err
}
