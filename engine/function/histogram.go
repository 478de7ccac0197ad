package function

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	register(Func{
		Name: "histogram_numeric", Kind: Aggregate, Bind: takes(quantityParam, paramOfKind("an int", types.KindInt)).then(bindHistogram),
		Doc: "histogram_numeric(x, n) is an array of up to n bins of uneven width, each a centre x and a height y.",
	})
}

func bindHistogram(c *Call) (Binding, error) {
	bins, err := c.countArg(1, 2, 0)
	return Binding{
		Result: rowsOf(types.Field{Name: "x", Type: types.Double}, types.Field{Name: "y", Type: types.Double}),
		Parts:  []Part{listPart(types.Double, "$1")},
		Kernel: summarizing(func(parts []*batch.Vector, out *batch.Vector, row int) error {
			h := mergedHistogram(entries[float64](parts[0], row), bins)
			if len(h) == 0 {
				out.SetNull(row)
				return nil
			}
			start, fields := out.AddEntries(row, len(h)).Start, out.Children[0].Children
			for i, b := range h {
				fields[0].Floats[start+i], fields[1].Floats[start+i] = b.centre, b.height
			}
			return nil
		}),
	}, err
}

type bin struct{ centre, height float64 }

// A histogram is bins in the order of their centres.
type histogram []bin

// exactHistogram has a bin for each different value.
func exactHistogram(list []float64) histogram {
	var h histogram
	for _, value := range sortedFloats(list) {
		if len(h) == 0 || h[len(h)-1].centre != value {
			h = append(h, bin{centre: value})
		}
		h[len(h)-1].height++
	}
	return h
}

// tieSeed starts the sequence by which Hive chooses among equally close bins.
const tieSeed = 31183

// mergedHistogram is Ben-Haim and Tom-Tov's streaming histogram: each value gets a bin, and the closest two merge when
// there are too many.
func mergedHistogram(list []float64, bins int) histogram {
	var h histogram
	random := newJavaRandom(tieSeed)
	for _, value := range list {
		at, found := slices.BinarySearchFunc(h, value, func(b bin, value float64) int { return convert.CompareFloats(b.centre, value) })
		if !found {
			h = slices.Insert(h, at, bin{centre: value})
		}
		if h[at].height++; len(h) > bins {
			at = h.closestPair(random)
			left, right := h[at], h[at+1]
			height := left.height + right.height
			h = slices.Replace(h, at, at+2, bin{float64(left.centre*(left.height/height)) + float64(right.centre/height*right.height), height})
		}
	}
	return h
}

func (h histogram) closestPair(random *javaRandom) (first int) {
	least, ties := h[1].centre-h[0].centre, 1.0
	for i := 1; i+1 < len(h); i++ {
		switch gap := h[i+1].centre - h[i].centre; {
		case gap < least:
			first, least, ties = i, gap, 1
		case gap == least:
			if ties++; random.float() <= 1/ties {
				first = i
			}
		}
	}
	return first
}

// quantile spreads each bin's values evenly from the centre before it to its own.
func (h histogram) quantile(share float64) float64 {
	var total, below float64
	for _, b := range h {
		total += b.height
	}
	at := 0
	for ; at < len(h)-1 && (below+h[at].height)/total < share; at++ {
		below += h[at].height
	}
	if at == 0 {
		return h[0].centre
	}
	return h[at-1].centre + (float64(share*total)-below)*(h[at].centre-h[at-1].centre)/h[at].height
}
