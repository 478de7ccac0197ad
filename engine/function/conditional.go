package function

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{Name: "if", Doc: "if(test, a, b) is a when test is true, and b when it is false or NULL.", Bind: bindIf},
		Func{Name: "when", Doc: "CASE WHEN test THEN a ... [ELSE b] END is the value after the first test that is true.", Bind: bindWhen},
		Func{Name: "case", Doc: "CASE x WHEN v THEN a ... [ELSE b] END is the value after the first v that equals x.", Bind: bindCase},
		Func{Name: "coalesce", Doc: "coalesce(a, b, ...) is the first argument that is not NULL.", Bind: bindCoalesce},
		Func{Name: "nvl", Doc: "nvl(a, b) is a, or b when a is NULL.", Bind: bindCoalesce},
		Func{Name: "nullif", Doc: "nullif(a, b) is NULL when a equals b, and a otherwise.", Bind: bindNullIf},
	)
}

func bindIf(c *Call) (Binding, error) {
	if err := c.arity(3, 3); err != nil {
		return Binding{}, err
	}
	return bindWhen(c)
}

func bindWhen(c *Call) (Binding, error) {
	if err := c.arity(2, many); err != nil {
		return Binding{}, err
	}
	for arg := 0; arg+1 < len(c.Args); arg += 2 {
		if test := c.Args[arg]; test.Kind != types.KindBoolean && !test.IsVoid() {
			return Binding{}, wrongType(arg, `"boolean" is expected as the test, but "%s" is found`, test)
		}
	}
	return c.bindBranches("CASE", 0, types.Boolean)
}

func bindCase(c *Call) (Binding, error) {
	if err := c.arity(3, many); err != nil {
		return Binding{}, err
	}
	operand := types.Void
	for arg := 1; arg+1 < len(c.Args); arg += 2 {
		t, err := c.OperandType(0, arg)
		_, related := CommonType(c.Args[0], c.Args[arg])
		shared, ok := ComparisonType(operand, t)
		if err != nil || !related || !ok {
			return Binding{}, wrongType(arg, `The expressions after WHEN should have the same type with that after CASE: `+
				`"%s" is expected but "%s" is found`, c.Args[0], c.Args[arg])
		}
		operand = shared
	}
	return c.bindBranches("CASE $1", 1, operand)
}

// bindBranches binds the pairs of test and value that start at an argument, and the ELSE value that may follow.
func (c *Call) bindBranches(opening string, first int, test types.T) (Binding, error) {
	var sql strings.Builder
	sql.WriteString(opening)
	var branches []int
	arg := first
	for ; arg+1 < len(c.Args); arg += 2 {
		fmt.Fprintf(&sql, " WHEN $%d THEN $%d", arg+1, arg+2)
		branches = append(branches, arg+1)
	}
	hasElse := arg < len(c.Args)
	if hasElse {
		fmt.Fprintf(&sql, " ELSE $%d", arg+1)
		branches = append(branches, arg)
	}
	// Hive's optimizer keeps the full width of an integer constant in these two shapes of CASE.
	endsInInteger := !hasElse && c.Args[len(c.Args)-1].IsInteger()
	result, err := c.branchType(branches, func() bool {
		allConstant := len(branches) > 2 && !slices.ContainsFunc(branches, func(b int) bool { return c.Const(b) == nil })
		return !endsInInteger && !allConstant
	})
	params := slices.Repeat([]types.T{test}, len(c.Args))
	for _, branch := range branches {
		params[branch] = result
	}
	return Binding{Params: params, Result: result, DuckDB: "(" + sql.String() + " END)"}, err
}

func bindCoalesce(c *Call) (Binding, error) {
	if err := c.arity(1, many); err != nil {
		return Binding{}, err
	}
	branches := make([]int, len(c.Args))
	for i := range branches {
		branches[i] = i
	}
	result, err := c.branchType(branches, func() bool { return c.Name == "coalesce" && c.Const(0) == nil })
	return Binding{Params: slices.Repeat([]types.T{result}, len(c.Args)), Result: result, DuckDB: "coalesce($*)"}, err
}

// branchType returns the type that holds all the given arguments. Where that is a decimal and narrow says so,
// a constant counts with the digits of its value and not those of its type.
func (c *Call) branchType(branches []int, narrow func() bool) (types.T, error) {
	result := types.Void
	for _, arg := range branches {
		t, ok := CommonType(result, c.Args[arg])
		if !ok {
			return t, wrongType(arg, `The values of %s should have the same type: "%s" is expected but "%s" is found`,
				strings.ToUpper(c.Name), result, c.Args[arg])
		}
		result = t
	}
	if result.Kind == types.KindString {
		return c.textBranchType(branches), nil
	}
	if result.Kind != types.KindDecimal || !narrow() {
		return result, nil
	}
	narrowed := types.Decimal(0, 0)
	for _, arg := range branches {
		t := c.Args[arg]
		if value := c.Const(arg); value != nil && !value.IsNull(0) {
			t = DecimalTypeOf(string(convert.AppendText(nil, value, 0, c.Zone)))
		}
		narrowed, _ = CommonType(narrowed, t)
	}
	return narrowed, nil
}

// textBranchType keeps a char or varchar type, as Hive does, where the other branches are constants that it holds whole.
func (c *Call) textBranchType(branches []int) types.T {
	result, longest := types.Void, 0
	for _, arg := range branches {
		if t := c.Args[arg]; t.IsText() || t.IsVoid() {
			result, _ = CommonType(result, t)
		} else if value := c.Const(arg); value == nil {
			return types.String
		} else if !value.IsNull(0) {
			longest = max(longest, len(convert.AppendText(nil, value, 0, c.Zone)))
		}
	}
	if longest > result.Length {
		return types.String
	}
	return result
}

// DecimalTypeOf returns the smallest decimal type for a number written in plain digits, however many they are.
func DecimalTypeOf(number string) types.T {
	whole, fraction, _ := strings.Cut(number, ".")
	scale := len(strings.TrimRight(fraction, "0"))
	return types.Decimal(max(len(strings.TrimLeft(whole, "-0"))+scale, 1), scale)
}

func bindNullIf(c *Call) (Binding, error) {
	if err := c.arity(2, 2); err != nil {
		return Binding{}, err
	}
	a, b := c.Args[0], c.Args[1]
	operand, ok := UnionType(a, b)
	if !ok || operand.Kind == types.KindUnion {
		return Binding{}, wrongType(1, `The expressions after NULLIF should belong to the same category: "%s" is expected but "%s" is found`, a, b)
	}
	if operand.Equal(a) {
		return Binding{Params: []types.T{a, a}, Result: a, DuckDB: "(CASE WHEN $1 = $2 THEN NULL ELSE $1 END)"}, nil
	}
	zone := c.Zone
	return Binding{Params: []types.T{a, operand}, Result: a, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		widened := batch.NewVector(operand, out.Len)
		if err := convert.Vector(args[0], widened, zone); err != nil {
			return err
		}
		for row := range out.Len {
			if !widened.IsNull(row) && !args[1].IsNull(row) && convert.Compare(widened, row, args[1], row) == 0 {
				out.SetNull(row)
			} else {
				out.Set(row, args[0], row)
			}
		}
		return nil
	}}, nil
}
