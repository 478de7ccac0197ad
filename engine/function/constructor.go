package function

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{Name: "array", Doc: "array(a, b, ...) makes an array of its arguments, in their common type.", Bind: bindArray},
		Func{Name: "map", Doc: "map(key, value, ...) makes a map. Of equal keys, the last one's value is kept.", Bind: bindMap},
		Func{Name: "struct", Doc: "struct(a, b, ...) makes a struct whose fields are named col1, col2 and so on.", Bind: bindStruct},
		Func{Name: "named_struct", Doc: "named_struct(name, value, ...) makes a struct with the given field names.", Bind: bindNamedStruct},
	)
}

// itemType returns the common type of every step-th argument from first. With only NULLs it is string.
func (c *Call) itemType(first, step int) (types.T, error) {
	item := types.Void
	for i := first; i < len(c.Args); i += step {
		wider, ok := CommonType(item, c.Args[i])
		if !ok {
			return item, wrongType(i, "Argument type %q is different from preceding arguments. Previous type was %q", c.Args[i], item)
		}
		item = wider
	}
	if item.IsVoid() {
		return types.String, nil
	}
	return item, nil
}

func bindArray(c *Call) (Binding, error) {
	item, err := c.itemType(0, 1)
	return Binding{Params: slices.Repeat([]types.T{item}, len(c.Args)), Result: types.Array(item), DuckDB: "list_value($*)"}, err
}

func bindMap(c *Call) (Binding, error) {
	if len(c.Args)%2 != 0 {
		return Binding{}, wrongCount("Arguments must be in key/value pairs")
	}
	for i := 0; i < len(c.Args); i += 2 {
		if !c.Args[i].IsPrimitive() {
			return Binding{}, wrongType(i, "the keys of a map must be primitive, got %s", c.Args[i])
		}
	}
	key, err := c.itemType(0, 2)
	if err != nil {
		return Binding{}, err
	}
	value, err := c.itemType(1, 2)
	b := Binding{Params: slices.Repeat([]types.T{key, value}, len(c.Args)/2), Result: types.Map(key, value), Kernel: makeMaps}
	if len(c.Args) == 0 {
		b.DuckDB = "map()"
	}
	return b, err
}

func makeMaps(args []*batch.Vector, out *batch.Vector) error {
	var keys distinctValues
	var valueArgs []int
	for row := range out.Len {
		keys.reset()
		valueArgs = valueArgs[:0]
		for i := 0; i < len(args); i += 2 {
			if entry, isNew := keys.add(args[i], row); isNew {
				valueArgs = append(valueArgs, i+1)
			} else {
				valueArgs[entry] = i + 1
			}
		}
		start := out.AddEntries(row, len(valueArgs)).Start
		for entry, arg := range valueArgs {
			out.Children[0].Set(start+entry, args[arg-1], row)
			out.Children[1].Set(start+entry, args[arg], row)
		}
	}
	return nil
}

func bindStruct(c *Call) (Binding, error) {
	return Binding{Result: numberedStruct("col", 1, c.Args), DuckDB: packTemplate(1, len(c.Args), 1)}, nil
}

// numberedStruct names the fields by a prefix and a number that starts at first.
func numberedStruct(prefix string, first int, fields []types.T) types.T {
	t := types.Struct()
	for i, field := range fields {
		t.Fields = append(t.Fields, types.Field{Name: prefix + strconv.Itoa(first+i), Type: field})
	}
	return t
}

// packTemplate makes a struct of n of the template's arguments, step apart.
func packTemplate(first, n, step int) string {
	fields := make([]string, n)
	for i := range fields {
		fields[i] = "$" + strconv.Itoa(first+i*step)
	}
	return packExpressions(fields...)
}

func packExpressions(fields ...string) string {
	named := make([]string, len(fields))
	for i, field := range fields {
		named[i] = fmt.Sprintf("f%d := %s", i, field)
	}
	return "struct_pack(" + strings.Join(named, ", ") + ")"
}

func bindNamedStruct(c *Call) (Binding, error) {
	if len(c.Args)%2 != 0 {
		return Binding{}, wrongCount("named_struct expects an even number of arguments")
	}
	result := types.Struct()
	for i := 0; i < len(c.Args); i += 2 {
		name := c.Const(i)
		if name == nil || name.IsNull(0) || !name.Type.IsPrimitive() {
			return Binding{}, wrongType(i, "a field's name in named_struct must be a constant string, got %s", c.Args[i])
		}
		text := string(convert.AppendText(nil, name, 0, c.Zone))
		result.Fields = append(result.Fields, types.Field{Name: strings.ToLower(text), Type: c.Args[i+1]})
	}
	return Binding{Result: result, DuckDB: packTemplate(2, len(result.Fields), 2)}, nil
}
