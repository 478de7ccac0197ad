// Package analyzer turns a syntax tree into a typed plan: it resolves names, and decides types and casts as Hive does.
package analyzer

import (
	"context"

	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// A Catalog finds tables and views, the session's temporary ones included.
type Catalog interface {
	// Table fails with hiveerr.TableNotFound when there is none.
	Table(ctx context.Context, database, name string) (*metastore.Table, error)
	VisibleTableNames(ctx context.Context, database string) ([]string, error)
}

// A Macro is an expression with parameters that is called like a function.
type Macro struct {
	Parameters []types.Field
	Body       syntax.Expr
}

// A Context is what a statement is analyzed in.
type Context struct {
	Catalog Catalog
	Env     *function.Env
	// Engine computes the constants that a function's type depends on.
	Engine engine.Engine
	// Selects, unless nil, may refuse a table or view that a query reads, directly or else through a view.
	Selects func(t, through *metastore.Table) error
	// Macros are the session's, by lower-case name.
	Macros map[string]*Macro
	// Parameters are the values for the ? marks of a prepared statement.
	Parameters []syntax.Expr
}

// An Analyzer analyzes the parts of one statement.
type Analyzer struct {
	context    Context
	lastColumn plan.ColumnID
}

// New returns an analyzer for one statement.
func New(c Context) *Analyzer { return &Analyzer{context: c} }

// Query returns the plan of a query.
func (a *Analyzer) Query(ctx context.Context, query *syntax.Query) (*plan.Query, error) {
	return analyze(ctx, a, func(b *builder) *plan.Query { return b.result(query) })
}

// Insert returns the plan of an INSERT statement.
func (a *Analyzer) Insert(ctx context.Context, insert *syntax.Insert) (*plan.Write, error) {
	return analyze(ctx, a, func(b *builder) *plan.Write { return b.insert(insert) })
}

// TypeOf returns the type of an expression that reads no column, without computing it.
func (a *Analyzer) TypeOf(ctx context.Context, expr syntax.Expr) (types.T, error) {
	return analyze(ctx, a, func(b *builder) types.T { return b.expr(expr, scope{}).ResultType() })
}

// Condition returns a boolean expression over the fields, which go by an alias, and the columns that stand for them.
func (a *Analyzer) Condition(ctx context.Context, expr syntax.Expr, alias string, fields []types.Field) (plan.Expr, []*plan.Column, error) {
	var columns []*plan.Column
	condition, err := analyze(ctx, a, func(b *builder) plan.Expr {
		columns = b.newColumns(fields)
		return b.condition(expr, scope{}.over(bindingsOf(alias, columns)))
	})
	return condition, columns, err
}

// PartitionValue returns the text by which a partition key's value is stored.
func (a *Analyzer) PartitionValue(ctx context.Context, expr syntax.Expr, key metastore.Column) (string, error) {
	return analyze(ctx, a, func(b *builder) string { return b.partitionValue(expr, key) })
}

// A builder does the work of one of the Analyzer's methods. Its own methods report a fault by calling fail.
type builder struct {
	Context
	ctx        context.Context
	lastColumn *plan.ColumnID

	views     []*metastore.Table // all that were read
	openViews []*metastore.Table // those whose text is being analyzed, outermost first
	depth     int
	steps     int
	expansion *expansion // nil unless a view's own text is being analyzed for CREATE VIEW
}

// A failure carries an error up to analyze, which spares the recursive descent a check after every step.
type failure struct{ err error }

func fail(err error) { panic(failure{err}) }

func must[T any](value T, err error) T {
	if err != nil {
		fail(err)
	}
	return value
}

// try returns what f does, or the error that it fails with.
func try[T any](f func() T) (result T, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			failed, ok := recovered.(failure)
			if !ok {
				panic(recovered)
			}
			err = failed.err
		}
	}()
	return f(), nil
}

func analyze[T any](ctx context.Context, a *Analyzer, f func(*builder) T) (T, error) {
	return try(func() T { return f(&builder{Context: a.context, ctx: ctx, lastColumn: &a.lastColumn}) })
}

// Views, CTEs and macros multiply a statement beyond the bounds that the parser sets on its text.
const (
	maxDepth = 3000
	maxSteps = 5_000_000
)

// enter counts one step down into an expression or query. The caller defers leave.
func (b *builder) enter() {
	b.depth++
	b.steps++
	switch {
	case b.depth > maxDepth:
		fail(hiveerr.Semantic("The statement nests more than %d deep once its views and macros are expanded", maxDepth))
	case b.steps > maxSteps:
		fail(hiveerr.Semantic("The statement has more than %d parts once its views and macros are expanded", maxSteps))
	case b.steps%1024 == 0 && b.ctx.Err() != nil:
		fail(context.Cause(b.ctx))
	}
}

func (b *builder) leave() { b.depth-- }

func (b *builder) newColumn(name string, t types.T) *plan.Column {
	*b.lastColumn++
	return &plan.Column{ID: *b.lastColumn, Name: name, Type: t}
}

func (b *builder) newColumns(fields []types.Field) []*plan.Column {
	columns := make([]*plan.Column, len(fields))
	for i, field := range fields {
		columns[i] = b.newColumn(field.Name, field.Type)
	}
	return columns
}

func (b *builder) enabled(key settings.Key[bool]) bool { return key.Get(b.Env.Settings) }

// result analyzes a query whose rows leave the statement.
func (b *builder) result(query *syntax.Query) *plan.Query {
	r := b.query(query, scope{database: b.Env.Database})
	result := &plan.Query{Root: r.node, Fields: r.fields(), Labels: labels(r.names, b.enabled(settings.UniqueColumnNames))}
	b.finish(&result.Root)
	keepFieldCase(result.Root)
	result.Views = b.views
	return result
}

// finish rewrites a statement's plans and makes the checks that need the outcome.
func (b *builder) finish(roots ...*plan.Node) {
	plan.Rewrite(roots...)
	for _, root := range roots {
		b.checkPartitionFilters(*root)
	}
}
