package function

import (
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "size", Doc: "size(c) counts the entries of an array or map. A NULL c gives -1.",
			Bind: takes(arrayParam.or(mapParam).orNull()).then(bindSize),
		},
		Func{Name: "map_keys", Doc: "map_keys(m) is an array of a map's keys, empty for NULL.", Bind: bindMapPart("map_keys", types.T.Key)},
		Func{Name: "map_values", Doc: "map_values(m) is an array of a map's values, empty for NULL.", Bind: bindMapPart("map_values", types.T.Value)},
	)
}

func bindSize(c *Call) (Binding, error) {
	b := Binding{Result: types.Int, DuckDB: "-1"}
	switch c.Args[0].Kind {
	case types.KindArray:
		b.DuckDB, b.Selects = "coalesce(len($1), -1)", func(types.Selection) types.Selection { return types.Selection{} }
	case types.KindMap:
		b.DuckDB = "coalesce(CAST(cardinality($1) AS INTEGER), -1)"
	default:
	}
	return b, nil
}

func bindMapPart(native string, part func(types.T) types.T) func(*Call) (Binding, error) {
	return takes(mapParam).then(func(c *Call) (Binding, error) {
		return Binding{Result: types.Array(part(c.Args[0])), DuckDB: "coalesce(" + native + "($1), [])"}, nil
	})
}
