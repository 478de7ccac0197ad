package spark

import (
	"strings"

	"github.com/skepdb/skep/engine/plan"
)

// Condition notes the subqueries for which it only matters whether they are true, or for NOT IN whether they are
// false. Spark's own IN, which it runs as a join, serves only for those: it never gives NULL.
func (p *printer) Condition(e plan.Expr) string {
	outer := p.deciding
	defer func() { p.deciding = outer }()
	p.deciding = map[*plan.Subquery]bool{}
	p.noteDeciding(e)
	return p.Expr(e)
}

func (p *printer) noteDeciding(e plan.Expr) {
	switch e := e.(type) {
	case *plan.Subquery:
		p.deciding[e] = true
	case *plan.Call:
		for _, arg := range e.Args {
			if s, ok := arg.(*plan.Subquery); ok && e.Name == "not" && s.Op == "=" {
				p.deciding[s] = true
			} else if e.Name == "and" || e.Name == "or" {
				p.noteDeciding(arg)
			}
		}
	}
}

func (p *printer) subquery(s *plan.Subquery) string {
	deciding := p.deciding[s]
	left := make([]string, len(s.Left))
	for i, e := range s.Left {
		left[i] = p.Expr(e)
	}
	switch {
	case s.Kind == plan.Scalar:
		return "(" + p.Query(s.Input) + ")"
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
