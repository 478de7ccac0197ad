package convert

import (
	"math"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
)

const dateLength = len("yyyy-mm-dd")

// A scanner reads the fields of a date or time. After one fails, the rest give nothing that counts.
type scanner struct {
	rest   string
	failed bool
	cut    bool // a fraction had digits past nanoseconds
}

func (s *scanner) done() bool { return !s.failed && s.rest == "" }

func (s *scanner) accept(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) expect(c byte) { s.failed = !s.accept(c) || s.failed }

// number reads least to most digits, whose value must not pass limit.
func (s *scanner) number(least, most, limit int) int {
	n, i := 0, 0
	for ; i < len(s.rest) && i <= most && isDigit(s.rest[i]); i++ {
		n = n*10 + int(s.rest[i]-'0')
	}
	s.rest, s.failed = s.rest[i:], s.failed || i < least || i > most || n > limit
	return n
}

// date reads y-m-d. A padded one has all its leading zeros, and a day past its month's end counts as the last.
func (s *scanner) date(padded bool, yearDigits int) int64 {
	width := 1
	if padded {
		width = 2
	}
	negative := s.accept('-')
	year := s.number(width*width, yearDigits, 999_999_999)
	if negative {
		year = -year
	}
	s.expect('-')
	month := s.number(width, 2, 12)
	s.expect('-')
	last := DaysInMonth(year, month)
	day := min(s.number(width, 2, either(padded, 31, last)), last)
	s.failed = s.failed || month == 0 || day == 0 || negative && year == 0
	return Days(year, month, day)
}

// clock reads h:m:s.f with fields of at least the width. Digits past nanoseconds are dropped.
func (s *scanner) clock(width int, needSeconds bool) batch.Time {
	hour := s.number(width, 2, 23)
	s.expect(':')
	t := batch.Time{Seconds: int64(hour*3600 + s.number(width, 2, 59)*60)}
	if !s.accept(':') {
		s.failed = s.failed || needSeconds
		return t
	}
	t.Seconds += int64(s.number(width, 2, 59))
	t.Nanos = s.fraction()
	return t
}

func (s *scanner) fraction() (nanos int64) {
	if !s.accept('.') {
		return 0
	}
	var digits string
	digits, s.rest = cutDigits(s.rest)
	s.failed, s.cut = s.failed || digits == "", len(digits) > 9
	for i := range 9 {
		nanos *= 10
		if i < len(digits) {
			nanos += int64(digits[i] - '0')
		}
	}
	return nanos
}

// zone reads the rest as a zone's name, after an optional space. An offset's hour may have one digit.
func (s *scanner) zone() (*time.Location, bool) {
	s.accept(' ')
	id := s.rest
	if sign := strings.IndexAny(id, "+-"); sign >= 0 && len(id) > sign+2 && id[sign+2] == ':' {
		id = id[:sign+1] + "0" + id[sign+1:]
	}
	if sign := strings.IndexAny(id, "+-"); s.failed || sign >= 0 && !strings.ContainsAny(id, ":/") {
		return nil, false
	}
	return timezone.Parse(id)
}

// ParseDate reads a date from the start of s, as a text file or a literal holds it. Anything but a digit may follow.
func ParseDate(s string) (int64, bool) {
	in := scanner{rest: Trim(s)}
	days := in.date(false, 4)
	return days, !in.failed
}

// ParseStrictTimestamp reads only a whole date and time, as Hive's Timestamp.valueOf does for text files.
func ParseStrictTimestamp(s string) (batch.Time, bool) {
	in := scanner{rest: Trim(s)}
	t := in.timestamp()
	return t, in.done() && !in.cut
}

func (s *scanner) timestamp() (t batch.Time) {
	days := s.date(false, 10)
	if s.accept(' ') {
		t = s.clock(1, true)
	} else {
		s.failed = !s.accept('T') && !s.accept('t') || s.failed
		t = s.clock(2, false)
	}
	t.Seconds += days * SecondsPerDay
	return t
}

// ParseTimestamp reads what CAST does. A zone after the time is dropped, a time alone is today's, and a date followed
// by anything else is its midnight.
func ParseTimestamp(s string) (batch.Time, bool) {
	s = Trim(s)
	if len(s) != dateLength {
		in := scanner{rest: s}
		if t := in.timestamp(); in.done() {
			return t, true
		}
		if t, zone, ok := parseZoned(s); ok && zone != nil {
			return t, true
		}
		in = scanner{rest: s}
		if t := in.clock(2, false); in.done() {
			t.Seconds += FloorDiv(timezone.Wall(time.Now().Unix(), timezone.System()), SecondsPerDay) * SecondsPerDay
			return t, true
		}
	}
	days, ok := ParseDate(s)
	return batch.Time{Seconds: days * SecondsPerDay}, ok
}

// parseZoned reads a padded date, then maybe a time, then maybe a zone.
func parseZoned(s string) (wall batch.Time, zone *time.Location, ok bool) {
	in := scanner{rest: s}
	days := in.date(true, 4)
	if len(in.rest) > 1 && isDigit(in.rest[1]) && (in.accept(' ') || in.accept('T')) {
		wall = in.clock(2, true)
	}
	wall.Seconds += days * SecondsPerDay
	if in.done() {
		return wall, nil, true
	}
	zone, ok = in.zone()
	return wall, zone, ok
}

// ParseTimestampTZ reads an instant, with no T before its time. One that names no zone is in the given one.
func ParseTimestampTZ(s string, zone *time.Location) (batch.Time, bool) {
	s = Trim(s)
	wall, named, ok := parseZoned(s)
	ok = ok && (len(s) <= dateLength || s[dateLength] != 'T')
	if named != nil {
		zone = named
	}
	return Instant(wall, zone), ok
}

// ParseYearMonth reads an interval written y-m, as months.
func ParseYearMonth(s string) (int64, bool) {
	negative, s := cutSign(Trim(s))
	in := scanner{rest: s}
	years := in.number(1, 10, math.MaxInt32)
	in.expect('-')
	months := int64(years*12 + in.number(1, 10, 11))
	if negative {
		months = -months
	}
	return Wrap(months, types.KindIntervalYearMonth), in.done()
}

// ParseDayTime reads an interval written d h:m:s.f.
func ParseDayTime(s string) (batch.Time, bool) {
	negative, s := cutSign(Trim(s))
	in := scanner{rest: s}
	seconds := in.number(1, 10, math.MaxInt32) * SecondsPerDay
	in.expect(' ')
	seconds += in.number(1, 10, 23) * 3600
	in.expect(':')
	seconds += in.number(1, 10, 59) * 60
	in.expect(':')
	seconds += in.number(1, 10, math.MaxInt32)
	t := batch.Time{Seconds: int64(seconds), Nanos: in.fraction()}
	if negative {
		t = NegateTime(t)
	}
	return t, in.done()
}
