package function

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{Name: "and", Doc: "a AND b is true when both are true, and false when either is false.", Bind: bindConnective(" AND ")},
		Func{Name: "or", Doc: "a OR b is true when either is true, and false when both are false.", Bind: bindConnective(" OR ")},
		Func{Name: "not", Aliases: []string{"!"}, Doc: "NOT a is the opposite of a, and NULL when a is.", Bind: bindTruthTest("NOT $1")},
		Func{Name: "istrue", Doc: "a IS TRUE is true when a is, and false otherwise.", Bind: bindTruthTest("coalesce($1, false)")},
		Func{Name: "isnottrue", Doc: "a IS NOT TRUE is true when a is false or NULL.", Bind: bindTruthTest("NOT coalesce($1, false)")},
		Func{Name: "isfalse", Doc: "a IS FALSE is true when a is false, and false otherwise.", Bind: bindTruthTest("NOT coalesce($1, true)")},
		Func{Name: "isnotfalse", Doc: "a IS NOT FALSE is true when a is true or NULL.", Bind: bindTruthTest("coalesce($1, true)")},
		Func{Name: "isnull", Doc: "isnull(a), or a IS NULL, tells whether a is NULL.", Bind: bindNullTest("$1 IS NULL")},
		Func{Name: "isnotnull", Doc: "isnotnull(a), or a IS NOT NULL, tells whether a has a value.", Bind: bindNullTest("$1 IS NOT NULL")},
	)
}

func bindConnective(operator string) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		return predicate(chain(1, len(c.Args), operator), types.Boolean, len(c.Args)), c.arity(2, many)
	}
}

// chain joins arguments by AND or OR. DuckDB's optimizer takes quadratic time over a chain, so a long one is
// cut into groups, behind a cast that it does not look through.
func chain(first, last int, operator string) string {
	const longest = 64
	if last-first < longest {
		return placeholders(first, last, operator)
	}
	size := max((last-first)/longest+1, longest)
	var groups []string
	for start := first; start <= last; start += size {
		groups = append(groups, "("+chain(start, min(start+size-1, last), operator)+")::TINYINT::BOOLEAN")
	}
	return strings.Join(groups, operator)
}

func bindTruthTest(template string) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		if len(c.Args) == 1 && !c.Args[0].IsPrimitive() {
			return Binding{}, wrongType(0, "%s takes only a primitive type, not %s", c.Name, c.Args[0])
		}
		return predicate(template, types.Boolean, 1), c.arity(1, 1)
	}
}

func bindNullTest(template string) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) { return predicate(template, types.Void, 0), c.arity(1, 1) }
}

// predicate binds a native boolean expression whose first n arguments have the type.
func predicate(template string, operand types.T, n int) Binding {
	return Binding{Params: slices.Repeat([]types.T{operand}, n), Result: types.Boolean, DuckDB: "(" + template + ")"}
}

// placeholders joins the template's names for arguments first to last.
func placeholders(first, last int, separator string) string {
	var names []string
	for i := first; i <= last; i++ {
		names = append(names, "$"+strconv.Itoa(i))
	}
	return strings.Join(names, separator)
}

// Require binds a call that is true for each row, and fails with err at a row whose one argument is false.
func Require(err error) Binding {
	return Binding{Result: types.Boolean, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		for row, holds := range args[0].Bools {
			if !holds && !args[0].IsNull(row) {
				return err
			}
			out.Bools[row] = true
		}
		return nil
	}}
}
