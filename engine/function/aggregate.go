package function

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{Name: "count", Kind: Aggregate, Bind: bindCount, Doc: "count(*) counts rows, count(x) those where x is not NULL, and count(DISTINCT x, ...) the different values."},
		Func{Name: "approx_distinct", Kind: Aggregate, Bind: takes(primitiveParam.or(paramOfKind("a struct", types.KindStruct))).then(bindDistinctCount), Doc: "approx_distinct(x) is count(DISTINCT x)."},
		Func{Name: "sum", Kind: Aggregate, Bind: takes(addendParam).then(bindSum), Doc: "sum(x) adds the values that are not NULL."},
		Func{Name: "$sum0", Kind: Aggregate, Bind: takes(addendParam).then(bindSumOrZero), Doc: "$sum0(x) is sum(x), but 0 where that is NULL."},
		Func{Name: "avg", Kind: Aggregate, Bind: takes(addendParam).then(bindAverage), Doc: "avg(x) is the mean of the values that are not NULL."},
		Func{Name: "min", Kind: Aggregate, Bind: bindExtreme("min"), Doc: "min(x) is the smallest value that is not NULL."},
		Func{Name: "max", Kind: Aggregate, Bind: bindExtreme("max"), Doc: "max(x) is the largest value that is not NULL."},
	)
}

var (
	// measureParam takes what an aggregate can read as a double.
	measureParam = param{"a number, a timestamp or text", readsAsDouble, castTo(types.Double)}
	addendParam  = param{wants: "an exact number", accepts: isExact}.or(measureParam)
	orderedParam = param{wants: "a value with no map in it", accepts: func(t types.T) bool { return !t.Contains(types.KindMap) }}
)

const (
	// sumGrowth is how many more whole digits a sum of decimals has than its addends.
	sumGrowth = 10
	// averageGrowth is how many more digits an average of decimals has after the point.
	averageGrowth = 4
)

// native is the binding of an aggregate or window function that the engine has.
func native(name, args string, result types.T) Binding {
	return Binding{Result: result, Parts: []Part{{Func: name, Args: args, Type: result}}}
}

var countPart = Part{Func: "count", Args: "$1", Type: types.BigInt}

func bindCount(c *Call) (Binding, error) {
	switch n := len(c.Args); {
	case c.Star:
		return native("count", "*", types.BigInt), nil
	case n == 0:
		return Binding{}, wrongArguments("Argument expected")
	case n == 1:
		return native("count", "$1", types.BigInt), nil
	case !c.Distinct:
		return Binding{}, wrongArguments("DISTINCT keyword must be specified")
	default:
		b := native("count", "row($*)", types.BigInt)
		b.Parts[0].Filter = allPresent(n)
		return b, nil
	}
}

func bindDistinctCount(c *Call) (Binding, error) {
	if c.Distinct {
		return bindCount(c)
	}
	return native("count", "DISTINCT $1", types.BigInt), nil
}

func bindExtreme(name string) func(*Call) (Binding, error) {
	return takes(orderedParam).then(func(c *Call) (Binding, error) {
		t := c.Args[0]
		if name == "max" && (t.Kind == types.KindStruct || t.Kind == types.KindArray) {
			return native("arg_max", "$1, "+nullsSmallest("$1", t, 0), t), nil
		}
		return native(name, "$1", t), nil
	})
}

// nullsSmallest returns a key that sorts as a value does, but for its NULL parts, which DuckDB takes for the largest.
// Those lose in both of Hive's min and max.
func nullsSmallest(value string, t types.T, depth int) string {
	flagged := func(part string, t types.T) string { return part + " IS NOT NULL, " + nullsSmallest(part, t, depth+1) }
	switch {
	case t.Kind == types.KindArray:
		item := fmt.Sprint("item", depth)
		return "list_transform(" + value + ", lambda " + item + ": row(" + flagged(item, t.Elem()) + "))"
	case t.Kind == types.KindStruct && len(t.Fields) > 0:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = flagged(fmt.Sprintf("struct_extract(%s, 'f%d')", value, i), field.Type)
		}
		return "row(" + strings.Join(fields, ", ") + ")"
	}
	return value
}

func bindSum(c *Call) (Binding, error) {
	switch t := c.Args[0]; {
	case t.Kind == types.KindBigInt:
		return Binding{
			Result: t,
			Parts:  []Part{{Func: "sum", Args: "$1", Type: types.Decimal(types.MaxPrecision, 0)}},
			Kernel: monadic(func(sum batch.Int128) (int64, bool) { return int64(sum.Lo), true }),
		}, nil
	case t.IsInteger():
		return native("sum", "$1", types.BigInt), nil
	case t.Kind == types.KindDecimal:
		return decimalTotal(c, types.Decimal(min(t.Precision+sumGrowth, types.MaxPrecision), t.Scale), false), nil
	case t.IsText():
		// Text that is no number adds nothing, but unlike NULL it makes the sum 0.
		b := native("sum", "$1", types.Double)
		b.Params, b.Input = []types.T{types.String}, &Binding{Result: types.Double, Kernel: monadic(func(s string) (float64, bool) {
			f, _ := convert.ParseFloat(s, 64)
			return f, true
		})}
		return b, nil
	}
	return native("sum", "$1", types.Double), nil
}

func bindSumOrZero(c *Call) (Binding, error) {
	b, err := bindSum(c)
	if b.DuckDB == "" && b.Kernel != nil {
		b.DuckDB = "$K"
	} else if b.DuckDB == "" {
		b.DuckDB = "$1"
	}
	b.DuckDB = "COALESCE(" + b.DuckDB + ", 0)"
	return b, err
}

func bindAverage(c *Call) (Binding, error) {
	t := c.Args[0]
	if t.Kind != types.KindDecimal {
		return Binding{Result: types.Double, Parts: []Part{{Func: "sum", Args: "$1", Type: types.Double}, countPart}, DuckDB: "$1 / $2"}, nil
	}
	scale := min(t.Scale+averageGrowth, types.MaxPrecision-wholeDigitsOf(t))
	return decimalTotal(c, types.Decimal(wholeDigitsOf(t)+scale, scale), true), nil
}

// decimalTotal binds the sum or mean of decimals, which is NULL if the result's type cannot hold it.
//
// DuckDB raises an error when a sum passes 38 digits. A column that is wide enough for that has its huge values listed
// apart and added in Go. A computed argument goes without: a product's type is wide even when its values are not.
func decimalTotal(c *Call, result types.T, mean bool) Binding {
	t := c.Args[0]
	const safeDigits = types.MaxPrecision - sumGrowth
	b := Binding{Result: result, Parts: []Part{{Func: "sum", Args: "$1", Type: types.Decimal(types.MaxPrecision, t.Scale)}}}
	wide := t.Precision > safeDigits && c.form(0) == AsColumn
	if !mean && !wide {
		b.DuckDB = "TRY_CAST($1 AS $T)"
		return b
	}
	b.Parts = append(b.Parts, countPart)
	if wide {
		bound := convert.AppendDecimal(nil, convert.Pow10(safeDigits), t.Scale)
		huge := fmt.Sprintf("abs($1) >= CAST('%s' AS %s)", bound, strings.ToUpper(t.String()))
		b.Parts[0].Filter = "NOT " + huge
		b.Parts = append(b.Parts, Part{Func: "list", Args: "$1", Filter: huge, Type: types.Array(t)})
	}
	b.Kernel = func(parts []*batch.Vector, out *batch.Vector) error {
		for row := range out.Len {
			var ok bool
			if out.Decimals[row], ok = totalOfParts(parts, row, result, mean); !ok {
				out.SetNull(row)
			}
		}
		return nil
	}
	return b
}

// totalOfParts finishes decimalTotal from a sum, a count and maybe a list of further addends.
func totalOfParts(parts []*batch.Vector, row int, result types.T, mean bool) (total batch.Int128, ok bool) {
	count, places := parts[1].Ints[row], result.Scale-parts[0].Type.Scale
	if count == 0 {
		return total, false
	}
	if !mean {
		count = 1
	}
	if !parts[0].IsNull(row) {
		total = parts[0].Decimals[row]
	}
	var huge []batch.Int128
	if len(parts) > 2 {
		huge = entries[batch.Int128](parts[2], row)
	}
	if scaled, fits := convert.Shift(total, places, convert.Down); fits && len(huge) == 0 {
		total = convert.Divide(scaled, convert.Int128(count), convert.HalfUp)
		return total, convert.Fits(total, result.Precision)
	}
	sum := convert.BigInt(total)
	for _, addend := range huge {
		sum.Add(sum, convert.BigInt(addend))
	}
	return convert.DivideBig(sum.Mul(sum, convert.BigPow10(places)), convert.BigInt(convert.Int128(count)), result.Precision)
}

// entries returns the elements of one row of an array of primitives.
func entries[E element](array *batch.Vector, row int) []E {
	span := array.Spans[row]
	return values[E](array.Children[0])[span.Start:span.End()]
}
