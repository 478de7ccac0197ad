package plan

import (
	"slices"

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
