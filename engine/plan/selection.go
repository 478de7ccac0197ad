package plan

import (
	"slices"

	"github.com/skepdb/skep/types"
)

// Selections has what a plan reads of each of its nested columns. It has nil, the whole, for any other column.
type Selections map[*Column]types.Selection

// SelectionsOf follows the uses of each nested value back to the column that it comes from.
func SelectionsOf(root Node) Selections {
	s := Selections{}
	s.readWhole(root)
	var nodes []Node
	Walk(func(node Node) { nodes = append(nodes, node) }, root)
	for _, node := range slices.Backward(nodes) { // Readers come first.
		s.follow(node)
	}
	return s
}

func (s Selections) follow(node Node) {
	switch n := node.(type) {
	case *Project:
		for _, a := range n.Assignments {
			s.read(a.Expr, s.sofar(a.Column))
		}
		return
	case *Unnest:
		fields := types.Selection{}
		for i, column := range n.Output {
			fields[i] = s.sofar(column)
		}
		s.read(n.Array, types.Selection{0: fields})
		return
	case *SharedRef:
		s.passOn(n.Shared.Input, n.Output)
	case *SetOp:
		for _, input := range n.Inputs {
			if n.Kind == Union && n.All {
				s.passOn(input, n.Output)
			} else {
				s.readWhole(input)
			}
		}
	case *Pipe:
		s.readWhole(n.Input)
	}
	for _, expr := range Exprs(node) {
		s.read(*expr, nil)
	}
}

func (s Selections) sofar(column *Column) types.Selection {
	if selection, ok := s[column]; ok {
		return selection
	}
	return types.Selection{}
}

func (s Selections) passOn(from Node, to []*Column) {
	for i, column := range from.Columns() {
		s.read(column, s.sofar(to[i]))
	}
}

func (s Selections) readWhole(node Node) {
	for _, column := range node.Columns() {
		s.read(column, nil)
	}
}

// read notes that a part of the expression's value is read.
func (s Selections) read(expr Expr, part types.Selection) {
	operands := Operands(expr)
	switch e := expr.(type) {
	case *Column:
		if !e.Type.IsPrimitive() {
			s[e] = s.sofar(e).Union(part)
		}
	case *Call:
		if e.Selects != nil {
			s.read(operands[0], e.Selects(part))
			operands = operands[1:]
		}
	case *Subquery:
		s.readWhole(e.Input)
	}
	for _, operand := range operands {
		s.read(operand, nil)
	}
}
