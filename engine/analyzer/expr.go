package analyzer

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func (b *builder) expr(expr syntax.Expr, s scope) plan.Expr {
	b.enter()
	defer b.leave()
	switch e := expr.(type) {
	case *syntax.Literal:
		return b.literal(e)
	case *syntax.Name:
		return b.name(e, s)
	case *syntax.Field:
		return b.field(e, s)
	case *syntax.Call:
		return b.call(e, s)
	case *syntax.Cast:
		return b.writtenCast(e, s)
	case *syntax.Subquery:
		return b.subquery(e, s)
	case *syntax.Aliased:
		return b.expr(e.Value, s)
	case *syntax.Parameter:
		if e.Index >= len(b.Parameters) {
			fail(errorAt(e, "No value is given for parameter %d: use PREPARE, then EXECUTE ... USING", e.Index+1))
		}
		return b.expr(b.Parameters[e.Index], scope{})
	}
	return must[plan.Expr](nil, errorAt(expr, "%s cannot stand here", syntax.Format(expr)))
}

// exprs analyzes a list in which a star stands for its columns.
func (b *builder) exprs(exprs []syntax.Expr, s scope) []plan.Expr {
	result := make([]plan.Expr, 0, len(exprs))
	for _, expr := range exprs {
		if _, isStar := expr.(*syntax.Star); isStar {
			names, _ := b.expandPattern(expr, s)
			names = slices.DeleteFunc(names, func(n binding) bool { return n.isKey })
			result = append(result, relation{names: names}.exprs()...)
		} else {
			result = append(result, b.expr(expr, s))
		}
	}
	return result
}

func (b *builder) condition(expr syntax.Expr, s scope) plan.Expr {
	return b.toBoolean(b.expr(expr, s), expr)
}

// toBoolean reads any value as a truth value, as WHERE, AND, OR and NOT do.
func (b *builder) toBoolean(expr plan.Expr, at syntax.Node) plan.Expr {
	if !expr.ResultType().IsPrimitive() {
		return b.builtin("isnotnull", at, expr)
	}
	if reason := b.whyNotConvertible(expr.ResultType(), types.Boolean); reason != "" {
		fail(errorNear(hiveerr.WrongArguments, at).Because("%s is no truth value: %s", expr.ResultType(), reason))
	}
	return b.cast(expr, types.Boolean)
}

func (b *builder) name(name *syntax.Name, s scope) plan.Expr {
	if aliased, ok := s.aliases[name.Name]; ok {
		b.expansion.quote(name.Ident)
		return aliased
	}
	if g := s.grouping; name.Name == "grouping__id" && g != nil && g.explicit {
		if g.id != nil {
			return g.id
		} else if s.columns.find("", name.Ident) == nil {
			fail(hiveerr.NotInGroupBy.At(name.Pos, name.Raw))
		}
	}
	found := s.groupKey(name.Name)
	if found == nil {
		found = s.columns.find("", name.Ident)
	}
	if found == nil {
		fail(unknownName(name.Ident, s.columns.star("")))
	}
	return b.read(found, name, s)
}

// read returns the value of the binding that a reference was found to mean.
func (b *builder) read(found *binding, reference syntax.Node, s scope) plan.Expr {
	if found.ambiguous && (s.selecting || found.visibility == merged) {
		fail(hiveerr.AmbiguousColumn.At(reference.Where().Pos, found.name).Because("there are several columns of that name"))
	}
	b.expansion.qualify(reference, *found)
	return found.expr
}

// field analyzes table.column, or a field of a struct or of each struct in an array.
func (b *builder) field(field *syntax.Field, s scope) plan.Expr {
	if table, ok := field.Of.(*syntax.Name); ok && s.columns.hasTable(table.Name) {
		if found := s.columns.find(table.Name, field.Name); found != nil {
			return b.read(found, field, s)
		}
		if s.columns.find("", table.Ident) == nil {
			hint := suggestion(field.Name.Name, namesOf(s.columns.star(table.Name)))
			fail(hiveerr.InvalidColumn.At(field.Name.Pos, field.Name.Raw).Because("%s", strings.TrimSpace(hint)))
		}
	}
	of := b.expr(field.Of, s)
	record := of.ResultType()
	if record.Kind == types.KindArray {
		record = record.Elem()
	}
	if record.Kind != types.KindStruct {
		fail(hiveerr.NotStruct.At(field.Pos, field.Name.Raw))
	}
	index := record.FieldIndex(field.Name.Name)
	if index < 0 {
		fail(errorAt(field.Name, "Cannot find field %s in %s", field.Name.Raw, record))
	}
	b.expansion.quote(field.Name)
	return b.fieldAt(of, index)
}

func (b *builder) fieldAt(of plan.Expr, index int) plan.Expr {
	return b.apply(&plan.Call{Name: "field", Args: []plan.Expr{of}, Binding: function.Field(of.ResultType(), index)})
}
