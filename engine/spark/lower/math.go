package lower

import (
	"github.com/skepdb/skep/types"
)

func init() {
	for _, name := range []string{
		"exp", "ln", "log10", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "cbrt", "power", "factorial",
		"floor", "ceil", "shiftleft", "shiftright", "shiftrightunsigned",
	} {
		register(map[string]rule{name: is(name + "($*)")})
	}
	register(map[string]rule{
		"sqrt":          is("IF($1 >= 0, sqrt($1), NULL)"),
		"log2":          is("ln($1) / ln(2)"),
		"log":           logarithm,
		"abs":           absolute,
		"asin":          is("IF(abs($1) <= 1 OR isnan($1), asin($1), NULL)"),
		"acos":          is("IF(abs($1) <= 1 OR isnan($1), acos($1), NULL)"),
		"degrees":       is("$1 * 180 / pi()"),
		"radians":       is("$1 / 180 * pi()"),
		"sign":          is("IF(isnan(CAST($1 AS DOUBLE)), -1, signum($1) + 0)"),
		"greatest":      outermost,
		"least":         outermost,
		"width_bucket":  widthBucket,
		"format_number": formatNumber,
		"rand":          random,
		"&":             is("$1 & $2"),
		"|":             is("$1 | $2"),
		"^":             is("$1 ^ $2"),
		"~":             is("~$1"),
	})
}

func logarithm(c *call) string {
	if len(c.args) == 1 {
		return c.sql("ln($1)")
	}
	return c.sql("IF($1 > 1, ln($2) / ln($1), NULL)")
}

func outermost(c *call) string {
	return c.sql("IF(" + allPresent(len(c.args)) + ", " + c.Name + "($*), NULL)")
}

func random(c *call) string {
	if len(c.args) > 0 {
		return c.unsupported("with a seed")
	}
	return "rand()"
}

func widthBucket(c *call) string {
	const mostDigits = 26 // that leave room for a difference times an int
	t := c.typeOf(0)
	share := "CAST($4 AS DECIMAL(10,0)) * ($1 - $2) DIV ($3 - $2) + 1"
	below := "IF($3 > $2, $1 < $2, $1 > $2)"
	switch {
	case t.IsFloating():
		share = "CAST(" + cast("("+cast("$4", t)+" * ($1 - $2)) / ($3 - $2)", t) + " + " + cast("1", t) + " AS INT)"
		below += " OR isnan($1)"
	case t.IsInteger():
		for i := range 3 {
			c.args[i] = cast(c.args[i], types.Decimal(19, 0))
		}
	case t.Precision > mostDigits:
		return c.unsupportedTypes()
	}
	return c.sql("CASE WHEN NOT " + allPresent(4) + " THEN NULL WHEN $4 <= 0 THEN " + fail("numBuckets in width_bucket function must be above 0") +
		" WHEN $2 = $3 THEN " + fail("maxValue cannot be equal to minValue in width_bucket function") +
		" WHEN " + below + " THEN 0 WHEN IF($3 > $2, $1 >= $3, $1 <= $3) THEN $4 + 1 ELSE " + share + " END")
}

// formatNumber spells NaN as Java 8 does.
func formatNumber(c *call) string {
	if c.typeOf(0).IsVoid() || c.typeOf(1).IsVoid() {
		return "NULL"
	}
	template := "format_number($*)"
	if !c.typeOf(1).IsText() {
		template = "format_number($1, CAST($2 AS INT))"
	} else if pattern, ok := c.text(1); ok && pattern == "" {
		return c.unsupported("with an empty pattern")
	}
	if c.typeOf(0).IsFloating() {
		template = "IF(isnan($1) AND $2 IS NOT NULL, '\uFFFD', " + template + ")"
	}
	if !c.typeOf(1).IsText() {
		template = "CASE WHEN $1 IS NULL THEN NULL WHEN $2 < 0 THEN " + fail("argument 2 of format_number must be >= 0") +
			" WHEN $2 > 340 THEN " + giveUp("The function format_number to more than 340 places") + " ELSE " + template + " END"
	}
	return c.sql(template)
}
