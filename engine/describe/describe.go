// Package describe compiles SHOW and DESCRIBE. Clients parse their results, so the layouts are Hive's to the space.
package describe

import (
	"context"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
)

// Compile returns the task of a statement, or nil if it is not one of this package's.
func Compile(ctx context.Context, s *task.Session, statement syntax.Statement) (*task.Statement, error) {
	c := compiler{s}
	switch statement := statement.(type) {
	case *syntax.ShowDatabases:
		return c.showDatabases(statement), nil
	case *syntax.DescribeDatabase:
		return c.describeDatabase(ctx, statement)
	case *syntax.ShowTables:
		return c.showTables(ctx, statement)
	case *syntax.ShowTableStatus:
		return c.showTableStatus(ctx, statement)
	case *syntax.ShowColumns:
		return c.showColumns(ctx, statement)
	case *syntax.ShowPartitions:
		return c.showPartitions(ctx, statement)
	case *syntax.ShowProperties:
		return c.showProperties(ctx, statement)
	case *syntax.ShowCreate:
		if statement.Database.Name != "" {
			return c.showCreateDatabase(ctx, statement.Database)
		}
		return c.showCreateTable(ctx, statement.Table)
	case *syntax.DescribeTable:
		return c.describeTable(ctx, statement)
	case *syntax.ShowFunctions:
		return c.showFunctions(statement), nil
	case *syntax.DescribeFunction:
		return c.describeFunction(statement), nil
	}
	return nil, nil
}

type compiler struct{ *task.Session }
