package function

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	sortable := param{wants: "an array of anything but unions", accepts: func(t types.T) bool {
		return t.Kind == types.KindArray && t.Elem().Kind != types.KindUnion
	}}
	register(
		Func{
			Name: "sort_array", Doc: "sort_array(array) sorts an array from least to greatest, with NULLs first.",
			Bind: takes(sortable).then(func(c *Call) (Binding, error) {
				return Binding{Result: c.Args[0], Kernel: func(args []*batch.Vector, out *batch.Vector) error {
					return sortArrays(args[0], out, func(int) ([]*batch.Vector, int, error) { return args[0].Children, 1, nil })
				}}, nil
			}),
		},
		Func{
			Name: "sort_array_by", Bind: takes(structsParam, textParam).repeating().then(bindSortArrayBy),
			Doc: "sort_array_by(array, field, ...[, 'ASC' or 'DESC']) sorts an array of structs by the named fields.",
		},
	)
}

// sortArrays sorts each row by its keys, which have a row for each item, in a direction of 1 or -1.
func sortArrays(arrays, out *batch.Vector, orderOf func(row int) (keys []*batch.Vector, direction int, err error)) error {
	var items []valueRef
	return byRow(func(_ []*batch.Vector, out *batch.Vector, row int) error {
		keys, direction, err := orderOf(row)
		items = itemsOf(items[:0], arrays, row)
		slices.SortStableFunc(items, func(a, b valueRef) int {
			for _, key := range keys {
				if order := convert.Compare(key, a.row, key, b.row); order != 0 {
					return order * direction
				}
			}
			return 0
		})
		setItems(out, row, items)
		return err
	})([]*batch.Vector{arrays}, out)
}

// sortDirection is 1 for ASC and -1 for DESC as the last of several names, and 0 otherwise.
func sortDirection(name string, arg, count int) int {
	switch name = strings.TrimSpace(name); {
	case arg == 1 || arg < count-1:
	case strings.EqualFold(name, "asc"):
		return 1
	case strings.EqualFold(name, "desc"):
		return -1
	}
	return 0
}

func bindSortArrayBy(c *Call) (Binding, error) {
	item := c.Args[0].Elem()
	for arg := 1; arg < len(c.Args); arg++ {
		if name, ok := c.literalText(arg); ok && sortDirection(name, arg, len(c.Args)) == 0 && item.FieldIndex(name) < 0 {
			return Binding{}, hiveerr.Semantic("sort_array_by: %s has no field %q", item, name)
		}
	}
	return Binding{Result: c.Args[0], Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		var keys []*batch.Vector
		return sortArrays(args[0], out, func(row int) ([]*batch.Vector, int, error) {
			keys = keys[:0]
			for arg := 1; arg < len(args); arg++ {
				name := args[arg].Strings[row]
				if direction := sortDirection(name, arg, len(args)); direction != 0 {
					return keys, direction, nil
				}
				field := item.FieldIndex(name)
				if field < 0 {
					return nil, 0, fmt.Errorf("sort_array_by: %s has no field %q", item, name)
				}
				keys = append(keys, args[0].Children[0].Children[field])
			}
			return keys, 1, nil
		})
	}}, nil
}
