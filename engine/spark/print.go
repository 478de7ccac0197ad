package spark

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/types"
)

// A printer turns one plan into Spark's SQL. No text of the user's reaches that SQL but through lower's quoting.
type printer struct {
	*sqlprint.Printer
	engine *Engine
	ctx    context.Context
	exprs  *lower.Printer
	query  query
	dry    bool // copies no rows for Spark

	pinned     map[*plan.Column]string // stand-ins for items of a block
	lastColumn plan.ColumnID
	deciding   map[*plan.Subquery]bool // see Condition
	unplaced   []unplaced              // see withSubqueries
}

// firstOwnColumn is beyond the IDs of any statement's own columns.
const firstOwnColumn = 1 << 30

func (e *Engine) newPrinter(ctx context.Context) *printer {
	p := &printer{engine: e, ctx: ctx, pinned: map[*plan.Column]string{}, lastColumn: firstOwnColumn}
	p.query.settings = map[string]string{}
	p.Printer = sqlprint.New(p)
	p.exprs = &lower.Printer{Env: e.env, Column: p.column, Subquery: p.subquery, Constant: p.constant}
	return p
}

// maxSQL keeps Spark's driver, which all users share, from compiling for minutes with no way to stop it.
const maxSQL = 2 << 20

// finish returns the query whose outermost SELECT is the block.
func (p *printer) finish(b *sqlprint.Block) (_ *query, err error) {
	p.Fail(p.exprs.Err())
	if p.query.sql, err = p.Statement(b.String()); err == nil && len(p.query.sql) > maxSQL {
		err = lower.Refusal(fmt.Sprintf("A query of more than %d MiB of SQL", maxSQL>>20))
	}
	if err != nil {
		p.query.release()
		return nil, err
	}
	return &p.query, nil
}

func (p *printer) refuse(format string, args ...any) {
	p.Fail(lower.Refusal(fmt.Sprintf(format, args...)))
}

func outputName(index int) string { return "o" + strconv.Itoa(index) }

// selecting returns a block with an item for each of the node's columns, in order, or one item if it has none.
func (p *printer) selecting(n plan.Node, printItem func(name string, column *plan.Column) string) *sqlprint.Block {
	b := p.Node(n).Readable()
	b.Items = nil
	for i, column := range n.Columns() {
		b.Items = append(b.Items, sqlprint.Item{Name: outputName(i), SQL: printItem(p.Name(column), column)})
	}
	if b.Items == nil {
		b.Items = []sqlprint.Item{{Name: outputName(0), SQL: "true"}}
	}
	return b
}

// wired returns a block of the node's columns in the forms that travel whole.
func (p *printer) wired(n plan.Node) *sqlprint.Block {
	return p.selecting(n, func(name string, column *plan.Column) string { return p.exprs.ToWire(name, column.Type) })
}

func (p *printer) newColumn(t types.T) *plan.Column {
	p.lastColumn++
	return &plan.Column{ID: p.lastColumn, Type: t}
}

// standIn returns a column that prints as the name.
func (p *printer) standIn(name string, t types.T) *plan.Column {
	column := p.newColumn(t)
	p.pinned[column] = name
	return column
}

func (p *printer) column(c *plan.Column) string {
	if name, ok := p.pinned[c]; ok {
		return name
	}
	return p.Name(c)
}

// constant has the local engine compute an expression, or gives nil: its error is due only if a row reaches it.
func (p *printer) constant(e plan.Expr) *batch.Vector {
	rows, err := p.engine.cluster.config.Local.Run(p.ctx, &plan.Project{
		Input:       &plan.Values{Rows: &batch.Batch{Len: 1}},
		Assignments: []plan.Assignment{{Column: p.newColumn(e.ResultType()), Expr: e}},
	})
	if err != nil {
		return nil
	}
	defer rows.Close()
	row, err := rows.Next()
	if err != nil {
		return nil
	}
	value := batch.NewVector(e.ResultType(), 0)
	value.Append(row.Columns[0], 0)
	return value
}

func (p *printer) Expr(b *sqlprint.Block, e plan.Expr) string {
	return p.withSubqueries(b, func() string { return p.exprs.Expr(e) })
}

// Product is no CROSS JOIN, by which Spark prunes no partitions even once it has found its condition.
func (p *printer) Product() string { return " JOIN " }

func (p *printer) SortKey(e plan.Expr) string {
	return p.withSubqueries(nil, func() string { return p.exprs.SortKey(e) })
}

func (p *printer) Limit(n *plan.Limit) string {
	limit := strconv.FormatInt(n.Count, 10)
	if n.Count == math.MaxInt64 {
		limit = "ALL"
	} else if n.Count > math.MaxInt32-n.Offset {
		p.refuse("A LIMIT past row %d", math.MaxInt32)
	}
	if n.Offset > 0 {
		limit += " OFFSET " + strconv.FormatInt(n.Offset, 10)
	}
	return limit
}

func (p *printer) OwnPipe(n *plan.Pipe) *sqlprint.Block {
	p.refuse("A script or a user's function (%s)", n.Name)
	return &sqlprint.Block{}
}

// maxPrintedValues is how many cells Spark parses in about the time that it takes to read a file.
const maxPrintedValues = 5000

func (p *printer) OwnValues(n *plan.Values) *sqlprint.Block {
	names := p.Names(n.Output)
	switch {
	case len(names) == 0 && n.Rows.Len != 1:
		return p.Table("range("+strconv.Itoa(n.Rows.Len)+")", nil)
	case n.Rows.Len == 0:
		return p.noRows(n.Output)
	case n.Rows.Len*len(names) > maxPrintedValues && canCopy(n.Output):
		return p.copied(n)
	}
	rows := make([]string, n.Rows.Len)
	cells := make([]string, len(names))
	for row := range rows {
		for i := range cells {
			cells[i] = p.exprs.Literal(n.Rows.Columns[i], row)
		}
		rows[row] = "(" + strings.Join(cells, ", ") + ")"
	}
	if len(rows) == 1 {
		return computing("", names, cells)
	}
	if len(names) == 1 && n.Output[0].Type.Kind == types.KindStruct { // Spark would take its fields for columns.
		return p.Table("explode(array("+strings.Join(rows, ", ")+"))", names)
	}
	return p.Table("(VALUES "+strings.Join(rows, ", ")+")", names)
}

// computing returns a block that gives expressions under names.
func computing(from string, names, values []string) *sqlprint.Block {
	b := sqlprint.Source(from, names)
	for i, value := range values {
		b.Items[i].SQL = value
	}
	return b
}

func (p *printer) noRows(columns []*plan.Column) *sqlprint.Block {
	b := p.OwnValues(&plan.Values{Output: columns, Rows: nullRow(columns)})
	b.Limit = "0"
	return b
}

func nullRow(columns []*plan.Column) *batch.Batch {
	row := &batch.Batch{Len: 1}
	for _, column := range columns {
		v := batch.NewVector(column.Type, 1)
		v.SetNull(0)
		row.Columns = append(row.Columns, v)
	}
	return row
}

func (p *printer) OwnUnnest(n *plan.Unnest) *sqlprint.Block {
	b := p.Node(n.Input).Readable()
	names := slices.Clone(b.Names())
	array, entry := p.Compute(b, p.Expr(b, n.Array)), p.NewName("x")
	view := " LATERAL VIEW "
	if n.Outer {
		view += "OUTER "
	}
	b = sqlprint.Source("("+b.String()+")"+view+"explode("+array+") "+p.NewName("t")+" AS "+entry, names)
	for i, column := range n.Output {
		b.Items = append(b.Items, sqlprint.Item{Name: p.Name(column), SQL: entry + ".f" + strconv.Itoa(i)})
	}
	return b.Wrap()
}
