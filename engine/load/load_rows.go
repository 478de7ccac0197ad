package load

import (
	"cmp"
	"context"
	"slices"

	"github.com/skepdb/skep/engine/analyzer"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// sourceName stands for the files of a load. No table can have it, for its backslash.
const sourceName = `\loaded`

// withSource is a catalog in which sourceName is a table.
type withSource struct {
	analyzer.Catalog
	source *metastore.Table
}

func (c withSource) Table(ctx context.Context, database, name string) (*metastore.Table, error) {
	if name == sourceName {
		return c.source, nil
	}
	return c.Catalog.Table(ctx, database, name)
}

// asInsert compiles a load whose rows must be sorted into partitions or buckets. As in Hive, the files stay.
func (l *load) asInsert(ctx context.Context) (_ *task.Statement, err error) {
	s, source := l.session, l.sourceTable()
	env := *s.Env
	if env.Settings, err = env.Settings.With(settings.DynamicPartitionMode.Name, "nonstrict"); err != nil {
		return nil, err
	}
	a := analyzer.New(analyzer.Context{Catalog: withSource{s.Catalog, source}, Env: &env, Engine: s.Engine})
	write, err := a.Insert(ctx, &syntax.Insert{Branches: []*syntax.InsertBranch{{
		Overwrite: l.Overwrite, Table: l.Table, Partition: l.Partition,
		Query: &syntax.Query{Body: &syntax.Select{
			Items: []syntax.SelectItem{{Expr: &syntax.Star{}}},
			From:  &syntax.Table{Name: syntax.TableName{Name: syntax.Ident{Name: sourceName}}},
		}},
	}}})
	if err != nil {
		return nil, err
	}
	var group plan.FileGroup
	if group.Layout, group.Format, err = s.Format(source, source.Storage); err != nil {
		return nil, err
	}
	for _, file := range l.sources {
		group.Files = append(group.Files, plan.ScanFile{File: file.File})
	}
	for _, scan := range plan.Scans(write.Sinks[0].Input) {
		scan.Groups = []plan.FileGroup{group}
	}
	statement, err := s.Insert(ctx, write)
	if err == nil {
		statement.Local = true // The files may be this machine's.
	}
	return statement, err
}

// sourceTable describes the files: the table's columns, and after them the keys that have no value.
// It keeps the table's name and version, under which the statement is locked and shown.
func (l *load) sourceTable() *metastore.Table {
	source := l.table.Clone()
	if first := slices.Index(l.values, ""); first >= 0 {
		source.Storage.Columns = append(source.Storage.Columns, source.PartitionKeys[first:]...)
	}
	source.PartitionKeys, source.Constraints = nil, nil
	source.Storage.InputFormat = cmp.Or(l.InputFormat, source.Storage.InputFormat)
	source.Storage.SerDe = cmp.Or(l.SerDe, source.Storage.SerDe)
	delete(source.Parameters, metastore.Transactional)
	return source
}
