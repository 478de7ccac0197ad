package analyzer

import (
	"errors"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
)

// apply finishes a bound call: it casts the arguments, and computes the call at once if its kernel can.
func (b *builder) apply(call *plan.Call) plan.Expr {
	if call.Value != nil {
		return &plan.Literal{Value: call.Value}
	}
	for i, param := range call.Params[:min(len(call.Params), len(call.Args))] {
		call.Args[i] = b.cast(call.Args[i], param)
	}
	if call.Input != nil {
		call.Args[0] = b.apply(&plan.Call{Name: call.Name + " input", Args: []plan.Expr{call.Args[0]}, Binding: *call.Input})
	}
	kernelIsAll := call.Kernel != nil && len(call.Parts) == 0 && !strings.Contains(call.DuckDB, "$K")
	if !kernelIsAll || call.Volatile || slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return !isLiteral(arg) }) {
		return call
	}
	args := make([]*batch.Vector, len(call.Args))
	for i, arg := range call.Args {
		args[i] = arg.(*plan.Literal).Value
	}
	value := batch.NewVector(call.Result, 1)
	if call.Kernel(args, value) != nil {
		return call // The error is due only if a row reaches the call.
	}
	return &plan.Literal{Value: value}
}

func isLiteral(expr plan.Expr) bool {
	_, ok := expr.(*plan.Literal)
	return ok
}

// constant returns the value of an expression that has just one, or else nil.
func (b *builder) constant(expr plan.Expr) *batch.Vector {
	if !plan.IsConstant(expr) {
		return nil
	}
	value, err := b.evaluate(expr)
	if err != nil {
		return nil // As in apply.
	}
	return value
}

// evaluate has the engine compute an expression that reads no column.
func (b *builder) evaluate(expr plan.Expr) (*batch.Vector, error) {
	if literal, ok := expr.(*plan.Literal); ok {
		return literal.Value, nil
	}
	values, err := b.evaluateAll([]plan.Expr{expr})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

func (b *builder) evaluateAll(exprs []plan.Expr) ([]*batch.Vector, error) {
	names := make([]binding, len(exprs))
	for i, expr := range exprs {
		names[i].expr = expr
	}
	rows, err := b.Engine.Run(b.ctx, b.project(oneRow(), names).node)
	if err != nil {
		return nil, err
	}
	row, err := rows.Next()
	if err != nil {
		return nil, errors.Join(err, rows.Close())
	}
	values := make([]*batch.Vector, len(exprs))
	for i, column := range row.Columns {
		values[i] = batch.NewVector(exprs[i].ResultType(), 0)
		values[i].Append(column, 0)
	}
	return values, rows.Close()
}
