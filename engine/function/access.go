package function

import (
	"fmt"
	"strconv"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	register(Func{
		Name: "index", Bind: bindIndex,
		Doc: "index(c, i), or c[i], is the item of an array at a position from 0, or the value of a map for a key.",
	})
}

func bindIndex(c *Call) (Binding, error) {
	if err := c.arity(2, 2); err != nil {
		return Binding{}, err
	}
	collection, index := c.Args[0], c.Args[1]
	switch {
	case collection.Kind == types.KindArray && ImplicitlyConvertible(index, types.Int):
		// DuckDB counts from 1, and from the end for a negative position. It has nothing at 0.
		return Binding{
			Params: []types.T{collection, types.BigInt}, Result: collection.Elem(),
			DuckDB: "list_extract($1, greatest($2 + 1, 0))", Selects: inItems,
		}, nil
	case collection.Kind == types.KindArray:
		return Binding{}, hiveerr.Semantic("Not proper type for index of ARRAY: it must be an int, not %s", index)
	case collection.Kind == types.KindMap && ImplicitlyConvertible(index, collection.Key()):
		return Binding{
			Params: []types.T{collection, collection.Key()}, Result: collection.Value(),
			DuckDB: "map_extract_value($1, $2)",
		}, nil
	case collection.Kind == types.KindMap:
		return Binding{}, &ArgumentError{hiveerr.MapKeyType, 1, fmt.Sprintf("the key is %s, not %s", collection.Key(), index)}
	}
	return Binding{}, &ArgumentError{hiveerr.NotCollection, 1, collection.String()}
}

func inItems(item types.Selection) types.Selection { return types.Selection{0: item} }

// Field binds the reading of the field at an index from a struct, or from each struct of an array.
// Its Variant is the index.
func Field(of types.T, index int) Binding {
	if of.Kind == types.KindArray {
		return Binding{
			Result: types.Array(of.Elem().Fields[index].Type), Variant: strconv.Itoa(index),
			DuckDB:  fmt.Sprintf("list_transform($1, lambda item: struct_extract(item, 'f%d'))", index),
			Selects: func(values types.Selection) types.Selection { return inItems(types.Selection{index: values.Of(0)}) },
		}
	}
	return Binding{
		Result: of.Fields[index].Type, Variant: strconv.Itoa(index), DuckDB: fmt.Sprintf("struct_extract($1, 'f%d')", index),
		Selects: func(value types.Selection) types.Selection { return types.Selection{index: value} },
	}
}
