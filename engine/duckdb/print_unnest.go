package duckdb

import (
	"slices"
	"strconv"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
)

func (p *printer) OwnUnnest(n *plan.Unnest) *sqlprint.Block {
	b := p.Node(n.Input).Readable()
	return p.unnestOver(b, n, p.expr(n.Array))
}

// unnestOver uses the select list's form of unnest, which streams and keeps the order of rows, as a lateral join does not.
func (p *printer) unnestOver(b *sqlprint.Block, n *plan.Unnest, array fragment) *sqlprint.Block {
	names := b.Names()
	if n.Outer {
		array.sql = template{args: []fragment{array}}.expand("CASE WHEN len($1) > 0 THEN $1 ELSE [NULL] END")
	}
	entry := p.Compute(b, "unnest("+array.sql+")")
	b = sqlprint.Source("("+b.String()+")", names)
	for i, column := range n.Output {
		b.Items = append(b.Items, sqlprint.Item{Name: p.Name(column), SQL: entry + ".f" + strconv.Itoa(i)})
	}
	return b
}

// projectAroundUnnest computes the kernels that read no entry of the array once for each row, not for each entry.
// It returns nil if there are none.
func (p *printer) projectAroundUnnest(n *plan.Project) *sqlprint.Block {
	unnest, ok := n.Input.(*plan.Unnest)
	isEarly := func(a plan.Assignment) bool {
		return isWorthSaving(a.Expr) && !plan.Reads(a.Expr, func(c *plan.Column) bool { return slices.Contains(unnest.Output, c) })
	}
	if !ok || !slices.ContainsFunc(n.Assignments, isEarly) {
		return nil
	}
	b := p.Node(unnest.Input).Readable()
	array := p.Compute(b, p.expr(unnest.Array).sql)
	b = b.Readable()
	late := slices.Clone(n.Assignments)
	for i, a := range late {
		if !isEarly(a) {
			continue
		}
		sql := p.expr(a.Expr).sql
		if !unnest.Outer { // A row that is dropped must raise no error.
			sql = "CASE WHEN len(" + array + ") > 0 THEN " + sql + " END"
		}
		b.Items, late[i].Expr = append(b.Items, sqlprint.Item{Name: p.Name(a.Column), SQL: sql}), a.Column
	}
	return p.Project(p.unnestOver(b.Readable(), unnest, fragment{sql: array, atom: true}), late)
}

// isWorthSaving reports whether an expression calls a kernel, and gives a row the same value each time.
func isWorthSaving(e plan.Expr) bool {
	calls := func(test func(*plan.Call) bool) bool {
		return plan.Contains(e, func(part plan.Expr) bool {
			call, ok := part.(*plan.Call)
			return ok && test(call)
		})
	}
	return calls(func(c *plan.Call) bool { return c.DuckDB == "" && c.Value == nil }) &&
		plan.IsStable(e) && !calls(func(c *plan.Call) bool { return c.UserDefined })
}
