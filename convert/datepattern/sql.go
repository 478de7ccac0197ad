package datepattern

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// An SQL is a pattern of CAST ... FORMAT, from SQL:2016.
type SQL struct {
	tokens []sqlToken
	exact  bool // FX: parsing wants every digit and separator as written
}

type sqlToken struct {
	field     field  // noField for text
	text      string // as written
	width     int
	names     names
	separator bool
	compact   bool // FM: no padding
}

const (
	separators    = "-: ./;',"
	maxSQLPattern = 99
	// The parts of an offset, which are read and dropped, borrow fields that the language lacks.
	offsetHours, offsetMinutes = zoneOffset, modifiedJulianDay
)

var sqlWords = func() map[string]sqlToken {
	words := map[string]sqlToken{
		"mon": {field: month, width: 3, names: monthNames.cut(3)}, "month": {field: month, width: 9, names: monthNames},
		"dy": {field: isoWeekday, width: 3, names: weekdayNames.cut(3)}, "day": {field: isoWeekday, width: 9, names: weekdayNames},
		"hh12": {field: hourOfHalfDayFrom1, width: 2}, "hh24": {field: hour, width: 2}, "ff": {field: nano, width: 9},
		"tzh": {field: offsetHours, width: 2}, "tzm": {field: offsetMinutes, width: 2},
	}
	for f, spellings := range map[field]string{
		year: "y yy yyy yyyy rr rrrr", month: "mm", usWeekday: "d", dayOfMonth: "dd", dayOfYear: "ddd", quarter: "q",
		hourOfHalfDayFrom1: "hh", minute: "mi", second: "ss", secondOfDay: "sssss", halfDay: "am pm a.m. p.m.",
		alignedWeekOfYear: "ww", alignedWeekOfMonth: "w", isoWeekYear: "i iy iyy iyyy", isoWeek: "iw", isoWeekday: "id",
	} {
		for word := range strings.FieldsSeq(spellings) {
			words[word] = sqlToken{field: f, width: len(word)}
		}
	}
	for digits := 1; digits <= 9; digits++ {
		words[fmt.Sprint("ff", digits)] = sqlToken{field: nano, width: digits}
	}
	return words
}()

// CompileSQL reads a CAST ... FORMAT pattern, and checks that it suits parsing or printing.
func CompileSQL(pattern string, parsing bool) (*SQL, error) {
	p := &SQL{}
	err := p.split(pattern)
	if err == nil {
		err = p.check(parsing)
	}
	if err != nil {
		return nil, fmt.Errorf("bad date/time conversion pattern %q: %w", pattern, err)
	}
	return p, nil
}

func (p *SQL) split(rest string) error {
	if len(rest) > maxSQLPattern {
		return errors.New("it is too long")
	}
	for rest != "" {
		if after, ok := cutFold(rest, "fx"); ok {
			p.exact, rest = true, after
			continue
		}
		var compact bool
		if rest, compact = cutFold(rest, "fm"); rest == "" {
			break
		}
		token, n := firstSQLToken(rest)
		if n == 0 || compact && (token.field == noField || token.field == offsetHours || token.field == offsetMinutes) {
			return fmt.Errorf("cannot read %q", rest)
		}
		token.compact = compact
		p.tokens, rest = append(p.tokens, token), rest[n:]
	}
	return nil
}

// firstSQLToken returns the token that starts s and its length, which is 0 if none does.
func firstSQLToken(s string) (sqlToken, int) {
	for n := min(len(s), len("month")); n > 0; n-- {
		if token, ok := sqlWords[strings.ToLower(s[:n])]; ok {
			token.text = s[:n]
			return token, n
		}
	}
	switch s[0] {
	case 't', 'T', 'z', 'Z':
		return sqlToken{text: strings.ToUpper(s[:1])}, 1
	case '"':
		for end := 1; end < len(s); end++ {
			if s[end] == '"' && s[end-1] != '\\' {
				return sqlToken{text: strings.ReplaceAll(s[1:end], `\`, "")}, end + 1
			}
		}
	}
	n := len(s) - len(strings.TrimLeft(s, separators))
	return sqlToken{text: s[:n], separator: true}, n
}

func (p *SQL) check(parsing bool) error {
	var r reading
	repeated := false
	for _, token := range p.tokens {
		repeated = repeated || token.field != noField && r.has(token.field)
		r.set(token.field, 0)
	}
	some := func(fields ...field) (found bool) {
		for _, f := range fields {
			found = found || r.has(f)
		}
		return found
	}
	switch iso := some(isoWeekYear, isoWeek, isoWeekday); {
	case !parsing && some(offsetHours, offsetMinutes):
		return errors.New("a date or timestamp has no TZH or TZM")
	case !parsing:
	case repeated:
		return errors.New("a field stands twice")
	case some(quarter, usWeekday, alignedWeekOfMonth, alignedWeekOfYear):
		return errors.New("only printing takes Q, D, W and WW")
	case iso && (!r.has(isoWeekYear, isoWeek, isoWeekday) || some(year, month, dayOfMonth, dayOfYear)):
		return errors.New("an ISO date needs its year, week and weekday, and no other")
	case !iso && (!r.has(year) || r.has(dayOfYear) == some(month, dayOfMonth) || r.has(month) != r.has(dayOfMonth)):
		return errors.New("it needs a year, and either a month and day or a day of the year")
	case r.has(halfDay) && !r.has(hourOfHalfDayFrom1), r.has(hour, hourOfHalfDayFrom1):
		return errors.New("AM and PM go with HH12, and HH24 with neither")
	case r.has(secondOfDay) && some(hour, hourOfHalfDayFrom1, minute, second):
		return errors.New("SSSSS stands for the whole time")
	case r.has(offsetMinutes) && !r.has(offsetHours):
		return errors.New("TZM needs TZH")
	}
	return nil
}

// Append appends a timestamp.
func (p *SQL) Append(dst []byte, t batch.Time) []byte {
	m := momentOf(t, time.UTC, false)
	for i := range p.tokens {
		switch token := &p.tokens[i]; {
		case token.field == noField:
			dst = append(dst, token.text...)
		case token.field == halfDay || token.names.words != nil:
			dst = token.appendName(dst, m.get(token.field))
		case token.field == nano:
			start := len(dst)
			if dst = convert.AppendPadded(dst, m.nanos/pow10(9-token.width), token.width); len(token.text) == len("ff") {
				dst = dst[:max(len(bytes.TrimRight(dst, "0")), start+1)]
			}
		case token.compact:
			dst = appendSigned(dst, m.get(token.field)%pow10(token.width), 1)
		default:
			dst = appendSigned(dst, m.get(token.field)%pow10(token.width), token.width)
		}
	}
	return dst
}

// appendName appends a name in the case in which the token is written.
func (t *sqlToken) appendName(dst []byte, value int64) []byte {
	var name string
	switch {
	case t.field != halfDay:
		name = t.names.of(value)
	case t.width == len("am"):
		name = halfDayNames.of(value)
	default:
		name = dottedHalfDays.of(value)
	}
	if t.text[0] >= 'a' {
		name = strings.ToLower(name)
	} else if t.text[1] < 'a' {
		name = strings.ToUpper(name)
	}
	dst = append(dst, name...)
	for n := len(name); n < t.width && !t.compact; n++ {
		dst = append(dst, ' ')
	}
	return dst
}

var dottedHalfDays = names{0, []string{"A.M.", "P.M."}}
