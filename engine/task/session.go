package task

import (
	"context"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// A Session is what one statement may use of its session, while it compiles and while its tasks run.
type Session struct {
	// Env has the user, the current database and the settings, as they stood when the statement began.
	*function.Env
	// Text is the statement after substitution: what the spans of its tree index.
	Text string
	// Catalog is the session's view of the catalog, with its temporary tables.
	Catalog  *catalog.Catalog
	Analyzer Analyzer
	Engine   engine.Engine
	// Place returns the engine for a statement that is only explained, whose scans are pruned, and what names the
	// engine that would run each of its plans.
	Place func(context.Context, *Statement) (_ engine.Engine, name func(plan.Node) string, _ error)
	Writer
	// Macros are the names of the session's macros, sorted.
	Macros []string
	// IsOperator reports whether the user may stop the work of others.
	IsOperator func() bool

	// Use makes a database, which the caller has found to exist, the current one for later statements.
	Use func(database string)
	// Log adds a line to the operation log.
	Log func(format string, args ...any)
	// Commit waits for the readers of what the statement appends to or overwrites, and publishes the staged files.
	// rows is how many the client is told were modified.
	Commit func(ctx context.Context, staged *catalog.Write, rows int64) error
}

// A Writer compiles statements that write the rows of plans and commit them.
type Writer interface {
	Insert(ctx context.Context, write *plan.Write) (*Statement, error)
	// CreateAs makes a table from a query, whose columns are the table's and then its partition keys.
	CreateAs(ctx context.Context, table *metastore.Table, query *plan.Query) (*Statement, error)
}

// An Analyzer gives names and types to the parts of one statement.
type Analyzer interface {
	Query(ctx context.Context, query *syntax.Query) (*plan.Query, error)
	Insert(ctx context.Context, insert *syntax.Insert) (*plan.Write, error)
	Modify(ctx context.Context, statement syntax.Statement) (*plan.Write, error)
	TypeOf(ctx context.Context, expr syntax.Expr) (types.T, error)
	Condition(ctx context.Context, expr syntax.Expr, alias string, columns []types.Field) (plan.Expr, []*plan.Column, error)
	View(ctx context.Context, query *syntax.Query, text string) (view *plan.Query, expandedText string, err error)
	PartitionValue(ctx context.Context, expr syntax.Expr, key metastore.Column) (string, error)
}
