package ddl

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

func (c compiler) createMaterializedView(ctx context.Context, s *syntax.CreateView) (*task.Statement, error) {
	const operation = "CREATE_MATERIALIZED_VIEW"
	old, err := c.OptionalTable(ctx, s.Name)
	switch {
	case err != nil:
		return nil, err
	case old != nil && s.IfNotExists:
		return nothing(operation), nil
	}
	v, err := c.newTable(ctx, s.Name, s.Comment, s.Properties)
	if err != nil {
		return nil, err
	}
	v.Type, v.Location, v.RewriteEnabled = metastore.MaterializedView, orEmpty(s.Location), !s.DisableRewrite
	if v.Storage, err = c.newStorage(s.Storage, settings.MaterializedFileFormat.Get(c.Settings)); err != nil {
		return nil, err
	}
	query, err := c.defineView(ctx, v, s.Query)
	if err != nil {
		return nil, err
	}
	if err := shapeMaterialized(v, query, s); err != nil {
		return nil, err
	}
	statement, err := c.createAs(ctx, v, query)
	if err != nil {
		return nil, err
	}
	statement.Operation = operation
	return statement, nil
}

func shapeMaterialized(v *metastore.Table, query *plan.Query, s *syntax.CreateView) error {
	sources := sourcesOf(query)
	if len(sources) == 0 {
		return hiveerr.Semantic("Materialized view must have a table defined.")
	}
	if err := checkRewritable(v.RewriteEnabled, sources); err != nil {
		return err
	}
	for _, t := range sources {
		v.Sources = append(v.Sources, t.QualifiedName())
	}
	if err := shapeLike(v, query, s.PartitionOn); err != nil {
		return err
	}
	if len(v.Storage.Columns) == 0 {
		return hiveerr.ViewAllPartitioning.New("")
	}
	if s.PartitionOn != nil {
		selectFromText(v, quotedNames(slices.Concat(v.Storage.Columns, v.PartitionKeys)))
	}
	for key, columns := range map[string][]syntax.Ident{
		"materializedview.distribute.columns": slices.Concat(s.ClusterOn, s.DistributeOn),
		"materializedview.sort.columns":       slices.Concat(s.ClusterOn, s.SortOn),
	} {
		for _, column := range columns {
			if _, err := columnIndex(v.Storage.Columns, column); err != nil {
				return hiveerr.Semantic("The view cannot be clustered, distributed or sorted on %s, which is not among its data columns", column.Name)
			}
		}
		if len(columns) > 0 {
			text, _ := json.Marshal(names(columns)) // Strings always encode.
			v.Parameters[key] = string(text)
		}
	}
	return nil
}

func checkRewritable(enabled bool, sources []*metastore.Table) error {
	if enabled && slices.ContainsFunc(sources, func(t *metastore.Table) bool { return !t.IsTransactional() }) {
		return hiveerr.Semantic("Automatic rewriting for materialized view cannot be enabled if the materialized view uses non-transactional tables")
	}
	return nil
}

func (a alteration) setRewrite(ctx context.Context, action *syntax.SetRewrite) (revision, error) {
	r := revision{operation: "ALTER_MATERIALIZED_VIEW_REWRITE", unstamped: true, apply: func(t *metastore.Table) error {
		t.RewriteEnabled = action.Enable
		return nil
	}}
	if !action.Enable {
		return r, nil
	}
	query, err := a.query(ctx, a.table.ViewExpandedText)
	if err != nil {
		return r, err
	}
	return r, checkRewritable(true, sourcesOf(query))
}

// rebuild replaces all of a materialized view's rows.
func (a alteration) rebuild(ctx context.Context) (*task.Statement, error) {
	v := a.table
	query, err := a.query(ctx, v.ViewExpandedText)
	if err != nil {
		return nil, err
	}
	want, got := slices.Concat(v.Storage.Columns, v.PartitionKeys), task.Columns(query.Fields)
	if !slices.EqualFunc(want, got, func(a, b metastore.Column) bool { return a.Type == b.Type }) {
		return nil, hiveerr.Semantic("The query of %s no longer gives the view's types: drop the view and create it again", v.QualifiedName())
	}
	sink := &plan.Sink{Input: query.Root, Fields: query.Fields, Table: v, Overwrite: true}
	statement, err := a.Insert(ctx, &plan.Write{Sinks: []*plan.Sink{sink}, Views: query.Views})
	if err != nil {
		return nil, err
	}
	statement.Operation = "ALTER_MATERIALIZED_VIEW_REBUILD"
	return statement, nil
}
