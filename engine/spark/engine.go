package spark

import (
	"context"
	"strings"
	"sync"

	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/engine/sqlprint"
)

// An Engine runs the plans of one statement on a cluster.
type Engine struct {
	cluster *Cluster
	env     *function.Env

	mu           sync.Mutex
	materialized map[*plan.Shared]view
}

var _ engine.Engine = (*Engine)(nil)

// Engine returns the engine for a statement.
func (c *Cluster) Engine(env *function.Env) *Engine {
	return &Engine{cluster: c, env: env, materialized: map[*plan.Shared]view{}}
}

// SQL returns the statements that give the plan's rows, or else why Spark cannot. It sends and writes nothing.
func (e *Engine) SQL(root plan.Node) (string, error) {
	p := e.newPrinter(context.Background())
	p.dry = true
	q, err := p.finish(p.wired(root))
	if err != nil {
		return "", err
	}
	var statements []string
	for _, v := range q.views {
		statements = append(statements, v.statement())
	}
	return strings.Join(append(statements, q.sql), "; "), nil
}

// Run sends the plan to Spark. The first Next waits for it to end.
func (e *Engine) Run(ctx context.Context, root plan.Node) (engine.Rows, error) {
	p := e.newPrinter(ctx)
	q, err := p.finish(p.wired(root))
	if err != nil {
		return nil, err
	}
	r := newRows(ctx, q, root.Columns())
	if mayBeLarge(root, engine.TakesAll(ctx)) {
		err = r.relayThrough(e.cluster.config)
	}
	if err == nil {
		r.job, err = e.cluster.start(ctx, q)
	}
	if err != nil {
		q.release()
		return nil, err
	}
	return r, nil
}

// Materialize has Spark write a shared subplan's rows to scratch files. Its own cache could compute them twice.
func (e *Engine) Materialize(ctx context.Context, shared *plan.Shared) (release func(), err error) {
	p := e.newPrinter(ctx)
	columns := shared.Input.Columns()
	b := p.selecting(shared.Input, func(name string, _ *plan.Column) string { return name })
	folder, remove, err := e.cluster.config.Scratch()
	if err != nil {
		p.Fail(err)
		remove = func() {}
	}
	fields := []string{"o0 BOOLEAN"}
	if len(columns) > 0 {
		fields = nil
	}
	for i, column := range columns {
		b.Items[i].SQL = p.exprs.ToScratch(b.Items[i].SQL, column.Type)
		fields = append(fields, b.Items[i].Name+" "+lower.ScratchTypeName(column.Type))
	}
	q, err := p.finish(b)
	if err == nil {
		defer q.release()
		q.sql = overwriteDirectory(folder, "parquet", nil) + q.sql
		err = e.cluster.run(ctx, q, nil)
	}
	if err != nil {
		remove()
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.materialized[shared] = folderView(folder, "parquet", fields, nil)
	return func() {
		e.mu.Lock()
		delete(e.materialized, shared)
		e.mu.Unlock()
		remove()
	}, nil
}

// Materialized returns a query of the files that Materialize wrote.
func (p *printer) Materialized(shared *plan.Shared) string {
	p.engine.mu.Lock()
	v, ok := p.engine.materialized[shared]
	p.engine.mu.Unlock()
	if !ok {
		return ""
	}
	b := sqlprint.Source(p.use(v), nil)
	for i, column := range shared.Input.Columns() {
		b.Items = append(b.Items, sqlprint.Item{Name: p.NewName("x"), SQL: p.exprs.FromScratch(outputName(i), column.Type)})
	}
	return "(" + b.String() + ")"
}
