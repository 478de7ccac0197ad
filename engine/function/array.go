package function

import (
	"fmt"
	"slices"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/javaformat"
	"github.com/skepdb/skep/types"
)

func init() {
	withItem, withArray := takes(arrayParam, anyParam), takes(arrayParam, arrayParam)
	index := paramOfKind("an integer", types.KindSmallInt, types.KindInt, types.KindBigInt).cast(types.BigInt)
	register(
		Func{
			Name: "array_contains", Bind: withItem.vagueCount().then(bindArrayContains),
			Doc: "array_contains(array, value) tells whether an array holds a value of its items' type. It is never NULL.",
		},
		Func{
			Name: "array_remove", Bind: withItem.then(bindArrayRemove),
			Doc: "array_remove(array, value) is an array without the items that equal a value.",
		},
		Func{
			Name: "array_distinct", Bind: takes(arrayParam).then(bindArraySet(nil)),
			Doc: "array_distinct(array) keeps the first of each value in an array.",
		},
		Func{
			Name: "array_union", Bind: withArray.then(bindArraySet(nil)),
			Doc: "array_union(a, b) is the distinct items of a and then of b.",
		},
		Func{
			Name: "array_intersect", Bind: withArray.then(bindArraySet(func(inOther bool) bool { return inOther })),
			Doc: "array_intersect(a, b) is the distinct items of a that are also in b.",
		},
		Func{
			Name: "array_except", Bind: withArray.then(bindArraySet(func(inOther bool) bool { return !inOther })),
			Doc: "array_except(a, b) is the distinct items of a that are not in b.",
		},
		Func{Name: "array_min", Bind: bindArrayExtreme(-1), Doc: "array_min(array) is the least item that is not NULL."},
		Func{Name: "array_max", Bind: bindArrayExtreme(1), Doc: "array_max(array) is the greatest item that is not NULL."},
		Func{
			Name: "array_slice", Doc: "array_slice(array, start, n) is n items from a position counted from 0, or none if the array lacks any of them.",
			Bind: takes(arrayParam, index, index).then(func(c *Call) (Binding, error) {
				return Binding{Result: c.Args[0], Kernel: byRow(sliceArray)}, nil
			}),
		},
		Func{
			Name: "array_join", Bind: takes(arrayParam, printedParam, printedParam).optional(1).then(bindArrayJoin),
			Doc: "array_join(array, separator[, null_text]) joins the text of the items, and skips NULLs unless given a text for them. An empty array gives NULL.",
		},
	)
}

func checkItemType(c *Call, got types.T) error {
	if want := c.Args[0].Elem(); !want.Equal(got) {
		return wrongType(1, "%q expected at function %s, but %q is found", want, c.Name, got)
	}
	return nil
}

func bindArrayContains(c *Call) (Binding, error) {
	if err := checkItemType(c, c.Args[1]); err != nil {
		return Binding{}, err
	}
	if c.Args[1].Contains(types.KindMap) {
		return Binding{}, wrongArguments("array_contains cannot compare values of %s", c.Args[1])
	}
	return Binding{Result: types.Boolean, DuckDB: "($2 IS NOT NULL AND coalesce(list_contains($1, $2), false))"}, nil
}

// itemsOf returns references to the items of an array's row, after those in dst.
func itemsOf(dst []valueRef, array *batch.Vector, row int) []valueRef {
	for i := array.Spans[row].Start; i < array.Spans[row].End(); i++ {
		dst = append(dst, valueRef{array.Children[0], i})
	}
	return dst
}

func setItems(out *batch.Vector, row int, items []valueRef) {
	start := out.AddEntries(row, len(items)).Start
	for i, item := range items {
		out.Children[0].Set(start+i, item.vector, item.row)
	}
}

func bindArrayRemove(c *Call) (Binding, error) {
	return Binding{Result: c.Args[0], Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		var items []valueRef
		for row, span := range args[0].Spans {
			if args[0].IsNull(row) || span.Len > 0 && args[1].IsNull(row) {
				out.SetNull(row)
				continue
			}
			items = slices.DeleteFunc(itemsOf(items[:0], args[0], row), valueRef{args[1], row}.equals)
			setItems(out, row, items)
		}
		return nil
	}}, checkItemType(c, c.Args[1])
}

// bindArraySet gives the distinct items of all its arrays, or else those of the first that keep approves.
func bindArraySet(keep func(inSecond bool) bool) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		return Binding{Result: c.Args[0], Kernel: func(args []*batch.Vector, out *batch.Vector) error {
			var result, second distinctValues
			return byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
				result.reset()
				if keep == nil {
					for _, array := range args {
						result.addItems(array, row)
					}
				} else {
					second.reset()
					second.addItems(args[1], row)
					for items, i := args[0].Children[0], args[0].Spans[row].Start; i < args[0].Spans[row].End(); i++ {
						if keep(second.find(items, i) >= 0) {
							result.add(items, i)
						}
					}
				}
				setItems(out, row, result.values)
				return nil
			})(args, out)
		}}, checkItemType(c, c.Args[len(c.Args)-1].Elem())
	}
}

func (d *distinctValues) addItems(array *batch.Vector, row int) {
	for i := array.Spans[row].Start; i < array.Spans[row].End(); i++ {
		d.add(array.Children[0], i)
	}
}

func bindArrayExtreme(sign int) func(*Call) (Binding, error) {
	return takes(arrayParam).then(func(c *Call) (Binding, error) {
		return Binding{Result: c.Args[0].Elem(), Kernel: func(args []*batch.Vector, out *batch.Vector) error {
			items := args[0].Children[0]
			for row, span := range args[0].Spans {
				best := -1
				for i := span.Start; i < span.End(); i++ {
					if !items.IsNull(i) && (best < 0 || convert.Compare(items, i, items, best) == sign) {
						best = i
					}
				}
				if best < 0 {
					out.SetNull(row)
				} else {
					out.Set(row, items, best)
				}
			}
			return nil
		}}, nil
	})
}

func sliceArray(args []*batch.Vector, out *batch.Vector, row int) error {
	span, start, n := args[0].Spans[row], int(args[1].Ints[row]), int(args[2].Ints[row])
	if span.Len > 0 && (start < 0 || n < 0) {
		return fmt.Errorf("array_slice takes no negative position or length, got %d and %d", start, n)
	}
	if span.Len > 0 && n <= span.Len-start {
		first := out.AddEntries(row, n).Start
		for i := range n {
			out.Children[0].Set(first+i, args[0].Children[0], span.Start+start+i)
		}
	}
	return nil
}

func bindArrayJoin(c *Call) (Binding, error) {
	zone := c.Zone
	return Binding{Result: types.String, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args[:2], out)
		return buildRows(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
			return appendJoinedItems(dst, args, row, zone)
		}, args, out)
	}}, nil
}

func appendJoinedItems(dst []byte, args []*batch.Vector, row int, zone *time.Location) ([]byte, error) {
	items, span, separator := args[0].Children[0], args[0].Spans[row], ""
	if span.Len == 0 {
		return nil, errNoValue
	}
	for i := span.Start; i < span.End(); i++ {
		switch {
		case items.IsNull(i) && (len(args) == 2 || args[2].IsNull(row)):
			continue
		case items.IsNull(i):
			dst = append(append(dst, separator...), args[2].Strings[row]...)
		default:
			dst = javaformat.AppendObject(append(dst, separator...), items, i, zone)
		}
		separator = args[1].Strings[row]
	}
	return dst, nil
}
