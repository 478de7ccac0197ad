package lower

import (
	"fmt"
	"unicode"

	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/serde"
)

func inPattern(b byte) string { return fmt.Sprintf(`\x%02x`, b) }

// Cut prints the array of a text's parts at a level of nesting. With a count, only that many are right;
// last says that the last of them is the row's or struct's own last.
func Cut(sql string, rules serde.Rules, level, count int, last bool) string {
	separator := rules.Separators[level]
	if rules.Escaped {
		parts := fmt.Sprintf(`(?s)%s((?:[^%[1]s%s]++|%[2]s.?)*+)`, inPattern(separator), inPattern(rules.Escape))
		return "regexp_extract_all(concat(" + Quote(string(rune(separator))) + ", " + sql + "), " + Quote(parts) + ", 1)"
	}
	if count == 0 {
		count = -1
	} else if !last || !rules.TakesRest {
		count++
	}
	// Java splits by one character, or one that a backslash quotes, without a regular expression.
	pattern := string(rune(separator))
	if !unicode.IsLetter(rune(separator)) && !unicode.IsDigit(rune(separator)) {
		pattern = `\` + pattern
	}
	return fmt.Sprintf("split(%s, %s, %d)", sql, Quote(pattern), count)
}

// FromCell prints the value that LazySimpleSerDe reads from one of the parts that Cut gave of a line.
func (p *Printer) FromCell(cells string, index int, t types.T, rules serde.Rules) string {
	return p.fromCell(fmt.Sprintf("get(%s, %d)", cells, index), t, rules, 1)
}

func (p *Printer) fromCell(cell string, t types.T, rules serde.Rules, level int) string {
	cell = "IF(" + cell + " = " + Quote(rules.Null) + ", NULL, " + cell + ")"
	if t.IsText() && rules.Escaped {
		cell = unescaped(cell, rules.Escape)
	}
	if t.IsPrimitive() {
		return p.ParseField(cell, t)
	}
	text, part := p.variable(), p.variable()
	entries := "IF(" + text + " = '', CAST(array() AS ARRAY<STRING>), " + Cut(text, rules, level, 0, false) + ")"
	var value string
	switch t.Kind {
	case types.KindArray:
		value = "transform(" + entries + ", " + part + " -> " + p.fromCell(part, t.Elem(), rules, level+1) + ")"
	case types.KindMap:
		key, rest := cutOnce(part, rules, level+1)
		pair := pack(p.fromCell(key, t.Key(), rules, level+2), p.fromCell(rest, t.Value(), rules, level+2))
		// Of equal keys the first counts, and a NULL key does not.
		value = p.fill("transform(array($1), #all -> map_from_entries(filter(#all, (#entry, #i) -> array_position(#all.f0, #entry.f0) = #i + 1)))[0]",
			"transform("+entries+", "+part+" -> "+pair+")")
	case types.KindStruct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = p.fromCell(fmt.Sprintf("get(%s, %d)", part, i), field.Type, rules, level+1)
		}
		value = "transform(array(" + Cut(text, rules, level, len(fields), true) + "), " + part + " -> " + pack(fields...) + ")[0]"
	default:
		tag, rest := cutOnce(text, rules, level)
		alternatives := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			alternatives[i] = fmt.Sprintf("IF(%s = %d, %s, NULL)", part, i, p.fromCell(rest, field.Type, rules, level+1))
		}
		value = fmt.Sprintf("transform(array(%s), %s -> IF(%s IS NOT NULL AND %[2]s BETWEEN 0 AND %[4]d, %s, NULL))[0]",
			p.ParseField(tag, types.TinyInt), part, rest, len(t.Fields)-1, packUnion(part, alternatives))
	}
	return cast("transform(array("+cell+"), "+text+" -> IF("+text+" IS NULL, NULL, "+value+"))[0]", t)
}

// cutOnce prints what comes before the first separator of a level, and what follows it, or NULL if there is none.
func cutOnce(sql string, rules serde.Rules, level int) (before, after string) {
	rules.TakesRest = true
	parts := Cut(sql, rules, level, 2, true)
	before, after = "get("+parts+", 0)", "get("+parts+", 1)"
	if rules.Escaped {
		after = "IF(" + after + " IS NULL, NULL, substring(" + sql + ", length(" + before + ") + 2))"
	}
	return before, after
}

func unescaped(sql string, escape byte) string {
	for _, letter := range [][2]string{{"n", "\n"}, {"r", "\r"}} {
		pattern := fmt.Sprintf(`(?s)\G((?:[^%s]++|%[1]s[^%s])*+)%[1]s%[2]s`, inPattern(escape), letter[0])
		sql = "regexp_replace(" + sql + ", " + Quote(pattern) + ", " + Quote("$1"+letter[1]) + ")"
	}
	return "regexp_replace(" + sql + ", " + Quote(`(?s)`+inPattern(escape)+`(.)`) + ", " + Quote("$1") + ")"
}
