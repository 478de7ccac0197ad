package duckdb

import (
	"strconv"
	"sync"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
)

// A printer turns one plan into DuckDB's SQL. No text of the user's reaches that SQL but through literal.
type printer struct {
	*sqlprint.Printer
	engine     *Engine
	program    *native.Program
	files      prunedFiles
	copies     *localCopies
	scanned    *scanProgress
	selections func() plan.Selections
	mayJoin    bool

	kernels     map[string]string // a call's identity to its SQL
	nativeReads []nativeRead
}

func newPrinter(e *Engine, program *native.Program) *printer {
	p := &printer{engine: e, program: program, scanned: &scanProgress{}, kernels: map[string]string{}}
	p.Printer = sqlprint.New(p)
	return p
}

func (p *printer) statement(root plan.Node) (string, error) {
	p.mayJoin = len(plan.Scans(root)) > 1
	p.selections = sync.OnceValue(func() plan.Selections { return plan.SelectionsOf(root) })
	sql := p.Query(root)
	if p.mayShuffle(root) {
		p.program.Set("preserve_insertion_order", "false")
	}
	return p.Statement(sql)
}

func (p *printer) Expr(_ *sqlprint.Block, e plan.Expr) string      { return p.expr(e).sql }
func (p *printer) Condition(_ *sqlprint.Block, e plan.Expr) string { return p.expr(e).sql }

func (p *printer) SortKey(e plan.Expr) string { return p.expr(e).sql }

func (p *printer) Product() string { return " CROSS JOIN " }

func (p *printer) Materialized(shared *plan.Shared) string { return p.engine.materialized(shared) }

func (p *printer) Limit(n *plan.Limit) string {
	const largest = 1 << 61 // DuckDB refuses more than 2^62
	limit := strconv.FormatInt(min(n.Count, largest), 10)
	if n.Offset > 0 {
		limit += " OFFSET " + strconv.FormatInt(min(n.Offset, largest), 10)
	}
	return limit
}

// Shortcut prints the shapes that DuckDB would run slowly as they stand.
func (p *printer) Shortcut(node plan.Node) *sqlprint.Block {
	if project, ok := node.(*plan.Project); ok {
		return p.projectAroundUnnest(project)
	}
	return p.joinOnAlternatives(node)
}
