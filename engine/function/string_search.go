package function

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	patterns := takes(textParam.orNull(), textParam.orNull()).repeating()
	register(
		Func{
			Name: "like", Doc: "s LIKE pattern tells whether all of s fits a pattern, in which _ is any character and % any run of them.",
			Bind: matches(stringParam, stringParam).then(func(c *Call) (Binding, error) {
				return Binding{Result: types.Boolean, DuckDB: likeTemplate(c, 1)}, nil
			}),
		},
		Func{Name: "likeany", Doc: "s LIKE ANY (a, b, ...) tells whether s fits one of the patterns.", Bind: patterns.then(bindLikeSeveral(" OR "))},
		Func{Name: "likeall", Doc: "s LIKE ALL (a, b, ...) tells whether s fits every pattern.", Bind: patterns.then(bindLikeSeveral(" AND "))},
		Func{
			Name: "instr", Bind: takes(printedParam, printedParam, intParam.orNull(), intParam.orNull()).optional(2).then(bindInstr),
			Doc: "instr(s, part[, start[, n]]) is the position, from 1, of the nth part in s, or 0. A negative start searches backwards.",
		},
		Func{
			Name: "locate", Aliases: []string{"position"},
			Bind: takes(printedParam, printedParam, primitiveParam.cast(types.Int)).optional(1).then(bindLocate),
			Doc:  "locate(part, s[, start]) is the position, from 1, of the first part in s at or after start, or 0.",
		},
		Func{
			Name: "field", Bind: takes(primitiveParam, primitiveParam).repeating().vagueCount().computed(types.Int, fieldKernel),
			Doc: "field(x, a, b, ...) is the position, from 1, of the first later argument that has the type and value of x, or 0.",
		},
		Func{
			Name: "find_in_set", Bind: matches(stringParam, stringParam).computed(types.Int, dyadic(findInSet)),
			Doc: "find_in_set(item, list) is the position, from 1, of an item in a comma-separated list, or 0.",
		},
	)
}

// likeTemplate matches the first argument against another.
func likeTemplate(c *Call, arg int) string {
	if pattern, ok := c.literalText(arg); ok && !strings.Contains(pattern, `\`) {
		return fmt.Sprintf("($1 LIKE $%d)", arg+1)
	}
	// In Hive a backslash escapes only _ and %, and stands for itself elsewhere.
	return fmt.Sprintf(`($1 LIKE replace(replace(replace($%d, '\', '\\'), '\\_', '\_'), '\\%%', '\%%') ESCAPE '\')`, arg+1)
}

func bindLikeSeveral(connective string) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		var tests []string
		for arg := 1; arg < len(c.Args); arg++ {
			tests = append(tests, likeTemplate(c, arg))
		}
		return Binding{Result: types.Boolean, DuckDB: fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s END",
			placeholders(2, len(c.Args), " IS NOT NULL AND "), strings.Join(tests, connective))}, nil
	}
}

func bindInstr(c *Call) (Binding, error) {
	if n, ok := c.literalInt(3); ok && n <= 0 {
		return Binding{}, wrongArguments("the occurrence of instr must be positive, got %d", n)
	}
	if part, _ := c.literalText(1); part != "" && len(c.Args) == 2 {
		return Binding{Result: types.Int, DuckDB: "instr($1, $2)"}, nil
	}
	return Binding{Result: types.Int, Kernel: byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
		if n := intOr(args, 3, row, 1); n > 0 {
			out.Ints[row] = instr(args[0].Strings[row], args[1].Strings[row], intOr(args, 2, row, 1), n)
		} else {
			out.SetNull(row)
		}
		return nil
	})}, nil
}

func instr(s, part string, start, n int) int64 {
	at := -1
	if start > 0 {
		at = nthIndex(s, part, len(firstChars(s, start-1)), n)
	} else if from := utf8.RuneCountInString(s) + start; start < 0 && from >= 0 {
		at = nthLastIndex(s, part, len(firstChars(s, from)), n)
	}
	if at < 0 {
		return 0
	}
	return int64(utf8.RuneCountInString(s[:at])) + 1
}

func bindLocate(c *Call) (Binding, error) {
	if len(c.Args) == 2 {
		return Binding{Result: types.Int, DuckDB: "instr($2, $1)"}, nil
	}
	return Binding{Result: types.Int, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args[:2], out)
		for row, start := range args[2].Ints {
			switch part, s := args[0].Strings[row], args[1].Strings[row]; {
			case args[2].IsNull(row) || start < 1 || start > int64(len(s))+1:
			case part == "":
				out.Ints[row] = 1
			default:
				out.Ints[row] = instr(s, part, int(start), 1)
			}
		}
		return nil
	}}, nil
}

func findInSet(item, list string) (int64, bool) {
	var position int64
	for candidate := range strings.SplitSeq(list, ",") {
		if position++; candidate == item {
			return position, true
		}
	}
	return 0, true
}

func fieldKernel(args []*batch.Vector, out *batch.Vector) error {
	wanted := args[0]
	for i := len(args) - 1; i > 0; i-- {
		if args[i].Type.Kind != wanted.Type.Kind {
			continue
		}
		for row := range out.Ints {
			if !wanted.IsNull(row) && !args[i].IsNull(row) && sameField(wanted, args[i], row) {
				out.Ints[row] = int64(i)
			}
		}
	}
	return nil
}

// sameField compares values of one kind, which for decimals need not have one scale.
func sameField(a, b *batch.Vector, row int) bool {
	if a.Type.Kind != types.KindDecimal {
		return convert.Compare(a, row, b, row) == 0
	}
	x, xScale := convert.TrimZeros(a.Decimals[row], a.Type.Scale)
	y, yScale := convert.TrimZeros(b.Decimals[row], b.Type.Scale)
	return x == y && xScale == yScale
}
