package ddl

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

func (c compiler) createView(ctx context.Context, s *syntax.CreateView) (*task.Statement, error) {
	const operation = "CREATEVIEW"
	if s.IfNotExists && s.OrReplace {
		return nil, hiveerr.Semantic("Can't combine IF NOT EXISTS and OR REPLACE.")
	}
	v, err := c.newTable(ctx, s.Name, s.Comment, s.Properties)
	if err != nil {
		return nil, err
	}
	if v.Storage, err = c.newStorage(syntax.Storage{}, c.defaultFormat(false)); err != nil {
		return nil, err
	}
	v.Type, v.Storage.SerDe, v.Storage.SerDeParameters = metastore.View, "", nil
	query, err := c.defineView(ctx, v, s.Query)
	if err != nil {
		return nil, err
	}
	v.Storage.Columns = task.Columns(query.Fields)
	if err := cmp.Or(checkColumns(v.Storage.Columns, nil), nameColumns(v, s.Columns), partitionOn(v, s.PartitionOn)); err != nil {
		return nil, err
	}
	old, err := c.OptionalTable(ctx, s.Name)
	switch {
	case err != nil:
		return nil, err
	case old != nil && s.OrReplace:
		return c.replaceView(ctx, operation, old, v, query)
	}
	return creating(v, task.Do(operation, "Create view "+v.QualifiedName(), func(ctx context.Context) error {
		err := unlessExists(s.IfNotExists, c.Catalog.CreateTable(ctx, v))
		if errors.Is(err, catalog.ErrExists) {
			return hiveerr.TableExists.New("%s", v.QualifiedName())
		}
		return err
	})).Reading(readsOf(query)...), nil
}

// defineView analyzes a view's query, and gives the view its text.
func (c compiler) defineView(ctx context.Context, v *metastore.Table, definition *syntax.Query) (*plan.Query, error) {
	query, expanded, err := c.Analyzer.View(ctx, definition, c.Text)
	if err != nil {
		return nil, err
	}
	v.ViewOriginalText, v.ViewExpandedText = c.Text[definition.Start:definition.End], expanded
	for _, t := range sourcesOf(query) {
		if t.Temporary {
			return nil, hiveerr.Semantic("View definition references temporary table %s", t.QualifiedName())
		} else if t.Type == metastore.MaterializedView {
			return nil, hiveerr.Semantic("View definition references materialized view %s", t.QualifiedName())
		}
	}
	return query, nil
}

// sourcesOf returns the tables that a query reads, by name.
func sourcesOf(query *plan.Query) []*metastore.Table {
	var tables []*metastore.Table
	for _, scan := range plan.Scans(query.Root) {
		tables = append(tables, scan.Table)
	}
	slices.SortFunc(tables, func(a, b *metastore.Table) int { return strings.Compare(a.QualifiedName(), b.QualifiedName()) })
	return slices.CompactFunc(tables, func(a, b *metastore.Table) bool { return a.QualifiedName() == b.QualifiedName() })
}

func readsOf(query *plan.Query) []task.Object {
	var objects []task.Object
	for _, t := range slices.Concat(query.Views, sourcesOf(query)) {
		objects = append(objects, task.Table(t))
	}
	return objects
}

// nameColumns applies the list of columns in CREATE VIEW.
func nameColumns(v *metastore.Table, given []syntax.ColumnDef) error {
	if given == nil {
		return nil
	}
	columns := v.Storage.Columns
	if len(given) != len(columns) {
		return hiveerr.ViewColumnCount.At(given[0].Name.Pos, "")
	}
	items := make([]string, len(columns))
	for i, d := range given {
		items[i] = syntax.QuoteName(columns[i].Name) + " AS " + syntax.QuoteName(d.Name.Name)
		columns[i].Name, columns[i].Comment = d.Name.Name, orEmpty(d.Comment)
	}
	selectFromText(v, items)
	return checkColumns(columns, nil)
}

// selectFromText wraps a view's expanded text in a SELECT of the items.
func selectFromText(v *metastore.Table, items []string) {
	v.ViewExpandedText = "SELECT " + strings.Join(items, ", ") + " FROM (" + v.ViewExpandedText + ") " + syntax.QuoteName(v.Name)
}

// partitionOn makes a view's last columns its partition keys.
func partitionOn(v *metastore.Table, keys []syntax.Ident) error {
	columns := v.Storage.Columns
	first := len(columns) - len(keys)
	switch {
	case first < 0 || !slices.Equal(metastore.ColumnNames(columns[first:]), names(keys)):
		return hiveerr.ViewPartitionMismatch.New("")
	case first == 0:
		return hiveerr.ViewAllPartitioning.New("")
	}
	v.Storage.Columns, v.PartitionKeys = columns[:first], columns[first:]
	return nil
}

func (c compiler) redefineView(ctx context.Context, name syntax.TableName, definition *syntax.Query) (*task.Statement, error) {
	v := &metastore.Table{Storage: &metastore.Storage{}}
	query, err := c.defineView(ctx, v, definition)
	if err != nil {
		return nil, err
	}
	v.Storage.Columns = task.Columns(query.Fields)
	old, err := c.OptionalTable(ctx, name)
	if old == nil {
		return nil, cmp.Or[error](err, hiveerr.ViewMissing.New("%s", name))
	}
	if err := checkColumns(v.Storage.Columns, nil); err != nil {
		return nil, err
	}
	return c.replaceView(ctx, "ALTERVIEW_AS", old, v, query)
}

func (c compiler) replaceView(ctx context.Context, operation string, old, v *metastore.Table, query *plan.Query) (*task.Statement, error) {
	name := old.QualifiedName()
	switch {
	case old.Type == metastore.MaterializedView:
		return nil, hiveerr.ReplacesMaterialized.New("%s with view", name)
	case old.Type != metastore.View:
		return nil, hiveerr.NotView.New("%s", name)
	case slices.ContainsFunc(query.Views, func(read *metastore.Table) bool { return read.QualifiedName() == name }):
		return nil, hiveerr.Semantic("Recursive view %s detected", name)
	}
	if len(old.PartitionKeys) > 0 && !slices.Equal(old.PartitionKeys, v.PartitionKeys) {
		if partitions, err := c.Catalog.PartitionNames(ctx, old, nil); len(partitions) > 0 || err != nil {
			return nil, cmp.Or[error](err, hiveerr.ViewHasPartitions.New("%s", name))
		}
	}
	return task.Do(operation, "Replace view "+name, func(ctx context.Context) error {
		return c.Catalog.AlterTable(ctx, old.Database, old.Name, catalog.AlterOptions{}, func(t *metastore.Table) error {
			t.ViewOriginalText, t.ViewExpandedText = v.ViewOriginalText, v.ViewExpandedText
			t.Storage.Columns, t.PartitionKeys = v.Storage.Columns, v.PartitionKeys
			maps.Copy(t.Parameters, v.Parameters)
			return nil
		})
	}).Reading(readsOf(query)...).Writing(task.Table(old)), nil
}
