package function

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

const nullSafeEqual = "IS NOT DISTINCT FROM"

func init() {
	register(
		Func{Name: "=", Aliases: []string{"=="}, Doc: "a = b tells whether a equals b.", Bind: bindComparison("=")},
		Func{Name: "<>", Aliases: []string{"!="}, Doc: "a <> b tells whether a differs from b.", Bind: bindComparison("<>")},
		Func{Name: "<", Doc: "a < b tells whether a comes before b.", Bind: bindComparison("<")},
		Func{Name: "<=", Doc: "a <= b tells whether a comes before b or equals it.", Bind: bindComparison("<=")},
		Func{Name: ">", Doc: "a > b tells whether a comes after b.", Bind: bindComparison(">")},
		Func{Name: ">=", Doc: "a >= b tells whether a comes after b or equals it.", Bind: bindComparison(">=")},
		Func{Name: "<=>", Aliases: []string{"is_not_distinct_from"}, Doc: "a <=> b is a = b, except that NULL equals NULL and differs from all else.", Bind: bindComparison(nullSafeEqual)},
		Func{Name: "between", Doc: "a BETWEEN low AND high tells whether a lies in the range, ends included.", Bind: bindBetween},
		Func{Name: "in", Doc: "a IN (v1, v2, ...) tells whether a equals one of the values.", Bind: bindIn},
	)
}

func bindComparison(operator string) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		if len(c.Args) != 2 {
			return Binding{}, wrongArguments("%s requires two arguments", c.Name)
		}
		a, b := c.Args[0], c.Args[1]
		if (mayLosePrecision(a, b) || mayLosePrecision(b, a)) && settings.Strict(settings.StrictTypeSafety, c.Settings) {
			return Binding{}, wrongArguments("Unsafe compares between different types are disabled for safety reasons. "+
				"Cast one of %s and %s, or set %s to false.", a, b, settings.StrictTypeSafety.Name)
		}
		if (readsTimeAsNumber(a, b) || readsTimeAsNumber(b, a)) && settings.StrictTimestampConversion.Get(c.Settings) {
			return Binding{}, wrongArguments("Casting DATE/TIMESTAMP to NUMERIC is prohibited (%s)", settings.StrictTimestampConversion.Name)
		}
		operand, err := c.OperandType(0, 1)
		if err != nil {
			return Binding{}, err
		}
		ordering := operator != "=" && operator != "<>" && operator != nullSafeEqual
		if !operand.IsPrimitive() && ordering || operand.Kind == types.KindUnion {
			return Binding{}, wrongArguments("%s does not support %s types", c.Name, operand.Kind)
		}
		if operand.Kind == types.KindDecimal && operand.Precision == types.MaxPrecision && operand.Scale < max(a.Scale, b.Scale) {
			return compareWideDecimals(operator, a, b), nil
		}
		return predicate("$1 "+operator+" $2", operand, 2), nil
	}
}

func readsTimeAsNumber(a, b types.T) bool {
	return a.Kind == types.KindTimestamp && b.IsNumeric() || a.IsDateTime() && b.Kind == types.KindBoolean
}

func mayLosePrecision(a, b types.T) bool {
	return a.Kind == types.KindBigInt && (b.IsText() || b.Kind == types.KindDouble) || a.Kind == types.KindDecimal && b.IsText()
}

// compareWideDecimals compares exactly where no decimal type holds both sides. The coarser side takes the finer
// one's scale; if that overflows, it is the further from zero, and its sign decides.
func compareWideDecimals(operator string, a, b types.T) Binding {
	wide := fmt.Sprintf("DECIMAL(%d,%d)", types.MaxPrecision, max(a.Scale, b.Scale))
	exact, bySign := "TRY_CAST($1 AS "+wide+") %s $2", "CASE WHEN $2 IS NOT NULL THEN $1 %s 0 END"
	if a.Scale > b.Scale {
		exact, bySign = "$1 %s TRY_CAST($2 AS "+wide+")", "CASE WHEN $1 IS NOT NULL THEN 0 %s $2 END"
	}
	if operator == nullSafeEqual {
		return predicate("coalesce("+fmt.Sprintf(exact, "=")+", $1 IS NULL AND $2 IS NULL)", types.Void, 0)
	}
	return predicate("coalesce("+fmt.Sprintf(exact, operator)+", "+fmt.Sprintf(bySign, operator)+")", types.Void, 0)
}

// OperandType returns the type in which two of the call's arguments are compared. A constant is read as the other
// side's type where it can be, which also lets a scan use the comparison.
func (c *Call) OperandType(left, right int) (types.T, error) {
	a, b := c.Args[left], c.Args[right]
	switch {
	case a.Equal(b):
		return a, nil
	case c.readsAs(right, a) && c.Const(left) == nil:
		return a, nil
	case c.readsAs(left, b) && c.Const(right) == nil:
		return b, nil
	}
	if t, ok := ComparisonType(a, b); ok {
		return t, nil
	}
	if !a.IsPrimitive() || !b.IsPrimitive() || a.IsInterval() || b.IsInterval() {
		return types.T{}, wrongArguments("Type mismatch in %s(%s,%s)", c.Name, a, b)
	}
	if a.Kind == types.KindBinary && b.IsText() || b.Kind == types.KindBinary && a.IsText() {
		return types.Binary, nil
	}
	return comparedAs([]types.T{a, b}), nil
}

// readsAs reports whether an argument is a constant that Hive takes as a value of the type.
func (c *Call) readsAs(arg int, t types.T) bool {
	from := c.Args[arg]
	numeric, text := t.IsNumeric() && (from.IsNumeric() || from.IsText()), t.IsText() && from.Kind == types.KindString
	if !numeric && !text && (!t.IsDateTime() || !from.IsDateTime()) {
		return false
	}
	value := c.Const(arg)
	switch {
	case value == nil:
		return false
	case value.IsNull(0) || t.IsFloating():
		return true
	case text:
		return convert.FitText(value.Strings[0], t) == convert.FitText(value.Strings[0], types.T{Kind: t.Kind, Length: types.MaxVarcharLength})
	case from.IsText():
		// Twenty digits before the point hold any bigint.
		value = converted(value, types.Decimal(types.MaxPrecision, 18), c.Zone)
	}
	back := converted(converted(value, t, c.Zone), value.Type, c.Zone)
	return !back.IsNull(0) && convert.Compare(value, 0, back, 0) == 0
}

// converted returns a constant cast to a type, or NULL where it cannot be.
func converted(value *batch.Vector, t types.T, zone *time.Location) *batch.Vector {
	out := batch.NewVector(t, 1)
	if convert.Vector(value, out, zone) != nil {
		out.SetNull(0)
	}
	return out
}

// sharedOperandType returns one type in which the first argument is compared with each of the others.
func (c *Call) sharedOperandType() (types.T, error) {
	shared := types.Void
	for arg := 1; arg < len(c.Args); arg++ {
		t, err := c.OperandType(0, arg)
		if err != nil {
			return t, err
		}
		var ok bool
		if shared, ok = ComparisonType(shared, t); !ok {
			return t, wrongArguments("Type mismatch in %s(%s,%s)", c.Name, c.Args[0], c.Args[arg])
		}
	}
	return shared, nil
}

func bindBetween(c *Call) (Binding, error) {
	if err := c.arity(3, 3); err != nil {
		return Binding{}, err
	}
	if arg := slices.IndexFunc(c.Args, func(t types.T) bool { return !t.IsPrimitive() }); arg >= 0 {
		return Binding{}, wrongType(arg, "BETWEEN takes only primitive types, not %s", c.Args[arg])
	}
	operand, err := c.sharedOperandType()
	if err == nil && slices.ContainsFunc(c.Args, types.T.IsDateTime) && slices.ContainsFunc(c.Args, types.T.IsNumeric) {
		return betweenByPairs(c)
	}
	return predicate("$1 BETWEEN $2 AND $3", operand, 3), err
}

// betweenByPairs compares the value with each end in a type of their own, as Hive does where numbers and times mix.
func betweenByPairs(c *Call) (Binding, error) {
	zone := c.Zone
	return Binding{Result: types.Boolean, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		var sides [2][2]*batch.Vector
		for end := range sides {
			t := comparedAs([]types.T{args[0].Type, args[end+1].Type})
			sides[end] = [2]*batch.Vector{batch.NewVector(t, out.Len), batch.NewVector(t, out.Len)}
			if err := errors.Join(convert.Vector(args[0], sides[end][0], zone), convert.Vector(args[end+1], sides[end][1], zone)); err != nil {
				return err
			}
		}
		low, high := sides[0], sides[1]
		for row := range out.Len {
			switch {
			case low[0].IsNull(row) || low[1].IsNull(row):
				out.SetNull(row)
			case convert.Compare(low[0], row, low[1], row) < 0:
			case high[0].IsNull(row) || high[1].IsNull(row):
				out.SetNull(row)
			default:
				out.Bools[row] = convert.Compare(high[0], row, high[1], row) <= 0
			}
		}
		return nil
	}}, nil
}

func bindIn(c *Call) (Binding, error) {
	if err := c.arity(2, many); err != nil {
		return Binding{}, err
	}
	for _, item := range c.Args[1:] {
		left := c.Args[0]
		if _, ok := ComparisonType(left, item); !ok && !left.IsDateTime() {
			return Binding{}, wrongArguments("Type mismatch: {%s IN (%s)}", left, item)
		}
	}
	operand, err := c.sharedOperandType()
	return predicate("$1 IN ("+placeholders(2, len(c.Args), ", ")+")", operand, len(c.Args)), err
}
