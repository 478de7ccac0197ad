package function

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "explode", Kind: Table, Bind: matches(arrayParam.or(mapParam)).then(bindExplode),
			Doc: "explode(c) gives a row for each item of an array (col), or for each entry of a map (key, value).",
		},
		Func{
			Name: "posexplode", Kind: Table, Bind: matches(arrayParam).then(bindPosExplode),
			Doc: "posexplode(array) gives a row for each item: its position from 0 (pos), and the item (val).",
		},
		Func{
			Name: "inline", Kind: Table, Doc: "inline(array) gives a row for each struct of an array, with a column for each field.",
			Bind: matches(structsParam).then(bindInline),
		},
		Func{
			Name: "stack", Kind: Table, Bind: matches(anyParam, anyParam).repeating().then(bindStack),
			Doc: "stack(n, a, b, ...) lays its values out in n rows, row by row, and fills the end with NULL.",
		},
		Func{
			Name: "replicate_rows", Kind: Table, Doc: "replicate_rows(n, a, b, ...) gives n rows that each hold all its arguments.",
			Bind: matches(paramOfKind("a bigint", types.KindBigInt), anyParam).repeating().then(bindReplicateRows),
		},
	)
}

var structsParam = param{wants: "an array of structs", accepts: func(t types.T) bool {
	return t.Kind == types.KindArray && t.Elem().Kind == types.KindStruct
}}

func rowsOf(columns ...types.Field) types.T { return types.Array(types.Struct(columns...)) }

// itemsAsColumn is the Selects of a function that gives an array's items in a column of its rows.
func itemsAsColumn(column int) func(types.Selection) types.Selection {
	return func(rows types.Selection) types.Selection { return inItems(rows.Of(0).Of(column)) }
}

func bindInline(c *Call) (Binding, error) {
	return Binding{Result: c.Args[0], DuckDB: "$1", Selects: func(rows types.Selection) types.Selection { return rows }}, nil
}

func bindExplode(c *Call) (Binding, error) {
	collection := c.Args[0]
	if collection.Kind == types.KindMap {
		return Binding{
			Result: rowsOf(types.Field{Name: "key", Type: collection.Key()}, types.Field{Name: "value", Type: collection.Value()}),
			DuckDB: "list_transform(map_entries($1), lambda entry: " + packExpressions("entry.key", "entry.value") + ")",
		}, nil
	}
	return Binding{
		Result: rowsOf(types.Field{Name: "col", Type: collection.Elem()}),
		DuckDB: "list_transform($1, lambda item: " + packExpressions("item") + ")", Selects: itemsAsColumn(0),
	}, nil
}

func bindPosExplode(c *Call) (Binding, error) {
	return Binding{
		Result:  rowsOf(types.Field{Name: "pos", Type: types.Int}, types.Field{Name: "val", Type: c.Args[0].Elem()}),
		DuckDB:  "list_transform($1, lambda item, place: " + packExpressions("CAST(place - 1 AS INTEGER)", "item") + ")",
		Selects: itemsAsColumn(1),
	}, nil
}

// maxStackRows bounds the rows of stack, each of which is written out in its template.
const maxStackRows = 100_000

func bindStack(c *Call) (Binding, error) {
	height, ok := c.literalInt(0)
	if !ok || c.Args[0].Kind != types.KindInt || height < 1 || height > maxStackRows {
		return Binding{}, wrongArguments("the first argument of stack must be a constant int from 1 to %d", maxStackRows)
	}
	cells := c.Args[1:]
	columns := make([]types.T, (len(cells)-1)/int(height)+1)
	for i, cell := range cells {
		column := &columns[i%len(columns)]
		if column.IsVoid() {
			*column = cell
		} else if !cell.IsVoid() && !cell.Equal(*column) {
			return Binding{}, wrongArguments("argument %d of stack is %s, but its column is %s", i+2, cell, *column)
		}
	}
	params, expressions := []types.T{types.Int}, slices.Repeat([]string{"NULL"}, len(columns)*int(height))
	for i := range cells {
		params, expressions[i] = append(params, columns[i%len(columns)]), "$"+strconv.Itoa(i+2)
	}
	var rows []string
	for row := range slices.Chunk(expressions, len(columns)) {
		rows = append(rows, packExpressions(row...))
	}
	return Binding{
		Params: params, Result: types.Array(numberedStruct("col", 0, columns)),
		DuckDB: "list_value(" + strings.Join(rows, ", ") + ")",
	}, nil
}

func bindReplicateRows(c *Call) (Binding, error) {
	return Binding{
		Result: types.Array(numberedStruct("col", 0, c.Args)),
		DuckDB: "repeat(list_value(" + packTemplate(1, len(c.Args), 1) + "), greatest($1, 0))",
	}, nil
}
