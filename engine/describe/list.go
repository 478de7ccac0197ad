package describe

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

var tableTypes = []metastore.TableType{metastore.ManagedTable, metastore.ExternalTable, metastore.View, metastore.MaterializedView}

func (c compiler) showTables(ctx context.Context, s *syntax.ShowTables) (*task.Statement, error) {
	d, err := c.Catalog.Database(ctx, cmp.Or(s.Database.Raw, c.Database))
	if err != nil {
		return nil, err
	}
	l, wanted := listing{"SHOWTABLES", "Show the tables of " + d.Name, []string{"tab_name"}, "tables", firstCell}, metastore.TableType("")
	switch {
	case s.Kind == syntax.View:
		l.operation, wanted = "SHOWVIEWS", metastore.View
	case s.Kind == syntax.MaterializedView:
		l.operation, wanted = "SHOWMATERIALIZEDVIEWS", metastore.MaterializedView
		l.headings = []string{"mv_name", "rewrite_enabled", "mode", "incremental_rebuild"}
		l.array, l.item = "materialized views", membersNamed("MV Name", "Rewriting Enabled", "Mode", "Incremental rebuild")
	case s.Extended:
		l.headings, l.item = append(l.headings, "table_type"), membersNamed("Table Name", "Table Type")
	}
	if s.Type != nil {
		if wanted = metastore.TableType(*s.Type); !slices.Contains(tableTypes, wanted) {
			return nil, hiveerr.Semantic("The table type '%s' is not one of %v", wanted, tableTypes)
		}
	}
	matches := like(s.Pattern)
	return c.showListing(l, func(ctx context.Context, r report) error {
		if wanted == "" && !s.Extended {
			names, err := c.Catalog.VisibleTableNames(ctx, d.Name)
			r.matching(names, matches)
			return err
		}
		tables, err := c.Catalog.VisibleTables(ctx, d.Name)
		for _, t := range tables {
			switch {
			case !matches(t.Name) || wanted != "" && t.Type != wanted:
			case s.Kind == syntax.MaterializedView:
				r.row(t.Name, yesNo(t.RewriteEnabled), "Manual refresh", "Not available")
			default:
				r.row(t.Name, string(t.Type))
			}
		}
		return err
	}).Reading(task.Database(d.Name)), nil
}

func (c compiler) showColumns(ctx context.Context, s *syntax.ShowColumns) (*task.Statement, error) {
	name := s.Table
	if s.Database.Name != "" {
		if name.Database.Name != "" {
			return nil, hiveerr.Semantic("Duplicates declaration for database name")
		}
		name.Database = s.Database
	}
	t, err := c.NamedTable(ctx, name)
	if err != nil {
		return nil, err
	}
	matches, err := starred(s.Pattern)
	if err != nil {
		return nil, err
	}
	return show("SHOWCOLUMNS", "Show the columns of "+t.QualifiedName(), []string{"field"}, func(_ context.Context, r report) error {
		names := metastore.ColumnNames(slices.Concat(c.columnsOf(t, t.Storage), t.PartitionKeys))
		if s.Sorted {
			slices.Sort(names)
		}
		r.matching(names, matches)
		return nil
	}).Reading(task.Table(t)), nil
}

func (c compiler) showProperties(ctx context.Context, s *syntax.ShowProperties) (*task.Statement, error) {
	t, err := c.NamedTable(ctx, s.Table)
	if err != nil {
		return nil, err
	}
	title := "Show the properties of " + t.QualifiedName()
	return show("SHOW_TBLPROPERTIES", title, []string{"prpt_name", "prpt_value"}, func(_ context.Context, r report) error {
		keys := slices.Sorted(maps.Keys(t.Parameters))
		if s.Key != nil {
			keys = []string{*s.Key}
		}
		for _, key := range keys {
			if value, ok := t.Parameters[key]; ok {
				r.row(key, value)
			} else {
				r.row("Table " + t.QualifiedName() + " does not have property: " + key)
			}
		}
		return nil
	}).Reading(task.Table(t)), nil
}
