package function

import (
	"cmp"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	collected := takes(param{wants: "any value but a union", accepts: func(t types.T) bool { return t.Kind != types.KindUnion }})
	register(
		Func{
			Name: "collect_list", Kind: Aggregate, Doc: "collect_list(x) is an array of the values that are not NULL.",
			Bind: collected.then(func(c *Call) (Binding, error) {
				if packs(c) {
					return Binding{Result: types.Array(c.Args[0]), Parts: packedParts, Kernel: unpack}, nil
				}
				return Binding{Result: types.Array(c.Args[0]), Parts: []Part{listPart(c.Args[0], "$1")}, DuckDB: "coalesce($1, [])"}, nil
			}),
		},
		Func{
			Name: "collect_set", Kind: Aggregate, Doc: "collect_set(x) is an array of the different values that are not NULL, in the order of their first rows.",
			Bind: collected.then(func(c *Call) (Binding, error) {
				b := Binding{Result: types.Array(c.Args[0]), Parts: []Part{listPart(c.Args[0], "$1")}, Kernel: summarizing(collectDistinct)}
				if packs(c) {
					b.Parts, b.Kernel = packedParts, unpacking(b.Kernel)
				}
				return b, nil
			}),
		},
	)
}

// listPart gathers an argument's values that are not NULL. It is NULL if there are none.
func listPart(t types.T, arg string) Part {
	return Part{Func: "list", Args: arg, Filter: arg + " IS NOT NULL", Type: types.Array(t)}
}

// packedParts gather text as one string, with each value after its length and a colon.
// Over many groups DuckDB takes less than half the time for that as for a list.
var packedParts = []Part{{Func: "string_agg", Args: "strlen($1) || ':' || $1, ''", Type: types.String}}

// packs leaves out windows, whose rows can share a list.
func packs(c *Call) bool { return c.Args[0].IsText() && !c.Windowed && !c.Distinct }

// unpack turns packedParts into arrays.
func unpack(parts []*batch.Vector, out *batch.Vector) error {
	items := out.Children[0]
	for row, packed := range parts[0].Strings {
		start := len(items.Strings)
		for packed != "" {
			length, at := 0, 0
			for ; packed[at] != ':'; at++ {
				length = 10*length + int(packed[at]-'0')
			}
			items.Strings, packed = append(items.Strings, packed[at+1:at+1+length]), packed[at+1+length:]
		}
		out.Spans[row] = batch.Span{Start: start, Len: len(items.Strings) - start}
	}
	items.Len = len(items.Strings)
	return nil
}

// unpacking gives packedParts to a kernel that takes a listPart.
func unpacking(kernel Kernel) Kernel {
	return func(parts []*batch.Vector, out *batch.Vector) error {
		lists := batch.NewVector(out.Type, out.Len)
		return cmp.Or(unpack(parts, lists), kernel([]*batch.Vector{lists}, out))
	}
}

// A summary sets one row of out from an aggregate's parts, of which the first is a listPart.
type summary func(parts []*batch.Vector, out *batch.Vector, row int) error

// summarizing makes a kernel of a summary. Rows that share a long list, as those of a window may, share the work.
func summarizing(summarize summary) Kernel {
	const long = 32
	return func(parts []*batch.Vector, out *batch.Vector) error {
		done := map[batch.Span]int{}
		for row, span := range parts[0].Spans {
			switch earlier, ok := done[span]; {
			case !ok:
				if err := summarize(parts, out, row); err != nil {
					return err
				}
				if span.Len >= long {
					done[span] = row
				}
			case out.Type.Kind == types.KindArray && !out.IsNull(earlier):
				out.Spans[row] = out.Spans[earlier]
			default:
				out.Set(row, out, earlier)
			}
		}
		return nil
	}
}

func collectDistinct(parts []*batch.Vector, out *batch.Vector, row int) error {
	items, span := parts[0].Children[0], parts[0].Spans[row]
	seen := distinctValues{values: make([]valueRef, 0, min(span.Len, 4*scannedValues))}
	for i := span.Start; i < span.End(); i++ {
		seen.add(items, i)
	}
	start := out.AddEntries(row, len(seen.values)).Start
	for i, value := range seen.values {
		out.Children[0].Set(start+i, items, value.row)
	}
	return nil
}
