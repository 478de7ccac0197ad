package analyzer

import (
	"slices"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/types"
)

// values analyzes VALUES. Each column takes the type that holds all its rows.
func (b *builder) values(values *syntax.Values, outer scope) relation {
	s := outer.over(nil)
	fields := make([]types.Field, len(values.Rows[0]))
	for i, cell := range values.Rows[0] {
		fields[i].Name = "col" + strconv.Itoa(i+1)
		if aliased, ok := cell.(*syntax.Aliased); ok {
			fields[i].Name = aliased.Alias.Name
		}
	}
	rows := make([][]plan.Expr, len(values.Rows))
	for r, written := range values.Rows {
		if len(written) != len(fields) {
			fail(errorAt(written[0], "Row %d of VALUES has %d values, but the first has %d", r+1, len(written), len(fields)))
		}
		rows[r] = make([]plan.Expr, len(fields))
		for i, cell := range written {
			rows[r][i] = b.expr(cell, s)
			common, ok := function.CommonType(fields[i].Type, rows[r][i].ResultType())
			if !ok {
				fail(errorAt(cell, "Argument type %q is different from preceding arguments. Previous type was %q",
					rows[r][i].ResultType().String(), fields[i].Type.String()))
			}
			fields[i].Type = common
		}
	}
	for _, row := range rows {
		for i := range row {
			row[i] = b.cast(row[i], fields[i].Type)
		}
	}
	node := b.rowsOf(rows, fields)
	return relation{node, bindingsOf("", node.Columns())}
}

// rowsOf returns a node that gives rows of expressions in their order.
func (b *builder) rowsOf(rows [][]plan.Expr, fields []types.Field) plan.Node {
	b.computeConstants(rows)
	var parts []plan.Node
	var run *plan.Values
	for _, row := range rows {
		if slices.ContainsFunc(row, func(cell plan.Expr) bool { return !isLiteral(cell) }) {
			names := make([]binding, len(row))
			for i, cell := range row {
				names[i] = binding{name: fields[i].Name, expr: cell}
			}
			parts, run = append(parts, b.project(oneRow(), names).node), nil
			continue
		}
		if run == nil {
			run = &plan.Values{Output: b.newColumns(fields), Rows: batch.New(fields, 0)}
			parts = append(parts, run)
		}
		run.Rows.Len++
		for i, cell := range row {
			run.Rows.Columns[i].Append(cell.(*plan.Literal).Value, 0)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &plan.SetOp{Kind: plan.Union, All: true, Inputs: parts, Output: b.newColumns(fields)}
}

// computeConstants turns the cells that are constant expressions into literals, many to a query,
// which costs far less than a branch of a union for each row.
func (b *builder) computeConstants(rows [][]plan.Expr) {
	const cellsPerQuery = 200
	var cells []*plan.Expr
	for _, row := range rows {
		for i, cell := range row {
			if len(rows) > 1 && !isLiteral(cell) && plan.IsConstant(cell) {
				cells = append(cells, &row[i])
			}
		}
	}
	for group := range slices.Chunk(cells, cellsPerQuery) {
		exprs := make([]plan.Expr, len(group))
		for i, cell := range group {
			exprs[i] = *cell
		}
		for i, value := range must(b.evaluateAll(exprs)) {
			*group[i] = &plan.Literal{Value: value}
		}
	}
}
