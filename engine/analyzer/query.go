package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// query analyzes a query within the scope around it.
func (b *builder) query(q *syntax.Query, outer scope) relation {
	b.enter()
	defer b.leave()
	outer = withCTEs(outer, q.With)
	if block, ok := q.Body.(*syntax.Select); ok {
		return b.selectBlock(block, q, b.from(block.From, outer), outer)
	}
	return b.orderAndLimit(b.queryBody(q.Body, outer), q, outer)
}

func (b *builder) queryBody(body syntax.QueryBody, outer scope) relation {
	switch body := body.(type) {
	case *syntax.Query:
		return b.query(body, outer)
	case *syntax.Values:
		return b.values(body, outer)
	case *syntax.SetOp:
		return b.setOp(body, outer)
	}
	return b.query(&syntax.Query{Body: body}, outer)
}

var setKinds = map[syntax.SetKind]plan.SetKind{syntax.Union: plan.Union, syntax.Intersect: plan.Intersect, syntax.Except: plan.Except}

func (b *builder) setOp(op *syntax.SetOp, outer scope) relation {
	b.enter()
	defer b.leave()
	inputs := make([]relation, len(op.Inputs))
	for i, input := range op.Inputs {
		inputs[i] = b.queryBody(input, outer)
	}
	fields := inputs[0].fields()
	for i, input := range inputs {
		uniteFields(fields, input.fields(), op.Inputs[i])
	}
	node := &plan.SetOp{Kind: setKinds[op.Kind], All: op.All, Output: b.newColumns(fields)}
	for _, input := range inputs {
		node.Inputs = append(node.Inputs, b.castColumns(input, fields).node)
	}
	return relation{node, bindingsOf("", node.Output)}
}

// uniteFields widens the types of fields to hold those of another side of a set operation.
func uniteFields(fields, other []types.Field, at syntax.Node) {
	if len(other) != len(fields) {
		fail(errorAt(at, "Schema of both sides of union should match: one has %d columns and the other %d", len(fields), len(other)))
	}
	for i, field := range fields {
		united, ok := function.UnionType(field.Type, other[i].Type)
		if !ok {
			fail(errorAt(at, "Schema of both sides of union should match: Column %s is of type %s on first table and type %s on second table",
				field.Name, field.Type, other[i].Type))
		}
		fields[i].Type = united
	}
}

// castColumns gives a query's columns the types of the fields, by position.
func (b *builder) castColumns(r relation, fields []types.Field) relation {
	if slices.EqualFunc(r.fields(), fields, func(have, want types.Field) bool { return have.Type.Equal(want.Type) }) {
		return r
	}
	names := slices.Clone(r.names)
	for i := range names {
		names[i].expr = b.cast(names[i].expr, fields[i].Type)
	}
	return b.project(r.node, names)
}

// project computes each of the names over the input, as a new column.
func (b *builder) project(input plan.Node, names []binding) relation {
	node := &plan.Project{Input: input, Assignments: make([]plan.Assignment, len(names))}
	outputs := make([]binding, len(names))
	for i, n := range names {
		column := b.newColumn(n.name, n.expr.ResultType())
		node.Assignments[i] = plan.Assignment{Column: column, Expr: n.expr}
		outputs[i] = binding{table: n.table, name: n.name, expr: column, isKey: n.isKey}
	}
	return relation{node, outputs}
}

// distinct drops the repeated rows of a query.
func (b *builder) distinct(r relation) relation {
	keys := b.project(r.node, r.names)
	return relation{&plan.Aggregate{Input: r.node, Keys: keys.node.(*plan.Project).Assignments}, keys.names}
}

// errorAt returns an error that has no number, at a node's place.
func errorAt(at syntax.Node, format string, args ...any) error {
	err := hiveerr.Semantic(format, args...)
	err.Pos = at.Where().Pos
	return err
}

// errorNear returns an error of a code that quotes a node.
func errorNear(code hiveerr.Code, at syntax.Node) *hiveerr.Error {
	const longest = 60
	text := []rune(syntax.Format(at))
	if len(text) > longest {
		text = append(text[:longest], []rune("...")...)
	}
	return code.At(at.Where().Pos, string(text))
}
