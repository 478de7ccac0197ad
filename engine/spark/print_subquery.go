package spark

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
)

// Condition notes the subqueries for which it only matters whether they are true, or for NOT IN whether they are
// false. Spark's own IN, which it runs as a join, serves only for those: it never gives NULL.
func (p *printer) Condition(b *sqlprint.Block, e plan.Expr) string {
	outer := p.deciding
	defer func() { p.deciding = outer }()
	p.deciding = map[*plan.Subquery]bool{}
	p.noteDeciding(e)
	return p.Expr(b, e)
}

func (p *printer) noteDeciding(e plan.Expr) {
	switch e := e.(type) {
	case *plan.Subquery:
		p.deciding[e] = true
	case *plan.Call:
		for _, arg := range e.Args {
			if s, ok := arg.(*plan.Subquery); ok && e.Name == "not" && (s.Op == "=" || s.Kind == plan.Exists) {
				p.deciding[s] = true
			} else if e.Name == "and" || e.Name == "or" {
				p.noteDeciding(arg)
			}
		}
	}
}

// An unplaced is a subquery, and the word that stands for it in an expression.
type unplaced struct{ word, sql string }

// withSubqueries prints an expression. Spark takes no subquery in or under a lambda, and would join a repeated one
// twice, so those become columns of the block's source.
func (p *printer) withSubqueries(b *sqlprint.Block, printExpr func() string) string {
	outer := p.unplaced
	defer func() { p.unplaced = outer }()
	p.unplaced = nil
	sql := printExpr()
	hasLambda := strings.Contains(sql, " -> ")
	for _, s := range p.unplaced {
		if b != nil && (hasLambda || strings.Count(sql, s.word) > 1) {
			source, name := sqlprint.Source(b.From, nil), p.NewName("x")
			if b.From != "" {
				source.Items = []sqlprint.Item{{Name: "*"}}
			}
			source.Items = append(source.Items, sqlprint.Item{Name: name, SQL: s.sql})
			b.From, s.sql = "("+source.String()+")", name
		}
		sql = strings.ReplaceAll(sql, s.word, s.sql)
	}
	return sql
}

func (p *printer) subquery(s *plan.Subquery) string {
	p.checkTimestamps(s)
	if p.deciding[s] && s.Kind != plan.Scalar {
		return p.subqueryText(s, true)
	}
	sql, word := p.subqueryText(s, false), "subquery"+rand.Text() // No user's text holds that.
	p.unplaced = append(p.unplaced, unplaced{word, sql})
	return word
}

func (p *printer) subqueryText(s *plan.Subquery, deciding bool) string {
	left := make([]string, len(s.Left))
	for i, e := range s.Left {
		left[i] = p.Expr(nil, e)
	}
	switch {
	case s.Kind == plan.Scalar:
		return "(" + p.scalarQuery(s.Input) + ")"
	case s.Kind == plan.Exists:
		return "(EXISTS (" + p.Query(s.Input) + "))"
	case deciding && s.Op == "=":
		return "((" + strings.Join(left, ", ") + ") IN (" + p.Query(s.Input) + "))"
	}
	comparison := p.Compare(s, left)
	if deciding {
		return "(" + comparison.Exists(comparison.Match) + ")"
	}
	return comparison.Value()
}

// scalarQuery prints an expression over the aggregates of all rows as one SELECT. Given two, Spark would correlate
// the subquery through a second copy of the query around it.
func (p *printer) scalarQuery(n plan.Node) string {
	project, ok := n.(*plan.Project)
	if !ok {
		return p.Query(n)
	}
	value := project.Assignments[0].Expr
	total, ok := project.Input.(*plan.Aggregate)
	if !ok || len(total.Keys) > 0 || total.Sets != nil || !plan.IsStable(value) || plan.IsConstant(value) ||
		plan.Reads(value, func(c *plan.Column) bool { return !slices.Contains(total.Columns(), c) }) {
		return p.Query(n)
	}
	b := p.Node(total)
	for i, call := range total.Calls {
		p.pinned[call.Column] = b.Items[i].SQL
		defer delete(p.pinned, call.Column)
	}
	b.Items = []sqlprint.Item{{Name: p.NewName("x"), SQL: p.Expr(nil, value)}}
	return b.String()
}
