// Package ddl compiles the statements that create, alter and drop databases, tables, partitions and views.
// It holds the rules of the language; those that the Metastore API shares are the catalog's.
package ddl

import (
	"context"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/settings"
)

// Compile returns the tasks of a statement, or nil if it is not one of this package's.
func Compile(ctx context.Context, s *task.Session, statement syntax.Statement) (*task.Statement, error) {
	c := compiler{s}
	switch statement := statement.(type) {
	case *syntax.CreateDatabase:
		return c.createDatabase(statement)
	case *syntax.AlterDatabase:
		return c.alterDatabase(ctx, statement)
	case *syntax.DropDatabase:
		return c.dropDatabase(ctx, statement)
	case *syntax.Use:
		return c.use(ctx, statement)
	case *syntax.CreateTable:
		return c.createTable(ctx, statement)
	case *syntax.CreateView:
		if statement.Materialized {
			return c.createMaterializedView(ctx, statement)
		}
		return c.createView(ctx, statement)
	case *syntax.AlterTable:
		return c.alter(ctx, statement)
	case *syntax.DropTable:
		return c.drop(ctx, statement)
	case *syntax.Truncate:
		return c.truncate(ctx, statement)
	case *syntax.Delete:
		return c.deleteAll(ctx, statement)
	case *syntax.Analyze:
		return c.analyze(ctx, statement)
	}
	return nil, nil
}

type compiler struct{ *task.Session }

func (c compiler) enabled(key settings.Key[bool]) bool { return key.Get(c.Settings) }

// nothing returns a statement that IF EXISTS or IF NOT EXISTS has left with no work.
func nothing(operation string) *task.Statement {
	return task.Do(operation, "Do nothing", func(context.Context) error { return nil })
}

// paths returns the objects for those of a statement's locations that it gives.
func paths(locations ...string) (objects []task.Object) {
	for _, location := range locations {
		if location != "" {
			objects = append(objects, task.Object{Path: location})
		}
	}
	return objects
}

func setProperties(parameters map[string]string, properties []syntax.Property) {
	for _, p := range properties {
		parameters[p.Key] = p.Value
	}
}

func names(idents []syntax.Ident) []string {
	var all []string
	for _, ident := range idents {
		all = append(all, ident.Name)
	}
	return all
}

// orEmpty returns the text of a clause, or "" if it is absent.
func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
