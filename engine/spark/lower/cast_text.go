package lower

import (
	"time"

	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
)

// blanks matches what Java's String.trim removes.
const blanks = `[\x00- ]*`

// matches prints whether a Java pattern matches the whole of a text.
func matches(sql, pattern string) string { return starts(sql, `(?:`+pattern+`)\z`) }

// starts prints whether a Java pattern matches the start of a text.
func starts(sql, pattern string) string { return sql + " RLIKE " + Quote(`(?s)\A(?:`+pattern+`)`) }

// captured prints a group of a Java pattern that matches the start of a text, or the empty string.
func captured(sql, pattern, group string) string {
	return "regexp_extract(" + sql + ", " + Quote(`(?s)\A`+pattern) + ", " + group + ")"
}

func trimmed(sql string) string {
	return "regexp_replace(" + sql + ", " + Quote(`\A[\x00- ]+|[\x00- ]+\z`) + ", '')"
}

// fromText leaves to Spark's cast only the texts that it reads as Hive does. Plain numbers pass without a pattern.
func (p *Printer) fromText(sql string, to types.T) string {
	switch to.Kind {
	case types.KindBoolean:
		return "(lower(" + sql + ") NOT IN ('', '0', 'false', 'off', 'no'))"
	case types.KindFloat, types.KindDouble:
		return p.fill("IF(right($1, 1) BETWEEN '0' AND '9' OR "+matches("$1", blanks+`[+-]?(?:[0-9.].*|NaN|Infinity)`+blanks)+", $1, NULL)", sql)
	case types.KindDecimal:
		const exponent = `(?:[eE][+-]?0*\d\d?)?`
		const plain = "length($1) = octet_length($1) AND NOT contains($1, 'e') AND NOT contains($1, 'E')"
		return p.fill("CASE WHEN "+plain+" THEN $1 WHEN "+matches("$1", blanks+`[+-]?(?:0+\.?0*|\.0+)`+exponent+blanks)+" THEN '0' WHEN "+
			matches("$1", blanks+`[+-]?[0-9.]+`+exponent+blanks)+" THEN $1 END", sql)
	case types.KindDate:
		return p.fill("IF("+matches("$1", plainDate)+", CAST($1 AS DATE), CAST("+p.parseTimestamp("$1")+" AS DATE))", sql)
	case types.KindTimestamp:
		return p.fill("IF("+matches("$1", plainTimestamp)+", "+cast("$1", to)+", "+p.parseTimestamp("$1")+")", sql)
	case types.KindTimestampTZ:
		return p.parseInstant(sql)
	case types.KindIntervalYearMonth:
		return p.parseYearMonth(sql)
	case types.KindIntervalDayTime:
		return p.parseDayTime(sql)
	default:
		const plain = "left($1, 1) >= '-' AND left($1, 1) <= '9' AND right($1, 1) >= '0' AND right($1, 1) <= '9'"
		return p.fill("CASE WHEN "+plain+" THEN $1 WHEN "+matches("$1", ` *[+-]\.\d* *| *\.\d+ *`)+" THEN '0' WHEN "+matches("$1", ` *[+-]?\d+(?:\.\d*)? *`)+" THEN $1 END", sql)
	}
}

// The parts of a date and time in text.
const (
	paddedDate  = `(?!-0+-)(-?\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`
	paddedClock = `(?:[01]\d|2[0-3]):[0-5]\d`
	looseClock  = `(?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:\.\d+)?`
	isoClock    = paddedClock + `(?::[0-5]\d(?:\.\d+)?)?`
	// Spark's cast reads these two as Hive does.
	plainDate      = `\d{4}-\d\d-\d\d`
	plainTimestamp = plainDate + " " + paddedClock + `:[0-5]\d(?:\.\d{1,9})?`
	// zonedTime has the year, month, day, clock and zone as its groups.
	zonedTime = paddedDate + `(?:[ T](?=\d)(` + paddedClock + `:[0-5]\d(?:\.\d++)?+)|(?![ T]\d)) ?+(.*)`
)

func dateOf(sql, pattern string) string {
	return "make_date(" + numberIn(sql, pattern, "1") + ", " + numberIn(sql, pattern, "2") + ", " + numberIn(sql, pattern, "3") + ")"
}

func numberIn(sql, pattern, group string) string {
	return cast(captured(sql, pattern, group), types.Int)
}

// parseDate prints the date that starts a text, as convert.ParseDate reads it.
func (p *Printer) parseDate(sql string) string {
	return p.fill(dateOf("$1", blanks+`(?!-0+-)(-?\d{1,4})-(\d\d?)-(\d\d?)(?!\d)`), sql)
}

func atClock(date, clock string) string {
	return cast("concat(CAST("+date+" AS STRING), ' ', "+clock+")", types.Timestamp)
}

const looseDate = `(?!-0+-)(-?\d{1,10})-(\d\d?)-(\d\d?)`

var longYear = giveUp("A year of six digits or more")

// wholeTimestamp is the branches of a CASE that read a date and a time from $1.
var wholeTimestamp = " WHEN " + starts("$1", `-?0*[1-9]\d{5,8}-\d\d?-\d\d?[ Tt]\d`) + " THEN " + longYear +
	" WHEN " + matches("$1", looseDate+`(?: `+looseClock+`|[Tt]`+isoClock+`)`) + " THEN " + atClock(dateOf("$1", looseDate), captured("$1", `[-\d]+.(.*)`, "1"))

// parseTimestamp follows convert.ParseTimestamp.
func (p *Printer) parseTimestamp(sql string) string {
	today := Quote(p.Env.Now.In(timezone.System()).Format(time.DateOnly))
	whole := "CASE" + wholeTimestamp +
		" WHEN " + matches("$1", isoClock) + " AND length($1) <> 10 THEN " + atClock(today, "$1") +
		" WHEN length($1) > 10 AND " + p.namedZone("$1") + " IS NOT NULL THEN " + p.zonedWall("$1") +
		" ELSE " + cast(p.parseDate("$1"), types.Timestamp) + " END"
	return p.let(trimmed(sql), whole)
}

// let prints a template of one argument, which is computed once.
func (p *Printer) let(value, template string) string {
	variable := p.variable()
	return "transform(array(" + value + "), " + variable + " -> " + p.substitute(template, []string{variable}) + ")[0]"
}

// zonedWall prints the clock of a text that matches zonedTime. A day past its month's end counts as the last.
func (p *Printer) zonedWall(sql string) string {
	day := p.fill("least(date_add($1, $2 - 1), last_day($1))",
		"make_date("+numberIn(sql, paddedDate, "1")+", "+numberIn(sql, paddedDate, "2")+", 1)", numberIn(sql, paddedDate, "3"))
	return atClock(day, "coalesce(nullif("+captured(sql, zonedTime, "4")+", ''), '00:00:00')")
}

// namedZone prints the zone that ends a text which matches zonedTime, or NULL if it names none.
func (p *Printer) namedZone(sql string) string {
	id := "regexp_replace(" + captured(sql, zonedTime, "5") + ", " + Quote(`\A([^+-]*[+-])(?=.:)`) + ", " + Quote("$1\\0") + ")"
	const shortID = `(?:[ABCEHIJMNPSV][A-Z]T)\z`
	const form = `(?:UTC|GMT|UT)?[+-]\d\d:\d\d(?::\d\d)?|CET|EET|MET|(?!` + shortID + `)` + regionForm
	return p.let(id, "IF("+matches("$1", form)+" AND "+isZone("$1")+", $1, NULL)")
}

const regionForm = `[A-Z]\w*(?:/[\w+-]+)*`

// isZone prints whether Spark knows a zone, which it also does by the short names of java.util.TimeZone.
func isZone(id string) string {
	return "CAST('2000-01-01 00:00:00 ' || " + id + " AS TIMESTAMP) IS NOT NULL"
}

// parseStrictTimestamp follows convert.ParseStrictTimestamp.
func (p *Printer) parseStrictTimestamp(sql string) string {
	slow := p.let(trimmed("$1"), "CASE WHEN "+matches("$1", `.*\.\d{10,}`)+" THEN NULL"+wholeTimestamp+" END")
	return p.fill("IF("+matches("$1", plainTimestamp)+", "+cast("$1", types.Timestamp)+", "+slow+")", sql)
}

// ParseField prints the value of a primitive type that a cell of a text file holds, which a cast would read otherwise.
// The cell is already NULL if it spells that, and has no escapes.
func (p *Printer) ParseField(sql string, t types.T) string {
	switch {
	case t.Kind == types.KindBoolean:
		return p.fill("CASE lower($1) WHEN 'true' THEN true WHEN 'false' THEN false END", sql)
	case t.IsInteger():
		sql = p.fill("IF(contains($1, ' '), NULL, $1)", sql)
	case t.Kind == types.KindDate:
		return p.fill("IF("+matches("$1", plainDate)+", CAST($1 AS DATE), "+p.parseDate("$1")+")", sql)
	case t.Kind == types.KindTimestamp:
		return p.parseStrictTimestamp(sql)
	case t.Kind == types.KindBinary: // A cell that is not Base64 stands for its own bytes.
		const digit = `[A-Za-z0-9+/]`
		return p.fill("IF("+matches("$1", `(?:`+digit+`{4})*+(?:`+digit+`{2}(?:==)?|`+digit+`{3}=?)?`)+", unbase64($1), CAST($1 AS BINARY))", sql)
	case t.Kind == types.KindTimestampTZ:
		return p.refuse("Reading the type %s from a text file", t)
	}
	return p.Cast(sql, types.String, t)
}

// parseInstant follows convert.ParseTimestampTZ.
func (p *Printer) parseInstant(sql string) string {
	zone := "IF(" + captured("$1", zonedTime, "5") + " = '', " + p.zoneName() + ", " + p.namedZone("$1") + ")"
	return p.let(trimmed(sql), "IF("+matches("$1", `(?!.{10}T)`+zonedTime)+", "+p.shift(p.zonedWall("$1"), zone, "'UTC'")+", NULL)")
}

const signOfText = `IF($1 RLIKE '^[\\x00- ]*-', -1, 1)`

func (p *Printer) parseYearMonth(sql string) string {
	const form = blanks + `[+-]?(\d{1,10})-(?=\d{1,10}` + blanks + `\z)0*(\d|1[01])` + blanks + `\z`
	return p.fill("("+numberIn("$1", form, "1")+" * 12 + "+numberIn("$1", form, "2")+") * "+signOfText, sql)
}

func (p *Printer) parseDayTime(sql string) string {
	const form = blanks + `[+-]?(\d{1,10}) 0{0,8}([01]?\d|2[0-3]):0{0,8}([0-5]?\d):(\d{1,10})(?:\.(\d+))?` + blanks + `\z`
	whole := numberIn("$1", form, "1") + " * 86400L + " + numberIn("$1", form, "2") + " * 3600L + " + numberIn("$1", form, "3") + " * 60L + " + numberIn("$1", form, "4")
	return p.fill("(("+whole+") * 1000000000BD + CAST(rpad("+captured("$1", form, "5")+", 9, '0') AS INT)) * "+signOfText, sql)
}
