package hook

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/engine/plan"
)

// An origin is a column of a table.
type origin struct{ table, column string }

func merge(a, b []origin) []origin {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(x, y origin) int { return cmp.Or(cmp.Compare(x.table, y.table), cmp.Compare(x.column, y.column)) })
	return slices.Compact(all)
}

// origins has, for a plan's columns, the tables' columns whose values go into them.
// Columns that only filter, join or order the rows are not counted.
type origins map[*plan.Column][]origin

func trace(root plan.Node) origins {
	o := origins{}
	plan.Walk(o.visit, root)
	return o
}

func (o origins) visit(node plan.Node) {
	switch n := node.(type) {
	case *plan.Scan:
		for _, c := range n.Output {
			switch c.Source {
			case plan.FromData:
				o[c.Column] = []origin{{n.Table.QualifiedName(), n.Table.Storage.Columns[c.Index].Name}}
			case plan.FromPartition:
				o[c.Column] = []origin{{n.Table.QualifiedName(), n.Table.PartitionKeys[c.Index].Name}}
			}
		}
	case *plan.Project:
		o.assign(n.Assignments)
	case *plan.Aggregate:
		o.assign(n.Keys)
		for _, call := range n.Calls {
			o.add(call.Column, call.Call)
		}
	case *plan.Window:
		for _, call := range n.Calls {
			for _, expr := range call.Exprs() {
				o.add(call.Column, *expr)
			}
		}
	case *plan.Unnest:
		for _, column := range n.Output {
			o.add(column, n.Array)
		}
	case *plan.SetOp:
		for _, input := range n.Inputs {
			o.rename(n.Output, input)
		}
	case *plan.SharedRef:
		o.rename(n.Output, n.Shared.Input)
	}
}

func (o origins) assign(assignments []plan.Assignment) {
	for _, a := range assignments {
		o.add(a.Column, a.Expr)
	}
}

func (o origins) rename(columns []*plan.Column, input plan.Node) {
	for i, from := range input.Columns() {
		o.add(columns[i], from)
	}
}

func (o origins) add(column *plan.Column, expr plan.Expr) {
	plan.Visit(expr, func(e plan.Expr) {
		switch e := e.(type) {
		case *plan.Column:
			o[column] = merge(o[column], o[e])
		case *plan.Subquery:
			for _, from := range e.Input.Columns() {
				o[column] = merge(o[column], o[from])
			}
		}
	})
}
