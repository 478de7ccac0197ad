package function

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/javaregex"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "rlike", Aliases: []string{"regexp"}, Bind: takes(textParam, textParam).then(bindRLike),
			Doc: "s RLIKE pattern tells whether a Java regular expression matches anywhere in s. The empty pattern matches nothing.",
		},
		Func{
			Name: "regexp_extract", Bind: matches(stringParam, stringParam, implicitParam(types.Int)).optional(1).then(bindRegexpExtract),
			Doc: "regexp_extract(s, pattern[, group]) is a group of the first match, by default group 1, or the empty string for no match.",
		},
		Func{
			Name: "regexp_replace", Bind: matches(stringParam, stringParam, stringParam).then(bindRegexpReplace),
			Doc: "regexp_replace(s, pattern, replacement) replaces every match. In the replacement, $1 is the first group.",
		},
		Func{
			Name: "split", Bind: takes(printedParam, printedParam).then(bindSplit),
			Doc: "split(s, pattern) is an array of the parts of s between the matches of a regular expression.",
		},
		Func{
			Name: "str_to_map", Bind: matches(textParam, textParam, textParam).optional(2).then(bindStrToMap),
			Doc: "str_to_map(s[, between_pairs[, within_pair]]) splits s into a map at two regular expressions, by default a comma and a colon.",
		},
	)
}

func patternArg(c *Call, arg int) *prepared[*javaregex.Regexp] {
	return prepareArg(c, arg, javaregex.Compile)
}

// maxNativePattern keeps a pattern, counted repeats apart, well within what RE2 compiles.
const maxNativePattern = 2000

func bindRLike(c *Call) (Binding, error) {
	if settings.GoogleRegex.Get(c.Settings) {
		return Binding{Result: types.Boolean, DuckDB: "regexp_matches($1, $2) AND ($2 <> '' OR $1 IS NULL)"}, nil
	}
	pattern := patternArg(c, 1)
	if pattern.err != nil {
		return Binding{}, hiveerr.Semantic("%v", pattern.err)
	}
	if pattern.constant {
		if re2 := pattern.form.RE2(); re2 != "" && len(re2) < maxNativePattern {
			return Binding{Result: types.Boolean, DuckDB: "regexp_matches($1, '" + re2 + "')"}, nil
		}
	}
	return Binding{Result: types.Boolean, Kernel: pattern.byRow(
		func(re *javaregex.Regexp, args []*batch.Vector, out *batch.Vector, row int) (err error) {
			if args[1].Strings[row] != "" {
				out.Bools[row], err = re.Match(args[0].Strings[row])
			}
			return err
		})}, nil
}

func bindRegexpExtract(c *Call) (Binding, error) {
	return Binding{Result: types.String, Kernel: patternArg(c, 1).byRow(extractGroup)}, nil
}

func extractGroup(re *javaregex.Regexp, args []*batch.Vector, out *batch.Vector, row int) error {
	s, group := args[0].Strings[row], intOr(args, 2, row, 1)
	var fault error
	err := re.Each(s, func(match []int) bool {
		switch {
		case group < 0 || group > re.Groups():
			fault = fmt.Errorf("regexp_extract: the pattern %.200q has no group %d", args[1].Strings[row], group)
		case match[2*group] < 0:
			out.SetNull(row)
		default:
			out.Strings[row] = s[match[2*group]:match[2*group+1]]
		}
		return false
	})
	if err != nil {
		return err
	}
	return fault
}

// isLiteral reports whether a pattern is constant, and matches only its own text.
func isLiteral(c *Call, pattern *prepared[*javaregex.Regexp]) bool {
	text, _ := c.literalText(pattern.arg)
	return text != "" && pattern.err == nil && pattern.form.Literal() == text
}

func bindRegexpReplace(c *Call) (Binding, error) {
	pattern := patternArg(c, 1)
	if replacement, ok := c.literalText(2); ok && !strings.ContainsAny(replacement, `$\`) && isLiteral(c, pattern) {
		return Binding{Result: types.String, DuckDB: "replace($*)"}, nil
	}
	return Binding{Result: types.String, Kernel: pattern.building(
		func(dst []byte, re *javaregex.Regexp, args []*batch.Vector, row int) ([]byte, error) {
			return re.AppendReplaced(dst, args[0].Strings[row], args[2].Strings[row], maxBuiltText)
		})}, nil
}

func bindSplit(c *Call) (Binding, error) {
	pattern := patternArg(c, 1)
	if pattern.err != nil {
		return Binding{}, hiveerr.Semantic("%v", pattern.err)
	}
	if isLiteral(c, pattern) {
		return Binding{Result: types.Array(types.String), DuckDB: "string_split($*)"}, nil
	}
	return Binding{Result: types.Array(types.String), Kernel: pattern.byRow(
		func(re *javaregex.Regexp, args []*batch.Vector, out *batch.Vector, row int) (err error) {
			parts := out.Children[0]
			parts.Strings, err = re.AppendSplit(parts.Strings, args[0].Strings[row], -1)
			out.Spans[row] = batch.Span{Start: parts.Len, Len: len(parts.Strings) - parts.Len}
			parts.Len = len(parts.Strings)
			return err
		})}, nil
}

// setStrings makes a row of an array of strings.
func setStrings(out *batch.Vector, row int, items []string) {
	start := out.AddEntries(row, len(items)).Start
	copy(out.Children[0].Strings[start:], items)
}

func bindStrToMap(c *Call) (Binding, error) {
	between, within := delimiterArg(c, 1, ","), delimiterArg(c, 2, ":")
	return Binding{Result: types.Map(types.String, types.String), Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		betweenOf, withinOf := between(args), within(args)
		var m mapSplitter
		for row, s := range args[0].Strings {
			if args[0].IsNull(row) {
				continue // Hive gives an empty map.
			}
			var err error
			if m.between, err = betweenOf(row); err != nil {
				return err
			}
			if m.within, err = withinOf(row); err != nil {
				return err
			}
			if err = m.split(s, out, row); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// delimiterArg is prepared.of for a pattern that has a default, which also stands for NULL.
func delimiterArg(c *Call, arg int, fallback string) func([]*batch.Vector) func(int) (*javaregex.Regexp, error) {
	pattern := patternArg(c, arg)
	usual, err := javaregex.Compile(fallback)
	return func(args []*batch.Vector) func(int) (*javaregex.Regexp, error) {
		given := pattern.of(args)
		return func(row int) (*javaregex.Regexp, error) {
			if arg >= len(args) || args[arg].IsNull(row) {
				return usual, err
			}
			return given(row)
		}
	}
}

type mapSplitter struct {
	between, within *javaregex.Regexp
	pairs, pair     []string
	keys            distinctValues
}

func (m *mapSplitter) split(s string, out *batch.Vector, row int) (err error) {
	if m.pairs, err = m.between.AppendSplit(m.pairs[:0], s, 0); err != nil {
		return err
	}
	keys, values := out.Children[0], out.Children[1]
	start := out.AddEntries(row, len(m.pairs)).Start
	m.keys.reset()
	for _, text := range m.pairs {
		if m.pair, err = m.within.AppendSplit(m.pair[:0], text, 2); err != nil {
			return err
		}
		free := start + len(m.keys.values)
		keys.Strings[free] = m.pair[0]
		entry, _ := m.keys.add(keys, free)
		if entry += start; len(m.pair) == 1 {
			values.SetNull(entry)
			continue
		}
		if values.Strings[entry] = m.pair[1]; values.IsNull(entry) {
			values.Nulls[entry] = false
		}
	}
	out.Spans[row].Len = len(m.keys.values)
	return nil
}
