package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/convert/datepattern"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"date_format":   func(c *call) string { return c.formatInstant(c.instant(c.args[0])) },
		"from_unixtime": func(c *call) string { return c.formatInstant(fromNanos(c.args[0] + " * 1000000000BD")) },
		"cast_format":   castFormat,
	})
}

// A moment is what a pattern prints: a date, a timestamp that has the time of day, and the zone's offset in seconds.
type moment struct{ day, time, offset string }

// The templates below take a moment's three parts as their arguments.
const (
	usWeekEnd  = "date_add($1, 7 - dayofweek($1))"
	monthStart = "date_sub($1, day($1) - 1)"
)

var timeFields = map[datepattern.Field]string{
	datepattern.Era:                "IF(year($1) > 0, 1, 0)",
	datepattern.Year:               "year($1)",
	datepattern.YearOfEra:          "greatest(year($1), 1 - year($1))",
	datepattern.Quarter:            "quarter($1)",
	datepattern.Month:              "month($1)",
	datepattern.DayOfMonth:         "day($1)",
	datepattern.DayOfYear:          "dayofyear($1)",
	datepattern.ISOWeekday:         "(weekday($1) + 1)",
	datepattern.USWeekday:          "dayofweek($1)",
	datepattern.WeekYear:           "year(" + usWeekEnd + ")",
	datepattern.WeekOfYear:         "((dayofyear(" + usWeekEnd + ") + 6) DIV 7)",
	datepattern.ISOWeekYear:        "extract(YEAROFWEEK FROM $1)",
	datepattern.ISOWeek:            "weekofyear($1)",
	datepattern.WeekOfMonth:        "((day($1) + dayofweek(" + monthStart + ") + 5) DIV 7)",
	datepattern.AlignedWeekOfYear:  "((dayofyear($1) + 6) DIV 7)",
	datepattern.AlignedWeekOfMonth: "((day($1) + 6) DIV 7)",
	datepattern.HalfDay:            "IF(hour($2) < 12, 0, 1)",
	datepattern.Hour:               "hour($2)",
	datepattern.HourFrom1:          "((hour($2) + 23) % 24 + 1)",
	datepattern.HourOfHalfDay:      "(hour($2) % 12)",
	datepattern.HourOfHalfDayFrom1: "((hour($2) + 11) % 12 + 1)",
	datepattern.Minute:             "minute($2)",
	datepattern.Second:             "second($2)",
	datepattern.SecondOfDay:        "(hour($2) * 3600 + minute($2) * 60 + second($2))",
	datepattern.Milli:              "(" + fraction("$2") + " DIV 1000000)",
	datepattern.Fraction:           fraction("$2"),
	datepattern.ZoneOffset:         "$3",
}

func (p *Printer) usesLegacyPatterns() bool {
	return settings.DateTimeFormatter.Get(p.Env.Settings) == "SIMPLE"
}

// formatInstant prints an instant by the call's second argument, in the statement's zone.
func (c *call) formatInstant(instant string) string {
	pattern, ok := c.text(1)
	switch {
	case c.isNull(1):
		return "NULL"
	case len(c.args) == 1:
		pattern = either(c.usesLegacyPatterns(), "yyyy", "uuuu") + "-MM-dd HH:mm:ss"
	case !ok:
		return c.unsupported("with a pattern that is not constant")
	}
	wall := c.wall("$1")
	m := moment{cast(wall, types.Date), wall, "(" + seconds(wall) + " - " + seconds("$1") + ")"}
	if c.usesLegacyPatterns() {
		return c.fill(c.formatLegacy(pattern, false, m), instant)
	}
	compiled, err := datepattern.CompileModern(pattern)
	if err != nil {
		return c.unsupportedPattern(pattern)
	}
	return c.fill(c.format(pattern, compiled.Pieces, m), instant)
}

func (c *call) formatLegacy(pattern string, proleptic bool, m moment) string {
	compiled, err := datepattern.CompileLegacy(pattern)
	if err != nil {
		return c.unsupportedPattern(pattern)
	}
	if !proleptic {
		m.day = c.fill("IF($1 < DATE '1900-01-02', "+giveUp("A time before 1900 under "+settings.DateTimeFormatter.Name+"=SIMPLE")+", $1)", m.day)
	}
	return c.format(pattern, compiled.Pieces, m)
}

func (c *call) unsupportedPattern(pattern string) string {
	return c.refuse("The date pattern %q", pattern)
}

func (c *call) format(pattern string, piecesOf func() ([]datepattern.Piece, bool), m moment) string {
	pieces, ok := piecesOf()
	texts := []string{"''"}
	for _, piece := range pieces {
		value := timeFields[piece.Field]
		ok = ok && (value != "" || piece.Field == datepattern.Literal)
		texts = append(texts, c.formatPiece(piece, value))
	}
	if !ok {
		return c.unsupportedPattern(pattern)
	}
	return c.fill("IF($1 IS NULL, NULL, concat("+list(texts)+"))", m.day, m.time, m.offset)
}

func (c *call) formatPiece(piece datepattern.Piece, value string) string {
	switch {
	case piece.Field == datepattern.Literal:
		return Quote(piece.Text)
	case piece.Names != nil:
		return fmt.Sprintf("elt(%s + %d, %s)", value, 1-piece.First, quotedList(piece.Names))
	case piece.Offset != nil:
		var arms []string
		for _, offset := range offsetsOf(c.Env.Zone) {
			arms = append(arms, fmt.Sprint(value, " = ", offset), Quote(piece.Offset(offset)))
		}
		return branches(append(arms, giveUp("An offset that the time zone does not have here")))
	case piece.Field == datepattern.Fraction:
		return fmt.Sprintf("left(lpad(CAST(%s AS STRING), 9, '0'), %d)", value, piece.Width)
	}
	isYear := slices.Contains([]datepattern.Field{datepattern.Year, datepattern.YearOfEra, datepattern.WeekYear, datepattern.ISOWeekYear}, piece.Field)
	if isYear && piece.Field != datepattern.YearOfEra && piece.Modulus > 0 {
		value = "IF(" + value + " < 0, " + giveUp("The last digits of a year before 0") + ", " + value + ")"
	}
	if piece.Modulus > 0 {
		value = fmt.Sprintf("(%s %% %d)", value, piece.Modulus)
	}
	switch {
	case piece.Width == 1:
		return cast(value, types.String)
	case isYear && piece.Modulus == 0:
		plus := either(piece.Plus, fmt.Sprintf("IF(%s >= 1E%d, '+', '')", value, piece.Width), "''")
		return fmt.Sprintf("IF(%s < 0, '-', %s), lpad(abs(%[1]s), greatest(length(abs(%[1]s)), %[3]d), '0')", value, plus, piece.Width)
	}
	return fmt.Sprintf("lpad(%s, greatest(length(%[1]s), %d), '0')", value, piece.Width)
}

func quotedList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return list(quoted)
}

func castFormat(c *call) string {
	_, pattern, _ := strings.Cut(c.Name, " ")
	compiled, err := datepattern.CompileSQL(pattern, !c.Result.IsText())
	switch {
	case err != nil:
		return c.unsupportedPattern(pattern)
	case !c.Result.IsText():
		return c.parseSQLPattern(pattern, compiled)
	}
	return fitText(c.format(pattern, compiled.Pieces, moment{cast(c.args[0], types.Date), c.args[0], "0"}), types.String, c.Result)
}
