package syntax

import "github.com/skepdb/skep/types"

// A Query is a SELECT, VALUES or set operation with the clauses that apply to all of it.
type Query struct {
	Span
	With []CTE
	Body QueryBody

	OrderBy, SortBy         []SortKey
	ClusterBy, DistributeBy []Expr
	Limit                   *Limit
}

// A QueryBody is a *Select, *Values or *SetOp, or a *Query in parentheses.
type QueryBody interface {
	Node
	queryBody()
}

// A CTE is name [(columns)] AS (query).
type CTE struct {
	Name    Ident
	Columns []Ident
	Query   *Query
}

// A Limit is LIMIT [offset,] count or LIMIT count OFFSET offset.
type Limit struct{ Offset, Count int64 }

// A Select is one SELECT block, with FROM before or after it.
type Select struct {
	Span
	Hint      string // the text within /*+ */
	Distinct  bool
	Items     []SelectItem
	Transform *Transform // takes Items as its input
	From      Relation   // nil for none, and in the branches of a FROM-first Insert
	// LateralViews are those after a branch's INSERT clause, which apply to the shared FROM. Their Input is nil.
	LateralViews []*LateralView
	Filter       Expr // WHERE
	GroupBy      *GroupBy
	Having       Expr
	Windows      []NamedWindow
	Qualify      Expr
}

// A SelectItem is an expression and its alias, or the aliases of a table function's columns.
type SelectItem struct {
	Expr    Expr
	Aliases []Ident
}

// A GroupBy is the GROUP BY clause.
type GroupBy struct {
	Keys         []Expr // may be empty: GROUP BY (), or GROUPING SETS alone
	Rollup, Cube bool
	Sets         [][]Expr
}

// A NamedWindow is one entry of a WINDOW clause.
type NamedWindow struct {
	Name Ident
	Spec *WindowSpec
}

// A Transform is the rest of SELECT TRANSFORM, MAP or REDUCE ... USING.
type Transform struct {
	Span
	Command                    string
	InputFormat, OutputFormat  *RowFormat
	RecordWriter, RecordReader string
	Columns                    []types.Field // nil without AS; string where no type is given
}

// Values is VALUES and its rows.
type Values struct {
	Span
	Rows [][]Expr
}

// A SetOp is UNION, INTERSECT or EXCEPT. They bind alike, from the left; a run of the same one is a single node.
type SetOp struct {
	Span
	Kind   SetKind
	All    bool
	Inputs []QueryBody
}

// A SetKind is the operator of a SetOp.
type SetKind uint8

// The set operators.
const (
	Union SetKind = iota
	Intersect
	Except
)

// A Relation is something that FROM can read.
type Relation interface {
	Node
	relation()
}

type (
	// A Table names a table, a view or a CTE.
	Table struct {
		Span
		Name       TableName
		Properties []Property
		Sample     *Sample
		Alias      Ident
	}

	// A Derived is (query) alias [(columns)], or TABLE(VALUES ...) AS alias (columns).
	Derived struct {
		Span
		Query   *Query
		Alias   Ident
		Columns []Ident
	}

	// A Join is two relations and how they pair. A comma is a CrossJoin.
	Join struct {
		Span
		Kind        JoinKind
		Left, Right Relation
		On          Expr
		Using       []Ident
	}

	// A LateralView is input LATERAL VIEW [OUTER] call alias [AS columns].
	LateralView struct {
		Span
		Input   Relation
		Outer   bool
		Call    *Call
		Alias   Ident
		Columns []Ident
	}

	// A TableFunction is a partitioned table function: name(ON input PARTITION BY ... ORDER BY ...) [alias].
	TableFunction struct {
		Span
		Name        Ident
		Input       Relation
		PartitionBy []Expr
		OrderBy     []SortKey
		Args        []NamedArgument
		Alias       Ident
	}
)

// A NamedArgument is name(value) in a TableFunction.
type NamedArgument struct {
	Name  Ident
	Value Expr
}

// A JoinKind is the form of a Join.
type JoinKind uint8

// The forms of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
	CrossJoin
)

// A Sample is a TABLESAMPLE clause.
type Sample struct {
	Span
	Kind            SampleKind
	Bucket, Buckets int64
	On              []Expr
	Amount          float64 // the percentage, rows or bytes
}

// A SampleKind is the form of a Sample.
type SampleKind uint8

// The forms of sample.
const (
	BucketSample SampleKind = iota
	PercentSample
	RowSample
	ByteSample
)

// An Insert is an INSERT statement, with one branch or, after a leading FROM, several.
type Insert struct {
	Span
	With     []CTE
	From     Relation // nil unless FROM comes first
	Branches []*InsertBranch
}

// An InsertBranch is a target and the query that fills it.
type InsertBranch struct {
	Span
	Overwrite   bool
	Table       TableName
	Partition   []PartitionValue
	IfNotExists bool
	Columns     []Ident
	Directory   *Directory // set in place of Table
	Query       *Query
}

// A Directory is the target of INSERT OVERWRITE [LOCAL] DIRECTORY.
type Directory struct {
	Span
	Local      bool
	Path       string
	RowFormat  *RowFormat
	FileFormat *FileFormat
}

// A Property is 'key' [= 'value'].
type Property struct{ Key, Value string }

// A RowFormat is ROW FORMAT SERDE, or ROW FORMAT DELIMITED with an empty SerDe.
type RowFormat struct {
	Span
	SerDe      string
	Properties []Property
	// The parts of DELIMITED; nil where not given.
	Fields, Escape, Items, Keys, Lines, Null *string
}

// A FileFormat is STORED AS a name, STORED AS INPUTFORMAT ... OUTPUTFORMAT ..., or STORED BY a handler.
type FileFormat struct {
	Span
	Name                      string // in lower case
	InputFormat, OutputFormat string
	Handler                   string
	HandlerProperties         []Property
}

func (*Query) statement()  {}
func (*Insert) statement() {}

func (*Query) queryBody()  {}
func (*Select) queryBody() {}
func (*Values) queryBody() {}
func (*SetOp) queryBody()  {}

func (*Table) relation()         {}
func (*Derived) relation()       {}
func (*Join) relation()          {}
func (*LateralView) relation()   {}
func (*TableFunction) relation() {}
