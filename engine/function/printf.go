package function

import (
	"fmt"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/javaformat"
	"github.com/skepdb/skep/types"
)

func init() {
	register(Func{
		Name: "printf", Bind: takes(textParam.orNull(), primitiveParam).optional(1).repeating().then(bindPrintf),
		Doc: "printf(format, a, ...) writes values into a format string of Java's, such as '%5d %.2f %s'.",
	})
}

func bindPrintf(c *Call) (Binding, error) {
	zone := c.Zone
	format := prepareArg(c, 0, func(text string) (*javaformat.Format, error) { return javaformat.Parse(text, zone) })
	return Binding{Result: types.String, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args[:1], out)
		formatOf := format.of(args)
		err := buildRows(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
			f, err := formatOf(row)
			if err != nil {
				return nil, err
			}
			return f.Append(dst, args[1:], row)
		}, args, out)
		if err != nil {
			return fmt.Errorf("printf: %w", err)
		}
		return nil
	}}, nil
}
