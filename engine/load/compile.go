// Package load compiles the statements that bring whole files into tables and out of them:
// LOAD DATA, EXPORT, IMPORT and MSCK.
package load

import (
	"context"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
)

// Compile returns the tasks of a statement, or nil if it is not one of this package's.
func Compile(ctx context.Context, s *task.Session, statement syntax.Statement) (*task.Statement, error) {
	switch st := statement.(type) {
	case *syntax.Load:
		return compileLoad(ctx, s, st)
	case *syntax.Export:
		return compileExport(ctx, s, st)
	case *syntax.Import:
		return compileImport(ctx, s, st)
	case *syntax.Msck:
		return compileMsck(ctx, s, st)
	}
	return nil, nil
}

// move returns a statement of one task that stages files and commits them.
func move(s *task.Session, operation, title string, stage func(context.Context, *catalog.Write) error) *task.Statement {
	run := func(ctx context.Context) (batch.Reader, error) {
		staged := s.Catalog.NewWrite()
		defer staged.Abort()
		if err := stage(ctx, staged); err != nil {
			return nil, err
		}
		return nil, s.Commit(ctx, staged, 0)
	}
	return &task.Statement{Operation: operation, Tasks: []*task.Task{{Kind: task.Move, Title: title, Run: run}}}
}

func isView(t *metastore.Table) bool {
	return t.Type == metastore.View || t.Type == metastore.MaterializedView
}

func isForeign(t *metastore.Table) bool { return t.Parameters["storage_handler"] != "" }
