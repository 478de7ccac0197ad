package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// function returns what a call names, or nil: a temporary function, a built-in or a permanent one, in that order.
func (b *builder) function(call *syntax.Call) *function.Func {
	host, builtin := b.Env.Host, function.Lookup(call.Name)
	switch {
	case host == nil && call.Database != "":
		return nil
	case host == nil || call.Operator:
		return builtin
	case call.Database != "":
		return must(host.Function(call.Database, call.Name))
	}
	if temporary := must(host.Function("", call.Name)); temporary != nil {
		return temporary
	}
	if builtin != nil {
		return builtin
	}
	permanent := must(host.Function(b.Env.Database, call.Name))
	if permanent != nil && b.expansion != nil {
		b.expansion.edits[call.Start] = edit{call.Start, syntax.QuoteName(b.Env.Database) + "."}
	}
	return permanent
}

// transform pipes a query's rows through a script.
func (b *builder) transform(r relation, t *syntax.Transform) relation {
	if b.Env.Host == nil {
		fail(hiveerr.Unsupported("TRANSFORM"))
	}
	fields := t.Columns
	if fields == nil {
		fields = []types.Field{{Name: "key", Type: types.String}, {Name: "value", Type: types.String}}
	}
	for i, field := range fields {
		if slices.ContainsFunc(fields[:i], func(f types.Field) bool { return f.Name == field.Name }) {
			fail(hiveerr.AliasRepeated.New("%s", field.Name))
		}
	}
	pipe := &plan.Pipe{Name: t.Command, Input: r.node, Output: b.newColumns(fields), Stream: must(b.Env.Host.Script(t, r.fields(), fields))}
	for _, name := range r.names {
		pipe.Args = append(pipe.Args, b.pipeArgument(name.expr))
	}
	return b.project(pipe, bindingsOf("", pipe.Output))
}

func (b *builder) pipeArgument(arg plan.Expr) plan.Assignment {
	return plan.Assignment{Column: b.newColumn("", arg.ResultType()), Expr: arg}
}

// streamed computes the call of a table function that has a Stream in a node of its own. It leaves any other as it is.
func (b *builder) streamed(input plan.Node, rows plan.Expr) (plan.Node, plan.Expr) {
	if project, ok := input.(*plan.Project); ok && len(project.Assignments) == 1 && project.Assignments[0].Column == rows {
		if pipe, column := b.streamed(project.Input, project.Assignments[0].Expr); pipe != project.Input {
			return pipe, column
		}
	}
	call, ok := rows.(*plan.Call)
	if !ok || call.Stream == nil {
		return input, rows
	}
	column := b.newColumn("", call.Result)
	pipe := &plan.Pipe{Name: call.Name, Input: input, Stream: call.Stream, Carries: true, Output: []*plan.Column{column}}
	for _, arg := range call.Args {
		pipe.Args = append(pipe.Args, b.pipeArgument(arg))
	}
	return pipe, column
}
