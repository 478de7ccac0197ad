// Package function declares each built-in function and operator once: its help, its type rule and how it is computed.
package function

import (
	"maps"
	"slices"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// A Kind says where a function may stand.
type Kind uint8

// The kinds of function.
const (
	Scalar    Kind = iota
	Aggregate      // also usable over a window
	Window         // only usable over a window
	Table          // gives rows: its Result is an array of structs, whose fields are the columns
)

// A Func is one built-in.
type Func struct {
	Name    string
	Aliases []string
	Kind    Kind
	// Doc starts with the call's form: "size(c) counts the entries of an array or map."
	Doc string
	// Volatile marks a function that may answer differently for the same arguments within a statement.
	Volatile bool
	// Bind checks a call's arguments and decides its type and its lowering.
	Bind func(*Call) (Binding, error)
}

// An Env is what a statement's functions know of its session.
type Env struct {
	Settings       settings.Values
	Zone           *time.Location
	Now            time.Time
	User, Database string
	// WriteID is nil unless the statement writes to one transactional table, and gives 0 until that write begins.
	WriteID func() int64
	Host    Host // nil where a statement can reach nothing outside
}

// A Call is one use of a function, as its Bind sees it.
type Call struct {
	*Env
	Name     string // as called, in lower case
	Args     []types.T
	Star     bool // count(*)
	Distinct bool
	Windowed bool // the call has an OVER clause
	// WithinGroup is the order of an ordered-set aggregate. Its keys are the last of Args.
	WithinGroup []Order
	// Const returns an argument's value as a vector of one row, or nil if it varies by row.
	Const func(arg int) *batch.Vector
	// Forms says how each argument was written. Those past its end are Computed.
	Forms []Form
}

// A Form is the way in which an argument was written.
type Form uint8

// The forms of argument.
const (
	Computed  Form = iota
	AsLiteral      // maybe with a sign or a cast: 2, -2 or CAST(2 AS BIGINT), but not 1 + 1
	AsColumn       // a column's name
)

func (c *Call) form(arg int) Form {
	if arg < len(c.Forms) {
		return c.Forms[arg]
	}
	return Computed
}

// An Order is the direction of one sort key.
type Order struct{ Descending, NullsFirst bool }

// A Binding is a call's type and how to compute it.
type Binding struct {
	// Params are the types that the arguments are cast to. Arguments past its end keep their own.
	Params []types.T
	Result types.T
	// Input, unless nil, is applied to an aggregate's first argument after its cast, as a call of its own.
	Input *Binding

	// Variant tells an engine that cannot run Kernel what the call's name and types leave open.
	Variant string

	// DuckDB is the native expression, where that is exactly Hive's. In it $1, $2 and so on are the arguments,
	// $* is all of them with commas between, $K is the call of Kernel, and $T is the name of Result.
	// The engine evaluates an argument once however often it is named, and casts the expression to Result.
	DuckDB string
	// Kernel computes the call when DuckDB is empty.
	Kernel Kernel
	// MayKeepState marks a user's Kernel, whose answer for a row may depend on the rows before it.
	MayKeepState bool
	// Stream computes a table function that must see all its rows in order. It gives one column, of Result.
	Stream Stream
	// Selects, unless nil, says what the call reads of its first argument to give a part of its result.
	Selects func(result types.Selection) types.Selection
	// Value is the answer, one row, when Bind can already give it.
	Value *batch.Vector

	// Parts are the engine's own aggregates or window functions that this one is made of. DuckDB or Kernel then
	// takes their results as its arguments. With neither, the only part is the result.
	Parts []Part
}

// A Part is one native aggregate or window call. The engine adds the query's DISTINCT and OVER to it.
type Part struct {
	Func   string
	Args   string // a template over the function's arguments, as Binding.DuckDB is
	Filter string // likewise; empty for every row
	Type   types.T
}

// A Kernel computes out from args, which have as many rows. out arrives filled with zero values, none NULL, and may
// share strings with args. The kernel sees NULL arguments too, must not change args, and may run on several
// goroutines at once.
type Kernel func(args []*batch.Vector, out *batch.Vector) error

var builtins = map[string]*Func{}

// register adds a family of functions. Each family's file calls it from init.
func register(family ...Func) {
	for i := range family {
		f := &family[i]
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			if builtins[name] != nil {
				panic("function: " + name + " is declared twice")
			}
			builtins[name] = f
		}
	}
}

// Lookup returns the built-in with the lower-case name or alias, or nil.
func Lookup(name string) *Func { return builtins[name] }

// Names returns every name and alias, sorted.
func Names() []string { return slices.Sorted(maps.Keys(builtins)) }
