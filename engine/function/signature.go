package function

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// A param is the rule for one argument: which types it takes, and which it is cast to.
type param struct {
	wants   string // for the error
	accepts func(types.T) bool
	as      func(types.T) types.T // nil keeps the argument's type
}

func castTo(t types.T) func(types.T) types.T { return func(types.T) types.T { return t } }

func paramOfKind(wants string, kinds ...types.Kind) param {
	return param{wants: wants, accepts: func(t types.T) bool { return slices.Contains(kinds, t.Kind) }}
}

// implicitParam takes whatever converts to t without a cast.
func implicitParam(t types.T) param {
	return param{t.String(), func(from types.T) bool { return ImplicitlyConvertible(from, t) }, castTo(t)}
}

var (
	anyParam       = param{wants: "any value", accepts: func(types.T) bool { return true }}
	primitiveParam = param{wants: "a primitive value", accepts: types.T.IsPrimitive}
	printedParam   = primitiveParam.cast(types.String)
	textParam      = param{"a string, char or varchar", types.T.IsText, castTo(types.String)}
	binaryParam    = paramOfKind("binary", types.KindBinary)
	intParam       = paramOfKind("an int, smallint or tinyint", types.KindInt, types.KindSmallInt, types.KindTinyInt).cast(types.Int)
	arrayParam     = paramOfKind("an array", types.KindArray)
	mapParam       = paramOfKind("a map", types.KindMap)
	stringParam    = implicitParam(types.String)
)

func (p param) cast(t types.T) param {
	p.as = castTo(t)
	return p
}

// orNull also takes a bare NULL.
func (p param) orNull() param {
	return param{p.wants, func(t types.T) bool { return t.IsVoid() || p.accepts(t) }, p.as}
}

// or takes what either does, and prefers p.
func (p param) or(q param) param {
	return param{p.wants + " or " + q.wants, func(t types.T) bool { return p.accepts(t) || q.accepts(t) }, func(t types.T) types.T {
		if p.accepts(t) {
			return p.typeFor(t)
		}
		return q.typeFor(t)
	}}
}

func (p param) typeFor(arg types.T) types.T {
	if p.as == nil {
		return arg
	}
	return p.as(arg)
}

// A signature is a function's params, with the codes under which Hive refuses a call of it.
type signature struct {
	params              []param
	least, most         int
	countCode, typeCode hiveerr.Code
}

// takes declares params, with the codes that name the fault: 10015 for the count and 10016 for a type.
func takes(params ...param) signature {
	return signature{params, len(params), len(params), hiveerr.ArgumentCount, hiveerr.ArgumentType}
}

// matches declares params, with 10014 for every fault.
func matches(params ...param) signature {
	return takes(params...).vagueCount().vagueType()
}

func (s signature) vagueCount() signature {
	s.countCode = hiveerr.WrongArguments
	return s
}

func (s signature) vagueType() signature {
	s.typeCode = hiveerr.WrongArguments
	return s
}

// optional lets a call leave out the last n params.
func (s signature) optional(n int) signature {
	s.least -= n
	return s
}

// repeating lets a call give the last param any further number of times.
func (s signature) repeating() signature {
	s.most = many
	return s
}

// check returns the types that the call's arguments are cast to.
func (s signature) check(c *Call) ([]types.T, error) {
	if err := c.arity(s.least, s.most); err != nil {
		return nil, &ArgumentError{s.countCode, -1, err.Error()}
	}
	params := make([]types.T, len(c.Args))
	for i, arg := range c.Args {
		p := s.params[min(i, len(s.params)-1)]
		if !p.accepts(arg) {
			return nil, &ArgumentError{s.typeCode, i, fmt.Sprintf("%s takes %s as argument %d, got %s", c.Name, p.wants, i+1, arg)}
		}
		params[i] = p.typeFor(arg)
	}
	return params, nil
}

// then returns a Bind that checks the call and leaves the rest to bind, which may choose other Params.
func (s signature) then(bind func(*Call) (Binding, error)) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		params, err := s.check(c)
		if err != nil {
			return Binding{}, err
		}
		b, err := bind(c)
		if b.Params == nil {
			b.Params = params
		}
		return b, err
	}
}

// computed returns the Bind of a function with one result type and one kernel.
func (s signature) computed(result types.T, kernel Kernel) func(*Call) (Binding, error) {
	return s.then(func(*Call) (Binding, error) { return Binding{Result: result, Kernel: kernel}, nil })
}

// lowered returns the Bind of a function with one result type and one native expression.
func (s signature) lowered(result types.T, template string) func(*Call) (Binding, error) {
	return s.then(func(*Call) (Binding, error) { return Binding{Result: result, DuckDB: template}, nil })
}

// literalText returns an argument that is constant text, and not NULL.
func (c *Call) literalText(arg int) (string, bool) {
	if arg < len(c.Args) && c.Args[arg].IsText() {
		if v := c.Const(arg); v != nil && !v.IsNull(0) {
			return v.Strings[0], true
		}
	}
	return "", false
}

// literalInt returns an argument that is a constant integer, and not NULL.
func (c *Call) literalInt(arg int) (int64, bool) {
	if arg < len(c.Args) && c.Args[arg].IsInteger() {
		if v := c.Const(arg); v != nil && !v.IsNull(0) {
			return v.Ints[0], true
		}
	}
	return 0, false
}
