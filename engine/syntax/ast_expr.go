package syntax

import "github.com/skepdb/skep/types"

// An Expr is an expression.
type Expr interface {
	Node
	expr()
}

type (
	// A Literal is a constant. A sign is an operator, never part of one.
	Literal struct {
		Span
		Kind LiteralKind
		// Text is a string's value, with escapes read and adjacent strings joined; a number as written, with
		// its suffix; true or false; or the string after DATE, TIMESTAMP or TIMESTAMPLOCALTZ.
		Text string
	}

	// A Name is a column or a table alias. A qualified column is a Field of a Name.
	Name struct{ Ident }

	// A Field is of.name.
	Field struct {
		Span
		Of   Expr
		Name Ident
	}

	// A Star is *, t.* or db.t.*.
	Star struct {
		Span
		Qualifier []Ident
	}

	// A Call is a function call, or any form that Hive reads as one. Operators go by their functions' names:
	//
	//	+ - * / div % & | ^ ~ negative positive, and concat for ||
	//	= <> < <= > >= <=> (IS NOT DISTINCT FROM too), and, or (each with all the operands of a chain), not
	//	isnull isnotnull istrue isnottrue isfalse isnotfalse, like rlike likeany likeall
	//	in(x, items...), between(x, low, high), index(x, i), struct for (a, b)
	//	when(condition, value, ... [else]), case(x, match, value, ... [else])
	//	to_dti(text) and to_ymi(text) for INTERVAL ... DAY TO SECOND and YEAR TO MONTH, interval(x, 'day') for one unit
	//
	// NOT IN, NOT LIKE and the like are not(...). EXTRACT, FLOOR ... TO, TRIM ... FROM and
	// CURRENT_DATE are the plain calls that they stand for.
	Call struct {
		Span
		Database    string // of a permanent function
		Name        string // in lower case
		Args        []Expr
		Operator    bool // not written as name(args)
		Star        bool // name(*)
		Distinct    bool
		Nulls       NullTreatment
		WithinGroup []SortKey
		Over        *WindowSpec
	}

	// A Cast is CAST(value AS type [FORMAT pattern]), or a call of a type's name such as INT(value).
	Cast struct {
		Span
		Value  Expr
		Type   types.T
		Format *Literal
	}

	// A Subquery is (query), EXISTS (query), or left op ANY|ALL (query). IN is = ANY; NOT IN is not(IN).
	Subquery struct {
		Span
		Kind  SubqueryKind
		Left  Expr
		Op    string
		Query *Query
	}

	// A Parameter is a ? in a prepared statement. They count from 0.
	Parameter struct {
		Span
		Index int
	}

	// An Aliased is "value AS name" in a row of VALUES.
	Aliased struct {
		Span
		Value Expr
		Alias Ident
	}
)

// A LiteralKind is the form of a Literal.
type LiteralKind uint8

// The forms of literal.
const (
	NullLiteral LiteralKind = iota
	BooleanLiteral
	NumberLiteral
	StringLiteral
	DateLiteral
	TimestampLiteral
	TimestampTZLiteral
)

// A SubqueryKind is the form of a Subquery.
type SubqueryKind uint8

// The forms of subquery.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	AnySubquery
	AllSubquery
)

// A NullTreatment is RESPECT NULLS or IGNORE NULLS.
type NullTreatment uint8

// The treatments of NULL.
const (
	NullsUnstated NullTreatment = iota
	RespectNulls
	IgnoreNulls
)

// A SortKey is expression [ASC|DESC] [NULLS FIRST|LAST].
type SortKey struct {
	Expr                  Expr
	Descending            bool
	NullsFirst, NullsLast bool
}

// A WindowSpec is what follows OVER, or AS in a WINDOW clause. DISTRIBUTE, SORT and CLUSTER BY fill the same lists.
type WindowSpec struct {
	Span
	Base        Ident // a named window
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame
}

// A Frame is ROWS or RANGE and its bounds. One written with only a start ends at the current row.
type Frame struct {
	Span
	Range      bool
	Start, End Bound
}

// A Bound is one end of a Frame.
type Bound struct {
	Side      int // -1 for PRECEDING, 0 for CURRENT ROW, 1 for FOLLOWING
	Unbounded bool
	Amount    int64
}

func (*Literal) expr()   {}
func (*Name) expr()      {}
func (*Field) expr()     {}
func (*Star) expr()      {}
func (*Call) expr()      {}
func (*Cast) expr()      {}
func (*Subquery) expr()  {}
func (*Parameter) expr() {}
func (*Aliased) expr()   {}
