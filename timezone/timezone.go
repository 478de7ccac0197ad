// Package timezone names time zones and moves between wall clocks and instants as Java does.
package timezone

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines that have no zone files
)

const secondsPerDay = 24 * 60 * 60

// regions caches loaded zones by name, since a column may name one in every row.
var regions sync.Map

var offsetForm = regexp.MustCompile(`^(UTC|GMT|UT)?([+-])(?:(\d)|(\d\d)(?::(\d\d)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$`)

// Parse returns the zone that java.time.ZoneId.of finds: a region, Z, or an offset such as +08:00 or GMT-5.
func Parse(id string) (*time.Location, bool) {
	switch id {
	case "UTC":
		return time.UTC, true
	case "Z", "GMT", "UT":
		return time.FixedZone(id, 0), true
	case "", "Local", "EST", "MST", "HST", "ROC":
		return nil, false
	}
	if zone, ok := regions.Load(id); ok {
		return zone.(*time.Location), true
	}
	if m := offsetForm.FindStringSubmatch(id); m != nil {
		return fixed(m[1], m[2], m[3]+m[4]+m[7], m[5]+m[8], m[6]+m[9])
	}
	if id[0] < 'A' || id[0] > 'Z' || strings.Contains(id, ".") || strings.Contains(id, "//") {
		return nil, false
	}
	id = strings.Clone(id) // The zone keeps its name, and a kernel's argument is only lent.
	zone, err := time.LoadLocation(id)
	if err != nil {
		return nil, false
	}
	regions.Store(id, zone)
	return zone, true
}

func fixed(prefix, sign, hours, minutes, seconds string) (*time.Location, bool) {
	h, _ := strconv.Atoi(hours)
	m, _ := strconv.Atoi(minutes)
	s, _ := strconv.Atoi(seconds)
	offset := h*3600 + m*60 + s
	if m > 59 || s > 59 || offset > 18*3600 {
		return nil, false
	}
	if sign == "-" {
		offset = -offset
	}
	if offset == 0 && prefix != "" {
		return Parse(prefix)
	}
	return time.FixedZone(prefix+OffsetID(offset), offset), true
}

// OffsetID returns Java's name for an offset in seconds east of UTC: Z, +08:00 or -07:52:58.
func OffsetID(offset int) string {
	sign := '+'
	switch {
	case offset == 0:
		return "Z"
	case offset < 0:
		sign, offset = '-', -offset
	}
	id := fmt.Sprintf("%c%02d:%02d", sign, offset/3600, offset/60%60)
	if offset%60 != 0 {
		id += fmt.Sprintf(":%02d", offset%60)
	}
	return id
}

// abbreviations are the three-letter names that only java.util.TimeZone knows.
var abbreviations = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
	"ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
	"CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
	"EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata",
	"JST": "Asia/Tokyo", "MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland",
	"PLT": "Asia/Karachi", "PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
	"SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh", "EST": "-05:00", "MST": "-07:00", "HST": "-10:00",
}

var legacyOffsetForm = regexp.MustCompile(`^GMT([+-])(\d\d?)(?::?(\d\d))?$`)

// ParseLegacy returns the zone that java.util.TimeZone.getTimeZone finds, which is UTC for a name it does not know.
func ParseLegacy(id string) *time.Location {
	if region, ok := abbreviations[id]; ok {
		id = region
	} else if m := legacyOffsetForm.FindStringSubmatch(id); m != nil {
		if zone, ok := fixed("GMT", m[1], m[2], m[3], ""); ok {
			return zone
		}
	} else if offsetForm.MatchString(id) {
		return time.UTC
	}
	if zone, ok := Parse(id); ok {
		return zone
	}
	return time.UTC
}

// LegacyAt returns the rules that java.util.TimeZone has for a zone at an instant. It knows no history before 1900,
// and takes the zone's present standard time for all of it.
func LegacyAt(instant int64, zone *time.Location) *time.Location {
	const year1900, aJanuary, aJuly = -2208988800, 2114380800, 2130019200
	if instant >= year1900 || zone == time.UTC {
		return zone
	}
	name, offset := time.Unix(aJanuary, 0).In(zone).Zone()
	if southern, less := time.Unix(aJuly, 0).In(zone).Zone(); less < offset {
		name, offset = southern, less
	}
	if strings.ContainsAny(name, "+-") {
		name = zone.String()
	}
	return time.FixedZone(name, offset)
}

// System returns the machine's zone under its own name, where time.Local is only called "Local".
var System = sync.OnceValue(func() *time.Location {
	name, set := os.LookupEnv("TZ")
	if !set {
		link, _ := os.Readlink("/etc/localtime")
		_, name, _ = strings.Cut(link, "zoneinfo/")
	}
	if zone, ok := Parse(strings.TrimPrefix(name, ":")); ok {
		return zone
	}
	return time.Local
})

// Offset returns the seconds by which the zone is ahead of UTC at an instant.
func Offset(instant int64, zone *time.Location) int64 {
	if zone == time.UTC {
		return 0
	}
	_, offset := time.Unix(instant, 0).In(zone).Zone()
	return int64(offset)
}

// Wall returns what the zone's clocks show at an instant. Both count seconds from 1970.
func Wall(instant int64, zone *time.Location) int64 { return instant + Offset(instant, zone) }

// Instant returns when the zone's clocks show a time. One that they skip or repeat takes the offset before the change.
func Instant(wall int64, zone *time.Location) int64 {
	before := Offset(wall-secondsPerDay, zone)
	after := Offset(wall-before, zone)
	if after != before && Offset(wall-after, zone) == after {
		return wall - after
	}
	return wall - before
}
