package function

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/xmlpath"
)

func init() {
	register(
		Func{
			Name: "xpath", Bind: matches(printedParam, printedParam).computed(types.Array(types.String), xpathKernel(setNodeTexts)),
			Doc: "xpath(xml, path) is an array of the texts and attributes that an XPath expression selects.",
		},
		xpathFunc("xpath_string", types.String), xpathFunc("xpath_boolean", types.Boolean),
		xpathFunc("xpath_short", types.SmallInt), xpathFunc("xpath_int", types.Int), xpathFunc("xpath_long", types.BigInt),
		xpathFunc("xpath_float", types.Float), xpathFunc("xpath_double", types.Double, "xpath_number"),
	)
}

func xpathFunc(name string, result types.T, aliases ...string) Func {
	return Func{
		Name: name, Aliases: aliases, Bind: matches(stringParam, stringParam).computed(result, xpathKernel(setXPathValue)),
		Doc: fmt.Sprintf("%s(xml, path) is the value of an XPath expression, as the type %s.", name, result),
	}
}

// xpathKernel gives NULL, or an empty array, for an empty document and for a path that does not compile.
func xpathKernel(set func(out *batch.Vector, row int, result xmlpath.Result) error) Kernel {
	// A compiled path has state, so even a constant one is compiled for each batch.
	path := &prepared[*xmlpath.Path]{arg: 1, prepare: func(text string) (*xmlpath.Path, error) {
		if compiled, err := xmlpath.Compile(strings.Clone(text)); err == nil {
			return compiled, nil
		}
		return nil, nil
	}}
	return path.byRow(func(p *xmlpath.Path, args []*batch.Vector, out *batch.Vector, row int) error {
		if p == nil || args[0].Strings[row] == "" {
			if out.Type.IsPrimitive() {
				out.SetNull(row)
			}
			return nil
		}
		result, err := p.Evaluate(args[0].Strings[row])
		if err != nil {
			return err
		}
		return set(out, row, result)
	})
}

func setNodeTexts(out *batch.Vector, row int, result xmlpath.Result) error {
	var buffer [16]string
	texts, ok := result.AppendTexts(buffer[:0])
	if !ok {
		return fmt.Errorf("xpath needs an expression that selects nodes, and got the value %.100q", result)
	}
	setStrings(out, row, texts)
	return nil
}

func setXPathValue(out *batch.Vector, row int, result xmlpath.Result) error {
	switch kind := out.Type.Kind; kind {
	case types.KindString:
		out.Strings[row] = result.String()
	case types.KindBoolean:
		out.Bools[row] = result.Boolean()
	case types.KindDouble:
		out.Floats[row] = result.Number()
	case types.KindFloat:
		out.Floats[row] = float64(float32(result.Number()))
	default:
		out.Ints[row] = convert.Wrap(convert.FloatToInt(result.Number(), max(kind, types.KindInt)), kind)
	}
	return nil
}
