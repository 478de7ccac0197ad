package lower

import (
	"fmt"

	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/xmlpath"
)

func init() {
	register(map[string]rule{
		"rlike":           rlike,
		"regexp_extract":  func(c *call) string { return c.fill("hive_regexp_extract($*)", append(c.args, "1")[:3]...) },
		"regexp_replace":  is("regexp_replace($*)"),
		"split":           is(split("$1", "$2", -1)),
		"str_to_map":      strToMap,
		"get_json_object": is("hive_get_json_object($*)"),
		"json_tuple":      tuple(jsonMember),
		"parse_url":       parseURL,
		"parse_url_tuple": tuple(urlPartOrParameter),
		"xpath":           xpath("IF($1 = '', array(), filter(xpath($*), #text -> #text IS NOT NULL))"),
	})
	for _, kind := range []string{"string", "boolean", "short", "int", "long", "float", "double"} {
		register(map[string]rule{"xpath_" + kind: xpath("IF($1 = '', NULL, xpath_" + kind + "($*))")})
	}
}

func rlike(c *call) string {
	if settings.GoogleRegex.Get(c.Env.Settings) {
		return c.unsupported("with %s", settings.GoogleRegex.Name)
	}
	if pattern, _ := c.text(1); pattern != "" {
		return c.sql("$1 RLIKE $2")
	}
	return c.sql("IF($2 = '' AND $1 IS NOT NULL, false, $1 RLIKE $2)")
}

// split is Java's, from which Spark's differs for the empty pattern.
func split(text, pattern string, limit int) string {
	return fmt.Sprintf("split(%s, IF(%s = '', '(?:)', %[2]s), %d)", text, pattern, limit)
}

func strToMap(c *call) string {
	args := append(c.args, "NULL", "NULL")
	between, within := "coalesce("+args[1]+", ',')", "coalesce("+args[2]+", ':')"
	// Java drops the empty pairs at the end, unless nothing was split.
	pairs := c.let(c.fill(split("$1", "$2", -1), args[0], between),
		"IF(size($1) = 1, $1, slice($1, 1, coalesce(array_max(transform($1, (#pair, #i) -> IF(#pair = '', 0, #i + 1))), 0)))")
	return c.fill("coalesce(map_from_entries(transform(transform($1, #pair -> "+split("#pair", "$2", 2)+"), #kv -> struct(#kv[0], get(#kv, 1)))), map())", pairs, within)
}

// tuple prints a table function that gives one row, with a column for each argument after the first.
func tuple(column func(c *call, whole, key string) string) rule {
	return func(c *call) string {
		columns := placeholders(2, len(c.args))
		for i, key := range columns {
			columns[i] = column(c, "$1", key)
		}
		return c.sql("array(" + pack(columns...) + ")")
	}
}

// jsonMember reads a key that no path can spell from the document as Hive prints it again.
func jsonMember(c *call, document, key string) string {
	member := "element_at(from_json(hive_get_json_object(" + document + ", " + Quote("$") + "), 'MAP<STRING, STRING>'), " + key + ")"
	member = c.let(member, "IF("+starts("$1", `[{\[].*\\uD`)+", "+giveUp("An object or array with a character beyond U+FFFF, under such a key of json_tuple,")+", $1)")
	return "IF(" + matches(key, `[\w:\s-]+`) + ", hive_get_json_object(" + document + ", " + Quote("$.") + " || " + key + "), " + member + ")"
}

// urlPart takes only the protocols that Hive's Java knows: Spark's knows those of file systems too.
func urlPart(url, part string) string {
	protocol := func(names string) string { return starts(url, `(?i)`+blanks+`(?:url:)?(?:`+names+`):`) }
	return "CASE WHEN " + protocol("https?|ftp|file") + " THEN hive_parse_url(" + url + ", " + part + ") WHEN " +
		protocol("netdoc|mailto|jar") + " THEN " + giveUp("A URL of the protocol jar, mailto or netdoc") + " END"
}

func (c *call) urlParameter(url, key string) string {
	return c.fill("substring(get(filter(split($1, '&', -1), #pair -> startswith(#pair, $2 || '=')), 0), length($2) + 2)", urlPart(url, "'QUERY'"), key)
}

func parseURL(c *call) string {
	if len(c.args) == 2 {
		return c.sql(urlPart("$1", "$2"))
	}
	return c.sql("IF($2 = 'QUERY', " + c.urlParameter("$1", "$3") + ", NULL)")
}

func urlPartOrParameter(c *call, url, part string) string {
	return "IF(startswith(" + part + ", 'QUERY:'), " + c.urlParameter(url, "substring("+part+", 7)") + ", " + urlPart(url, part) + ")"
}

func xpath(template string) rule {
	return func(c *call) string {
		path, ok := c.text(1)
		if !ok && !c.isNull(1) {
			return c.unsupported("with a path that is not constant")
		}
		if _, err := xmlpath.Compile(path); err != nil {
			return either(c.Result.IsPrimitive(), "NULL", c.sql("IF("+allPresent(2)+", array(), NULL)"))
		}
		return c.sql(template)
	}
}
