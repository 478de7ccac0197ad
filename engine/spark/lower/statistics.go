package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"collect_list": func(c *call) string { return c.collected(c.group.distinct) },
		"collect_set":  func(c *call) string { return c.collected(true) },

		"var_pop":     variance("var_pop", ""),
		"var_samp":    variance("var_samp", ""),
		"stddev_pop":  variance("var_pop", "sqrt"),
		"stddev_samp": variance("var_samp", "sqrt"),

		"covar_pop":      overPairs("{xy}"),
		"covar_samp":     overPairs("{sample}"),
		"corr":           overPairs("IF({xx} <> 0 AND {yy} <> 0, {xy} * {n} / sqrt({yy} * {n}) / sqrt({xx} * {n}), NULL)"),
		"regr_slope":     overPairs("{xy} / {xx}"),
		"regr_intercept": overPairs("{y} - {xy} / {xx} * {x}"),
		"regr_r2":        overPairs("CASE WHEN {xx} = 0 THEN NULL WHEN {yy} = 0 THEN 1 ELSE {xy} * {xy} / {xx} / {yy} END"),
		"regr_sxx":       overPairs("{xx} * {n}"),
		"regr_syy":       overPairs("{yy} * {n}"),
		"regr_sxy":       overPairs("{xy} * {n}"),
		"regr_count":     overPairs("{n}"),
		"regr_avgx":      pairedAverage(1),
		"regr_avgy":      pairedAverage(0),

		"percentile":        percentile(interpolated),
		"percentile_cont":   percentile(interpolated),
		"percentile_disc":   percentile("$1[CAST(ceil($2) AS INT)]"),
		"percentile_approx": approximatePercentile,
		"histogram_numeric": histogram,
	})
}

// collected prints the values that are not NULL, in the order of the rows.
func (c *call) collected(distinct bool) string {
	c.group.distinct = false
	values := c.aggregate("collect_list", c.args[0])
	if order := c.group.order; len(order) > 0 {
		fields, keys, orders := []string{c.args[0]}, make([]string, len(order)), make([]function.Order, len(order))
		for i, key := range order {
			fields = append(fields, c.SortKey(key.Expr))
			keys[i], orders[i] = "."+fieldName(i+1), key.Order
		}
		rows := c.aggregate("collect_list", "IF("+c.args[0]+" IS NULL, NULL, "+pack(fields...)+")")
		values = c.sortedBy(rows, keys, orders) + ".f0"
	}
	if !distinct {
		return values
	}
	if c.typeOf(0).Contains(types.KindMap) {
		return c.unsupportedTypes()
	}
	return c.distinct(values, c.typeOf(0))
}

// variance subtracts sums of squares where the local engine does, since that decides the last digits.
func variance(name, finish string) rule {
	return func(c *call) string {
		x := c.args[0]
		running := c.aggregate(name, x)
		if c.group.distinct || c.group.window != nil {
			return finish + "(" + running + ")"
		}
		const squares = "($2 - $3 * $3 / $4)"
		divisor := either(name == "var_samp", "($4 - 1)", "$4")
		return c.fill(finish+"(IF("+squares+" > $2 * 1E-8, "+squares+" / "+divisor+", $1))",
			running, c.aggregate("sum", x+" * "+x), c.aggregate("sum", x), c.aggregate("count", x))
	}
}

// paired prints one of two arguments, or NULL where the other is.
func (c *call) paired(arg int) string {
	if c.group.distinct {
		return c.unsupported("with DISTINCT")
	}
	return "IF(" + c.args[1-arg] + " IS NULL, NULL, " + c.args[arg] + ")"
}

// overPairs prints a formula in the count, means, variances and covariances of the pairs that have no NULL.
func overPairs(formula string) rule {
	return func(c *call) string {
		x, y := c.paired(1), c.paired(0)
		return c.fill(strings.NewReplacer("{n}", "$1", "{x}", "$2", "{y}", "$3", "{xx}", "$4", "{yy}", "$5", "{xy}", "$6", "{sample}", "$7").Replace(formula),
			c.aggregate("count", x), c.aggregate("avg", x), c.aggregate("avg", y), c.aggregate("covar_pop", x, x),
			c.aggregate("covar_pop", y, y), c.aggregate("covar_pop", x, y), c.aggregate("covar_samp", x, y))
	}
}

func pairedAverage(arg int) rule {
	return func(c *call) string {
		single := *c.Call
		single.Args = []plan.Expr{c.Args[arg]}
		return average(&call{Printer: c.Printer, Call: &single, args: []string{c.paired(arg)}, group: c.group})
	}
}

// interpolated finds the value at a place in a sorted array, which counts from 0 and may lie between two.
const interpolated = "IF($1[CAST(floor($2) AS INT)] = $1[CAST(ceil($2) AS INT)], $1[CAST(floor($2) AS INT)], " +
	"(ceil($2) - $2) * $1[CAST(floor($2) AS INT)] + ($2 - floor($2)) * $1[CAST(ceil($2) AS INT)])"

func percentile(pick string) rule {
	return func(c *call) string {
		value, shares, ascending := 0, 1, true
		if len(c.WithinGroup) > 0 {
			value, shares, ascending = 1, 0, !c.WithinGroup[0].Descending
		}
		sorted := fmt.Sprintf("sort_array(%s, %t)", c.aggregate("collect_list", c.args[value]), ascending)
		return c.overShares(sorted, shares, c.substitute(pick, []string{"$1", "((size($1) - 1) * $2)"}))
	}
}

// overShares prints a template of a sorted array and a share, for one share or an array of them.
func (c *call) overShares(sorted string, shares int, template string) string {
	if c.consts[shares] == nil {
		return c.unsupported("with a percentile that is not constant")
	}
	share, values := c.variable(), c.variable()
	at := "IF(" + share + " >= 0 AND " + share + " <= 1, " + c.substitute(template, []string{values, share}) + ", " +
		fail(c.Name+": a percentile must be within the range of 0 to 1") + ")"
	found := "transform(" + c.args[shares] + ", " + share + " -> " + at + ")"
	if c.Result.IsPrimitive() {
		found = "transform(array(" + c.args[shares] + "), " + share + " -> " + at + ")[0]"
	}
	return "transform(array(" + sorted + "), " + values + " -> IF(size(" + values + ") = 0 OR " + c.args[shares] + " IS NULL, NULL, " + found + "))[0]"
}

// approximatePercentile reads a histogram that has a bin for each value. Where the local engine merges bins, the
// outcome depends on the order of the rows.
func approximatePercentile(c *call) string {
	const defaultBins, maxMergeWork = 10_000, 1 << 27
	bins, ok := c.integer(2)
	if !ok {
		bins = defaultBins
	}
	centre, below := c.variable(), "size(filter($1, #x -> #x < "+"%[1]s))"
	between := fmt.Sprintf("IF(%[1]s = $1[0], %[1]s, $1["+below+" - 1] + ($2 * size($1) - "+below+") * (%[1]s - $1["+below+" - 1]) / size(filter($1, #x -> #x = %[1]s)))", centre)
	quantile := "transform(array(filter($1, (#x, #i) -> (#i + 1) / size($1) >= $2)[0]), " + centre + " -> " + between + ")[0]"
	merges := fmt.Sprintf("size($1) <= %d AND size(array_distinct($1)) > %d", maxMergeWork/bins, bins)
	return c.overShares("sort_array("+c.aggregate("collect_list", c.args[0])+")", 1,
		"IF("+merges+", "+giveUp("The function percentile_approx of a little more values than bins")+", "+quantile+")")
}

// histogram has a bin for each value. Which bins are merged, where there are too many, depends on the order of the rows.
func histogram(c *call) string {
	centres := c.distinct("$1", types.Double)
	return c.let("sort_array("+c.aggregate("collect_list", c.args[0])+")", "CASE WHEN size("+centres+") > "+c.args[1]+" THEN "+
		giveUp("The function histogram_numeric of more different values than bins")+
		" WHEN size($1) > 0 THEN transform("+centres+", #centre -> "+pack("#centre", "size(filter($1, #x -> #x = #centre))")+") END")
}

// hypothetical prints the place that a row of some values would take in its group.
func hypothetical(c *call, name string) string {
	n := len(c.WithinGroup)
	if slices.ContainsFunc(c.Args, func(e plan.Expr) bool { return !e.ResultType().IsPrimitive() }) {
		return c.unsupportedTypes()
	}
	before := fmt.Sprint(name == "cume_dist") // whether a row with equal keys counts
	for i, order := range slices.Backward(c.WithinGroup) {
		value, key := c.args[i], c.args[n+i]
		// Here Hive takes NULLS FIRST to mean that NULL is the smallest value.
		leadingNull := either(order.NullsFirst != order.Descending, key, value)
		before = "IF(" + key + " <=> " + value + ", " + before + ", coalesce(" + key + either(order.Descending, " > ", " < ") + value + ", " + leadingNull + " IS NULL))"
	}
	rows, earlier := c.aggregate("count", "1"), c.aggregate("count_if", before)
	switch name {
	case "dense_rank":
		c.group.distinct = true
		return c.aggregate("count", "IF("+before+", "+pack(c.args[n:]...)+", NULL)") + " + 1"
	case "percent_rank":
		return earlier + " / greatest(" + rows + ", 1)"
	case "cume_dist":
		return "(" + earlier + " + 1) / (" + rows + " + 1)"
	}
	return earlier + " + 1"
}
