package lower

import (
	"fmt"
	"math"
	"strings"

	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"concat":          is("concat($*)"),
		"concat_ws":       concatWS,
		"lpad":            is("IF($3 = '' OR $2 < 0, NULL, lpad($*))"),
		"rpad":            is("IF($3 = '' OR $2 < 0, NULL, rpad($*))"),
		"repeat":          is("repeat($*)"),
		"space":           is("repeat(' ', $1)"),
		"reverse":         is("reverse($1)"),
		"replace":         is("IF($2 = '', concat($3, array_join(split($1, ''), $3), IF($1 = '', '', $3)), replace($*))"),
		"translate":       is("IF(contains($3, " + Quote("\x00") + "), " + giveUp("The function translate into the character 0") + ", translate($*))"),
		"quote":           is("concat(" + Quote("'") + ", replace($1, " + Quote("'") + ", " + Quote(`\'`) + "), " + Quote("'") + ")"),
		"elt":             is("elt($*)"),
		"upper":           letterCase("upper"),
		"lower":           letterCase("lower"),
		"initcap":         is(capitalized),
		"length":          length,
		"octet_length":    is("octet_length($1)"),
		"substr":          substr,
		"substring_index": is(substringIndex),
		"trim":            trim("BOTH"),
		"ltrim":           trim("LEADING"),
		"rtrim":           trim("TRAILING"),
		"like":            func(c *call) string { return c.sql(c.like(1)) },
		"likeany":         likeSeveral("OR"),
		"likeall":         likeSeveral("AND"),
		"instr":           instr,
		"locate":          locate,
		"field":           fieldOrPosition,
		"find_in_set":     is("array_position(split($2, ',', -1), $1)"),
		"levenshtein":     is("levenshtein($*)"),
		"soundex":         soundex,
		"sentences":       is("sentences($1)"),
		"printf":          printf,
	})
}

var capitalized = "array_join(transform(split(lower($1), " + Quote(`(?<=[\t-\r\x1c- ])`) + ", -1), #word -> " +
	"IF(length(initcap(left(#word, 1))) = 1, initcap(left(#word, 1)) || substring(#word, 2), #word)), '')"

// substringIndex stops, as Hive does, at the first argument that decides. From the right it drops only the first
// character of the separator.
const substringIndex = "CASE WHEN $1 IS NULL THEN NULL WHEN $1 = '' OR $2 = '' THEN '' WHEN $3 >= 0 THEN substring_index($*) " +
	"WHEN $2 IS NOT NULL AND ($3 < -2147483647 OR substring_index($*) = $1) THEN $1 ELSE substring($2, 2) || substring_index($*) END"

func concatWS(c *call) string {
	parts := placeholders(1, len(c.args))
	for i := range parts {
		if t := c.typeOf(i); t.Kind == types.KindArray {
			parts[i] = "array_join(transform(" + parts[i] + ", #item -> " + padded("CAST(#item AS STRING)", t.Elem()) + "), $1, 'null')"
		}
	}
	return c.sql("concat_ws(" + list(parts) + ")")
}

func letterCase(name string) rule {
	return func(c *call) string {
		if c.Result.Length > 0 {
			return fmt.Sprintf("substring(%s(%s), 1, %d)", name, c.args[0], c.Result.Length)
		}
		return name + "(" + c.args[0] + ")"
	}
}

func length(c *call) string {
	if c.typeOf(0).Kind == types.KindBinary && c.Kernel != nil { // char_length counts the bytes that start a character.
		return c.sql("length(regexp_replace(decode($1, 'ISO-8859-1'), " + Quote(`[\x80-\xbf]`) + ", ''))")
	}
	return c.sql("length($1)")
}

func substr(c *call) string {
	args := c.args
	start, knownStart := c.integer(1)
	n, knownLength := c.integer(2)
	if len(args) == 2 {
		args, n, knownLength = append(args, "2147483647L"), math.MaxInt32, true
	}
	if knownStart && knownLength && min(start, n) >= 0 && max(start, n) <= math.MaxInt32 {
		return fmt.Sprintf("substring(%s, %d, %d)", args[0], start, n)
	}
	return c.fill("IF($2 <> CAST($2 AS INT) OR $3 <> CAST($3 AS INT), NULL, "+
		"substring($1, CAST($2 AS INT), CAST($3 AS INT) * IF(-$2 > length($1) OR $3 < 0, 0, 1)))", args...)
}

func trim(side string) rule {
	return func(c *call) string {
		if len(c.args) == 1 {
			return c.sql("trim(" + side + " FROM $1)")
		}
		return c.sql("trim(" + side + " $2 FROM $1)")
	}
}

// like is the template that matches the first argument against another.
func (c *call) like(arg int) string {
	if pattern, ok := c.text(arg); ok && !strings.Contains(pattern, `\`) {
		return fmt.Sprintf("($1 LIKE $%d)", arg+1)
	}
	// In Hive a backslash escapes only _ and %, and stands for itself elsewhere.
	return fmt.Sprintf("($1 LIKE regexp_replace($%d, %s, %s))", arg+1, Quote(`\\(?![_%])`), Quote(`\\\\`))
}

func likeSeveral(connective string) rule {
	return func(c *call) string {
		var tests []string
		for arg := 1; arg < len(c.args); arg++ {
			tests = append(tests, c.like(arg))
		}
		return c.sql("IF(" + allPresent(len(c.args)) + ", " + balanced(tests, connective) + ", NULL)")
	}
}

func instr(c *call) string {
	if part, _ := c.text(1); part != "" && len(c.args) == 2 {
		return c.sql("instr($*)")
	}
	args := append(c.args, "1", "1")[:4]
	const (
		ahead  = "CAST($3 AS BIGINT) + $4 - 1"
		behind = "length($1) + CAST($3 AS BIGINT) - $4 + 2"
	)
	return c.fill("CASE WHEN NOT "+allPresent(4)+" OR $4 <= 0 THEN NULL WHEN $3 = 0 OR abs(CAST($3 AS BIGINT)) > length($1) THEN 0 WHEN $2 <> '' THEN instr($*) "+
		"WHEN $3 < 0 THEN greatest("+behind+", 0) WHEN "+ahead+" <= length($1) THEN "+ahead+" ELSE 0 END", args...)
}

func locate(c *call) string {
	if len(c.args) == 2 {
		return c.sql("instr($2, $1)")
	}
	return c.sql("CASE WHEN $1 IS NULL OR $2 IS NULL THEN NULL WHEN $3 IS NULL OR $3 < 1 OR $3 > octet_length($2) + 1 THEN 0 " +
		"WHEN $1 = '' THEN 1 ELSE locate($*) END")
}

// fieldOrPosition prints the reading of a struct's field, or the function of the same name.
func fieldOrPosition(c *call) string {
	if c.Variant != "" {
		return c.args[0] + ".f" + c.Variant
	}
	var arms []string
	for arg := 1; arg < len(c.args); arg++ {
		if a, b := c.typeOf(0), c.typeOf(arg); a.Kind == b.Kind {
			test := fmt.Sprint("$1 = $", arg+1)
			if a.Kind == types.KindDecimal {
				test = c.substitute(compareWideDecimals("=", a, b), []string{"$1", fmt.Sprint("$", arg+1)})
			}
			arms = append(arms, test, fmt.Sprint(arg))
		}
	}
	if len(arms) == 0 {
		return "0"
	}
	return c.sql(branches(append(arms, "0")))
}

// soundex codes the ASCII letters that start a word. It is NULL if another letter comes before the code is whole.
func soundex(c *call) string {
	word := captured("$1", `([A-Z]*)`, "1")
	codes := "translate(left(" + word + ", 1) || translate(substring(" + word + ", 2), 'HW', ''), 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '01230120022455012623010202')"
	digits := "replace(substring(regexp_replace(" + codes + ", " + Quote(`(.)\1+`) + ", " + Quote("$1") + "), 2), '0', '')"
	return c.let("regexp_replace(upper("+c.args[0]+"), "+Quote(`\P{L}`)+", '')",
		"CASE WHEN $1 = '' THEN '' WHEN "+word+" = $1 OR length("+digits+") >= 3 THEN rpad(left($1, 1) || "+digits+", 4, '0') END")
}

// printf hands Java's formatter the objects that Hive does.
func printf(c *call) string {
	args := []string{c.sql("IF($1 RLIKE " + Quote(`(?<!%)(?:%%)*%[^a-zA-Z%]*[tThH]`) + ", " + giveUp("The function printf with %t or %h") + ", $1)")}
	for arg := 1; arg < len(c.args); arg++ {
		switch sql, t := c.args[arg], c.typeOf(arg); {
		case t.Kind == types.KindDecimal:
			args = append(args, cast(sql, types.Double))
		case t.IsNumeric() || t.Kind == types.KindBoolean:
			args = append(args, sql)
		default:
			args = append(args, c.objectText(sql, t))
		}
	}
	return "format_string(" + list(args) + ")"
}

// objectText prints what Java's toString gives for Hive's object for a value, or NULL for none.
func (p *Printer) objectText(sql string, t types.T) string {
	part := func(sql string, i int) string { return "coalesce(" + p.objectText(sql, t.Fields[i].Type) + ", 'null')" }
	switch t.Kind {
	case types.KindChar:
		return padded(sql, t)
	case types.KindBoolean:
		return cast(sql, types.String)
	case types.KindBinary:
		return "regexp_replace(lower(hex(" + sql + ")), '..(?=.)', " + Quote("$0 ") + ")"
	case types.KindDecimal:
		return "regexp_replace(" + p.toText(sql, t) + ", " + Quote(`\.0*$|(\.\d*[1-9])0+$`) + ", " + Quote("$1") + ")"
	case types.KindArray:
		return "concat('[', array_join(" + p.rebuild(sql, t, part) + ", ', '), ']')"
	case types.KindMap, types.KindStruct, types.KindUnion:
		return p.refuse("Printing a %s as Java does", t.Kind)
	default:
		return p.toText(sql, t)
	}
}
