package plan

import (
	"slices"

	"github.com/skepdb/skep/batch"
)

// A columnSet holds the columns that something reads. One serves a whole statement: columns are unique,
// and pruning meets a column's readers before the node that makes it.
type columnSet map[*Column]bool

func (s columnSet) addAll(columns []*Column) {
	for _, column := range columns {
		s[column] = true
	}
}

// positions returns the indexes at which any of the lists has a needed column.
func (s columnSet) positions(lists ...[]*Column) []int {
	var positions []int
	for i := range lists[0] {
		if slices.ContainsFunc(lists, func(list []*Column) bool { return s[list[i]] }) {
			positions = append(positions, i)
		}
	}
	return positions
}

func pick[E any](items []E, positions []int) []E {
	picked := make([]E, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

// prune drops from the node, and from all below it, the columns that are not in the set.
func (s columnSet) prune(node Node) {
	s.dropUnread(node)
	for _, expr := range Exprs(node) {
		Visit(*expr, func(e Expr) {
			switch e := e.(type) {
			case *Column:
				s[e] = true
			case *Subquery:
				if e.Kind != Exists {
					s.addAll(e.Input.Columns())
				}
				s.prune(e.Input)
			}
		})
	}
	for _, input := range Inputs(node) {
		s.prune(*input)
	}
}

func (s columnSet) dropUnread(node Node) {
	switch n := node.(type) {
	case *Scan:
		n.Output = slices.DeleteFunc(n.Output, func(c ScanColumn) bool { return !s[c.Column] })
	case *Values:
		kept := s.positions(n.Output)
		n.Output, n.Rows = pick(n.Output, kept), &batch.Batch{Len: n.Rows.Len, Columns: pick(n.Rows.Columns, kept)}
	case *Project:
		n.Assignments = slices.DeleteFunc(n.Assignments, func(a Assignment) bool { return !s[a.Column] })
	case *Aggregate:
		// An aggregate with neither keys nor calls has no form in SQL.
		if kept := slices.DeleteFunc(slices.Clone(n.Calls), func(c AggregateCall) bool { return !s[c.Column] }); len(kept)+len(n.Keys) > 0 {
			n.Calls = kept
		}
	case *Window:
		n.Calls = slices.DeleteFunc(n.Calls, func(c WindowCall) bool { return !s[c.Column] })
	case *SetOp:
		if n.Kind != Union || !n.All {
			s.addAll(n.Output)
		}
		kept := s.positions(n.Output)
		n.Output = pick(n.Output, kept)
		for i, input := range n.Inputs {
			n.Inputs[i] = s.narrow(input, kept)
		}
	}
}

// narrow returns a node that, once pruned, gives exactly the input's columns at the positions.
func (s columnSet) narrow(input Node, positions []int) Node {
	columns := pick(input.Columns(), positions)
	s.addAll(columns)
	if project, ok := input.(*Project); ok {
		project.Assignments = pick(project.Assignments, positions)
		return project
	}
	return Keep(input, columns)
}

func (s columnSet) pruneShared(shared *Shared, refs []*SharedRef) {
	outputs := make([][]*Column, len(refs))
	for i, ref := range refs {
		outputs[i] = ref.Output
	}
	kept := s.positions(outputs...)
	for _, ref := range refs {
		ref.Output = pick(ref.Output, kept)
	}
	shared.Input = s.narrow(shared.Input, kept)
	s.prune(shared.Input)
}
