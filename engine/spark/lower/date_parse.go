package lower

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/skepdb/skep/convert/datepattern"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{"unix_timestamp": unixTime, "to_unix_timestamp": unixTime})
}

func unixTime(c *call) string {
	pattern, ok := c.text(1)
	switch {
	case !c.typeOf(0).IsText():
		return seconds(c.args[0])
	case c.usesLegacyPatterns():
		return c.unsupported("of text under %s=SIMPLE", settings.DateTimeFormatter.Name)
	case len(c.args) == 1:
		return seconds(c.instant(c.parseStrictTimestamp(c.args[0])))
	case c.isNull(1):
		return "NULL"
	case !ok:
		return c.unsupported("with a pattern that is not constant")
	case settings.DateTimeResolverStyle.Get(c.Env.Settings) != "SMART":
		return c.unsupported("with a %s other than SMART", settings.DateTimeResolverStyle.Name)
	}
	compiled, err := datepattern.CompileModern(pattern)
	if err != nil { // No text fits a bad pattern.
		return "NULL"
	}
	return seconds(c.instant(c.parseModern(pattern, compiled)))
}

// A reading is the fields that a pattern finds in a text.
type reading struct {
	syntax string
	groups map[datepattern.Field]int
	pieces map[datepattern.Field]datepattern.Piece
}

// newReading reports false for a pattern that repeats a field, or has one that is not among those known.
func newReading(piecesOf func() ([]datepattern.Piece, bool), known ...datepattern.Field) (reading, bool) {
	pieces, ok := piecesOf()
	r := reading{groups: map[datepattern.Field]int{}, pieces: map[datepattern.Field]datepattern.Piece{}}
	allowed := map[datepattern.Field]bool{}
	for _, field := range known {
		allowed[field] = true
	}
	for _, piece := range pieces {
		if ok = ok && piece.Syntax != ""; piece.Field == datepattern.Literal {
			r.syntax += "(?>" + piece.Syntax + ")"
			continue
		}
		ok = ok && allowed[piece.Field]
		allowed[piece.Field] = false
		sign := either(piece.Field == datepattern.Year && piece.Modulus == 0 || piece.Plus, "[+-]?+", "")
		r.syntax += "(" + sign + "(?>" + piece.Syntax + "))"
		r.groups[piece.Field], r.pieces[piece.Field] = len(r.groups)+1, piece
	}
	return r, ok
}

func (r reading) has(fields ...datepattern.Field) bool {
	for _, field := range fields {
		if r.groups[field] == 0 {
			return false
		}
	}
	return true
}

// texts prints the array of what each field's piece takes of a text that fits.
func (r reading) texts(sql string) string {
	const separator = "\x00"
	groups := make([]string, len(r.groups))
	for i := range groups {
		groups[i] = "$" + strconv.Itoa(i+1)
	}
	return "split(regexp_replace(" + sql + ", " + Quote(`(?s)\A`+r.syntax+`\z`) + ", " + Quote(strings.Join(groups, separator)) + "), " + Quote(separator) + ", -1)"
}

// text is the template that reads a field from the result of texts.
func (r reading) text(field datepattern.Field) string {
	return fmt.Sprintf("$1[%d]", r.groups[field]-1)
}

// value is like text, for the field as a number, which is 0 if the pattern lacks it.
func (r reading) value(field datepattern.Field) string {
	switch piece := r.pieces[field]; {
	case !r.has(field):
		return "0"
	case field == datepattern.Fraction:
		return "CAST(rpad(" + r.text(field) + ", 9, '0') AS INT)"
	case piece.Names != nil:
		names := make([]string, len(piece.Names))
		for i, name := range piece.Names {
			names[i] = strings.ToLower(strings.TrimSpace(strings.ReplaceAll(name, ".", "")))
		}
		// Of names that are spelled alike, parsing takes the last.
		return fmt.Sprintf("(%d - CAST(array_position(reverse(array(%s)), lower(replace(%s, '.', ''))) AS INT))", piece.First+int64(len(names)), quotedList(names), r.text(field))
	}
	return cast(r.text(field), types.Int)
}

// resolve prints a timestamp from templates of its date, its second of the day and the condition that they are valid.
// Those name the year as $1, and the other fields in the order of resolved.
func (c *call) resolve(r reading, year, date, second, valid string) string {
	values := []string{year}
	for _, field := range resolved {
		values = append(values, r.value(field))
	}
	names := make([]string, len(values))
	for i := range names {
		names[i] = "$1." + fieldName(i)
	}
	time := fromNanos("(unix_date(" + date + ") * 86400L + " + second + ") * 1000000000BD + $9")
	result := c.substitute("IF("+valid+" AND $7 <= 59 AND $8 <= 59, "+time+", NULL)", names)
	return c.sql("IF(" + matches("$1", r.syntax) + ", " + c.let(c.let(r.texts("$1"), pack(values...)), result) + ", NULL)")
}

var resolved = []datepattern.Field{
	datepattern.Month, datepattern.DayOfMonth, datepattern.Hour, datepattern.HourOfHalfDayFrom1, datepattern.HalfDay, // $2 to $6
	datepattern.Minute, datepattern.Second, datepattern.Fraction, datepattern.ISOWeekday, // $7 to $10
}

// parseModern follows datepattern.Modern in its smart style.
func (c *call) parseModern(pattern string, compiled *datepattern.Modern) string {
	r, ok := newReading(compiled.Pieces, append([]datepattern.Field{datepattern.YearOfEra, datepattern.Year, datepattern.ZoneOffset}, resolved...)...)
	yearField := datepattern.YearOfEra
	if r.has(datepattern.Year) {
		yearField = datepattern.Year
	}
	if !ok || r.has(datepattern.Year, datepattern.YearOfEra) || r.has(datepattern.Hour) && (r.has(datepattern.HalfDay) || r.has(datepattern.HourOfHalfDayFrom1)) {
		return c.unsupportedPattern(pattern)
	}
	if !r.has(yearField, datepattern.Month, datepattern.DayOfMonth) {
		return cast("NULL", types.Timestamp)
	}
	piece, digits := r.pieces[yearField], r.text(yearField)
	wellSigned := either(piece.Plus, fmt.Sprintf(`\d{%d}|\+\d{%[1]d}\d+`, piece.Width), `\d+`) + `|-0*[1-9]\d*`
	year := "CASE WHEN NOT " + matches(digits, wellSigned) + " THEN NULL WHEN " + starts(digits, `[+-]?0*[1-9]\d{5}`) + " THEN " + longYear +
		" ELSE " + r.value(yearField) + either(piece.Modulus > 0, " + 2000", "") + " END"
	const date = "least(date_add(make_date($1, $2, 1), $3 - 1), last_day(make_date($1, $2, 1)))"
	valid := "$3 >= 1 AND $3 <= 31 AND $5 <= 12" + either(yearField == datepattern.YearOfEra, " AND $1 >= 1", "") +
		either(r.has(datepattern.ISOWeekday), " AND $10 = weekday("+date+") + 1", "")
	hasTime := (r.has(datepattern.Hour) || r.has(datepattern.HourOfHalfDayFrom1, datepattern.HalfDay)) &&
		(r.has(datepattern.Minute) || !r.has(datepattern.Second)) && (r.has(datepattern.Second) || !r.has(datepattern.Fraction))
	if !hasTime {
		return c.resolve(r, year, date, "0", valid+" AND $4 <= 23")
	}
	return c.resolve(r, year, date, secondOfDay, valid+" AND ($4 <= 23 OR $4 = 24 AND $7 + $8 + $9 = 0)")
}

const secondOfDay = "($4 + $5 % 12 + $6 * 12) * 3600 + $7 * 60 + $8"

// parseSQLPattern follows datepattern.SQL. A year of fewer than four digits takes the rest from now.
func (c *call) parseSQLPattern(pattern string, compiled *datepattern.SQL) string {
	r, ok := newReading(compiled.Pieces, append([]datepattern.Field{datepattern.Year}, resolved...)...)
	if !ok || r.has(datepattern.ISOWeekday) {
		return c.unsupportedPattern(pattern)
	}
	now := c.Env.Now.In(c.Env.Zone).Year()
	year := fmt.Sprintf("%s + %d - %[2]d %% CAST(power(10, length(%s)) AS INT)", r.value(datepattern.Year), now, r.text(datepattern.Year))
	return c.resolve(r, year, "make_date($1, $2, $3)", secondOfDay, "$4 <= 23"+either(r.has(datepattern.HourOfHalfDayFrom1), " AND $5 >= 1 AND $5 <= 12", ""))
}
