// Package plan is the typed form of a statement, from which an engine's SQL is printed, and its rewrites.
package plan

import (
	"slices"

	"github.com/skepdb/skep/batch"
)

// A Node gives rows. Nodes form a tree: only a Shared is read from several places.
// The order that a Sort gives lasts through the Project, Filter and Limit nodes above it.
type Node interface {
	Columns() []*Column
}

// Values gives constant rows. With no columns and one row, it is the input of a SELECT that has no FROM.
type Values struct {
	Output []*Column
	Rows   *batch.Batch // any number
}

// Project gives only its assignments' columns. One whose Expr is its own Column passes that column on.
type Project struct {
	Input       Node
	Assignments []Assignment
}

// Filter keeps the rows for which the condition is true.
type Filter struct {
	Input     Node
	Condition Expr
}

// Join pairs the rows of two inputs. A semi or anti join gives only the left columns.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	On          Expr // nil pairs every row with every row
}

// A JoinKind says which rows a Join keeps.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Aggregate gives a row for each group: its keys, its calls, then GroupingID.
// With no keys and no sets it gives one row. With no calls it is DISTINCT.
type Aggregate struct {
	Input Node
	Keys  []Assignment
	Calls []AggregateCall
	// Sets, unless nil, are the grouping sets, as indexes into Keys.
	Sets [][]int
	// GroupingID, with Sets, is a bigint whose bits are 1 for the keys outside the row's set. The last key's is lowest.
	GroupingID *Column
}

// Window gives its input's columns, then one for each call.
type Window struct {
	Input Node
	Calls []WindowCall
}

// Sort orders its input.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// Limit skips Offset rows and gives at most Count.
type Limit struct {
	Input         Node
	Offset, Count int64
}

// SetOp combines inputs whose columns have, by position, the types of Output.
type SetOp struct {
	Kind   SetKind
	All    bool
	Inputs []Node
	Output []*Column
}

// A SetKind is the operator of a SetOp.
type SetKind uint8

// The set operators.
const (
	Union SetKind = iota
	Intersect
	Except
)

// Unnest repeats each input row for every struct in an array, and adds the struct's fields as Output.
type Unnest struct {
	Input  Node
	Array  Expr
	Outer  bool // a row whose array is NULL or empty is kept, with NULLs
	Output []*Column
}

// A Shared is a subplan that a statement reads more than once. It reads no column from outside itself.
type Shared struct {
	Name  string
	Input Node
}

// SharedRef reads a Shared, whose columns it gives, by position, as Output.
type SharedRef struct {
	Shared *Shared
	Output []*Column
}

// Columns returns the node's columns in order.
func (n *Values) Columns() []*Column { return n.Output }

// Columns returns the node's columns in order.
func (n *Project) Columns() []*Column { return assigned(n.Assignments) }

// Columns returns the node's columns in order.
func (n *Filter) Columns() []*Column { return n.Input.Columns() }

// Columns returns the node's columns in order.
func (n *Join) Columns() []*Column {
	if n.Kind == SemiJoin || n.Kind == AntiJoin {
		return n.Left.Columns()
	}
	return slices.Concat(n.Left.Columns(), n.Right.Columns())
}

// Columns returns the node's columns in order.
func (n *Aggregate) Columns() []*Column {
	columns := assigned(n.Keys)
	for _, call := range n.Calls {
		columns = append(columns, call.Column)
	}
	if n.GroupingID != nil {
		columns = append(columns, n.GroupingID)
	}
	return columns
}

// Columns returns the node's columns in order.
func (n *Window) Columns() []*Column {
	columns := slices.Clone(n.Input.Columns())
	for _, call := range n.Calls {
		columns = append(columns, call.Column)
	}
	return columns
}

// Columns returns the node's columns in order.
func (n *Sort) Columns() []*Column { return n.Input.Columns() }

// Columns returns the node's columns in order.
func (n *Limit) Columns() []*Column { return n.Input.Columns() }

// Columns returns the node's columns in order.
func (n *SetOp) Columns() []*Column { return n.Output }

// Columns returns the node's columns in order.
func (n *Unnest) Columns() []*Column { return slices.Concat(n.Input.Columns(), n.Output) }

// Columns returns the node's columns in order.
func (n *SharedRef) Columns() []*Column { return n.Output }

func assigned(assignments []Assignment) []*Column {
	columns := make([]*Column, len(assignments))
	for i, a := range assignments {
		columns[i] = a.Column
	}
	return columns
}
