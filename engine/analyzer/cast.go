package analyzer

import (
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// cast converts an expression to a type that the rules have chosen for it.
func (b *builder) cast(expr plan.Expr, to types.T) plan.Expr {
	return b.castBy(function.Cast, expr, to)
}

func (b *builder) castBy(bind func(from, to types.T, env *function.Env) (function.Binding, error), expr plan.Expr, to types.T) plan.Expr {
	from := expr.ResultType()
	if from.Equal(to) {
		return expr
	}
	if _, isLiteral := expr.(*plan.Literal); isLiteral && from.IsVoid() {
		return null(to)
	}
	return b.apply(&plan.Call{Name: plan.Cast, Args: []plan.Expr{expr}, Binding: must(bind(from, to, b.Env))})
}

// convert converts an expression to a type that the statement asks for, or refuses to.
func (b *builder) convert(expr plan.Expr, to types.T, at syntax.Node) plan.Expr {
	from := expr.ResultType()
	if reason := b.whyNotConvertible(from, to); reason != "" {
		fail(errorAt(at, "Cannot convert %s to %s: %s", from, to, reason))
	}
	return b.castBy(function.WrittenCast, expr, to)
}

// whyNotConvertible returns the reason for which a statement may not ask for a conversion, or "".
func (b *builder) whyNotConvertible(from, to types.T) string {
	numberToTime := from.IsNumeric() && to.Kind == types.KindTimestamp
	timeToNumber := from.IsDateTime() && (to.Kind == types.KindBoolean || to.IsInteger() || to.IsFloating())
	binary := from.Kind == types.KindBinary || to.Kind == types.KindBinary
	switch {
	case from.IsVoid() || from.Equal(to):
		return ""
	case !convert.Castable(from, to), binary && !from.IsText() && !to.IsText():
		return "Hive has no such cast"
	case (numberToTime || timeToNumber) && b.enabled(settings.StrictTimestampConversion):
		return "casting between numbers and dates or timestamps is prohibited (" + settings.StrictTimestampConversion.Name + ")"
	}
	return ""
}

func (b *builder) writtenCast(cast *syntax.Cast, s scope) plan.Expr {
	value := b.expr(cast.Value, s)
	if from := value.ResultType(); cast.Type.Kind == types.KindDate && !from.IsVoid() && !from.IsText() && !from.IsDateTime() {
		fail(errorNear(hiveerr.ArgumentType, cast.Value).Because("CAST as DATE only allows date, string, or timestamp types"))
	}
	if value.ResultType().Kind == types.KindBinary && cast.Type.IsDateTime() {
		fail(errorNear(hiveerr.ArgumentType, cast.Value).Because("binary cannot be cast to %s", cast.Type))
	}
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
