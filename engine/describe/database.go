package describe

import (
	"context"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
)

func (c compiler) showDatabases(s *syntax.ShowDatabases) *task.Statement {
	return c.showListing(listing{"SHOWDATABASES", "Show databases", []string{"database_name"}, "databases", firstCell}, func(ctx context.Context, r report) error {
		names, err := c.Catalog.VisibleDatabaseNames(ctx)
		r.matching(names, like(s.Pattern))
		return err
	})
}

// matching adds a row for each name that passes a test.
func (r report) matching(names []string, matches func(string) bool) {
	for _, name := range names {
		if matches(name) {
			r.row(name)
		}
	}
}

func (c compiler) describeDatabase(ctx context.Context, s *syntax.DescribeDatabase) (*task.Statement, error) {
	d, err := c.Catalog.Database(ctx, s.Name.Raw)
	if err != nil {
		return nil, err
	}
	operation, title := "DESCDATABASE", "Describe database "+d.Name
	if c.wantsJSON() {
		build := func(context.Context) (object, error) { return databaseJSON(d, s.Extended), nil }
		return showJSON(operation, title, build).Reading(task.Database(d.Name)), nil
	}
	headings := []string{"db_name", "comment", "location", "managedlocation", "owner_name", "owner_type", "connector_name", "remote_dbname"}
	if s.Extended {
		headings = append(headings, "parameters")
	}
	return show(operation, title, headings, func(_ context.Context, r report) error {
		parameters := ""
		if len(d.Parameters) > 0 {
			parameters = javaMap(d.Parameters)
		}
		r.row(d.Name, escape(d.Comment), d.Location, d.ManagedLocation, d.Owner, d.OwnerType, "", "", parameters)
		return nil
	}).Reading(task.Database(d.Name)), nil
}

func (c compiler) showCreateDatabase(ctx context.Context, name syntax.Ident) (*task.Statement, error) {
	d, err := c.Catalog.Database(ctx, name.Raw)
	if err != nil {
		return nil, err
	}
	return show("SHOW_CREATEDATABASE", "Show the definition of "+d.Name, []string{"createdb_stmt"}, func(_ context.Context, r report) error {
		r.row("CREATE DATABASE " + syntax.QuoteName(d.Name))
		for _, clause := range [][2]string{{"COMMENT", d.Comment}, {"LOCATION", d.Location}, {"MANAGEDLOCATION", d.ManagedLocation}} {
			if clause[1] != "" {
				r.lines(clause[0] + "\n  " + quote(clause[1]))
			}
		}
		if len(d.Parameters) > 0 {
			r.lines("WITH DBPROPERTIES (\n" + propertyList(d.Parameters, quote) + ")")
		}
		return nil
	}).Reading(task.Database(d.Name)), nil
}
