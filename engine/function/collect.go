package function

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	collected := takes(param{wants: "any value but a union", accepts: func(t types.T) bool { return t.Kind != types.KindUnion }})
	register(
		Func{
			Name: "collect_list", Kind: Aggregate, Doc: "collect_list(x) is an array of the values that are not NULL.",
			Bind: collected.then(func(c *Call) (Binding, error) {
				return Binding{Result: types.Array(c.Args[0]), Parts: []Part{listPart(c.Args[0], "$1")}, DuckDB: "coalesce($1, [])"}, nil
			}),
		},
		Func{
			Name: "collect_set", Kind: Aggregate, Doc: "collect_set(x) is an array of the different values that are not NULL, in the order of their first rows.",
			Bind: collected.then(func(c *Call) (Binding, error) {
				return Binding{Result: types.Array(c.Args[0]), Parts: []Part{listPart(c.Args[0], "$1")}, Kernel: summarizing(collectDistinct)}, nil
			}),
		},
	)
}

// listPart gathers an argument's values that are not NULL. It is NULL if there are none.
func listPart(t types.T, arg string) Part {
	return Part{Func: "list", Args: arg, Filter: arg + " IS NOT NULL", Type: types.Array(t)}
}

// A summary sets one row of out from an aggregate's parts, of which the first is a listPart.
type summary func(parts []*batch.Vector, out *batch.Vector, row int) error

// summarizing makes a kernel of a summary. Neighbouring rows that share their list, as those of a window may, share the work.
func summarizing(summarize summary) Kernel {
	return func(parts []*batch.Vector, out *batch.Vector) error {
		for row, span := range parts[0].Spans {
			switch {
			case row == 0 || span.Len == 0 || span != parts[0].Spans[row-1]:
				if err := summarize(parts, out, row); err != nil {
					return err
				}
			case out.Type.Kind == types.KindArray && !out.IsNull(row-1):
				out.Spans[row] = out.Spans[row-1]
			default:
				out.Set(row, out, row-1)
			}
		}
		return nil
	}
}

func collectDistinct(parts []*batch.Vector, out *batch.Vector, row int) error {
	items, span := parts[0].Children[0], parts[0].Spans[row]
	var seen distinctValues
	for i := span.Start; i < span.End(); i++ {
		seen.add(items, i)
	}
	start := out.AddEntries(row, len(seen.values)).Start
	for i, value := range seen.values {
		out.Children[0].Set(start+i, items, value.row)
	}
	return nil
}
