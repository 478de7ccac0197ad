package sqlprint

import (
	"strings"

	"github.com/skepdb/skep/engine/plan"
)

// A Comparison is an ANY subquery taken apart, for engines that can only ask whether rows exist.
type Comparison struct {
	from string
	// Match compares the left side with a row of the subquery.
	Match string
	// LeftNull and RightNull are true if a side has a NULL.
	LeftNull, RightNull string
}

// Compare prints the parts of an ANY subquery, whose left side is already printed.
func (p *Printer) Compare(s *plan.Subquery, left []string) Comparison {
	from := p.Node(s.Input).Wrap().From
	right := p.Names(s.Input.Columns())
	pairs := make([]string, len(right))
	for i, name := range right {
		pairs[i] = left[i] + " " + s.Op + " " + name
	}
	connective := " AND "
	if s.Op == "<>" {
		connective = " OR "
	}
	anyNull := func(values []string) string { return "(" + strings.Join(values, " IS NULL OR ") + " IS NULL)" }
	return Comparison{from, "(" + strings.Join(pairs, connective) + ")", anyNull(left), anyNull(right)}
}

// Exists asks whether a row of the subquery meets a condition.
func (c Comparison) Exists(condition string) string {
	return "EXISTS (SELECT 1 FROM " + c.from + " WHERE " + condition + ")"
}

// Value is true if a row matches, else NULL if NULLs hide whether one does.
func (c Comparison) Value() string {
	// Only rows with a NULL can be undecided. Saying so on each side keeps the nested loops short.
	undecided := c.Exists(c.RightNull+" AND "+c.Match+" IS NULL") + " OR " + c.Exists(c.LeftNull+" AND "+c.Match+" IS NULL")
	return "(CASE WHEN " + c.Exists(c.Match) + " THEN true WHEN " + undecided + " THEN NULL ELSE false END)"
}
