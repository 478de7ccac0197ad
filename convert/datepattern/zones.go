package datepattern

import (
	"math"
	"strings"
	"time"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/timezone"
)

// An offsetForm is one way to write a distance from UTC.
type offsetForm struct {
	prefix      string // before the sign
	zero        string // the whole text for no distance; "" to write it like any other
	colons      bool
	shortHour   bool
	least, most int // parts, of hours, minutes and seconds; those past least are left out when 0
}

var gmtForm = offsetForm{prefix: "GMT", zero: "GMT", colons: true, least: 2, most: 3}

func (f offsetForm) append(dst []byte, offset int64) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	parts := []int64{offset / 3600, offset / 60 % 60, offset % 60}[:f.most]
	for len(parts) > f.least && parts[len(parts)-1] == 0 {
		parts = parts[:len(parts)-1]
	}
	if offset == 0 && f.zero != "" {
		return append(dst, f.zero...)
	}
	dst = append(append(dst, f.prefix...), sign)
	for i, part := range parts {
		width := 2
		if i == 0 && f.shortHour {
			width = 1
		} else if i > 0 && f.colons {
			dst = append(dst, ':')
		}
		dst = convert.AppendPadded(dst, part, width)
	}
	return dst
}

func (f offsetForm) parse(s string) (offset int64, rest string, ok bool) {
	rest, ok = cutFold(s, f.prefix)
	if !ok || rest == "" || rest[0] != '+' && rest[0] != '-' {
		rest, ok = cutFold(s, f.zero)
		return 0, rest, ok && f.zero != ""
	}
	sign := int64(1)
	if rest[0] == '-' {
		sign = -1
	}
	rest = rest[1:]
	for i, unit := range []int64{3600, 60, 1}[:f.most] {
		digits, joined := rest, true
		if i > 0 && f.colons {
			digits, joined = strings.CutPrefix(rest, ":")
		}
		n := countDigits(digits, 2)
		if !joined || n == 0 || n == 1 && (i > 0 || !f.shortHour) || valueOf(digits[:n]) > 59 {
			return sign * offset, rest, i >= f.least
		}
		offset, rest = offset+valueOf(digits[:n])*unit, digits[n:]
	}
	return sign * offset, rest, offset < 24*3600
}

// A zoneName is what Java calls a zone at some times of the year.
type zoneName struct {
	short, long, region string
	offset              int64 // in minutes
}

// zoneNames has the commonest. Of two that share a short name, parsing takes the first.
var zoneNames = []zoneName{
	{"UTC", "Coordinated Universal Time", "UTC", 0},
	{"GMT", "Greenwich Mean Time", "GMT", 0},
	{"EST", "Eastern Standard Time", "America/New_York", -300},
	{"EDT", "Eastern Daylight Time", "America/New_York", -240},
	{"CST", "Central Standard Time", "America/Chicago", -360},
	{"CDT", "Central Daylight Time", "America/Chicago", -300},
	{"MST", "Mountain Standard Time", "America/Denver", -420},
	{"MDT", "Mountain Daylight Time", "America/Denver", -360},
	{"PST", "Pacific Standard Time", "America/Los_Angeles", -480},
	{"PDT", "Pacific Daylight Time", "America/Los_Angeles", -420},
	{"AKST", "Alaska Standard Time", "America/Anchorage", -540},
	{"AKDT", "Alaska Daylight Time", "America/Anchorage", -480},
	{"HST", "Hawaii-Aleutian Standard Time", "Pacific/Honolulu", -600},
	{"BRT", "Brasilia Standard Time", "America/Sao_Paulo", -180},
	{"BST", "British Summer Time", "Europe/London", 60},
	{"WET", "Western European Standard Time", "Europe/Lisbon", 0},
	{"WEST", "Western European Summer Time", "Europe/Lisbon", 60},
	{"CET", "Central European Standard Time", "Europe/Paris", 60},
	{"CEST", "Central European Summer Time", "Europe/Paris", 120},
	{"EET", "Eastern European Standard Time", "Europe/Bucharest", 120},
	{"EEST", "Eastern European Summer Time", "Europe/Bucharest", 180},
	{"MSK", "Moscow Standard Time", "Europe/Moscow", 180},
	{"IST", "India Standard Time", "Asia/Kolkata", 330},
	{"ICT", "Indochina Time", "Asia/Ho_Chi_Minh", 420},
	{"ICT", "Indochina Time", "Asia/Bangkok", 420},
	{"CST", "China Standard Time", "Asia/Shanghai", 480},
	{"HKT", "Hong Kong Standard Time", "Asia/Hong_Kong", 480},
	{"SGT", "Singapore Standard Time", "Asia/Singapore", 480},
	{"JST", "Japan Standard Time", "Asia/Tokyo", 540},
	{"KST", "Korean Standard Time", "Asia/Seoul", 540},
	{"AEST", "Australian Eastern Standard Time", "Australia/Sydney", 600},
	{"AEDT", "Australian Eastern Daylight Time", "Australia/Sydney", 660},
	{"NZST", "New Zealand Standard Time", "Pacific/Auckland", 720},
	{"NZDT", "New Zealand Daylight Time", "Pacific/Auckland", 780},
}

// appendZoneName appends the zone's name at the moment, or else its offset.
func (m *moment) appendZoneName(dst []byte, long bool) []byte {
	instant := m.days*convert.SecondsPerDay + m.seconds - m.offset
	short, offset := time.Unix(instant, 0).In(timezone.LegacyAt(instant, m.zone)).Zone()
	if short == "LMT" { // Java has no name for local mean time.
		short, offset = time.Unix(0, 0).In(timezone.LegacyAt(math.MinInt64, m.zone)).Zone()
	}
	numeric := short != m.zone.String() && strings.ContainsAny(short, "+-")
	for _, name := range zoneNames {
		if name.offset*60 == int64(offset) && (name.short == short || name.region == m.zone.String()) {
			if long {
				return append(dst, name.long...)
			}
			return append(dst, name.short...)
		}
	}
	if numeric || long && short != m.zone.String() {
		return gmtForm.append(dst, m.offset)
	}
	return append(dst, short...)
}

// matchZoneName finds the short or long name that starts s.
func matchZoneName(s string) (name zoneName, rest string, ok bool) {
	for _, name := range zoneNames {
		for _, word := range [...]string{name.long, name.short} {
			if rest, ok := cutFold(s, word); ok {
				return name, rest, true
			}
		}
	}
	return name, s, false
}

// matchZoneID finds the longest id of a zone that starts s.
func matchZoneID(s string) (zone *time.Location, rest string, ok bool) {
	const longest = 40
	id := s[:min(len(s), longest)]
	if end := strings.IndexAny(id, " ,;()[]"); end >= 0 {
		id = id[:end]
	}
	for ; id != ""; id = id[:len(id)-1] {
		if zone, ok := timezone.Parse(id); ok {
			return zone, s[len(id):], true
		}
		if id[0] > '9' && strings.IndexByte(id, '/') < 0 && len(id) <= 4 {
			break
		}
	}
	return nil, s, false
}
