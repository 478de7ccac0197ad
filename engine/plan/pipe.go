package plan

import (
	"context"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
)

// Pipe passes rows, in order, through code that runs outside the engine: a script or a Java table function.
type Pipe struct {
	Name   string // for people
	Input  Node
	Args   []Assignment
	Stream function.Stream
	// Carries makes the node give its input's columns before Output.
	Carries bool
	Output  []*Column
}

// Columns returns the node's columns in order.
func (n *Pipe) Columns() []*Column { return slices.Concat(n.Carried(), n.Output) }

// Carried returns the columns that pass through unchanged.
func (n *Pipe) Carried() []*Column {
	if n.Carries {
		return n.Input.Columns()
	}
	return nil
}

// Feed returns the plan of the rows that the stream is given.
func (n *Pipe) Feed() Node {
	feed := Keep(n.Input, n.Carried())
	feed.Assignments = append(feed.Assignments, n.Args...)
	return feed
}

// Correlated reports whether the stream's input reads a column of a query around it.
func (n *Pipe) Correlated() bool {
	made := columnSet{}
	var read []*Expr
	Walk(func(node Node) {
		made.addAll(node.Columns())
		read = append(read, Exprs(node)...)
	}, n)
	return slices.ContainsFunc(read, func(e *Expr) bool { return Reads(*e, func(c *Column) bool { return !made[c] }) })
}

// orderCalls makes sorted rows reach the calls that may keep state between rows in their order, on one thread and once.
// An engine is otherwise free to sort after it has computed them.
func orderCalls(node Node) {
	inputs := Inputs(node)
	if len(inputs) != 1 || !isSorted(*inputs[0]) {
		return
	}
	found := false
	for _, expr := range Exprs(node) {
		Visit(*expr, func(e Expr) {
			if call, ok := e.(*Call); ok && call.MayKeepState {
				call.Volatile, found = true, true
			}
		})
	}
	if found {
		*inputs[0] = &Pipe{Name: "keep the order", Input: *inputs[0], Carries: true, Stream: passOn}
	}
}

func isSorted(node Node) bool {
	switch node.(type) {
	case *Sort:
		return true
	case *Project, *Filter, *Limit:
		return isSorted(*Inputs(node)[0])
	}
	return false
}

func passOn(_ context.Context, rows batch.Reader, _ int) (batch.Reader, error) { return rows, nil }
