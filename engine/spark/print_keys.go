package spark

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/engine/sqlprint"
)

// OwnSetOp combines rows by their keys, where Spark would group the values themselves wrongly.
func (p *printer) OwnSetOp(n *plan.SetOp) *sqlprint.Block {
	if !groupsRows(n) || !slices.ContainsFunc(n.Output, func(c *plan.Column) bool { return lower.NeedsKey(c.Type) }) {
		return nil
	}
	keyed := &plan.SetOp{Kind: n.Kind, All: n.All}
	values := &plan.Project{Input: keyed}
	for _, column := range n.Output {
		key := p.newColumn(lower.KeyType(column.Type))
		keyed.Output = append(keyed.Output, key)
		values.Assignments = append(values.Assignments, plan.Assignment{Column: column, Expr: lower.ValueOf(key, column.Type)})
	}
	for _, input := range n.Inputs {
		keys := &plan.Project{Input: input}
		for _, column := range input.Columns() {
			keys.Assignments = append(keys.Assignments, plan.Assignment{Column: p.newColumn(lower.KeyType(column.Type)), Expr: lower.KeyOf(column)})
		}
		keyed.Inputs = append(keyed.Inputs, keys)
	}
	return p.Node(values)
}

func groupsRows(n plan.Node) bool {
	set, ok := n.(*plan.SetOp)
	return ok && (set.Kind != plan.Union || !set.All || slices.ContainsFunc(set.Inputs, groupsRows))
}

// checkTimestamps refuses a subquery that Spark would run by grouping timestamps of which a NULL counts. To correlate
// anything but a plain scan, it groups the outer query by the columns that the subquery reads.
func (p *printer) checkTimestamps(s *plan.Subquery) {
	if slices.ContainsFunc(s.Left, func(e plan.Expr) bool { return !e.ResultType().IsPrimitive() && lower.HoldsTimestamps(e.ResultType()) }) {
		p.refuse("A comparison of a subquery with an array or struct of timestamps")
	}
	own, groups := map[plan.ColumnID]bool{}, s.Kind == plan.Scalar
	var uses []plan.Expr
	plan.Walk(func(node plan.Node) {
		for _, column := range node.Columns() {
			own[column.ID] = true
		}
		switch n := node.(type) {
		case *plan.Filter:
			uses = append(uses, lenientConditions(n.Condition)...)
			return
		case *plan.Scan, *plan.Project:
		default:
			groups = true
		}
		for _, e := range plan.Exprs(node) {
			uses = append(uses, *e)
		}
	}, s.Input)
	isOuter := func(c *plan.Column) bool { return !own[c.ID] && lower.HoldsTimestamps(c.Type) }
	if groups && slices.ContainsFunc(uses, func(e plan.Expr) bool { return plan.Reads(e, isOuter) }) {
		p.refuse("A subquery that does more than compare a timestamp of the query around it")
	}
}

// lenientConditions returns the terms of a conjunction that may hold although a column in them is NULL.
func lenientConditions(e plan.Expr) (terms []plan.Expr) {
	if call, ok := e.(*plan.Call); ok && call.Name == "and" {
		for _, arg := range call.Args {
			terms = append(terms, lenientConditions(arg)...)
		}
		return terms
	}
	strict := []string{"=", "<>", "<", "<=", ">", ">=", "between", "+", "-", plan.Cast, "to_date", "date_add", "date_sub", "datediff"}
	if plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && !slices.Contains(strict, call.Name) || !e.ResultType().IsPrimitive()
	}) {
		return []plan.Expr{e}
	}
	return nil
}
