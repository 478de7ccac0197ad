package lower

import (
	"fmt"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"count":           count,
		"approx_distinct": func(c *call) string { c.group.distinct = true; return count(c) },
		"sum":             total,
		"sum input": func(c *call) string {
			return c.sql("IF($1 IS NULL, NULL, coalesce(" + c.Cast("$1", types.String, types.Double) + ", 0D))")
		},
		"$sum0": func(c *call) string { return "coalesce(" + total(c) + ", " + cast("0", c.Result) + ")" },
		"avg":   average,
		"min":   extreme("min"),
		"max":   extreme("max"),
	})
	rules["$sum0 input"] = rules["sum input"]
}

// A group is the rows that an aggregate or window function sees.
type group struct {
	distinct bool
	order    []plan.SortKey   // of an aggregate's input
	window   *plan.WindowCall // nil for an aggregate
}

// Aggregate prints an item of a SELECT that groups. order, which may be nil, is that of the rows that it reads.
func (p *Printer) Aggregate(a *plan.AggregateCall, order []plan.SortKey) string {
	return p.apply(a.Call, group{distinct: a.Distinct, order: order})
}

// aggregate prints one of Spark's aggregates over the call's rows.
func (c *call) aggregate(name string, args ...string) string {
	for _, arg := range args {
		if unstableValue.MatchString(arg) {
			return c.unsupported("of a random value")
		}
	}
	switch {
	case c.group.distinct && c.group.window != nil:
		return c.unsupported("with DISTINCT over a window")
	case c.group.distinct:
		return name + "(DISTINCT " + list(args) + ")"
	}
	return name + "(" + list(args) + ")" + c.over()
}

// distinctInWindow prints the array of the different values in a window, for which Spark has no DISTINCT.
func (c *call) distinctInWindow(value string) (string, bool) {
	if !c.group.distinct || c.group.window == nil {
		return "", false
	}
	return "array_distinct(collect_list(" + value + ")" + c.over() + ")", true
}

func count(c *call) string {
	if len(c.args) == 0 {
		return c.aggregate("count", "1")
	}
	if !c.group.distinct {
		return c.aggregate("count", c.args...)
	}
	keys := make([]string, len(c.args))
	for i, arg := range c.args {
		keys[i] = c.Key(arg, c.typeOf(i))
	}
	if values, ok := c.distinctInWindow(c.fill("IF("+allPresent(len(keys))+", "+pack(placeholders(1, len(keys))...)+", NULL)", keys...)); ok {
		return "size(" + values + ")"
	}
	return c.aggregate("count", keys...)
}

// allPresent is the template that tells whether none of n arguments is NULL.
func allPresent(n int) string {
	tests := placeholders(1, n)
	for i := range tests {
		tests[i] += " IS NOT NULL"
	}
	return balanced(tests, "AND")
}

// sumOf prints the sum of the call's first argument in a type that holds it, and the count of its addends.
func (c *call) sumOf(t types.T) (sum, count string) {
	if values, ok := c.distinctInWindow(c.args[0]); ok {
		return c.fill("IF(size($1) = 0, NULL, aggregate($1, "+cast("0", t)+", (#sum, #x) -> "+cast("#sum + #x", t)+"))", values), "size(" + values + ")"
	}
	return cast(c.aggregate("sum", c.args[0]), t), c.aggregate("count", c.args[0])
}

func total(c *call) string {
	sum, count := c.sumOf(c.Result)
	t := c.typeOf(0)
	if t.Precision+sumGrowth <= types.MaxPrecision {
		return sum
	}
	// Spark's sum stays NULL once it has passed 38 digits, even if later rows bring it back. Only a column that is
	// likely to hold such values pays for learning that they have one sign, so that the sum is rightly NULL.
	mayFit := count + " > 0"
	if _, isColumn := c.Args[0].(*plan.Column); isColumn && t.Precision == types.MaxPrecision {
		c.group.distinct = false
		mayFit = "sign(" + c.aggregate("min", c.args[0]) + ") * sign(" + c.aggregate("max", c.args[0]) + ") < 0"
	}
	return "coalesce(" + sum + ", IF(" + mayFit + ", " + hugeSum + ", NULL))"
}

// sumGrowth is how many more whole digits a sum of decimals has than its addends.
const sumGrowth = 10

var hugeSum = giveUp("A sum of decimals that comes near 38 digits")

func average(c *call) string {
	// Spark divides a mean of fewer digits as doubles, and the sum for one of more may overflow unseen.
	const leastNative, mostNative = 12, types.MaxPrecision - sumGrowth
	t := c.typeOf(0)
	native := !c.group.distinct || c.group.window == nil
	if t.Kind != types.KindDecimal && native {
		return c.aggregate("avg", c.args[0])
	}
	if t.Kind != types.KindDecimal {
		sum, count := c.sumOf(types.Double)
		return sum + " / " + count
	}
	if native && t.Precision >= leastNative && t.Precision <= mostNative {
		return c.aggregate("avg", c.args[0])
	}
	sum, count := c.sumOf(types.Decimal(min(t.Precision+sumGrowth, types.MaxPrecision), t.Scale))
	if count = cast(count, types.Decimal(19, 0)); t.Precision < leastNative {
		return sum + " / " + count
	}
	mean := c.fill(exactQuotient(c.Result.Scale), cast(sum, types.Decimal(types.MaxPrecision, c.Result.Scale)), count)
	return "coalesce(" + mean + ", IF(" + count + " > 0, " + hugeSum + ", NULL))"
}

// exactQuotient is the template that divides a decimal of 38 digits by a count, and rounds once, to its own scale.
func exactQuotient(scale int) string {
	const leastKeptScale = 6
	if scale >= leastKeptScale {
		return "($1 / $2)"
	}
	ulp := fmt.Sprintf("1E-%dBD", scale)
	rest := "($1 % ($2 * " + ulp + "))"
	return "(($1 - " + rest + ") / $2 + IF(abs" + rest + " * 2 >= $2 * " + ulp + ", IF(sign($1) < 0, -" + ulp + ", " + ulp + "), 0))"
}

// extreme prints min or max. In both, a part of a value that is NULL loses.
func extreme(name string) rule {
	return func(c *call) string {
		c.group.distinct = false
		if t := c.typeOf(0); name == "min" && !t.IsPrimitive() {
			return c.aggregate("min_by", c.args[0], c.nullsLargest(c.args[0], t))
		}
		return c.aggregate(name, c.args[0])
	}
}

// nullsLargest prints a key that sorts as a value does, but for its NULL parts, which Spark takes for the smallest.
func (p *Printer) nullsLargest(sql string, t types.T) string {
	if t.IsPrimitive() {
		return sql
	}
	return p.rebuild(sql, t, func(part string, i int) string { return pack(part+" IS NULL", p.nullsLargest(part, t.Fields[i].Type)) })
}
