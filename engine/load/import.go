package load

import (
	"cmp"
	"context"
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

// An importer runs one IMPORT statement.
type importer struct {
	*syntax.Import
	session    *task.Session
	path       string // of the export
	source     string // the location of path
	location   string // the statement's, resolved
	exported   *metastore.Table
	partitions []*metastore.Partition
	existing   *metastore.Table
}

func compileImport(ctx context.Context, s *task.Session, st *syntax.Import) (_ *task.Statement, err error) {
	m := &importer{Import: st, session: s}
	if m.path, m.source, err = s.Catalog.Warehouse().Locate(st.Path); err != nil {
		return nil, err
	}
	if st.Location != "" {
		if _, m.location, err = s.Catalog.Warehouse().Locate(st.Location); err != nil {
			return nil, err
		}
	}
	if err := m.readMetadata(ctx); err != nil {
		return nil, err
	}
	if err := m.choosePartition(ctx); err != nil {
		return nil, err
	}
	t := m.exported
	object := task.Object{Database: t.Database, Table: t.Name}
	if m.existing, err = s.Catalog.Table(ctx, t.Database, t.Name); err == nil {
		object, err = task.Table(m.existing), m.checkFits(ctx)
	} else if hiveerr.Is(err, hiveerr.TableNotFound) {
		_, err = s.Catalog.Database(ctx, t.Database)
	}
	if err != nil {
		return nil, err
	}
	title := "Import " + t.QualifiedName() + " from " + warehouse.Shown(m.path)
	statement := move(s, "IMPORT", title, m.stage)
	if m.isInPlace() && len(t.PartitionKeys) == 0 {
		t.Location = m.source + "/" + dataFolder
		statement = task.Do("IMPORT", title, func(ctx context.Context) error { return s.Catalog.CreateTable(ctx, t) })
	} else if err := m.checkTargetsAreEmpty(); err != nil {
		return nil, err
	}
	return statement.Reading(task.Object{Path: warehouse.URI(m.path)}).Writing(object), nil
}

// isInPlace reports whether the table will read its files where they were exported.
func (m *importer) isInPlace() bool { return m.External && m.location == "" }

const maxMetadataSize = 1 << 30

// readMetadata sets the table and partitions as they are to be made.
func (m *importer) readMetadata(ctx context.Context) error {
	path := filepath.Join(m.path, metadataFile)
	files, err := m.session.Catalog.Warehouse().DataFiles(path)
	switch {
	case err != nil:
		return err
	case len(files) != 1:
		return hiveerr.InvalidPath.New("%s is not an export: it has no file %s", warehouse.URI(m.path), metadataFile)
	case files[0].Size > maxMetadataSize:
		return hiveerr.InvalidExport.New("%s is larger than %d bytes", path, maxMetadataSize)
	}
	err = files[0].Inspect(func(c format.Content) error {
		content, err := io.ReadAll(io.NewSectionReader(c, 0, files[0].Size))
		if err == nil {
			m.exported, m.partitions, err = decodeMetadata(ctx, content)
		}
		return err
	})
	if err != nil {
		return hiveerr.InvalidExport.New("%v", err)
	}
	t := m.exported
	t.Database, t.Name, t.Location = cmp.Or(m.Table.Database.Name, m.session.Database), cmp.Or(m.Table.Name.Name, t.Name), m.location
	catalog.ForgetHistory(t.Parameters)
	for _, p := range m.partitions {
		catalog.ForgetHistory(p.Parameters)
	}
	if m.External {
		t.Type = metastore.ExternalTable
		for _, key := range []string{"external.table.purge", "TRANSLATED_TO_EXTERNAL", metastore.Transactional, metastore.TransactionalProperties} {
			delete(t.Parameters, key)
		}
	}
	return nil
}

func (m *importer) choosePartition(ctx context.Context) error {
	if len(m.Partition) == 0 {
		return nil
	}
	spec, err := m.session.PartialSpec(ctx, m.exported, m.Partition)
	if err != nil {
		return err
	}
	m.partitions = slices.DeleteFunc(m.partitions, func(p *metastore.Partition) bool { return !slices.Equal(p.Values, spec) })
	if len(m.partitions) == 0 {
		return hiveerr.PartitionNotFound.New("- Specified partition not found in import directory")
	}
	return nil
}

func (m *importer) checkFits(ctx context.Context) error {
	old := m.existing
	switch {
	case isView(old):
		return hiveerr.InsertIntoView.New("%s", old.QualifiedName())
	case isForeign(old):
		return hiveerr.ExportOfForeign.New("%s", old.QualifiedName())
	}
	if difference := m.difference(); difference != "" {
		return hiveerr.ImportMismatch.New("%s", difference)
	}
	names := make([]string, len(m.partitions))
	for i, p := range m.partitions {
		names[i] = old.PartitionName(p.Values)
	}
	taken, err := m.session.Catalog.PartitionsByName(ctx, old, names)
	if len(taken) > 0 {
		return hiveerr.ImportOverPartition.New("%s", taken[0].Name)
	}
	return err
}

// difference says why the existing table cannot take the exported files, if it cannot.
func (m *importer) difference() string {
	old, t := m.existing, m.exported
	a, b := old.Storage, t.Storage
	partitioned := len(old.PartitionKeys) > 0
	alike := func(a, b metastore.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	switch {
	case m.External && (!partitioned || old.Type != metastore.ExternalTable):
		return "External table cannot overwrite existing table. Drop existing table first."
	case m.location != "" && !partitioned && m.location != old.Location:
		return "Location does not match"
	case !slices.EqualFunc(a.Columns, b.Columns, alike):
		return "Column Schema does not match"
	case !slices.EqualFunc(old.PartitionKeys, t.PartitionKeys, alike):
		return "Partition Schema does not match"
	case a.InputFormat != b.InputFormat || a.OutputFormat != b.OutputFormat:
		return "Table inputformat/outputformats do not match"
	case a.SerDe != b.SerDe:
		return "Table Serde class does not match"
	case !old.IsTransactional() && a.SerDeParameters["serialization.format"] != b.SerDeParameters["serialization.format"]:
		return "Table Serde format does not match"
	case !slices.Equal(a.BucketColumns, b.BucketColumns) || len(a.BucketColumns) > 0 && a.Buckets != b.Buckets:
		return "Table bucketing spec does not match"
	case !slices.Equal(a.SortColumns, b.SortColumns):
		return "Table sorting spec does not match"
	}
	return ""
}

// checkTargetsAreEmpty refuses to copy the export's rows in among others.
func (m *importer) checkTargetsAreEmpty() error {
	home := m.location
	if home == "" && m.existing != nil {
		home = m.existing.Location
	}
	if home == "" || m.isInPlace() {
		return nil
	}
	for _, p := range m.folders() {
		location := home + "/" + m.exported.PartitionName(p.Values)
		if files, err := m.session.Catalog.Warehouse().DataFiles(location); err != nil {
			return err
		} else if len(files) > 0 {
			return hiveerr.ImportOverData.New("%s", location)
		}
	}
	return nil
}

// folders returns the partitions, or one without values that stands for an unpartitioned table.
func (m *importer) folders() []*metastore.Partition {
	if len(m.exported.PartitionKeys) == 0 {
		return []*metastore.Partition{{}}
	}
	return m.partitions
}

func (m *importer) stage(ctx context.Context, staged *catalog.Write) error {
	if m.existing != nil {
		if err := cmp.Or(m.checkFits(ctx), m.checkTargetsAreEmpty()); err != nil { // Others may have written before the lock was held.
			return err
		}
	}
	target, err := staged.Table(ctx, cmp.Or(m.existing, m.exported), catalog.WriteOptions{Create: m.existing == nil, AmongFiles: true})
	if err != nil {
		return err
	}
	for _, p := range m.folders() {
		if err := m.stageFolder(target, p); err != nil {
			return err
		}
	}
	return nil
}

func (m *importer) stageFolder(target *catalog.Target, p *metastore.Partition) error {
	w, name := m.session.Catalog.Warehouse(), m.exported.PartitionName(p.Values)
	from, err := w.Resolve(filepath.Join(m.path, cmp.Or(name, dataFolder)))
	if err != nil {
		return err
	}
	if m.isInPlace() {
		p.Location = warehouse.Respell(from, m.source)
		return target.Include(p)
	}
	if m.location != "" {
		p.Location = m.location + "/" + name
	}
	if err := target.Include(p); err != nil {
		return err
	}
	files, err := w.DataFiles(from)
	for i := 0; i < len(files) && err == nil; i++ {
		if target.Table().IsUpdatable() && acid.HoldsEvents(files[i]) {
			return loadOfEvents(files[i])
		}
		err = target.Copy(p.Values, filepath.Base(files[i].Path), files[i])
	}
	return err
}
