package lower

import (
	"fmt"

	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"year":       datePart("year($1)", "$1 DIV 12"),
		"month":      datePart("month($1)", "$1 % 12"),
		"day":        datePart("day($1)", "$1 DIV "+nanosPerDay),
		"hour":       datePart("hour($1)", "$1 DIV 3600000000000BD % 24"),
		"minute":     datePart("minute($1)", "$1 DIV 60000000000BD % 60"),
		"second":     datePart("second($1)", "$1 DIV 1000000000BD % 60"),
		"quarter":    is("quarter($1)"),
		"dayofweek":  is("dayofweek($1)"),
		"weekofyear": is("weekofyear($1)"),

		"date_add":       dateShift("+"),
		"date_sub":       dateShift("-"),
		"datediff":       is("datediff($*)"),
		"add_months":     addMonths,
		"months_between": monthsBetween,
		"last_day":       is("last_day($1)"),
		"next_day":       is("next_day($*)"),

		"from_utc_timestamp": func(c *call) string { return c.shift(c.args[0], "'UTC'", c.legacyZone(1)) },
		"to_utc_timestamp":   func(c *call) string { return c.shift(c.args[0], c.legacyZone(1), "'UTC'") },
		"to_epoch_milli":     is(millis("$1")),
		"tumbling_window":    tumblingWindow,

		"interval": interval,
		"to_ymi":   intervalOfText,
		"to_dti":   intervalOfText,
	})
	for _, unit := range []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"} {
		register(map[string]rule{"floor_" + unit: func(c *call) string {
			floor := func(wall string) string {
				return cast("date_trunc('"+unit+"', CAST("+micros(wall)+" AS TIMESTAMP))", types.Timestamp)
			}
			if c.Result.Kind == types.KindTimestampTZ {
				return c.instant(floor(c.wall(c.args[0])))
			}
			return floor(c.args[0])
		}})
	}
}

func datePart(ofTime, ofInterval string) rule {
	return func(c *call) string { return c.sql(either(c.typeOf(0).IsInterval(), ofInterval, ofTime)) }
}

// date prints the first argument, which as text must start with a date.
func (c *call) date() string {
	if c.typeOf(0).IsText() {
		return c.parseDate(c.args[0])
	}
	return c.args[0]
}

func dateShift(operator string) rule {
	return func(c *call) string {
		if n, ok := c.integer(1); ok && max(n, -n) < 1<<20 {
			return fmt.Sprintf("date_add(%s, %s(%d))", c.date(), operator, n)
		}
		return c.fill("IF(abs($1) < 2147483647, date_from_unix_date(CAST($1 AS INT)), NULL)", "(CAST(unix_date("+c.date()+") AS BIGINT) "+operator+" "+c.args[1]+")")
	}
}

func truncateDate(c *call) string {
	return c.fill("IF($2 IN ('MONTH', 'MON', 'MM', 'QUARTER', 'Q', 'YEAR', 'YYYY', 'YY'), trunc($1, IF($2 = 'Q', 'QUARTER', $2)), NULL)", c.date(), c.args[1])
}

// addMonths keeps a month's last day a last day.
func addMonths(c *call) string {
	day := c.fill("IF($1 = last_day($1), last_day(add_months($*)), add_months($*))", cast(c.args[0], types.Date), c.args[1])
	pattern, ok := c.text(2)
	if !ok {
		pattern = "yyyy-MM-dd"
	}
	return c.formatLegacy(pattern, true, moment{day: day, time: c.args[0], offset: "0"})
}

func monthsBetween(c *call) string {
	const (
		months  = "(year($1) - year($2)) * 12 + month($1) - month($2)"
		inMonth = "(day(%s) * 86400 + hour(%[1]s) * 3600 + minute(%[1]s) * 60 + second(%[1]s))"
		isLast  = "last_day(CAST(%s AS DATE)) = CAST(%[1]s AS DATE)"
	)
	sql := c.sql(months + " + IF(day($1) = day($2) OR " + fmt.Sprintf(isLast, "$1") + " AND " + fmt.Sprintf(isLast, "$2") + ", 0, (" +
		fmt.Sprintf(inMonth, "$1") + " - " + fmt.Sprintf(inMonth, "$2") + ") / 2678400)")
	if flag := c.constant(2); c.isNull(2) || flag != nil && !flag.Bools[0] {
		return sql
	}
	return "round(" + sql + ", 8)"
}

// legacyZone prints the zone that timezone.ParseLegacy finds for an argument.
func (c *call) legacyZone(arg int) string {
	if id, ok := c.text(arg); ok {
		return Quote(timezone.ParseLegacy(id).String())
	}
	return c.fill("CASE WHEN "+matches("$1", regionForm+`|GMT[+-]\d\d?(?::\d\d)?`)+" AND "+isZone("$1")+" THEN $1 WHEN "+starts("$1", `GMT[+-]\d{3}`)+
		" THEN "+giveUp("A varying time zone of the form GMT+hhmm")+" WHEN $1 IS NOT NULL THEN 'UTC' END", c.args[arg])
}

// millis prints a timestamp's count of milliseconds since 1970, rounded down.
func millis(timestamp string) string {
	return "unix_millis(CAST(" + micros(timestamp) + " AS TIMESTAMP))"
}

func tumblingWindow(c *call) string {
	origin := "0"
	if len(c.args) > 2 {
		origin = millis(c.args[2])
	}
	return c.fill("IF($2 <= 0 AND "+allPresent(3)+", "+fail("tumbling_window needs a width of a millisecond or more")+", "+fromNanos("($1 - pmod($1 - $3, $2)) * 1000000BD")+")",
		millis(c.args[0]), "("+c.args[1]+" DIV 1000000BD)", origin)
}

var intervalUnits = map[string]string{
	"year": "12", "month": "1", "week": "7 * " + nanosPerDay, "day": nanosPerDay, "hour": "3600000000000BD", "minute": "60000000000BD",
}

func interval(c *call) string {
	unit, _ := c.text(1)
	if unit == "second" {
		return c.sql("IF(NOT " + matches("$1", `[+-]?\d{1,9}(?:\.\d{0,9})?`) + ", " + giveUp("An interval of seconds that is not a plain number") +
			", CAST($1 AS DECIMAL(18,9)) * 1000000000BD)")
	}
	return c.parsedInterval("IF(" + matches("$1", `[+-]?\d+`) + ", CAST($1 AS INT), NULL) * " + intervalUnits[unit])
}

func intervalOfText(c *call) string { return c.parsedInterval(c.fromText("$1", c.Result)) }

// parsedInterval fails for text that a template makes NULL.
func (c *call) parsedInterval(template string) string {
	return c.sql("coalesce(" + template + ", IF($1 IS NULL, NULL, " + fail(fmt.Sprintf("Error parsing %s string", c.Result)) + "))")
}
