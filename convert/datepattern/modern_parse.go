package datepattern

import (
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/timezone"
)

// A Style says what becomes of a field that is out of range, as Java's ResolverStyle does.
type Style uint8

// The styles.
const (
	Smart   Style = iota // a day past the month's end is its last, and 24:00 is the next midnight
	Strict               // refused
	Lenient              // carried into the next larger field
)

// Parse reads all of text as unix_timestamp does, in the zone unless the text names one. It needs a whole date.
// As in Hive, an offset is read but changes nothing.
func (p *Modern) Parse(text string, style Style, zone *time.Location) (instant batch.Time, ok bool) {
	r := resolver{style: style}
	if !r.read(p, text) || !r.hasDate {
		return instant, false
	}
	if r.zone != nil && r.hasTime {
		zone = r.zone
	}
	return convert.Instant(r.wall, zone), true
}

// ParseTimestamp reads all of text as a table's timestamp.formats do: absent fields are those of 1970-01-01 00:00:00,
// and a time with a zone or offset is moved to UTC.
func (p *Modern) ParseTimestamp(text string) (batch.Time, bool) {
	var r resolver
	switch ok := r.read(p, text); {
	case !ok:
		return batch.Time{}, false
	case !r.hasDate:
		y, m := int(r.or(year, 1970)), int(r.or(month, 1))
		r.wall.Seconds += convert.Days(y, m, int(r.or(dayOfMonth, 1))) * convert.SecondsPerDay
	case r.hasTime && r.zone != nil:
		return convert.Instant(r.wall, r.zone), true
	case r.hasTime:
		r.wall.Seconds -= r.values[zoneOffset]
	}
	return r.wall, true
}

func (r *reading) parse(elements []element, s string) (rest string, ok bool) {
	ok = true
	for i := 0; i < len(elements) && ok; i++ {
		var value int64
		e := &elements[i]
		switch e.kind {
		case literalElement:
			s, ok = cutFold(s, e.text)
		case numberElement, twoDigitYear, fractionElement:
			value, s, ok = e.parseNumber(s)
		case nameElement:
			value, s, ok = e.names.match(s)
		case offsetElement:
			value, s, ok = e.offset.parse(s)
		case zoneIDElement, shortZoneElement, longZoneElement:
			r.zone, s, ok = parseZone(s, e.kind != zoneIDElement)
		case optionalElement:
			attempt := *r
			if after, matched := attempt.parse(e.inner, s); matched {
				*r, s = attempt, after
			}
		case paddedElement:
			width := min(e.least, len(s))
			left, matched := r.parse(e.inner, strings.TrimLeft(s[:width], " "))
			s, ok = s[width:], matched && left == "" && width == e.least
		}
		ok = ok && (e.field == noField || r.set(e.field, value))
	}
	return s, ok
}

func (e *element) parseNumber(s string) (value int64, rest string, ok bool) {
	negative, positive := strings.HasPrefix(s, "-"), strings.HasPrefix(s, "+")
	if negative || positive {
		s = s[1:]
	}
	available := countDigits(s, e.most+e.reserved)
	n := max(available-e.reserved, e.least)
	if n > min(available, maxDigits) {
		return 0, s, false
	}
	switch value = valueOf(s[:n]); {
	case negative:
		return -value, s[n:], e.sign != unsigned && value != 0
	case e.kind == twoDigitYear:
		value += 2000
	case e.kind == fractionElement:
		value *= pow10(9 - n)
	}
	return value, s[n:], positive == (e.sign == plusWhenLong && n > e.least)
}

// parseZone reads a zone's id or, if allowed, its name, whichever is longer.
func parseZone(s string, byName bool) (zone *time.Location, rest string, ok bool) {
	name, afterName, named := matchZoneName(s)
	if named = named && byName; !named || afterName != "" {
		if zone, rest, ok = matchZoneID(s); !named || len(rest) < len(afterName) {
			return zone, rest, ok
		}
	}
	zone, ok = timezone.Parse(name.region)
	return zone, afterName, ok
}

// A resolver makes a date and a time of the fields of a reading, as far as they go.
type resolver struct {
	reading
	style            Style
	wall             batch.Time
	hasDate, hasTime bool
	failed           bool
}

func (r *resolver) read(p *Modern, text string) bool {
	if rest, ok := r.parse(p.elements, text); !ok || rest != "" {
		return false
	}
	r.resolveYear()
	days := r.resolveDate()
	r.resolveHour()
	r.resolveTime()
	// What is left over must agree with the result.
	m := momentOf(batch.Time{Seconds: days*convert.SecondsPerDay + convert.FloorMod(r.wall.Seconds, convert.SecondsPerDay)}, time.UTC, false)
	for f := era; f < hour && !r.failed; f++ {
		known := f < halfDay && r.hasDate || f == halfDay && r.hasTime
		r.failed = known && r.has(f) && r.values[f] != m.get(f)
	}
	r.wall.Seconds += days * convert.SecondsPerDay
	return !r.failed && (r.hasDate || r.or(month, 1) >= 1 && r.or(month, 1) <= 12)
}

// maxYear keeps every sum of fields within 64 bits.
const maxYear = 999_999_999

// within takes a field, which must lie in a range unless the style is lenient.
func (r *resolver) within(f field, least, most int64) int64 {
	if r.style == Lenient {
		least, most = -maxYear, maxYear
	}
	value := r.take(f)
	r.failed = r.failed || value < least || value > most
	return value
}

func (r *resolver) derive(f field, value int64) { r.failed = !r.set(f, value) || r.failed }

func (r *resolver) resolveYear() {
	if !r.has(yearOfEra) || r.style == Strict && !r.has(era) {
		return
	}
	y := r.within(yearOfEra, 1, maxYear)
	if r.or(era, min(r.or(year, 1), 1)) < 1 {
		y = 1 - y
	}
	r.derive(year, y)
}

func (r *resolver) resolveDate() (days int64) {
	if r.has(usWeekday) {
		r.derive(isoWeekday, (r.within(usWeekday, 1, 7)+5)%7+1)
	}
	r.hasDate = true
	switch {
	case r.has(modifiedJulianDay):
		return r.within(modifiedJulianDay, -maxYear, maxYear) - modifiedJulianEpoch
	case r.has(weekYear, weekOfYear, isoWeekday):
		y := int(r.within(weekYear, -maxYear, maxYear))
		days = usWeeks.first(convert.Days(y, 1, 1)) + (r.within(weekOfYear, 1, 53)-1)*7
		return r.limit(days, usWeeks.first(convert.Days(y+1, 1, 1))-7) + r.take(isoWeekday)%7
	case r.has(year, month, dayOfMonth):
		y, m := r.within(year, -maxYear, maxYear), r.within(month, 1, 12)
		return r.limit(monthStart(convert.Days, y, m)+r.within(dayOfMonth, 1, 31)-1, monthStart(convert.Days, y, m+1)-1)
	case r.has(year, month, weekOfMonth, isoWeekday):
		first := monthStart(convert.Days, r.within(year, -maxYear, maxYear), r.within(month, 1, 12))
		return usWeeks.first(first) + (r.within(weekOfMonth, 0, 6)-1)*7 + r.take(isoWeekday)%7
	case r.has(year, dayOfYear):
		y := int(r.within(year, -maxYear, maxYear))
		first := convert.Days(y, 1, 1)
		return first + r.within(dayOfYear, 1, convert.Days(y+1, 1, 1)-first) - 1
	}
	r.hasDate = false
	return 0
}

// limit applies the style to a day that may lie past the last of its month or year.
func (r *resolver) limit(days, last int64) int64 {
	r.failed = r.failed || days > last && r.style == Strict
	if r.style == Smart {
		return min(days, last)
	}
	return days
}

func (r *resolver) resolveHour() {
	least := int64(0)
	if r.style == Strict {
		least = 1
	}
	unclock := func(from, to field, last int64) {
		if !r.has(from) {
			return
		}
		h := r.within(from, least, last)
		if h == last {
			h = 0
		}
		r.derive(to, h)
	}
	unclock(hourFrom1, hour, 24)
	unclock(hourOfHalfDayFrom1, hourOfHalfDay, 12)
	if r.has(halfDay, hourOfHalfDay) {
		r.derive(hour, r.take(halfDay)*12+r.within(hourOfHalfDay, 0, 11))
	}
	if r.has(milliOfDay) {
		r.derive(nanoOfDay, r.within(milliOfDay, 0, convert.SecondsPerDay*1000-1)*1e6)
	}
	if r.has(nanoOfDay) {
		t := convert.TimeOf(r.take(nanoOfDay), convert.NanosPerSecond)
		r.derive(hour, t.Seconds/3600)
		r.derive(minute, t.Seconds/60%60)
		r.derive(second, t.Seconds%60)
		r.derive(nano, t.Nanos)
	}
}

func (r *resolver) resolveTime() {
	r.hasTime = r.has(hour) && (r.has(minute) || !r.has(second)) && (r.has(second) || !r.has(nano))
	lastHour := int64(23)
	if r.style == Smart && r.hasTime && r.values[minute]|r.values[second]|r.values[nano] == 0 {
		lastHour = 24
	}
	seconds := r.within(hour, 0, lastHour)*3600 + r.within(minute, 0, 59)*60 + r.within(second, 0, 59)
	t := convert.AddTimes(batch.Time{Seconds: seconds}, convert.TimeOf(r.within(nano, 0, convert.NanosPerSecond-1), convert.NanosPerSecond))
	if r.within(hourOfHalfDay, 0, 11); r.hasTime {
		r.wall = t
	}
}
