package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"array":         is("array($*)"),
		"map":           makeMap,
		"struct":        func(c *call) string { return pack(c.args...) },
		"named_struct":  namedStruct,
		"create_union":  makeUnion,
		"extract_union": extractUnion,
		"index":         index,
		"size":          func(c *call) string { return either(c.typeOf(0).IsVoid(), "-1", c.sql("size($1)")) },
		"map_keys":      is("coalesce(map_keys($1), array())"),
		"map_values":    is("coalesce(map_values($1), array())"),

		"array_contains":  comparing(is("coalesce(exists($1, #item -> #item = $2), false)")),
		"array_remove":    comparing(is("IF(size($1) > 0 AND $2 IS NULL, NULL, filter($1, #item -> NOT #item <=> $2))")),
		"array_distinct":  comparing(func(c *call) string { return c.distinct(c.args[0], c.Result.Elem()) }),
		"array_union":     comparing(func(c *call) string { return c.distinct(c.sql("concat($*)"), c.Result.Elem()) }),
		"array_intersect": comparing(arraySet("")),
		"array_except":    comparing(arraySet("NOT ")),
		"array_min":       comparing(is("array_min($1)")),
		"array_max":       comparing(is("array_max($1)")),
		"sort_array":      comparing(sortArray),
		"sort_array_by":   comparing(sortArrayBy),
		"array_slice":     is(arraySlice),
		"array_join":      arrayJoin,

		"explode":    explode,
		"posexplode": is("transform($1, (#item, #place) -> " + pack("#place", "#item") + ")"),
		"inline":     is("$1"),
		"stack":      stack,
		"replicate_rows": func(c *call) string {
			return c.sql("array_repeat(" + pack(placeholders(1, len(c.args))...) + ", CAST(greatest($1, 0) AS INT))")
		},
	})
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func makeMap(c *call) string {
	if c.Result.Key().IsFloating() && len(c.args) > 2 {
		for i := 0; i < len(c.args); i += 2 {
			c.args[i] = c.fill("IF(CAST($1 AS STRING) = '-0.0', "+giveUp("A map with the key -0.0")+", $1)", c.args[i])
		}
	}
	return c.sql("map($*)")
}

func namedStruct(c *call) string {
	var values []string
	for pair := range slices.Chunk(c.args, 2) {
		values = append(values, pair[1])
	}
	return pack(values...)
}

func makeUnion(c *call) string {
	alternatives := placeholders(2, len(c.args))
	for i, value := range alternatives {
		alternatives[i] = fmt.Sprintf("IF($1 = %d, %s, NULL)", i, value)
	}
	return c.sql(fmt.Sprintf("CASE WHEN $1 < 0 OR $1 >= %d THEN %s WHEN $1 IS NOT NULL THEN %s END",
		len(alternatives), fail("create_union: there is no alternative for the tag"), packUnion("$1", alternatives)))
}

func extractUnion(c *call) string {
	if tag, ok := c.integer(1); ok {
		return c.args[0] + "." + fieldName(int(tag))
	}
	return c.withoutUnions(c.args[0], c.typeOf(0))
}

func (p *Printer) withoutUnions(sql string, t types.T) string {
	if !t.Contains(types.KindUnion) {
		return sql
	}
	if t.Kind == types.KindUnion {
		t.Kind = types.KindStruct
	}
	return p.rebuild(sql, t, func(part string, i int) string { return p.withoutUnions(part, t.Fields[i].Type) })
}

func index(c *call) string {
	if c.typeOf(0).Kind == types.KindArray {
		return c.sql("get($1, CAST($2 AS INT))")
	}
	return c.sql("element_at($1, $2)")
}

// comparing refuses items that hold maps, which Spark cannot compare.
func comparing(r rule) rule {
	return func(c *call) string {
		if c.typeOf(0).Contains(types.KindMap) {
			return c.unsupportedTypes()
		}
		return r(c)
	}
}

func holdsFloats(t types.T) bool { return t.Contains(types.KindFloat) || t.Contains(types.KindDouble) }

// distinct prints the first of each of an array's equal items. Spark's own function loses the sign of a zero.
func (p *Printer) distinct(array string, item types.T) string {
	if holdsFloats(item) {
		return p.let(array, "filter($1, (#item, #i) -> #i + 1 = IF(#item IS NULL, array_position(transform($1, #x -> #x IS NULL), true), array_position($1, #item)))")
	}
	return "array_distinct(" + array + ")"
}

func arraySet(negation string) rule {
	return func(c *call) string {
		return c.fill("IF($2 IS NULL, NULL, filter($1, #item -> "+negation+"exists($2, #other -> #other <=> #item)))", c.distinct(c.args[0], c.Result.Elem()), c.args[1])
	}
}

// sortedBy prints an array in the stable order of some keys. Each key is what follows an item to read it, such as .f0.
func (p *Printer) sortedBy(array string, keys []string, orders []function.Order) string {
	var arms []string
	for i, key := range keys {
		a, b := "#a"+key, "#b"+key
		less := either(orders[i].Descending, b+" < "+a, a+" < "+b)
		arms = append(arms, "NOT "+a+" <=> "+b, "IF(coalesce("+less+", "+either(orders[i].NullsFirst, a, b)+" IS NULL), -1, 1)")
	}
	return p.fill("array_sort($1, (#a, #b) -> "+branches(append(arms, "0"))+")", array)
}

func sortArray(c *call) string {
	if holdsFloats(c.Result) {
		return c.sortedBy(c.args[0], []string{""}, []function.Order{{NullsFirst: true}})
	}
	return c.sql("sort_array($1)")
}

func sortArrayBy(c *call) string {
	var keys []string
	order := function.Order{NullsFirst: true}
	for arg := 1; arg < len(c.args); arg++ {
		name, ok := c.text(arg)
		switch word := strings.ToLower(strings.TrimSpace(name)); {
		case !ok:
			return c.unsupported("with names that are not constant")
		case arg > 1 && arg == len(c.args)-1 && (word == "asc" || word == "desc"):
			order = function.Order{Descending: word == "desc", NullsFirst: word == "asc"}
		default:
			keys = append(keys, "."+fieldName(c.Result.Elem().FieldIndex(name)))
		}
	}
	return c.sortedBy(c.args[0], keys, slices.Repeat([]function.Order{order}, len(keys)))
}

var arraySlice = "CASE WHEN NOT " + allPresent(3) + " THEN NULL WHEN size($1) = 0 THEN $1 WHEN $2 < 0 OR $3 < 0 THEN " +
	fail("array_slice takes no negative position or length") +
	" WHEN $3 > size($1) - $2 THEN array() ELSE slice($1, CAST($2 AS INT) + 1, CAST($3 AS INT)) END"

func arrayJoin(c *call) string {
	item := c.variable()
	text := "coalesce(" + c.objectText(item, c.typeOf(0).Elem()) + ", $3)"
	return c.fill("IF(size($1) = 0, NULL, array_join(transform($1, "+item+" -> "+text+"), $2))", append(c.args, "NULL")[:3]...)
}

func explode(c *call) string {
	if c.typeOf(0).Kind == types.KindMap {
		return c.sql("map_entries($1)")
	}
	return c.sql("arrays_zip($1)")
}

func stack(c *call) string {
	height, _ := c.integer(0)
	columns := c.Result.Elem().Fields
	rows := make([]string, height)
	for row := range rows {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = cast("NULL", column.Type)
			if arg := 1 + row*len(columns) + i; arg < len(c.args) {
				cells[i] = c.args[arg]
			}
		}
		rows[row] = pack(cells...)
	}
	return "array(" + list(rows) + ")"
}
