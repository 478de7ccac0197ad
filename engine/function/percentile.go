package function

import (
	"fmt"
	"math"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "percentile", Kind: Aggregate, Bind: takes(bigIntParam, fractionsParam).then(bindPercentile(interpolate)),
			Doc: "percentile(n, p) is the exact value below which the share p of some integers lies. An array of shares gives an array.",
		},
		Func{
			Name: "percentile_cont", Kind: Aggregate, Bind: bindOrderedPercentile(interpolate),
			Doc: "percentile_cont(p) WITHIN GROUP (ORDER BY x) is the value at the share p of the order, interpolated between rows.",
		},
		Func{
			Name: "percentile_disc", Kind: Aggregate, Bind: bindOrderedPercentile(func(sorted []float64, place float64) float64 { return sorted[int(math.Ceil(place))] }),
			Doc: "percentile_disc(p) WITHIN GROUP (ORDER BY x) is the first value at or past the share p of the order.",
		},
		Func{
			Name: "percentile_approx", Kind: Aggregate, Bind: takes(quantityParam, fractionsParam, integerParam).optional(1).then(bindApproximatePercentile),
			Doc: "percentile_approx(x, p[, bins]) estimates a percentile from a histogram of 10,000 bins, unless given.",
		},
	)
}

var (
	doubles        = types.Array(types.Double)
	fractionsParam = doubleParam.or(param{"an array of numbers", func(t types.T) bool {
		return t.Kind == types.KindArray && doubleParam.accepts(t.Elem())
	}, castTo(doubles)})
)

// A picker finds the value at a place in a sorted list, which counts from 0 and may lie between two.
type picker func(sorted []float64, place float64) float64

func interpolate(sorted []float64, place float64) float64 {
	lower, upper := math.Floor(place), math.Ceil(place)
	low, high := sorted[int(lower)], sorted[int(upper)]
	if low == high || lower == upper {
		return low
	}
	return float64((upper-place)*low) + float64((place-lower)*high)
}

func bindOrderedPercentile(pick picker) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		value := numericParam.orNull()
		if len(c.WithinGroup) == 0 {
			return takes(value, fractionsParam).then(bindPercentile(pick))(c)
		}
		if len(c.WithinGroup) > 1 {
			return Binding{}, wrongCount("%s takes one key in WITHIN GROUP", c.Name)
		}
		return takes(fractionsParam, value).then(bindPercentile(pick))(c)
	}
}

func bindPercentile(pick picker) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		value, shares, descending := 0, 1, false
		if len(c.WithinGroup) > 0 {
			value, shares, descending = 1, 0, c.WithinGroup[0].Descending
		}
		return overShares(c, value, shares, func(list []float64) func(float64) float64 {
			sorted := sortedFloats(list)
			if descending {
				slices.Reverse(sorted)
			}
			return func(share float64) float64 { return pick(sorted, float64(len(sorted)-1)*share) }
		}), nil
	}
}

// sortedFloats returns a sorted copy, with NaN last.
func sortedFloats(list []float64) []float64 {
	sorted := slices.Clone(list)
	slices.Sort(sorted)
	numbers := max(slices.IndexFunc(sorted, func(f float64) bool { return !math.IsNaN(f) }), 0)
	return append(sorted[numbers:], sorted[:numbers]...)
}

// overShares binds an aggregate of one argument's values at each of the shares in another.
func overShares(c *Call, value, shares int, study func(list []float64) func(share float64) float64) Binding {
	result := fractionsParam.typeFor(c.Args[shares])
	b := Binding{Params: make([]types.T, 2), Result: result, Parts: []Part{
		listPart(types.Double, fmt.Sprint("$", value+1)), {Func: "min", Args: fmt.Sprint("$", shares+1), Type: result},
	}}
	b.Params[value], b.Params[shares] = types.Double, result
	b.Kernel = summarizing(func(parts []*batch.Vector, out *batch.Vector, row int) error {
		list := entries[float64](parts[0], row)
		if len(list) == 0 || parts[1].IsNull(row) {
			out.SetNull(row)
			return nil
		}
		var wanted, found []float64
		if result.IsPrimitive() {
			wanted, found = parts[1].Floats[row:row+1], out.Floats[row:]
		} else {
			wanted = entries[float64](parts[1], row)
			out.AddEntries(row, len(wanted))
			found = entries[float64](out, row)
		}
		at := study(list)
		for i, share := range wanted {
			if !(share >= 0 && share <= 1) || !result.IsPrimitive() && parts[1].Children[0].IsNull(parts[1].Spans[row].Start+i) {
				return fmt.Errorf("%s: a percentile must be within the range of 0 to 1", c.Name)
			}
			found[i] = at(share)
		}
		return nil
	})
	return b
}

const (
	defaultBins = 10_000
	// maxMergeWork bounds values × bins. Past it the merging, whose outcome in Hive depends on how the input was split,
	// is left out, which only makes the estimate better.
	maxMergeWork = 1 << 27
)

func bindApproximatePercentile(c *Call) (Binding, error) {
	shares := c.Const(1)
	if shares == nil || shares.IsNull(0) {
		return Binding{}, wrongType(1, "The second argument of percentile_approx must be a constant")
	}
	if !shares.Type.IsPrimitive() {
		shares = converted(shares, doubles, c.Zone).Children[0]
	}
	for _, share := range converted(shares, types.Double, c.Zone).Floats {
		if !(share > 0 && share < 1) {
			return Binding{}, hiveerr.Semantic("percentile_approx requires percentile values to lie strictly between 0 and 1, but you supplied %v", share)
		}
	}
	bins, err := c.countArg(2, 1, defaultBins)
	return overShares(c, 0, 1, func(list []float64) func(float64) float64 {
		h := exactHistogram(list)
		if len(h) > bins && len(list)*bins <= maxMergeWork {
			h = mergedHistogram(list, bins)
		}
		return h.quantile
	}), err
}

// countArg returns an argument that must be a constant integer of at least some size, or absent if the call ends before it.
func (c *Call) countArg(arg, least, absent int) (int, error) {
	if arg >= len(c.Args) {
		return absent, nil
	}
	n, ok := c.literalInt(arg)
	if !ok || n < int64(least) {
		return 0, wrongType(arg, "%s needs a constant of at least %d as argument %d", c.Name, least, arg+1)
	}
	return int(min(n, math.MaxInt32)), nil
}
