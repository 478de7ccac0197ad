package plan

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/types"
)

// An Expr computes one value a row. Expressions are never changed once made, so plans may share them.
type Expr interface {
	ResultType() types.T
}

// A Column is a value that a node gives; as an Expr, it reads that value. Each is made by one node only.
// A subquery reads the columns of the query around it in the same way.
type Column struct {
	ID   ColumnID
	Name string // for people; engines see only the ID
	Type types.T
}

// A ColumnID is unique within a statement.
type ColumnID int

// A Literal is a constant.
type Literal struct {
	Value *batch.Vector // one row
}

// A Call applies a function, an operator or a cast to arguments that already have its parameters' types.
type Call struct {
	Name string // the function's declared name; Cast for a cast
	Args []Expr
	function.Binding
	Volatile    bool
	UserDefined bool             // in Java; a new name for a built-in is not
	WithinGroup []function.Order // of an ordered-set aggregate, whose keys are the last of Args
}

// Cast is the Name of a Call that converts its argument to its Result.
const Cast = "cast"

// A Subquery is a query in an expression.
type Subquery struct {
	Kind  SubqueryKind
	Input Node
	// Left is what Any compares with the input's columns, which have the same types, by Op: =, <>, <, <=, > or >=.
	Left []Expr
	Op   string
}

// A SubqueryKind says what a Subquery gives.
type SubqueryKind uint8

// The kinds of subquery. IN is = ANY, and ALL is the negation of an ANY.
const (
	Scalar SubqueryKind = iota // the only column of the only row; NULL for no row, an error for several
	Exists
	Any
)

// ResultType returns the column's type.
func (c *Column) ResultType() types.T { return c.Type }

// ResultType returns the constant's type.
func (l *Literal) ResultType() types.T { return l.Value.Type }

// ResultType returns the type that the function's rule gave.
func (c *Call) ResultType() types.T { return c.Result }

// ResultType returns the type of a scalar subquery's column, or else boolean.
func (s *Subquery) ResultType() types.T {
	if s.Kind == Scalar {
		return s.Input.Columns()[0].Type
	}
	return types.Boolean
}

// An Assignment makes a new column from an expression.
type Assignment struct {
	Column *Column
	Expr   Expr
}

// A SortKey is one key of an order.
type SortKey struct {
	Expr Expr
	function.Order
}

// An AggregateCall makes a column from the rows of a group.
type AggregateCall struct {
	Column   *Column
	Call     *Call // its Binding has Parts
	Distinct bool
}

// A WindowCall makes a column from the rows around each row.
type WindowCall struct {
	AggregateCall
	IgnoreNulls bool
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame // nil for the SQL default: up to the row's last peer
}

// A Frame is the rows of its partition that a window function sees.
type Frame struct {
	Range      bool // by the order key's value; otherwise by rows
	Start, End Bound
}

// A Bound is one end of a Frame.
type Bound struct {
	Unbounded bool
	// Offset is negative for PRECEDING and 0 for CURRENT ROW. In a range it counts the key's units:
	// days for a date, seconds for a timestamp.
	Offset int64
}
