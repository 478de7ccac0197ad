package duckdb

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
)

// A printer turns one plan into DuckDB's SQL. No text of the user's reaches that SQL but through literal.
type printer struct {
	engine  *Engine
	program *native.Program
	files   prunedFiles
	scanned *scanProgress
	mayJoin bool
	err     error // the first failure; printing goes on, and its text is dropped

	aliases   map[plan.ColumnID]string // the columns that only rename another
	nameCount int
	kernels   map[string]string // a call's identity to its SQL
	shared    map[*plan.Shared]string
	with      []string

	nativeReads []nativeRead
}

func newPrinter(e *Engine, program *native.Program) *printer {
	return &printer{
		engine: e, program: program, scanned: &scanProgress{},
		aliases: map[plan.ColumnID]string{}, kernels: map[string]string{}, shared: map[*plan.Shared]string{},
	}
}

func (p *printer) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *printer) statement(root plan.Node) (string, error) {
	p.mayJoin = len(plan.Scans(root)) > 1
	sql := p.query(root)
	if p.mayShuffle(root) {
		p.program.Set("preserve_insertion_order", "false")
	}
	if len(p.with) > 0 {
		sql = "WITH " + strings.Join(p.with, ", ") + " " + sql
	}
	return sql, p.err
}

// query returns a SELECT that gives exactly the node's columns, in order.
func (p *printer) query(n plan.Node) string {
	b, names := p.node(n), p.names(n.Columns())
	if slices.Equal(b.names(), names) {
		return b.String()
	}
	b = b.readable()
	b.items = sourceBlock("", names).items
	return b.String()
}

func (p *printer) name(c *plan.Column) string {
	if alias, ok := p.aliases[c.ID]; ok {
		return alias
	}
	return "c" + strconv.Itoa(int(c.ID))
}

func (p *printer) names(columns []*plan.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = p.name(c)
	}
	return names
}

func (p *printer) newName(prefix string) string {
	p.nameCount++
	return prefix + strconv.Itoa(p.nameCount)
}

// table returns a block that reads a FROM item, whose first columns it gives the names.
func (p *printer) table(from string, names []string) *block {
	from += " AS " + p.newName("t")
	if len(names) > 0 {
		from += "(" + strings.Join(names, ", ") + ")"
	}
	return sourceBlock(from, names)
}

func (p *printer) node(n plan.Node) *block {
	switch n := n.(type) {
	case *plan.Scan:
		return p.scan(n)
	case *plan.Values:
		return p.values(n)
	case *plan.Project:
		return p.project(n)
	case *plan.Filter:
		b := p.node(n.Input).readable()
		b.where = append(b.where, p.expr(n.Condition).sql)
		return b
	case *plan.Join:
		return p.join(n)
	case *plan.Aggregate:
		return p.aggregate(n)
	case *plan.Window:
		return p.window(n)
	case *plan.Sort:
		return p.sort(n)
	case *plan.Limit:
		return p.limit(n)
	case *plan.SetOp:
		return p.table("("+p.setOp(n)+")", p.names(n.Output))
	case *plan.Unnest:
		return p.unnest(n)
	case *plan.Pipe:
		return p.pipe(n)
	case *plan.SharedRef:
		return p.table(p.sharedName(n.Shared), p.names(n.Output))
	}
	p.fail(fmt.Errorf("internal error: no SQL for the plan node %T", n))
	return &block{}
}

func (p *printer) project(n *plan.Project) *block {
	b := p.node(n.Input)
	if !p.onlyPicks(b, n.Assignments) {
		b = b.readable()
	}
	available, taken := b.byName(), map[string]bool{}
	b.items = nil
	for _, a := range n.Assignments {
		value := p.expr(a.Expr).sql
		source, passed := available[value]
		if !passed {
			b.items = append(b.items, item{p.name(a.Column), value})
			continue
		}
		p.aliases[a.Column.ID] = value
		if !taken[value] {
			b.items, taken[value] = append(b.items, source), true
		}
	}
	return b
}

// onlyPicks reports whether the assignments can take the place of the block's select list: they only choose
// among its items, and keep those that its rows or their order depend on.
func (p *printer) onlyPicks(b *block, assignments []plan.Assignment) bool {
	available, picked := b.byName(), map[string]bool{}
	for _, a := range assignments {
		column, ok := a.Expr.(*plan.Column)
		if !ok || available[p.name(column)].name == "" {
			return false
		}
		picked[p.name(column)] = true
	}
	return len(picked) > 0 &&
		!slices.ContainsFunc(b.order, func(key orderKey) bool { return available[key.name].sql != "" && !picked[key.name] })
}

var joinKeywords = [...]string{
	plan.InnerJoin: " JOIN ", plan.LeftJoin: " LEFT JOIN ", plan.RightJoin: " RIGHT JOIN ",
	plan.FullJoin: " FULL JOIN ", plan.SemiJoin: " SEMI JOIN ", plan.AntiJoin: " ANTI JOIN ",
}

func (p *printer) join(n *plan.Join) *block {
	left, right := p.node(n.Left).asSource(), p.node(n.Right).asSource()
	if right.joined {
		right.from = "(" + right.from + ")"
	}
	switch {
	case n.On != nil:
		left.from += joinKeywords[n.Kind] + right.from + " ON " + p.expr(n.On).sql
	case n.Kind == plan.InnerJoin:
		left.from += " CROSS JOIN " + right.from
	default:
		left.from += joinKeywords[n.Kind] + right.from + " ON true"
	}
	if n.Kind != plan.SemiJoin && n.Kind != plan.AntiJoin {
		left.items = append(left.items, right.items...)
	}
	left.joined = true
	return left
}

func direction(order function.Order) string {
	text := ""
	if order.Descending {
		text = " DESC"
	}
	if order.NullsFirst {
		text += " NULLS FIRST"
	}
	return text
}

func (p *printer) sort(n *plan.Sort) *block {
	b := p.node(n.Input)
	if b.limit != "" {
		b = b.wrap()
	}
	b.order = nil
	keys := slices.DeleteFunc(slices.Clone(n.Keys), func(key plan.SortKey) bool {
		_, constant := key.Expr.(*plan.Literal)
		return constant
	})
	if slices.ContainsFunc(keys, func(key plan.SortKey) bool { return !isColumn(key.Expr) }) {
		b = b.readable()
	}
	var order []orderKey
	for _, key := range keys {
		name := p.expr(key.Expr).sql
		if !isColumn(key.Expr) {
			name = p.compute(b, name)
		}
		order = append(order, orderKey{name, direction(key.Order)})
	}
	b.order = order
	return b
}

func isColumn(e plan.Expr) bool {
	_, ok := e.(*plan.Column)
	return ok
}

// compute adds an expression to a readable block's select list, and returns its name.
func (p *printer) compute(b *block, sql string) string {
	name := p.newName("x")
	b.items = append(b.items, item{name, sql})
	return name
}

func (p *printer) limit(n *plan.Limit) *block {
	b := p.node(n.Input)
	if b.limit != "" {
		b = b.wrapOrdered()
	}
	const largest = 1 << 61 // DuckDB refuses more than 2^62
	b.limit = strconv.FormatInt(min(n.Count, largest), 10)
	if n.Offset > 0 {
		b.limit += " OFFSET " + strconv.FormatInt(min(n.Offset, largest), 10)
	}
	return b
}

var setKeywords = [...]string{plan.Union: " UNION ", plan.Intersect: " INTERSECT ", plan.Except: " EXCEPT "}

func (p *printer) setOp(n *plan.SetOp) string {
	keyword := setKeywords[n.Kind]
	if n.All {
		keyword += "ALL "
	}
	inputs := make([]string, len(n.Inputs))
	for i, input := range n.Inputs {
		if nested, ok := input.(*plan.SetOp); ok {
			inputs[i] = "(" + p.setOp(nested) + ")"
		} else {
			inputs[i] = "(" + p.query(input) + ")"
		}
	}
	return strings.Join(inputs, keyword)
}

// unnest uses the select list's form of unnest, which streams and keeps the order of rows, as a lateral join does not.
func (p *printer) unnest(n *plan.Unnest) *block {
	b := p.node(n.Input).readable()
	names, array := b.names(), p.expr(n.Array)
	if n.Outer {
		array.sql = template{args: []fragment{array}}.expand("CASE WHEN len($1) > 0 THEN $1 ELSE [NULL] END")
	}
	entry := p.compute(b, "unnest("+array.sql+")")
	b = sourceBlock("("+b.String()+")", names)
	for i, column := range n.Output {
		b.items = append(b.items, item{p.name(column), entry + ".f" + strconv.Itoa(i)})
	}
	return b
}

// sharedName returns the table or the common table expression that has the subplan's rows.
func (p *printer) sharedName(shared *plan.Shared) string {
	name := p.shared[shared]
	if name == "" {
		name = p.engine.materialized(shared)
	}
	if name == "" {
		sql := p.query(shared.Input)
		name = p.newName("s")
		p.with = append(p.with, name+" AS ("+sql+")")
	}
	p.shared[shared] = name
	return name
}
