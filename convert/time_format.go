package convert

import (
	"strconv"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/timezone"
)

// AppendDate appends a date as yyyy-mm-dd. A year before 0 or after 9999 has a sign.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	switch {
	case year < 0:
		dst = AppendPadded(append(dst, '-'), int64(-year), 4)
	case year > 9999:
		dst = strconv.AppendInt(append(dst, '+'), int64(year), 10)
	default:
		dst = appendPair(appendPair(dst, year/100), year%100)
	}
	return appendPair(append(appendPair(append(dst, '-'), month), '-'), day)
}

func appendPair(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

// appendClock appends a space and the time of day.
func appendClock(dst []byte, seconds int64) []byte {
	s := int(FloorMod(seconds, SecondsPerDay))
	dst = appendPair(append(dst, ' '), s/3600)
	dst = appendPair(append(dst, ':'), s/60%60)
	return appendPair(append(dst, ':'), s%60)
}

// AppendTimestamp appends a timestamp with as many digits of its fraction as it needs.
func AppendTimestamp(dst []byte, t batch.Time) []byte {
	dst = appendClock(AppendDate(dst, DayOf(t)), t.Seconds)
	if t.Nanos == 0 {
		return dst
	}
	dst = AppendPadded(append(dst, '.'), t.Nanos, 9)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// AppendTimestampTZ appends an instant as the zone's clocks show it, and the zone's name.
func AppendTimestampTZ(dst []byte, t batch.Time, zone *time.Location) []byte {
	dst = AppendTimestamp(dst, Wall(t, zone))
	if t.Nanos == 0 {
		dst = append(dst, ".0"...)
	}
	return append(append(dst, ' '), zone.String()...)
}

// Wall returns the timestamp that the zone's clocks show at an instant.
func Wall(instant batch.Time, zone *time.Location) batch.Time {
	return batch.Time{Seconds: timezone.Wall(instant.Seconds, zone), Nanos: instant.Nanos}
}

// Instant returns when the zone's clocks show a timestamp.
func Instant(wall batch.Time, zone *time.Location) batch.Time {
	return batch.Time{Seconds: timezone.Instant(wall.Seconds, zone), Nanos: wall.Nanos}
}

func appendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst, months = append(dst, '-'), -months
	}
	return strconv.AppendInt(append(strconv.AppendInt(dst, months/12, 10), '-'), months%12, 10)
}

func appendDayTime(dst []byte, t batch.Time) []byte {
	if t.Seconds < 0 {
		dst, t = append(dst, '-'), NegateTime(t)
	}
	dst = appendClock(strconv.AppendInt(dst, DayOf(t), 10), t.Seconds)
	return AppendPadded(append(dst, '.'), t.Nanos, 9)
}
