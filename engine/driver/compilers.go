package driver

import (
	"context"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/ddl"
	"github.com/skepdb/skep/engine/describe"
	"github.com/skepdb/skep/engine/explain"
	"github.com/skepdb/skep/engine/load"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/privilege"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/engine/transaction"
	"github.com/skepdb/skep/types"
)

// compilers are asked in turn. Each returns nil, nil for a statement that is not its own.
var compilers = []func(context.Context, *task.Session, syntax.Statement) (*task.Statement, error){
	ddl.Compile,
	describe.Compile,
	compileRows,
	load.Compile,
	transaction.Compile,
	privilege.Compile,
}

// compileOwn compiles the statements that are about the session, or about other statements.
func (x *Execution) compileOwn(ctx context.Context, s *task.Session, tree syntax.Statement) (*task.Statement, error) {
	switch st := tree.(type) {
	case *syntax.Explain:
		compiled, err := x.compileTree(ctx, s, st.Statement)
		if err != nil {
			return nil, err
		}
		return explain.Compile(s, st, compiled), nil
	case *syntax.Prepare:
		return x.prepare(ctx, s, st)
	case *syntax.Execute:
		return x.execute(ctx, st)
	case *syntax.CreateMacro:
		return x.createMacro(ctx, s, st)
	case *syntax.DropMacro:
		return x.dropMacro(st)
	case *syntax.Lock:
		return x.explicitLock(ctx, s, st)
	case *syntax.ShowLocks:
		return showLocks(ctx, s, st)
	case *syntax.ShowConf:
		return showConf(st)
	case *syntax.KillQuery:
		return x.killQuery(st), nil
	}
	return x.code.Compile(ctx, s, tree)
}

// compileRows compiles the statements that read or write rows.
func compileRows(ctx context.Context, s *task.Session, tree syntax.Statement) (*task.Statement, error) {
	var write *plan.Write
	var err error
	switch st := tree.(type) {
	case *syntax.Query:
		return compileQuery(ctx, s, st)
	case *syntax.Insert:
		write, err = s.Analyzer.Insert(ctx, st)
	case *syntax.Update, *syntax.Delete, *syntax.Merge:
		write, err = s.Analyzer.Modify(ctx, st)
	}
	if write == nil || err != nil {
		return nil, err
	}
	return s.Insert(ctx, write)
}

func compileQuery(ctx context.Context, s *task.Session, tree *syntax.Query) (*task.Statement, error) {
	query, err := s.Analyzer.Query(ctx, tree)
	if err != nil {
		return nil, err
	}
	columns := make([]types.Field, len(query.Fields))
	for i, field := range query.Fields {
		columns[i] = types.Field{Name: query.Labels[i], Type: field.Type}
	}
	return &task.Statement{Operation: "QUERY", Columns: columns, Views: query.Views, Tasks: []*task.Task{{
		Kind: task.Query, Title: "Fetch the result", Plan: query.Root,
		Run: func(ctx context.Context) (batch.Reader, error) { return s.Engine.Run(ctx, query.Root) },
	}}}, nil
}
