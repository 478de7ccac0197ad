// Package datepattern prints and parses dates by the three pattern languages that Hive has: Java's DateTimeFormatter
// (Modern), Java's SimpleDateFormat (Legacy), and that of CAST ... FORMAT (SQL). Names and weeks are American.
// A compiled pattern may be used by several goroutines.
package datepattern

import (
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// A field is one number that describes a moment.
type field uint8

const (
	noField field = iota
	era
	year
	yearOfEra
	quarter
	month
	dayOfMonth
	dayOfYear
	modifiedJulianDay
	isoWeekday // Monday is 1
	usWeekday  // Sunday is 1
	weekYear
	weekOfYear
	weekOfMonth
	isoWeekYear
	isoWeek
	alignedWeekOfYear // weeks counted from the year's first day
	alignedWeekOfMonth
	alignedWeekday
	halfDay // 0 before noon
	hour
	hourFrom1
	hourOfHalfDay
	hourOfHalfDayFrom1
	minute
	second
	milli
	nano
	secondOfDay
	milliOfDay
	nanoOfDay
	zoneOffset
	fieldCount
)

// modifiedJulianEpoch is the modified Julian day of 1970-01-01.
const modifiedJulianEpoch = 40587

// A moment is a wall-clock time taken apart, with the zone whose clocks show it.
type moment struct {
	days, seconds, nanos int64 // seconds are within the day
	year, month, day     int
	firstDay             func(year, month, day int) int64 // the calendar
	offset               int64
	zone                 *time.Location
}

func momentOf(instant batch.Time, zone *time.Location, hybrid bool) moment {
	wall := convert.Wall(instant, zone)
	m := moment{
		days: convert.DayOf(wall), seconds: convert.FloorMod(wall.Seconds, convert.SecondsPerDay), nanos: wall.Nanos,
		firstDay: convert.Days, offset: wall.Seconds - instant.Seconds, zone: zone,
	}
	if hybrid {
		m.firstDay = convert.HybridDays
		m.year, m.month, m.day = convert.HybridCivil(m.days)
	} else {
		m.year, m.month, m.day = convert.Civil(m.days)
	}
	return m
}

func (m *moment) get(f field) int64 {
	if f >= halfDay {
		return m.clock(f)
	}
	switch f {
	case era:
		return int64(min(max(m.year, 0), 1))
	case year:
		return int64(m.year)
	case yearOfEra:
		return int64(max(m.year, 1-m.year))
	case quarter:
		return int64(m.month+2) / 3
	case month:
		return int64(m.month)
	case dayOfMonth:
		return int64(m.day)
	case dayOfYear:
		return m.days - m.firstDay(m.year, 1, 1) + 1
	case modifiedJulianDay:
		return m.days + modifiedJulianEpoch
	default:
		return m.week(f)
	}
}

func (m *moment) week(f field) int64 {
	switch f {
	case isoWeekday:
		return m.days - isoWeeks.start(m.days) + 1
	case usWeekday:
		return m.days - usWeeks.start(m.days) + 1
	case weekYear, isoWeekYear:
		return int64(m.weekYear(weeksOf(f)))
	case weekOfYear, isoWeek:
		weeks := weeksOf(f)
		return (m.days-weeks.first(m.firstDay(m.weekYear(weeks), 1, 1)))/7 + 1
	case weekOfMonth:
		return (m.days-usWeeks.first(m.firstDay(m.year, m.month, 1)))/7 + 1
	case alignedWeekOfYear:
		return (m.get(dayOfYear) + 6) / 7
	case alignedWeekOfMonth:
		return int64(m.day+6) / 7
	default:
		return int64(m.day-1)%7 + 1
	}
}

func (m *moment) weekYear(weeks weekRule) int {
	y := m.year + 1
	for m.days < weeks.first(m.firstDay(y, 1, 1)) {
		y--
	}
	return y
}

func (m *moment) clock(f field) int64 {
	h := m.seconds / 3600
	switch f {
	case halfDay:
		return h / 12
	case hour:
		return h
	case hourFrom1:
		return (h+23)%24 + 1
	case hourOfHalfDay:
		return h % 12
	case hourOfHalfDayFrom1:
		return (h+11)%12 + 1
	case minute:
		return m.seconds / 60 % 60
	case second:
		return m.seconds % 60
	case milli:
		return m.nanos / 1e6
	case nano:
		return m.nanos
	case secondOfDay:
		return m.seconds
	case milliOfDay:
		return m.seconds*1000 + m.nanos/1e6
	case nanoOfDay:
		return m.seconds*convert.NanosPerSecond + m.nanos
	default:
		return m.offset
	}
}

// A weekRule says on which day a week starts, and how many of its days a year or month needs to count it as its first.
type weekRule struct{ firstWeekday, leastDays int64 }

var usWeeks, isoWeeks = weekRule{int64(time.Sunday), 1}, weekRule{int64(time.Monday), 4}

func weeksOf(f field) weekRule {
	if f == isoWeek || f == isoWeekYear {
		return isoWeeks
	}
	return usWeeks
}

// start returns the first day of the week that holds a day.
func (r weekRule) start(days int64) int64 {
	return days - convert.FloorMod(days+int64(time.Thursday)-r.firstWeekday, 7)
}

// first returns the first day of week 1 of the period that starts on a day.
func (r weekRule) first(periodStart int64) int64 { return r.start(periodStart + r.leastDays - 1) }

// A names lists the words for a field's values, starting with that for the value first.
type names struct {
	first int64
	words []string
}

var (
	monthNames   = names{1, strings.Fields("January February March April May June July August September October November December")}
	weekdayNames = names{1, strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")}
	eraNames     = names{0, []string{"BC", "AD"}}
	halfDayNames = names{0, []string{"AM", "PM"}}
)

// cut returns the names shortened to a length.
func (n names) cut(length int) names {
	short := names{n.first, make([]string, len(n.words))}
	for i, word := range n.words {
		short.words[i] = word[:length]
	}
	return short
}

func (n names) of(value int64) string { return n.words[value-n.first] }

// match finds the name that starts s, whatever its case. Of two that are alike it takes the later, as Java does.
func (n names) match(s string) (value int64, rest string, ok bool) {
	for i := len(n.words) - 1; i >= 0; i-- {
		if rest, ok := cutFold(s, n.words[i]); ok {
			return n.first + int64(i), rest, true
		}
	}
	return 0, s, false
}

func cutFold(s, prefix string) (rest string, ok bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}

// A reading is the fields that a text has given.
type reading struct {
	values [fieldCount]int64
	given  uint64
	zone   *time.Location
}

func (r *reading) has(fields ...field) bool {
	for _, f := range fields {
		if r.given&(1<<f) == 0 {
			return false
		}
	}
	return true
}

// set records a field, and reports whether that agrees with any value it had.
func (r *reading) set(f field, value int64) bool {
	agrees := !r.has(f) || r.values[f] == value
	r.values[f], r.given = value, r.given|1<<f
	return agrees
}

// take returns a field, or 0, and forgets it.
func (r *reading) take(f field) int64 {
	value := r.values[f]
	r.values[f], r.given = 0, r.given&^(1<<f)
	return value
}

func (r *reading) or(f field, absent int64) int64 {
	if r.has(f) {
		return r.values[f]
	}
	return absent
}

// countDigits returns how many digits start s, up to a limit.
func countDigits(s string, limit int) int {
	n := 0
	for n < min(len(s), limit) && s[n] >= '0' && s[n] <= '9' {
		n++
	}
	return n
}

// valueOf reads up to 18 digits.
func valueOf(digits string) (value int64) {
	for i := range len(digits) {
		value = value*10 + int64(digits[i]-'0')
	}
	return value
}

func pow10(n int) int64 { return int64(convert.Pow10(n).Lo) }

// appendSigned appends a number with zeros between its sign and its digits, up to a count of digits.
func appendSigned(dst []byte, value int64, width int) []byte {
	if value < 0 {
		dst, value = append(dst, '-'), -value
	}
	return convert.AppendPadded(dst, value, width)
}

// monthStart returns the first day of a month, which may lie outside 1 to 12.
func monthStart(calendar func(year, month, day int) int64, y, m int64) int64 {
	return calendar(int(y+convert.FloorDiv(m-1, 12)), int(convert.FloorMod(m-1, 12))+1, 1)
}
