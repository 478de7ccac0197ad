package function

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/types"
)

func init() {
	register(Func{
		Name: "grouping", Bind: bindGrouping,
		Doc: "grouping(key, ...) has a bit for each key, the last one lowest: 1 where the row's grouping set leaves the key out.",
	})
}

// bindGrouping takes what the analyzer makes of a call: GROUPING__ID, then the position of each key's bit in it.
func bindGrouping(c *Call) (Binding, error) {
	if err := c.arity(2, many); err != nil {
		return Binding{}, err
	}
	var bits []string
	for arg := 2; arg <= len(c.Args); arg++ {
		bits = append(bits, fmt.Sprintf("((($1 >> $%d) & 1) << %d)", arg, len(c.Args)-arg))
	}
	return Binding{Params: []types.T{types.BigInt}, Result: types.BigInt, DuckDB: "(" + strings.Join(bits, " + ") + ")"}, nil
}
