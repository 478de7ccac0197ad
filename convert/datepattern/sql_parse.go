package datepattern

import (
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// Parse reads all of text as a timestamp. A year of fewer than four digits takes the rest from now.
func (p *SQL) Parse(text string, now time.Time) (batch.Time, bool) {
	r := resolver{style: Strict}
	for i := range p.tokens {
		var value int64
		var ok bool
		switch token := &p.tokens[i]; {
		case token.separator:
			text, ok = p.parseSeparator(text, i)
		case token.field == noField:
			text, ok = cutFold(text, token.text)
		case token.field == halfDay:
			value, text, ok = p.parseHalfDay(text, token)
		case token.names.words != nil:
			value, text, ok = token.names.match(text)
		default:
			value, text, ok = p.parseNumber(text, token, now)
		}
		if !ok {
			return batch.Time{}, false
		}
		r.set(p.tokens[i].field, value)
	}
	t := r.sqlTime()
	return t, text == "" && !r.failed
}

// parseSeparator reads any run of separators, but for a minus sign that belongs to TZH.
func (p *SQL) parseSeparator(s string, token int) (rest string, ok bool) {
	n := len(s) - len(strings.TrimLeft(s, separators))
	if n > 1 && s[n-1] == '-' && token+1 < len(p.tokens) && p.tokens[token+1].field == offsetHours {
		n--
	}
	return s[n:], n > 0 && (!p.exact || s[:n] == p.tokens[token].text)
}

func (p *SQL) parseHalfDay(s string, token *sqlToken) (value int64, rest string, ok bool) {
	if value, rest, ok = halfDayNames.match(s); !ok {
		value, rest, ok = dottedHalfDays.match(s)
	}
	return value, rest, ok && (!p.exact || token.compact || len(s)-len(rest) == token.width)
}

func (p *SQL) parseNumber(s string, token *sqlToken, now time.Time) (value int64, rest string, ok bool) {
	if token.field == offsetHours && s != "" && (s[0] == '+' || s[0] == '-') {
		s = s[1:]
	}
	n := countDigits(s, token.width)
	value = valueOf(s[:n])
	thisYear := int64(now.Year())
	switch token.field {
	case nano:
		return value * pow10(9-n), s[n:], true
	case isoWeekYear:
		y, _ := now.ISOWeek()
		value += int64(y) / pow10(n) * pow10(n)
	case year:
		if token.text[0]|0x20 == 'r' && n == 2 { // the nearest century
			thisYear += (thisYear%100/50 - value/50) * 100
		}
		value += thisYear / pow10(n) * pow10(n)
	default:
	}
	return value, s[n:], n > 0 && (!p.exact || token.compact || n == token.width)
}

func (r *resolver) sqlTime() batch.Time {
	r.within(offsetHours, 0, 15)
	r.within(offsetMinutes, 0, 59)
	var days int64
	if r.has(isoWeekYear) {
		y := int(r.take(isoWeekYear))
		first := isoWeeks.first(convert.Days(y, 1, 1))
		weeks := (isoWeeks.first(convert.Days(y+1, 1, 1)) - first) / 7
		days = first + (r.within(isoWeek, 1, weeks)-1)*7 + r.within(isoWeekday, 1, 7) - 1
	} else {
		days = r.resolveDate()
	}
	h := r.within(hour, 0, 23) + r.take(halfDay)*12
	if r.has(hourOfHalfDayFrom1) {
		h += r.within(hourOfHalfDayFrom1, 1, 12) % 12
	}
	seconds := h*3600 + r.within(minute, 0, 59)*60 + r.within(second, 0, 59) + r.within(secondOfDay, 0, convert.SecondsPerDay-1)
	return batch.Time{Seconds: days*convert.SecondsPerDay + seconds, Nanos: r.take(nano)}
}
