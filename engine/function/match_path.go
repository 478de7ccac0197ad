package function

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	onlyInFrom := func(c *Call) (Binding, error) {
		return Binding{}, wrongArguments("%s stands in a FROM clause, as %[1]s(ON table ...)", c.Name)
	}
	register(
		Func{
			Name: "noop", Aliases: []string{"noopwithmap", "noopstreaming", "noopwithmapstreaming"}, Bind: onlyInFrom,
			Doc: "noop(ON t PARTITION BY ... ORDER BY ...), in FROM, gives the rows of t in that order.",
		},
		Func{
			Name: "matchpath", Bind: onlyInFrom,
			Doc: "matchpath(ON t PARTITION BY ... ORDER BY ... arg1('A.B+'), arg2('A'), arg3(test), ..., argN('select list')), in FROM, " +
				"gives a row for each row that starts a run matching the pattern. tpath holds the run's rows.",
		},
	)
}

// A pathStep is one term of a pattern: a symbol, maybe followed by + or *.
type pathStep struct {
	symbol            int
	repeats, optional bool
}

// MatchPath binds the search of one partition for runs of rows. Its argument is an array of structs that hold a row's
// number, the row, and whether it meets each symbol. Its result has a struct for each run, holding the run's rows.
func MatchPath(pattern string, symbols []string, row types.T) (Binding, error) {
	var steps []pathStep
	for term := range strings.SplitSeq(pattern, ".") {
		name := strings.TrimRight(strings.TrimSpace(term), "+*")
		symbol := slices.IndexFunc(symbols, func(s string) bool { return strings.EqualFold(s, name) })
		if symbol < 0 {
			return Binding{}, wrongArguments("Unknown Symbol %s in the pattern %s", name, pattern)
		}
		steps = append(steps, pathStep{symbol, strings.ContainsAny(term, "+*"), strings.Contains(term, "*")})
	}
	result := types.Array(types.Struct(types.Field{Name: "tpath", Type: types.Array(row)}))
	return Binding{Result: result, Kernel: byRow(func(args []*batch.Vector, out *batch.Vector, partition int) error {
		fields, span := args[0].Children[0].Children, args[0].Spans[partition]
		numbers, rows, meets := fields[0].Ints, fields[1], fields[2:]
		ordered := make([]int, span.Len)
		for i := range ordered {
			ordered[i] = span.Start + i
		}
		slices.SortFunc(ordered, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
		runs := out.Children[0]
		first, paths := runs.Len, runs.Children[0]
		for start := range ordered {
			if length, ok := runLength(steps, ordered[start:], meets); ok {
				path := paths.AddEntries(runs.Grow(1), max(length, 1))
				for i := range path.Len {
					paths.Children[0].Set(path.Start+i, rows, ordered[start+i])
				}
			}
		}
		out.Spans[partition] = batch.Span{Start: first, Len: runs.Len - first}
		return nil
	})}, nil
}

// runLength returns how many of the leading rows the steps take. As in Hive, a step never gives a row back.
func runLength(steps []pathStep, rows []int, meets []*batch.Vector) (length int, ok bool) {
	for _, step := range steps {
		start := length
		for length < len(rows) && meets[step.symbol].Bools[rows[length]] && (step.repeats || length == start) {
			length++
		}
		if length == start && !step.optional {
			return 0, false
		}
	}
	return length, true
}
