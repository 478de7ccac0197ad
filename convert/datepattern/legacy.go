package datepattern

import (
	"fmt"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/timezone"
)

// A Legacy is a pattern of java.text.SimpleDateFormat.
type Legacy struct {
	pieces []legacyPiece
	// Proleptic makes Append use the Gregorian calendar before 1582 too.
	Proleptic bool
}

type legacyPiece struct {
	run
	field       field
	short, long names // empty for a number
}

func (p *legacyPiece) isNumber() bool { return p.field != noField && p.long.words == nil }

var legacyLetters = map[byte]field{'F': alignedWeekOfMonth, 'u': isoWeekday, 'S': milli}

// CompileLegacy reads a SimpleDateFormat pattern.
func CompileLegacy(pattern string) (*Legacy, error) {
	runs, err := splitRuns(pattern, "")
	p := &Legacy{}
	for _, r := range runs {
		piece := legacyPiece{run: r, field: max(sharedLetters[r.letter], legacyLetters[r.letter])}
		switch {
		case piece.field == month && r.count >= 3:
			piece.short, piece.long = monthNames.cut(3), monthNames
		case r.letter == 'E':
			piece.field, piece.short, piece.long = isoWeekday, weekdayNames.cut(3), weekdayNames
		case r.letter == 'G':
			piece.field, piece.short, piece.long = era, eraNames, eraNames
		case r.letter == 'a':
			piece.field, piece.short, piece.long = halfDay, halfDayNames, halfDayNames
		case piece.field == noField && r.letter != 0 && r.letter|0x20 != 'z' && (r.letter != 'X' || r.count > 3):
			return nil, fmt.Errorf("date pattern %q: %s has no meaning", pattern, strings.Repeat(string(r.letter), r.count))
		}
		p.pieces = append(p.pieces, piece)
	}
	return p, err
}

var rfc822Form = offsetForm{least: 2, most: 2}

func isoForm(count int) offsetForm {
	return offsetForm{zero: "Z", colons: count == 3, least: min(count, 2), most: min(count, 2)}
}

// Append appends an instant as the zone's clocks show it. It always reports true.
func (p *Legacy) Append(dst []byte, instant batch.Time, zone *time.Location) ([]byte, bool) {
	m := momentOf(instant, timezone.LegacyAt(instant.Seconds, zone), !p.Proleptic)
	for i := range p.pieces {
		switch piece := &p.pieces[i]; {
		case piece.letter == 0:
			dst = append(dst, piece.text...)
		case piece.count == 2 && piece.letter|0x20 == 'y':
			dst = appendSigned(dst, m.get(piece.field)%100, 2)
		case piece.isNumber():
			dst = appendSigned(dst, m.get(piece.field), piece.count)
		case piece.letter == 'z':
			dst = m.appendZoneName(dst, piece.count >= 4)
		case piece.letter == 'Z':
			dst = rfc822Form.append(dst, m.offset)
		case piece.letter == 'X':
			dst = isoForm(piece.count).append(dst, m.offset)
		case piece.count >= 4:
			dst = append(dst, piece.long.of(m.get(piece.field))...)
		default:
			dst = append(dst, piece.short.of(m.get(piece.field))...)
		}
	}
	return dst, true
}

// Parse reads the start of text, in the zone unless the text names one. A field out of range carries into the next,
// absent ones are those of 1970-01-01 00:00:00, and a year of two digits lies from 80 years before now to 20 after.
func (p *Legacy) Parse(text string, zone *time.Location, now time.Time) (instant batch.Time, ok bool) {
	var r reading
	windowStart := now.AddDate(-80, 0, 0)
	shortYear := noField
	for i := range p.pieces {
		piece := &p.pieces[i]
		if piece.letter == 0 {
			if text, ok = strings.CutPrefix(text, piece.text); !ok {
				return instant, false
			}
			continue
		}
		spaced := len(text)
		text = strings.TrimLeft(text, " \t")
		value, rest, ok := piece.parse(text, i+1 < len(p.pieces) && p.pieces[i+1].isNumber(), spaced-len(text))
		if !ok {
			return instant, false
		}
		if piece.letter|0x20 == 'y' && piece.count <= 2 && len(text)-len(rest) == 2 && text[0] != '-' {
			shortYear = piece.field
			value = int64(windowStart.Year()) + convert.FloorMod(value-int64(windowStart.Year()), 100)
		}
		if text = rest; piece.field == noField {
			r.set(zoneOffset, value)
		} else {
			r.set(piece.field, value)
		}
	}
	if instant = r.legacyInstant(zone); shortYear != noField && instant.Seconds < windowStart.Unix() {
		r.values[shortYear] += 100
		instant = r.legacyInstant(zone)
	}
	return instant, true
}

// parse reads one field. A number that another follows at once takes only as many characters as it has letters,
// the spaces before it included.
func (p *legacyPiece) parse(s string, abutted bool, spaces int) (value int64, rest string, ok bool) {
	switch {
	case p.isNumber():
		width := maxDigits
		if abutted {
			width = min(p.count-spaces, maxDigits)
		}
		digits, negative := strings.CutPrefix(s, "-")
		n := countDigits(digits, width-(len(s)-len(digits)))
		if value = int64(int32(valueOf(digits[:n]))); negative {
			value = -value
		}
		return value, digits[n:], n > 0 && (!abutted || len(s) >= width)
	case p.letter == 'X':
		return isoForm(p.count).parse(s)
	case p.field == noField:
		return parseLegacyZone(s)
	}
	if value, rest, ok = p.long.match(s); ok {
		return value, rest, true
	}
	return p.short.match(s)
}

func parseLegacyZone(s string) (offset int64, rest string, ok bool) {
	general := offsetForm{prefix: "GMT", zero: "GMT", colons: true, shortHour: true, least: 2, most: 2}
	for _, form := range [...]offsetForm{rfc822Form, general} {
		if offset, rest, ok = form.parse(s); ok {
			return offset, rest, true
		}
	}
	name, rest, ok := matchZoneName(s)
	return name.offset * 60, rest, ok
}

func (r *reading) legacyInstant(zone *time.Location) batch.Time {
	unclock := func(f field, last int64) int64 {
		if r.values[f] == last {
			return 0
		}
		return r.values[f]
	}
	h := r.values[hour] + unclock(hourFrom1, 24)
	if !r.has(hour) && !r.has(hourFrom1) {
		h = r.values[halfDay]*12 + r.values[hourOfHalfDay] + unclock(hourOfHalfDayFrom1, 12)
	}
	t := convert.TimeOf(r.values[milli], 1000)
	t.Seconds += r.legacyDay()*convert.SecondsPerDay + h*3600 + r.values[minute]*60 + r.values[second]
	if r.has(zoneOffset) {
		t.Seconds -= r.values[zoneOffset]
		return t
	}
	zone = timezone.LegacyAt(t.Seconds, zone)
	// Unlike java.time, the old calendar takes the later of two instants at which the clocks agree.
	earlier := timezone.Instant(t.Seconds, zone)
	later := t.Seconds - timezone.Offset(earlier+convert.SecondsPerDay, zone)
	if timezone.Wall(later, zone) == t.Seconds {
		earlier = later
	}
	return batch.Time{Seconds: earlier, Nanos: t.Nanos}
}

func (r *reading) legacyDay() int64 {
	y := r.or(yearOfEra, r.or(weekYear, 1970))
	if r.or(era, 1) == 0 {
		y = 1 - y
	}
	first, january := monthStart(convert.HybridDays, y, r.or(month, 1)), monthStart(convert.HybridDays, y, 1)
	weekday := convert.FloorMod(r.or(isoWeekday, 7), 7)
	switch {
	case r.has(weekYear) && !r.has(yearOfEra), r.has(weekOfYear) && !r.has(dayOfMonth):
		return usWeeks.first(january) + (r.or(weekOfYear, 1)-1)*7 + weekday
	case r.has(dayOfMonth):
		y, m, _ := convert.HybridCivil(first)
		return convert.HybridDays(y, m, int(r.values[dayOfMonth]))
	case r.has(dayOfYear):
		return january + r.values[dayOfYear] - 1
	case r.has(weekOfMonth):
		return usWeeks.first(first) + (r.values[weekOfMonth]-1)*7 + weekday
	case r.has(isoWeekday) || r.has(alignedWeekOfMonth):
		return first + convert.FloorMod(usWeeks.start(first)+weekday-first, 7) + (r.or(alignedWeekOfMonth, 1)-1)*7
	}
	return first
}
