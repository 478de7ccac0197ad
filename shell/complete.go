package shell

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
)

var keywords = strings.Fields(`add all alter analyze and array as asc between bigint binary boolean buckets by cascade case
	cast char cluster clustered column columns comment compute create cross cube database databases date decimal delete
	delimited desc describe directory distinct distribute double drop else end except exists explain export extended
	external false fields float format formatted from full function functions group grouping having if import in inner
	inpath insert int intersect interval into is join lateral left like limit load local location map merge msck not null
	on or orc order outer over overwrite parquet partition partitioned partitions rename repair reset right rlike rollup
	row select semi serde set show smallint sort source statistics stored string struct table tables tblproperties
	temporary terminated textfile then timestamp tinyint true truncate union update use using values varchar view when
	where window with`)

var (
	// typing splits the text before the cursor: the word before, a qualifier, and the start of the word in hand.
	typing    = regexp.MustCompile(`(?:(\w+)\s+)?(?:(\w+)\.)?(\w*)$`)
	tableUse  = regexp.MustCompile(`(?i)(?:\b(?:from|join|into|table|update)\s+|,\s*)(?:table\s+)?((?:\w+\.)?\w+)`)
	nextAlias = regexp.MustCompile(`(?i)^\s+(?:as\s+)?(\w+)`)
)

// A completer suggests words. It asks the session for each list of names once.
type completer struct {
	shell *Shell
	known map[string][]string // by statement
}

func (c *completer) names(ctx context.Context, statement string) []string {
	if _, asked := c.known[statement]; !asked {
		c.known[statement], _ = c.shell.ask(ctx, statement) // What does not exist has no names.
	}
	return c.known[statement]
}

// complete returns the start of the word at the cursor, and the words that it could become.
func (c *completer) complete(ctx context.Context, text string, cursor int) (prefix string, words []string) {
	parts := typing.FindStringSubmatch(text[:cursor])
	previous, qualifier, prefix := strings.ToLower(parts[1]), strings.ToLower(parts[2]), parts[3]
	wantsTable := slices.Contains([]string{"from", "join", "into", "table", "update", "describe", "formatted", "partitions"}, previous)
	switch {
	case qualifier != "" && slices.Contains(c.names(ctx, "SHOW DATABASES"), qualifier):
		words = c.names(ctx, "SHOW TABLES IN "+syntax.QuoteName(qualifier))
	case qualifier != "":
		words = c.columns(ctx, text, qualifier)
	case previous == "use" || previous == "database":
		words = c.names(ctx, "SHOW DATABASES")
	case wantsTable:
		words = slices.Concat(c.names(ctx, "SHOW TABLES"), c.names(ctx, "SHOW DATABASES"))
	default:
		words = slices.Concat(c.columns(ctx, text, ""), keywords, c.names(ctx, "SHOW FUNCTIONS"))
	}
	var matching []string
	for _, word := range words {
		if rest, ok := strings.CutPrefix(word, strings.ToLower(prefix)); ok && word != "" {
			if prefix != strings.ToLower(prefix) && prefix == strings.ToUpper(prefix) {
				rest = strings.ToUpper(rest)
			}
			matching = append(matching, prefix+rest)
		}
	}
	slices.Sort(matching)
	return prefix, slices.Compact(matching)
}

// columns lists those of the tables that the text names, or of the one that goes by a qualifier.
func (c *completer) columns(ctx context.Context, text, qualifier string) (columns []string) {
	text = strings.ToLower(text)
	for _, at := range tableUse.FindAllStringSubmatchIndex(text, -1) {
		path := strings.Split(text[at[2]:at[3]], ".")
		name, alias := path[len(path)-1], nextAlias.FindStringSubmatch(text[at[3]:])
		if qualifier != "" && qualifier != name && (alias == nil || qualifier != alias[1]) {
			continue
		}
		if len(path) == 1 && slices.Contains(c.names(ctx, "SHOW TABLES"), name) || len(path) == 2 && slices.Contains(c.names(ctx, "SHOW DATABASES"), path[0]) {
			columns = append(columns, c.names(ctx, "SHOW COLUMNS IN `"+strings.Join(path, "`.`")+"`")...)
		}
	}
	return columns
}
