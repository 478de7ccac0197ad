package function

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hivejson"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "get_json_object", Bind: matches(stringParam, stringParam).then(bindGetJSONObject),
			Doc: "get_json_object(json, path) is the text at a path of .key, [n] and [*] steps from $, or NULL if the JSON is malformed or lacks it.",
		},
		Func{
			Name: "json_tuple", Kind: Table, Bind: bindTuple(jsonTupleKernel),
			Doc: "json_tuple(json, key, ...) gives one row with the text of each key of a JSON object (c0, c1 and so on).",
		},
		Func{
			Name: "json_read", Bind: takes(printedParam, printedParam).then(bindJSONRead),
			Doc: "json_read(json, type) reads JSON as a value of the type that a constant string spells.",
		},
	)
}

func bindGetJSONObject(c *Call) (Binding, error) {
	path := prepareArg(c, 1, func(text string) (hivejson.Path, error) { return hivejson.ParsePath(text), nil })
	return Binding{Result: types.String, Kernel: path.byRow(func(p hivejson.Path, args []*batch.Vector, out *batch.Vector, row int) error {
		setJSONText(out, row, p.Find(args[0].Strings[row]))
		return nil
	})}, nil
}

func setJSONText(out *batch.Vector, row int, v hivejson.Value) {
	if v.IsNull() {
		out.SetNull(row)
	} else {
		out.Strings[row] = v.Text()
	}
}

// bindTuple binds a table function that gives one row for each, with a string for each argument after the first.
func bindTuple(fill func(args, columns []*batch.Vector)) func(*Call) (Binding, error) {
	exactString := paramOfKind("a string", types.KindString)
	return matches(exactString, exactString).repeating().then(func(c *Call) (Binding, error) {
		row := numberedStruct("c", 0, slices.Repeat([]types.T{types.String}, len(c.Args)-1))
		return Binding{Result: types.Array(row), Kernel: func(args []*batch.Vector, out *batch.Vector) error {
			out.Children[0].Grow(out.Len)
			for row := range out.Spans {
				out.Spans[row] = batch.Span{Start: row, Len: 1}
			}
			fill(args, out.Children[0].Children)
			return nil
		}}, nil
	})
}

func jsonTupleKernel(args, columns []*batch.Vector) {
	keys, found := make([]string, len(columns)), make([]hivejson.Value, len(columns))
	for row, document := range args[0].Strings {
		for i := range keys {
			keys[i] = args[i+1].Strings[row]
		}
		hivejson.Lookup(document, keys, found)
		for i, column := range columns {
			if args[i+1].IsNull(row) {
				found[i] = ""
			}
			setJSONText(column, row, found[i])
		}
	}
}

func bindJSONRead(c *Call) (Binding, error) {
	if c.Const(1) == nil {
		return Binding{}, wrongType(1, "the type that json_read takes must be a constant")
	}
	spelling, _ := c.literalText(1)
	result, err := types.Parse(spelling)
	if err != nil {
		return Binding{}, wrongArguments("json_read cannot read the type: %v", err)
	}
	return Binding{Result: result, Kernel: byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
		if document := args[0].Strings[row]; convert.Trim(document) != "" {
			return hivejson.Reader{}.Read(document, out, row)
		}
		out.SetNull(row)
		return nil
	})}, nil
}
