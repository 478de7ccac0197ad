package function

import "github.com/skepdb/skep/types"

func init() {
	ranking := func(name string, result types.T, doc string) Func {
		return Func{Name: name, Kind: Window, Doc: doc, Bind: func(c *Call) (Binding, error) {
			if len(c.WithinGroup) > 0 {
				return bindHypothetical(c)
			}
			return native(name, "", result), c.arity(0, 0)
		}}
	}
	register(
		ranking("row_number", types.Int, "row_number() numbers the rows of a partition from 1."),
		ranking("rank", types.Int, "rank() is 1 more than the count of rows that sort before this one."),
		ranking("dense_rank", types.Int, "dense_rank() is 1 more than the count of different keys that sort before this row's."),
		ranking("percent_rank", types.Double, "percent_rank() is (rank - 1) / (rows - 1)."),
		ranking("cume_dist", types.Double, "cume_dist() is the share of rows that sort before this one or with it."),
		Func{Name: "ntile", Kind: Window, Bind: takes(intParam).then(bindTile), Doc: "ntile(n) deals the rows in order into n even buckets, numbered from 1."},
		Func{Name: "lead", Kind: Window, Bind: bindNeighbour("lead"), Doc: "lead(x[, n[, default]]) is x in the row n places later, 1 unless given."},
		Func{Name: "lag", Kind: Window, Bind: bindNeighbour("lag"), Doc: "lag(x[, n[, default]]) is x in the row n places earlier, 1 unless given."},
		Func{Name: "first_value", Kind: Window, Bind: bindFrameEnd("first_value"), Doc: "first_value(x[, skip_nulls]) is x in the first row of the frame."},
		Func{Name: "last_value", Kind: Window, Bind: bindFrameEnd("last_value"), Doc: "last_value(x[, skip_nulls]) is x in the last row of the frame."},
	)
}

func bindTile(c *Call) (Binding, error) {
	if n, ok := c.literalInt(0); !ok || n < 1 {
		return Binding{}, wrongType(0, "Number of tiles must be a positive int constant")
	}
	return native("ntile", "$1", types.Int), nil
}

func bindNeighbour(name string) func(*Call) (Binding, error) {
	return takes(anyParam, intParam, anyParam).optional(2).then(func(c *Call) (Binding, error) {
		if n, ok := c.literalInt(1); len(c.Args) > 1 && (!ok || n < 0) {
			return Binding{}, wrongType(1, "%s amount must be an int constant that is not negative", name)
		}
		b := native(name, "$*", c.Args[0])
		b.Params = []types.T{c.Args[0], types.Int, c.Args[0]}[:len(c.Args)]
		return b, nil
	})
}

func bindFrameEnd(name string) func(*Call) (Binding, error) {
	return takes(anyParam).then(func(c *Call) (Binding, error) { return native(name, "$1", c.Args[0]), nil })
}
