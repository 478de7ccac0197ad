package analyzer

import (
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/types"
)

// cast converts an expression to a type that the rules have chosen for it.
func (b *builder) cast(expr plan.Expr, to types.T) plan.Expr {
	from := expr.ResultType()
	if from.Equal(to) {
		return expr
	}
	if _, isLiteral := expr.(*plan.Literal); isLiteral && from.IsVoid() {
		return null(to)
	}
	return b.apply(&plan.Call{Name: plan.Cast, Args: []plan.Expr{expr}, Binding: must(function.Cast(from, to, b.Env))})
}

// convert converts an expression to a type that the statement asks for, or refuses to.
func (b *builder) convert(expr plan.Expr, to types.T, at syntax.Node) plan.Expr {
	converted, err := try(func() plan.Expr { return b.cast(expr, to) })
	if err != nil {
		fail(errorAt(at, "Cannot convert %s to %s: %v", expr.ResultType(), to, err))
	}
	return converted
}

func (b *builder) writtenCast(cast *syntax.Cast, s scope) plan.Expr {
	value := b.expr(cast.Value, s)
	if cast.Format == nil {
		return b.convert(value, cast.Type, cast)
	}
	binding, err := function.CastFormat(value.ResultType(), cast.Type, cast.Format.Text, b.Env)
	if err != nil {
		fail(errorAt(cast, "%v", err))
	}
	// The pattern is part of the name so that casts by different patterns are not taken for the same.
	return b.apply(&plan.Call{Name: "cast_format " + cast.Format.Text, Args: []plan.Expr{value}, Binding: binding})
}
