package analyzer

import (
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
)

// A cteScope holds the queries of one WITH clause. Each sees all the others, in whatever order they stand.
type cteScope struct {
	byName map[string]*cte
	outer  *cteScope
}

type cte struct {
	syntax.CTE
	scope  scope
	open   bool
	shared *sharedRelation
}

func withCTEs(s scope, with []syntax.CTE) scope {
	if len(with) == 0 {
		return s
	}
	s.ctes = &cteScope{byName: map[string]*cte{}, outer: s.ctes}
	for _, definition := range with {
		name := definition.Name
		if s.ctes.byName[name.Name] != nil {
			fail(hiveerr.AmbiguousAlias.At(name.Pos, name.Raw))
		}
		s.ctes.byName[name.Name] = &cte{CTE: definition, scope: scope{database: s.database, ctes: s.ctes, nested: true}}
	}
	return s
}

func (s *cteScope) find(name string) *cte {
	var recursive *cte
	for ; s != nil; s = s.outer {
		if found := s.byName[name]; found != nil && !found.open {
			return found
		} else if found != nil {
			recursive = found
		}
	}
	if recursive != nil {
		fail(errorAt(recursive.Name, "Recursive cte %s detected", name))
	}
	return nil
}

// readCTE returns a CTE's rows. One that only picks from a table is planned anew for each reader,
// so that each reads no more of the table than it needs; any other is computed once.
func (b *builder) readCTE(c *cte) relation {
	if c.shared == nil {
		c.open = true
		defer func() { c.open = false }()
		r := b.query(c.Query, c.scope)
		if len(c.Columns) > len(r.names) {
			fail(hiveerr.TooManyColumnLabels.New("%s returns %d columns, but %d labels were specified", c.Name.Name, len(r.names), len(c.Columns)))
		}
		r = r.as("", c.Columns)
		if onlyPicks(r.node) {
			return r
		}
		c.shared = share(c.Name.Name, r)
	}
	return b.readShared(c.shared)
}

func onlyPicks(node plan.Node) bool {
	switch node.(type) {
	case *plan.Scan, *plan.SharedRef:
		return true
	case *plan.Project, *plan.Filter:
		for _, expr := range plan.Exprs(node) {
			if !plan.IsStable(*expr) {
				return false
			}
		}
		return onlyPicks(*plan.Inputs(node)[0])
	}
	return false
}

// A sharedRelation is a relation that several parts of a statement read.
type sharedRelation struct {
	shared *plan.Shared
	names  []binding
}

func share(name string, r relation) *sharedRelation {
	return &sharedRelation{&plan.Shared{Name: name, Input: r.node}, r.names}
}

func (b *builder) readShared(s *sharedRelation) relation {
	ref := &plan.SharedRef{Shared: s.shared}
	copies := map[plan.Expr]plan.Expr{}
	for _, column := range s.shared.Input.Columns() {
		copied := b.newColumn(column.Name, column.Type)
		ref.Output, copies[column] = append(ref.Output, copied), copied
	}
	names := make([]binding, len(s.names))
	for i, n := range s.names {
		n.expr = plan.Replace(n.expr, func(e plan.Expr) plan.Expr { return copies[e] })
		names[i] = n
	}
	return relation{ref, names}
}
