package function

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/skepdb/skep/types"
)

func init() {
	spread := func(name string, aliases []string, sample bool, finish, doc string) Func {
		value := measureParam
		if sample {
			value = quantityParam.or(paramOfKind("a string", types.KindString).cast(types.Double))
		}
		return Func{Name: name, Aliases: aliases, Kind: Aggregate, Doc: name + "(x) is the " + doc, Bind: takes(value).then(func(c *Call) (Binding, error) {
			return bindVariance(c, sample, finish), nil
		})}
	}
	paired := func(name, formula, doc string) Func {
		return Func{Name: name, Kind: Aggregate, Doc: name + "(y, x) " + doc, Bind: pairs.then(func(*Call) (Binding, error) { return overPairs(formula), nil })}
	}
	register(
		spread("var_pop", []string{"variance"}, false, "", "variance of the values, taken as a whole population."),
		spread("var_samp", nil, true, "", "variance of the values, taken as a sample."),
		spread("stddev_pop", []string{"std", "stddev"}, false, "sqrt", "standard deviation of the values, taken as a whole population."),
		spread("stddev_samp", nil, true, "sqrt", "standard deviation of the values, taken as a sample."),
		paired("covar_pop", "{xy}", "is the covariance of the pairs without a NULL, taken as a whole population."),
		paired("covar_samp", "{sample}", "is the covariance of the pairs without a NULL, taken as a sample."),
		paired("corr", "CASE WHEN {xx} <> 0 AND {yy} <> 0 THEN {xy} * {n} / sqrt({yy} * {n}) / sqrt({xx} * {n}) END", "is Pearson's coefficient of correlation."),
		paired("regr_slope", "{xy} / nullif({xx}, 0)", "is the slope of the least-squares line through the pairs."),
		paired("regr_intercept", "{y} - {xy} / nullif({xx}, 0) * {x}", "is the value at 0 of the least-squares line through the pairs."),
		paired("regr_r2", "CASE WHEN {xx} = 0 THEN NULL WHEN {yy} = 0 THEN 1 ELSE {xy} * {xy} / {xx} / {yy} END",
			"is the share of y's variance that the least-squares line explains."),
		paired("regr_sxx", "{xx} * {n}", "sums the squares of x's distances from its mean, over the pairs without a NULL."),
		paired("regr_syy", "{yy} * {n}", "sums the squares of y's distances from its mean, over the pairs without a NULL."),
		paired("regr_sxy", "{xy} * {n}", "sums the products of y's and x's distances from their means."),
		Func{Name: "regr_avgx", Kind: Aggregate, Doc: "regr_avgx(y, x) is the mean of x over the pairs without a NULL.", Bind: bindPairedAverage(1)},
		Func{Name: "regr_avgy", Kind: Aggregate, Doc: "regr_avgy(y, x) is the mean of y over the pairs without a NULL.", Bind: bindPairedAverage(0)},
		Func{
			Name: "regr_count", Kind: Aggregate, Doc: "regr_count(y, x) counts the pairs without a NULL.",
			Bind: pairs.then(func(*Call) (Binding, error) { return native("regr_count", "$1, $2", types.BigInt), nil }),
		},
	)
}

var (
	quantityParam = param{
		"a number or a timestamp", func(t types.T) bool { return t.IsNumeric() || t.Kind == types.KindTimestamp }, castTo(types.Double),
	}
	pairs = takes(quantityParam, quantityParam)
)

// bindVariance follows Hive's optimizer, which subtracts sums of squares, until that would cancel half of the digits.
// Then, and where Hive does, it takes the running mean's result. DuckDB's own variance raises an error on infinity;
// a column's covariance with itself does not.
func bindVariance(c *Call, sample bool, finish string) Binding {
	b := Binding{Result: types.Double, Parts: []Part{{Func: "covar_pop", Args: "$1, $1", Type: types.Double}}}
	divisor := "$4"
	if sample {
		b.Parts[0].Func, divisor = "covar_samp", "nullif($4 - 1, 0)"
	}
	variance := "$1"
	if !c.Distinct && !c.Windowed {
		b.Parts = append(b.Parts, Part{Func: "sum", Args: "$1 * $1", Type: types.Double}, Part{Func: "sum", Args: "$1", Type: types.Double}, countPart)
		const squares = "($2 - $3 * $3 / $4)"
		variance = "CASE WHEN " + squares + " > $2 * 1e-8 THEN " + squares + " / " + divisor + " ELSE $1 END"
	}
	b.DuckDB = finish + "(" + variance + ")"
	return b
}

// pairMoments are what the formulas over pairs are written in: the count, means, variances and covariances.
var pairMoments = []struct {
	name string
	Part
}{
	{"{n}", Part{Func: "regr_count", Args: "$1, $2"}},
	{"{x}", Part{Func: "regr_avgx", Args: "$1, $2"}},
	{"{y}", Part{Func: "regr_avgy", Args: "$1, $2"}},
	{"{xx}", Part{Func: "covar_pop", Args: "$2, $2", Filter: "$1 IS NOT NULL"}},
	{"{yy}", Part{Func: "covar_pop", Args: "$1, $1", Filter: "$2 IS NOT NULL"}},
	{"{xy}", Part{Func: "covar_pop", Args: "$2, $1"}},
	{"{sample}", Part{Func: "covar_samp", Args: "$2, $1"}},
}

func overPairs(formula string) Binding {
	b := Binding{Result: types.Double, DuckDB: formula}
	for _, moment := range pairMoments {
		if strings.Contains(formula, moment.name) {
			moment.Type = types.Double
			b.Parts = append(b.Parts, moment.Part)
			b.DuckDB = strings.ReplaceAll(b.DuckDB, moment.name, fmt.Sprint("$", len(b.Parts)))
		}
	}
	return b
}

// bindPairedAverage binds avg of one argument over the rows that have the other.
func bindPairedAverage(arg int) func(*Call) (Binding, error) {
	return pairs.then(func(c *Call) (Binding, error) {
		single := *c
		single.Args, single.Forms = c.Args[arg:arg+1], []Form{c.form(arg)}
		b, err := bindAverage(&single)
		for i := range b.Parts {
			part, own := &b.Parts[i], fmt.Sprint("$", arg+1)
			part.Args, part.Filter = own, strings.ReplaceAll(cmp.Or(part.Filter, "true"), "$1", own)+" AND "+allPresent(2)
		}
		b.Params = []types.T{addendParam.typeFor(c.Args[0]), addendParam.typeFor(c.Args[1])}
		return b, err
	})
}
