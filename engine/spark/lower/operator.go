package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"+":        sum("+"),
		"-":        sum("-"),
		"*":        is("$1 * $2"),
		"/":        is("$1 / $2"),
		"%":        is("$1 % $2"),
		"pmod":     modulus,
		"div":      is("IF($2 = 0 AND $1 IS NOT NULL, " + fail("DIV: / by zero") + ", $1 DIV $2)"),
		"negative": func(c *call) string { return c.negated(c.args[0], c.Result) },

		"=": comparison("="), "<>": comparison("<>"), "<=>": comparison("<=>"),
		"<": comparison("<"), "<=": comparison("<="), ">": comparison(">"), ">=": comparison(">="),
		"between": between,
		"in":      in,

		"and":        func(c *call) string { return balanced(c.args, "AND") },
		"or":         func(c *call) string { return balanced(c.args, "OR") },
		"not":        is("NOT $1"),
		"istrue":     is("$1 <=> true"),
		"isnottrue":  is("NOT ($1 <=> true)"),
		"isfalse":    is("$1 <=> false"),
		"isnotfalse": is("NOT ($1 <=> false)"),
		"isnull":     is("$1 IS NULL"),
		"isnotnull":  is("$1 IS NOT NULL"),

		"if":       is("IF($*)"),
		"when":     func(c *call) string { return branches(c.args) },
		"case":     caseOf,
		"coalesce": is("coalesce($*)"),
		"nvl":      is("coalesce($*)"),
		"nullif":   nullIf,

		"grouping":           groupingBits,
		"require":            require,
		"assert_true":        is("IF($1, NULL, " + fail("ASSERT_TRUE(): assertion failed") + ")"),
		"enforce_constraint": is("IF($1, true, " + raise(hiveerr.ConstraintBroken.New("Either CHECK or NOT NULL constraint violated!")) + ")"),
	})
}

// sum prints + or -. Spark's integers wrap, and its decimals have Hive's types and rounding.
func sum(operator string) rule {
	return func(c *call) string {
		a, b := 0, 1
		if c.typeOf(a).IsInterval() && c.typeOf(b).IsDateTime() {
			a, b = b, a
		}
		left, right := c.args[a], c.args[b]
		switch from, by := c.typeOf(a).Kind, c.typeOf(b).Kind; {
		case from == types.KindDate && by == types.KindInt:
			return "date_from_unix_date(unix_date(" + left + ") " + operator + " " + right + ")"
		case from == types.KindDate:
			return "add_months(" + left + ", " + operator + right + ")"
		case from == types.KindTimestamp && by == types.KindIntervalYearMonth:
			days := "datediff(add_months(CAST($1 AS DATE), " + operator + "$2), CAST($1 AS DATE))"
			return c.fill("$1 + make_dt_interval("+days+")", left, right)
		case from == types.KindTimestamp && by == types.KindTimestamp:
			return nanos(left) + " - " + nanos(right)
		case from == types.KindTimestamp:
			if v := c.constant(b); v != nil && v.Times[0].Nanos == 0 && max(v.Times[0].Seconds, -v.Times[0].Seconds) < maxSeconds {
				return fmt.Sprintf("%s %s INTERVAL '%d' SECOND", left, operator, v.Times[0].Seconds)
			}
			return fromNanos(nanos(left) + " " + operator + " " + right)
		}
		return left + " " + operator + " " + right
	}
}

// negatedDigits is how many digits Spark keeps when it changes the sign of a decimal.
const negatedDigits = 34

func (p *Printer) negated(sql string, t types.T) string {
	if t.Precision <= negatedDigits {
		return "negative(" + sql + ")"
	}
	text := p.toText("$1", t)
	return p.fill(fmt.Sprintf("IF(abs(CAST($1 AS DOUBLE)) < 1E%d, negative($1), %s)", negatedDigits-t.Scale,
		cast("IF(sign($1) < 0, substring("+text+", 2), '-' || "+text+")", t)), sql)
}

func absolute(c *call) string {
	if c.Result.Precision <= negatedDigits {
		return c.sql("abs($1)")
	}
	return c.sql("IF(sign($1) < 0, " + c.negated("$1", c.Result) + ", $1)")
}

// modulus differs from Spark's pmod for a negative divisor.
func modulus(c *call) string {
	if c.Result.IsFloating() {
		return c.sql("($1 % $2 + $2) % $2")
	}
	t := c.Result
	if t.IsInteger() {
		return c.fill("IF($1 <> 0 AND ($1 < 0) <> ($2 < 0), $1 + $2, $1)", c.sql("($1 % $2)"), c.args[1])
	}
	mirrored := c.negated(cast("pmod("+c.negated("$1", t)+", "+c.negated("$2", c.typeOf(1))+")", t), t)
	return c.fill("IF(sign($2) > 0, "+cast("pmod($1, $2)", t)+", "+mirrored+")", cast(c.sql("$1 % $2"), t), c.args[1])
}

func comparison(operator string) rule {
	return func(c *call) string {
		a, b := c.typeOf(0), c.typeOf(1)
		if a.Kind == types.KindDecimal && b.Kind == types.KindDecimal && !a.Equal(b) {
			return c.sql(compareWideDecimals(operator, a, b))
		}
		return c.operand(c.args[0], a) + " " + operator + " " + c.operand(c.args[1], b)
	}
}

// compareWideDecimals compares where no decimal type holds both sides. The coarser side takes the finer one's scale;
// if that overflows, it is the further from zero, and its sign decides.
func compareWideDecimals(operator string, a, b types.T) string {
	wide := types.Decimal(types.MaxPrecision, max(a.Scale, b.Scale))
	exact, bySign := cast("$1", wide)+" %s "+cast("$2", wide), "IF($2 IS NULL, NULL, sign($1) %s 0)"
	if a.Scale > b.Scale {
		bySign = "IF($1 IS NULL, NULL, 0 %s sign($2))"
	}
	if operator == "<=>" {
		return "coalesce(" + fmt.Sprintf(exact, "=") + ", $1 IS NULL AND $2 IS NULL)"
	}
	return "coalesce(" + fmt.Sprintf(exact, operator) + ", " + fmt.Sprintf(bySign, operator) + ")"
}

func between(c *call) string {
	if !c.typeOf(0).Equal(c.typeOf(1)) || !c.typeOf(0).Equal(c.typeOf(2)) {
		return c.unsupportedTypes()
	}
	return c.sql("$1 >= $2 AND $1 <= $3")
}

func in(c *call) string {
	t := c.typeOf(0)
	keys := make([]string, len(c.args))
	for i, arg := range c.args {
		if keys[i] = c.operand(arg, t); t.IsFloating() {
			keys[i] = "(" + arg + " + " + cast("0", t) + ")" // Spark's set of a long list tells -0.0 from 0.0.
		}
	}
	if t.IsPrimitive() {
		return keys[0] + " IN (" + list(keys[1:]) + ")"
	}
	tests := placeholders(2, len(keys))
	for i := range tests {
		tests[i] = "$1 = " + tests[i]
	}
	return c.fill(balanced(tests, "OR"), keys...)
}

// branches prints a CASE from pairs of test and value, and maybe a last value.
func branches(args []string) string {
	var sql strings.Builder
	sql.WriteString("CASE")
	for pair := range slices.Chunk(args, 2) {
		if len(pair) == 2 {
			sql.WriteString(" WHEN " + pair[0] + " THEN " + pair[1])
		} else {
			sql.WriteString(" ELSE " + pair[0])
		}
	}
	return sql.String() + " END"
}

func caseOf(c *call) string {
	args, arms := slices.Clone(c.args), placeholders(2, len(c.args))
	args[0] = c.operand(args[0], c.typeOf(0))
	for i := 1; i+1 < len(args); i += 2 {
		args[i], arms[i-1] = c.operand(args[i], c.typeOf(i)), "$1 = "+arms[i-1]
	}
	if unstable.MatchString(args[0]) {
		return c.fill(branches(arms), args...)
	}
	return c.substitute(branches(arms), args) // A branch that is not taken must not be computed.
}

func nullIf(c *call) string {
	operand := c.typeOf(1)
	return c.sql("IF(" + c.operand(c.Cast("$1", c.typeOf(0), operand), operand) + " = " + c.operand("$2", operand) + ", NULL, $1)")
}

func groupingBits(c *call) string {
	var bits []string
	for arg := 2; arg <= len(c.args); arg++ {
		bits = append(bits, fmt.Sprintf("shiftleft(shiftright($1, CAST($%d AS INT)) & 1, %d)", arg, len(c.args)-arg))
	}
	return c.sql(balanced(bits, "+"))
}

// require learns its error from the kernel, which has it for a row that is false.
func require(c *call) string {
	broken := c.Kernel([]*batch.Vector{batch.NewVector(types.Boolean, 1)}, batch.NewVector(types.Boolean, 1))
	return c.sql("IF($1 <=> false, " + raise(broken) + ", true)")
}
