package duckdb

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

// A fragment is a printed expression that can stand anywhere without parentheses.
type fragment struct {
	sql       string
	atom      bool // costs nothing to repeat, however long
	constant  bool
	volatile  bool
	costly    bool // calls a kernel
	subquery  bool
	aggregate bool // or a window function
}

// The longest text that a template may repeat, which keeps nested calls from growing exponentially.
// Conditions get more room, as DuckDB finds no join key or file filter inside a lambda.
const (
	maxRepeatedValue     = 200
	maxRepeatedCondition = 2000
)

func (f fragment) repeatable(maxLength int) bool {
	return f.atom || !f.volatile && !f.subquery && len(f.sql) <= maxLength &&
		(!f.costly || maxLength == maxRepeatedCondition)
}

// merged returns a fragment of the text that has what any of its parts have.
func merged(sql string, parts []fragment) fragment {
	f := fragment{sql: sql}
	for _, part := range parts {
		f.volatile, f.costly, f.subquery = f.volatile || part.volatile, f.costly || part.costly, f.subquery || part.subquery
		f.aggregate = f.aggregate || part.aggregate
	}
	return f
}

func texts(fragments []fragment) []string {
	result := make([]string, len(fragments))
	for i, f := range fragments {
		result[i] = f.sql
	}
	return result
}

// cast costs nothing where the type is already right: DuckDB's binder drops it.
func cast(sql string, t types.T) string { return "CAST(" + sql + " AS " + native.TypeName(t) + ")" }

func (p *printer) expr(e plan.Expr) fragment {
	switch e := e.(type) {
	case *plan.Column:
		return fragment{sql: p.Name(e), atom: true}
	case *plan.Literal:
		return fragment{sql: p.literal(e.Value, 0), atom: true, constant: true}
	case *plan.Call:
		if e.Value != nil {
			return p.expr(&plan.Literal{Value: e.Value})
		}
		if f, ok := p.longInList(e); ok {
			return f
		}
		if f, ok := p.longSum(e); ok {
			return f
		}
		return p.apply(e, p.exprs(e.Args), typesOf(e.Args))
	case *plan.Subquery:
		return p.subquery(e)
	}
	p.Fail(fmt.Errorf("internal error: no SQL for the expression %T", e))
	return fragment{}
}

func (p *printer) exprs(exprs []plan.Expr) []fragment {
	fragments := make([]fragment, len(exprs))
	for i, e := range exprs {
		fragments[i] = p.expr(e)
	}
	return fragments
}

// apply prints a call's template or kernel over arguments, which for an aggregate are its parts.
func (p *printer) apply(call *plan.Call, args []fragment, argTypes []types.T) fragment {
	f := merged("", args)
	f.volatile = f.volatile || call.Volatile
	t := template{args: args, result: call.Result, kernel: func(actual []string) string {
		f.costly = true
		return p.kernel(call, args, actual, argTypes)
	}}
	sql := t.expand(cmp.Or(call.DuckDB, "$K"))
	switch {
	case call.DuckDB == "":
		f.sql = sql
	case call.Result.Kind == types.KindBoolean && sql != "NULL" && !slices.ContainsFunc(argTypes, types.T.IsVoid):
		f.sql = "(" + sql + ")" // Only an untyped NULL can make a condition anything but a BOOLEAN.
	default:
		f.sql = cast(sql, call.Result)
	}
	return f
}

// kernel prints the call of a Go kernel. Equal calls get one handle, so that DuckDB computes them once.
func (p *printer) kernel(call *plan.Call, args []fragment, actual []string, argTypes []types.T) string {
	if call.Kernel == nil {
		p.Fail(fmt.Errorf("internal error: %s has no lowering for DuckDB", call.Name))
	}
	identity := fmt.Sprint(call.Name, argTypes, call.Result, texts(args), actual)
	// A cast's kernel may hold a pattern that no argument shows, and an aggregate's its constant arguments.
	if call.Volatile || call.Name == plan.Cast || len(call.Parts) > 0 {
		identity += fmt.Sprintf("%p", call)
	}
	sql, ok := p.kernels[identity]
	if !ok {
		sql = p.program.AddKernel(native.Kernel{
			Name: call.Name, Args: argTypes, Result: call.Result, Volatile: call.Volatile, Run: call.Kernel,
		}, actual)
		p.kernels[identity] = sql
	}
	return sql
}

func (p *printer) subquery(s *plan.Subquery) fragment {
	left := p.exprs(s.Left)
	f := merged("", left)
	f.subquery = true
	switch {
	case s.Kind == plan.Scalar:
		f.sql = "(" + p.Query(s.Input) + ")"
	case s.Kind == plan.Exists:
		f.sql = "(EXISTS (" + p.Query(s.Input) + "))"
	case len(left) == 1:
		f.sql = "(" + left[0].sql + " " + s.Op + " ANY (" + p.Query(s.Input) + "))"
	default:
		f.sql = p.Compare(s, texts(left)).Value() // DuckDB cannot correlate a comparison of several columns.
	}
	return f
}
