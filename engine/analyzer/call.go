package analyzer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func (b *builder) call(call *syntax.Call, s scope) plan.Expr {
	if macro := b.Macros[call.Name]; macro != nil && !call.Operator {
		return b.expandMacro(macro, call, s)
	}
	f := b.function(call)
	if f == nil || call.Over != nil && f.Kind != function.Aggregate && f.Kind != function.Window {
		fail(unknownFunction(call))
	}
	checkModifiers(f, call)
	switch {
	case call.Over != nil:
		return b.windowCall(f, call, call.Over, s)
	case f.Kind == function.Aggregate || len(call.WithinGroup) > 0:
		return b.aggregate(f, call, s)
	case f.Kind == function.Window && s.window != nil && slices.Contains(offsetFunctions, f.Name):
		return b.windowCall(f, call, s.window, s)
	case f.Kind == function.Window && slices.Contains(rankingFunctions[:1], f.Name):
		fail(errorAt(call, "%s needs an OVER clause", call.Name))
	case f.Kind == function.Window:
		fail(hiveerr.MissingOver.New("%s", call.Name))
	case f.Kind == function.Table:
		fail(hiveerr.UDTFMisplaced.At(call.Pos, ""))
	}
	switch f.Name {
	case "grouping":
		return b.groupingBits(call, s)
	case "in":
		return b.inList(call, s)
	case "and", "or", "not":
		args := make([]plan.Expr, len(call.Args))
		for i, arg := range call.Args {
			args[i] = b.condition(arg, s)
		}
		return b.builtin(f.Name, call, args...)
	}
	return b.bindCall(f, call, s)
}

func unknownFunction(call *syntax.Call) error {
	if call.Database != "" {
		return hiveerr.InvalidFunction.New("%s.%s", call.Database, call.Name)
	}
	if function.Lookup(call.Name) != nil {
		return hiveerr.InvalidFunction.New("%s: it cannot be used over a window", call.Name)
	}
	if hint := suggestion(call.Name, function.Names()); hint != "" {
		return hiveerr.InvalidFunction.New("%s.%s", call.Name, hint)
	}
	return hiveerr.InvalidFunction.New("%s", call.Name)
}

// checkModifiers refuses the words around a call that do not apply to its function.
func checkModifiers(f *function.Func, call *syntax.Call) {
	switch {
	case call.Distinct && f.Kind != function.Aggregate:
		fail(errorAt(call, "Distinct keyword is not support in current context: %s is not an aggregate", call.Name))
	case call.Nulls != syntax.NullsUnstated && !slices.Contains(edgeFunctions, f.Name):
		fail(hiveerr.NoNullTreatment.New("%s does not support null treatment.", call.Name))
	case len(call.WithinGroup) > 0 && !slices.Contains(rankingFunctions[1:], f.Name) && !strings.HasPrefix(f.Name, "percentile_"):
		fail(hiveerr.NotOrderedSet.New("%s. WITHIN GROUP clause is not allowed.", call.Name))
	}
}

// bindCall analyzes a written call's arguments and binds the function to them.
func (b *builder) bindCall(f *function.Func, call *syntax.Call, s scope) plan.Expr {
	request := function.Call{Name: call.Name, Star: call.Star, Distinct: call.Distinct, Windowed: call.Over != nil}
	written := call.Args
	if call.Star && f.Name != "count" {
		end := call.End - len(")")
		written, request.Star = []syntax.Expr{&syntax.Star{Span: syntax.Span{Pos: call.Pos, Start: end, End: end}}}, false
	}
	for _, key := range call.WithinGroup {
		written = append(slices.Clip(written), key.Expr)
		request.WithinGroup = append(request.WithinGroup, b.order(key))
	}
	args := b.exprs(written, s)
	if len(args) == len(written) {
		for _, arg := range written {
			request.Forms = append(request.Forms, formOf(arg))
		}
	}
	bound, err := b.bind(f, request, args)
	if err != nil {
		fail(callError(f, err, call, written))
	}
	return bound
}

func formOf(expr syntax.Expr) function.Form {
	var operand syntax.Expr
	switch e := expr.(type) {
	case *syntax.Literal:
		return function.AsLiteral
	case *syntax.Name, *syntax.Field:
		return function.AsColumn
	case *syntax.Cast:
		operand = e.Value
	case *syntax.Call:
		if (e.Name == "negative" || e.Name == "positive") && len(e.Args) == 1 {
			operand = e.Args[0]
		}
	}
	if operand != nil && formOf(operand) == function.AsLiteral {
		return function.AsLiteral
	}
	return function.Computed
}

// builtin calls a function that the statement implies, on analyzed arguments.
func (b *builder) builtin(name string, at syntax.Node, args ...plan.Expr) plan.Expr {
	f := function.Lookup(name)
	bound, err := b.bind(f, function.Call{Name: name}, args)
	if err != nil {
		fail(callError(f, err, at, nil))
	}
	return bound
}

// connect joins one or more conditions by "and" or "or".
func (b *builder) connect(name string, at syntax.Node, conditions []plan.Expr) plan.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return b.builtin(name, at, conditions...)
}

// describe completes a request with what its function may ask of the arguments.
func (b *builder) describe(request function.Call, args []plan.Expr) *function.Call {
	request.Env, request.Args = b.Env, make([]types.T, len(args))
	for i, arg := range args {
		request.Args[i] = arg.ResultType()
	}
	request.Const = func(i int) *batch.Vector {
		value := b.constant(args[i])
		if value != nil {
			args[i] = &plan.Literal{Value: value}
		}
		return value
	}
	return &request
}

func (b *builder) bind(f *function.Func, request function.Call, args []plan.Expr) (plan.Expr, error) {
	binding, err := f.Bind(b.describe(request, args))
	if err != nil {
		return nil, err
	}
	call := &plan.Call{Name: f.Name, Args: args, Binding: binding, Volatile: f.Volatile, UserDefined: function.Lookup(f.Name) == nil, WithinGroup: request.WithinGroup}
	if len(request.WithinGroup) > 0 {
		call.Name += fmt.Sprint(request.WithinGroup) // Calls of one name and the same arguments are taken for the same.
	}
	return try(func() plan.Expr { return b.apply(call) })
}

// callError places a function's refusal in the statement. Hive numbers those of scalar functions only.
func callError(f *function.Func, err error, call syntax.Node, args []syntax.Expr) error {
	refusal, ok := errors.AsType[*function.ArgumentError](err)
	if !ok {
		if coded, ok := errors.AsType[*hiveerr.Error](err); ok {
			if coded.Pos.Line == 0 {
				coded.Pos = call.Where().Pos
			}
			return coded
		}
		refusal = &function.ArgumentError{Code: hiveerr.WrongArguments, Arg: -1, Detail: err.Error()}
	}
	if f.Kind != function.Scalar {
		return errorAt(call, "%s", refusal.Detail)
	}
	if refusal.Arg >= 0 && refusal.Arg < len(args) {
		return errorNear(refusal.Code, args[refusal.Arg]).Because("%s", refusal.Detail)
	}
	return errorNear(refusal.Code, call).Because("%s", refusal.Detail)
}

func (b *builder) expandMacro(macro *Macro, call *syntax.Call, s scope) plan.Expr {
	args := b.exprs(call.Args, s)
	if len(args) != len(macro.Parameters) {
		fail(errorNear(hiveerr.ArgumentCount, call).Because("The macro %s accepts exactly %d arguments.", call.Name, len(macro.Parameters)))
	}
	names := make([]binding, len(args))
	for i, parameter := range macro.Parameters {
		names[i] = binding{name: strings.ToLower(parameter.Name), expr: b.convert(args[i], parameter.Type, call)}
	}
	defer b.suspendExpansion()()
	return b.expr(macro.Body, scope{}.over(names))
}
