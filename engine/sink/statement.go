// Package sink writes the rows of plans into tables and directories: it routes them to files by partition and
// bucket, in bounded memory, and commits all of a statement's files at once.
package sink

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
)

// A Compiler turns writes into tasks.
type Compiler struct {
	Session *task.Session
	// DirectoryStorage returns how the files of an INSERT OVERWRITE DIRECTORY are laid out.
	DirectoryStorage func(*syntax.Directory) (*metastore.Storage, error)
}

// A write is the staged files of one statement.
type write struct {
	session *task.Session
	staged  *catalog.Write
	files   atomic.Int64
	rows    atomic.Int64
	id      atomic.Int64 // in its transactional table
}

// Insert compiles a write to a task for each sink and one that commits them all.
func (c Compiler) Insert(_ context.Context, w *plan.Write) (*task.Statement, error) {
	targets := make([]*target, len(w.Sinks))
	for i, sink := range w.Sinks {
		var err error
		if targets[i], err = c.newTarget(sink); err != nil {
			return nil, err
		}
	}
	statement := c.compile(w.Source, targets)
	statement.Operation, statement.Views = "QUERY", w.Views
	return statement, nil
}

// CreateAs compiles the making of a table, which appears with its rows or not at all.
func (c Compiler) CreateAs(_ context.Context, table *metastore.Table, query *plan.Query) (*task.Statement, error) {
	t, err := c.newTarget(&plan.Sink{Input: query.Root, Fields: query.Fields, Table: table})
	if err != nil {
		return nil, err
	}
	t.create, t.object = true, task.Object{Database: table.Database, Table: table.Name}
	statement := c.compile(nil, []*target{t})
	statement.Operation, statement.Views = "CREATETABLE_AS_SELECT", query.Views
	return statement, nil
}

func (c Compiler) compile(source *plan.Shared, targets []*target) *task.Statement {
	w := &write{session: c.Session, staged: c.Session.Catalog.NewWrite()}
	statement := &task.Statement{}
	var before []*task.Task
	if source != nil && len(targets) > 1 {
		before = []*task.Task{materialize(c.Session, source)}
	}
	var fills []*task.Task
	transactional := map[string]bool{}
	for _, t := range targets {
		if table := t.sink.Table; table != nil && table.IsTransactional() {
			transactional[table.QualifiedName()] = true
		}
		statement.Writing(t.object)
		fills = append(fills, &task.Task{
			Kind: task.Query, Title: t.title(), After: before, Plan: t.input, Sink: t.sink,
			Run:     func(ctx context.Context) (batch.Reader, error) { return nil, t.fill(ctx, w) },
			Release: func() { w.staged.Abort() },
		})
	}
	if len(transactional) == 1 {
		c.Session.WriteID = w.id.Load
	}
	commit := &task.Task{
		Kind: task.Move, Title: "Commit the files and their statistics", After: fills,
		Run: func(ctx context.Context) (batch.Reader, error) {
			return nil, c.Session.Commit(ctx, w.staged, w.rows.Load())
		},
	}
	statement.Tasks = append(slices.Concat(before, fills), commit)
	return statement
}

// materialize reads the source of a multi-insert once for all of its sinks.
func materialize(s *task.Session, source *plan.Shared) *task.Task {
	t := &task.Task{Kind: task.Query, Title: "Read the shared source", Plan: source.Input}
	t.Run = func(ctx context.Context) (_ batch.Reader, err error) {
		t.Release, err = s.Engine.Materialize(ctx, source)
		return nil, err
	}
	return t
}
