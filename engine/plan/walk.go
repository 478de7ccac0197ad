package plan

import (
	"slices"

	"github.com/skepdb/skep/convert"
)

// Inputs returns the places in a node that hold its inputs. A SharedRef has none.
func Inputs(node Node) []*Node {
	switch n := node.(type) {
	case *Project:
		return []*Node{&n.Input}
	case *Filter:
		return []*Node{&n.Input}
	case *Join:
		return []*Node{&n.Left, &n.Right}
	case *Aggregate:
		return []*Node{&n.Input}
	case *Window:
		return []*Node{&n.Input}
	case *Sort:
		return []*Node{&n.Input}
	case *Limit:
		return []*Node{&n.Input}
	case *Unnest:
		return []*Node{&n.Input}
	case *Pipe:
		return []*Node{&n.Input}
	case *SetOp:
		return places(n.Inputs, func(input *Node) *Node { return input })
	}
	return nil
}

// Exprs returns the places in a node that hold expressions.
func Exprs(node Node) []*Expr {
	var exprs []*Expr
	switch n := node.(type) {
	case *Project:
		exprs = places(n.Assignments, func(a *Assignment) *Expr { return &a.Expr })
	case *Filter:
		exprs = []*Expr{&n.Condition}
	case *Join:
		exprs = []*Expr{&n.On}
	case *Aggregate:
		exprs = places(n.Keys, func(a *Assignment) *Expr { return &a.Expr })
		for i := range n.Calls {
			exprs = append(exprs, n.Calls[i].exprs()...)
		}
	case *Window:
		for i := range n.Calls {
			exprs = append(exprs, n.Calls[i].Exprs()...)
		}
	case *Sort:
		exprs = places(n.Keys, func(k *SortKey) *Expr { return &k.Expr })
	case *Unnest:
		exprs = []*Expr{&n.Array}
	case *Pipe:
		exprs = places(n.Args, func(a *Assignment) *Expr { return &a.Expr })
	}
	return slices.DeleteFunc(exprs, func(e *Expr) bool { return *e == nil })
}

func (c *AggregateCall) exprs() []*Expr {
	return places(c.Call.Args, func(arg *Expr) *Expr { return arg })
}

// Exprs returns the places in the call that hold expressions.
func (c *WindowCall) Exprs() []*Expr {
	return slices.Concat(c.exprs(),
		places(c.PartitionBy, func(key *Expr) *Expr { return key }),
		places(c.OrderBy, func(k *SortKey) *Expr { return &k.Expr }))
}

func places[E, P any](items []E, place func(*E) *P) []*P {
	result := make([]*P, len(items))
	for i := range items {
		result[i] = place(&items[i])
	}
	return result
}

// Operands returns the expressions that an expression is computed from. A subquery's plan is not among them.
func Operands(expr Expr) []Expr {
	switch e := expr.(type) {
	case *Call:
		return e.Args
	case *Subquery:
		return e.Left
	}
	return nil
}

// Contains reports whether the expression or an operand at any depth passes the test.
func Contains(expr Expr, test func(Expr) bool) bool {
	return test(expr) || slices.ContainsFunc(Operands(expr), func(operand Expr) bool { return Contains(operand, test) })
}

// Visit calls f for the expression and its operands at every depth.
func Visit(expr Expr, f func(Expr)) {
	f(expr)
	for _, operand := range Operands(expr) {
		Visit(operand, f)
	}
}

// Replace returns the expression with each outermost part for which replace gives an expression replaced by it.
// The plans of subqueries, which may read outer columns, are changed in place.
func Replace(expr Expr, replace func(Expr) Expr) Expr {
	if replacement := replace(expr); replacement != nil {
		return replacement
	}
	switch e := expr.(type) {
	case *Call:
		if args, changed := replaceAll(e.Args, replace); changed {
			call := *e
			call.Args = args
			return &call
		}
	case *Subquery:
		replaceInPlan(e.Input, replace)
		if left, changed := replaceAll(e.Left, replace); changed {
			subquery := *e
			subquery.Left = left
			return &subquery
		}
	}
	return expr
}

func replaceAll(exprs []Expr, replace func(Expr) Expr) ([]Expr, bool) {
	replaced := make([]Expr, len(exprs))
	for i, e := range exprs {
		replaced[i] = Replace(e, replace)
	}
	return replaced, !slices.Equal(exprs, replaced)
}

func replaceInPlan(node Node, replace func(Expr) Expr) {
	for _, e := range Exprs(node) {
		*e = Replace(*e, replace)
	}
	for _, input := range Inputs(node) {
		replaceInPlan(*input, replace)
	}
}

// Equal reports whether two expressions compute the same thing.
func Equal(a, b Expr) bool {
	if a == b {
		return true
	}
	switch x := a.(type) {
	case *Literal:
		y, ok := b.(*Literal)
		if !ok || !x.Value.Type.Equal(y.Value.Type) || x.Value.IsNull(0) != y.Value.IsNull(0) {
			return false
		}
		return x.Value.IsNull(0) || convert.Compare(x.Value, 0, y.Value, 0) == 0
	case *Call:
		y, ok := b.(*Call)
		return ok && x.Name == y.Name && x.DuckDB == y.DuckDB && x.Result.Equal(y.Result) && slices.EqualFunc(x.Args, y.Args, Equal)
	}
	return false
}

// IsStable reports whether an expression depends on nothing but the columns that it names.
func IsStable(expr Expr) bool {
	return !Contains(expr, func(e Expr) bool {
		call, isCall := e.(*Call)
		_, isSubquery := e.(*Subquery)
		return isSubquery || isCall && call.Volatile
	})
}

// Reads reports whether an expression names a column that passes the test.
func Reads(expr Expr, test func(*Column) bool) bool {
	return Contains(expr, func(e Expr) bool {
		column, ok := e.(*Column)
		return ok && test(column)
	})
}

// IsConstant reports whether an expression has one value for the whole statement.
func IsConstant(expr Expr) bool {
	return !Reads(expr, func(*Column) bool { return true }) && IsStable(expr)
}

// subqueries returns the places of the plans of the subqueries in a node's expressions.
func subqueries(node Node) []*Node {
	var plans []*Node
	for _, expr := range Exprs(node) {
		Visit(*expr, func(e Expr) {
			if subquery, ok := e.(*Subquery); ok {
				plans = append(plans, &subquery.Input)
			}
		})
	}
	return plans
}

// Walk calls visit once for each node that the roots read, those of subqueries and shared subplans too.
// A node comes after all that it reads.
func Walk(visit func(Node), roots ...Node) {
	seen := map[Node]bool{}
	var walk func(Node)
	walk = func(node Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		if ref, ok := node.(*SharedRef); ok {
			walk(ref.Shared.Input)
		}
		for _, input := range append(Inputs(node), subqueries(node)...) {
			walk(*input)
		}
		visit(node)
	}
	for _, root := range roots {
		walk(root)
	}
}

// Scans returns the scans that the roots read.
func Scans(roots ...Node) []*Scan {
	var scans []*Scan
	Walk(func(node Node) {
		if scan, ok := node.(*Scan); ok {
			scans = append(scans, scan)
		}
	}, roots...)
	return scans
}
