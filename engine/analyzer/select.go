package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
)

// A block is a SELECT whose clauses have been analyzed over its FROM clause, before grouping is applied to them.
type block struct {
	scope           scope
	correlated      *namespace // what HAVING sees
	items           []item
	having, qualify plan.Expr
	order           []plan.SortKey
}

// selectBlock analyzes a SELECT over its input, with the ordering and limit of the query whose body it is.
func (b *builder) selectBlock(sel *syntax.Select, q *syntax.Query, input relation, outer scope) relation {
	for _, view := range sel.LateralViews {
		input = b.lateralView(input, view, outer)
	}
	s := outer.over(input.names).withSubqueries()
	_, readsOneTable := input.node.(*plan.Scan)
	if sel.Filter != nil {
		input.node = &plan.Filter{Input: input.node, Condition: b.condition(sel.Filter, s)}
	}
	b.checkCartesianProducts(input.node)
	correlated := s.columns
	s.columns, s.subqueries = s.columns.local(), !sel.Distinct
	s.grouping, s.windows = &grouping{input: input.node}, newWindowing(sel.Windows)
	b.groupBy(sel, s)

	// Only ORDER BY sees more than the output, and only where no table function or script makes that.
	generator := b.tableFunctionOf(sel.Items[0].Expr)
	ordering, late := q, generator != nil || sel.Transform != nil || len(q.OrderBy) == 0
	if late {
		ordering = &syntax.Query{}
	}
	blk := &block{scope: s, correlated: correlated}
	if generator != nil && sel.Transform == nil {
		checkTableFunctionSelect(sel, q)
		call := sel.Items[0].Expr.(*syntax.Call)
		blk.items = []item{{binding: binding{expr: b.bindCall(generator, call, s)}, at: call}}
	} else {
		blk.items = b.selectList(sel, s, readsOneTable)
	}
	b.laterClauses(blk, sel, ordering)
	r := b.output(blk, b.computeRows(blk, sel, ordering), sel.Distinct, ordering)

	switch {
	case sel.Transform != nil:
		r = b.transform(r, sel.Transform)
	case generator != nil:
		rows := b.unnest(r.node, r.names[0].expr, sel.Items[0].Aliases)
		r = b.project(rows, bindingsOf("", rows.Output))
	}
	if late {
		return b.orderAndLimit(r, q, outer)
	}
	return r
}

// laterClauses analyzes the clauses that may use the select list's aliases.
func (b *builder) laterClauses(blk *block, sel *syntax.Select, q *syntax.Query) {
	if sel.Having == nil && sel.Qualify == nil && len(q.OrderBy) == 0 {
		return
	}
	plain, aliased := blk.scope, blk.scope
	aliased.aliases = make(map[string]plan.Expr, len(blk.items))
	for _, it := range slices.Backward(blk.items) {
		aliased.aliases[it.name] = it.expr
	}
	if sel.Having != nil {
		first := plain.withSubqueries()
		first.columns, first.windows = blk.correlated, nil
		second := first
		second.aliases = aliased.aliases
		blk.having = b.toBoolean(b.eitherScope(sel.Having, first, second), sel.Having)
	}
	if sel.Qualify != nil {
		blk.qualify = b.toBoolean(b.eitherScope(sel.Qualify, plain, aliased), sel.Qualify)
		if len(plain.windows.calls) == 0 {
			fail(errorAt(sel.Qualify, "QUALIFY needs a window function, in itself or in the select list"))
		}
	}
	plain.subqueries, aliased.subqueries = false, false
	blk.order = b.ordering(q, func(i int) plan.Expr { return blk.items[i].expr }, len(blk.items),
		func(e syntax.Expr) plan.Expr { return b.eitherScope(e, aliased, plain) })
}

// eitherScope analyzes an expression in which a name may mean a column or an alias: in the first scope if it
// is valid there, grouping considered, and else in the second.
func (b *builder) eitherScope(expr syntax.Expr, first, second scope) plan.Expr {
	fits := func(e plan.Expr) bool { return !first.grouping.active() || first.grouping.ungrouped(e) == nil }
	preferred, err := try(func() plan.Expr { return b.expr(expr, first) })
	if err == nil && fits(preferred) {
		return preferred
	}
	fallback, fallbackErr := try(func() plan.Expr { return b.expr(expr, second) })
	switch {
	case fallbackErr == nil:
		return fallback
	case err == nil:
		return preferred
	case first.aliases == nil:
		err = fallbackErr
	}
	return must[plan.Expr](nil, err)
}

// computeRows returns the rows that the select list is computed over, and restates the block in their columns.
func (b *builder) computeRows(blk *block, sel *syntax.Select, q *syntax.Query) plan.Node {
	groups, windows := blk.scope.grouping, blk.scope.windows
	node := groups.input
	if groups.active() {
		groups.restate(blk, sel, q)
		node = groups.node()
	} else if sel.Having != nil {
		fail(errorAt(sel.Having, "HAVING specified without GROUP BY"))
	}
	if blk.having != nil {
		if windows.usedBy(blk.having) {
			fail(errorAt(sel.Having, "HAVING cannot use a window function: use QUALIFY"))
		}
		node = &plan.Filter{Input: node, Condition: blk.having}
	}
	node = b.joinSummaries(windows.node(node), sel)
	if blk.qualify != nil {
		node = &plan.Filter{Input: node, Condition: blk.qualify}
	}
	return node
}

// output computes the select list over the rows, then applies DISTINCT, the order and the limit.
func (b *builder) output(blk *block, rows plan.Node, distinct bool, q *syntax.Query) relation {
	names := make([]binding, len(blk.items))
	for i, it := range blk.items {
		names[i] = it.binding
	}
	r := b.project(rows, names)
	project := r.node.(*plan.Project)
	if distinct {
		r = b.distinct(r)
	}
	outputs := r.node.Columns()
	if len(blk.order) > 0 {
		hidden := b.orderByOutput(blk, r, rows, q, !distinct)
		project.Assignments = append(project.Assignments, plan.Keep(nil, hidden).Assignments...)
		r.node = sorted(r.node, blk.order)
		if len(hidden) > 0 {
			return relation{plan.Keep(limited(r.node, q), outputs), r.names}
		}
	}
	r.node = limited(r.node, q)
	return r
}

// orderByOutput restates the block's order in the output's columns, and returns the other columns of rows that it needs.
func (b *builder) orderByOutput(blk *block, output relation, rows plan.Node, q *syntax.Query, mayReadRows bool) (hidden []*plan.Column) {
	available := rows.Columns()
	for i := range blk.order {
		blk.order[i].Expr = plan.Replace(blk.order[i].Expr, func(e plan.Expr) plan.Expr {
			if _, constant := e.(*plan.Literal); constant {
				return e
			}
			if at := slices.IndexFunc(blk.items, func(it item) bool { return plan.Equal(it.expr, e) }); at >= 0 {
				return output.names[at].expr
			}
			if column, ok := e.(*plan.Column); ok && slices.Contains(available, column) && !slices.Contains(hidden, column) {
				if !mayReadRows {
					at := q.OrderBy[i].Expr.Where()
					fail(unknownName(syntax.Ident{Span: at, Name: column.Name, Raw: column.Name}, output.names))
				}
				hidden = append(hidden, column)
			}
			return nil
		})
	}
	return hidden
}
