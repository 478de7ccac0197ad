package settings

import (
	"errors"
	"strings"
	"time"

	"github.com/skepdb/skep/timezone"
)

// The keys that decide how dates and times are read, shown and converted.
var (
	LocalTimeZone = declare("hive.local.time.zone", "time zone", "LOCAL",
		"The session's time zone: a region such as Asia/Shanghai, an offset such as GMT+8, or LOCAL for the server's.", parseZone)
	DateTimeFormatter = choice("hive.datetime.formatter",
		"Whose date patterns functions use: Java's DateTimeFormatter (DATETIME), or SimpleDateFormat (SIMPLE) as Hive 2 and 3 did.",
		"DATETIME", "SIMPLE")
	DateTimeResolverStyle = choice("hive.datetime.formatter.resolver.style",
		"What a DATETIME pattern makes of February 30: the month's last day (SMART), NULL (STRICT) or a day in March (LENIENT).",
		"SMART", "STRICT", "LENIENT")
	CurrentTimestamp = text("hive.test.currenttimestamp", "",
		"A timestamp that current_timestamp and its like give instead of the clock's, for repeatable tests.")
	StrictTimestampConversion = flag("hive.strict.timestamp.conversion", true,
		"Refuse casts between numbers and dates or timestamps.")
	IntTimestampInSeconds = flag("hive.int.timestamp.conversion.in.seconds", false,
		"An integer that is cast to a timestamp counts seconds, not milliseconds.")
)

// Zone returns the session's time zone.
func Zone(values Values) *time.Location { return LocalTimeZone.Get(values) }

func parseZone(id string) (*time.Location, error) {
	if word := strings.TrimSpace(id); word == "" || strings.EqualFold(word, "LOCAL") {
		return timezone.System(), nil
	}
	if zone, ok := timezone.Parse(id); ok {
		return zone, nil
	}
	return nil, errors.New("expected a region such as Europe/Paris or an offset such as +08:00")
}
