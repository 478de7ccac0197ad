package parquet

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/timezone"
)

// The footer keys in which Hive says how it wrote dates and timestamps.
const (
	zoneKey       = "writer.time.zone"
	prolepticKey  = "writer.date.proleptic"
	legacyZoneKey = "writer.zone.conversion.legacy"
)

const (
	firstGregorianDay = -141427 // 1582-10-15
	julianDayOf1970   = 2440588
	secondsPerDay     = 24 * 60 * 60
	nanosPerSecond    = 1_000_000_000
)

// writerFacts are what a footer says of its writer. The flags are "true", "false" or unsaid.
type writerFacts struct {
	java                           bool
	zone                           string
	legacyZones                    string
	prolepticDates, prolepticInt96 string
}

func writerOf(meta *metadata.FileMetaData) writerFacts {
	keys := map[string]string{}
	for _, pair := range meta.KeyValueMetadata() {
		keys[pair.Key] = pair.GetValue()
	}
	has := func(key string) bool { _, ok := keys[key]; return ok }
	w := writerFacts{
		java: strings.HasPrefix(meta.GetCreatedBy(), "parquet-mr"),
		zone: keys[zoneKey], legacyZones: keys[legacyZoneKey], prolepticDates: keys[prolepticKey],
	}
	spark := keys["org.apache.spark.version"]
	switch {
	case w.zone != "" || w.prolepticDates != "":
		// Hive's INT96 has the old calendar whatever its dates have.
	case spark != "" && !strings.HasPrefix(spark, "2."):
		w.prolepticDates = fmt.Sprint(!has("org.apache.spark.legacyDateTime"))
		w.prolepticInt96 = fmt.Sprint(!has("org.apache.spark.legacyINT96"))
		w.legacyZones = fmt.Sprint(has("org.apache.spark.legacyINT96"))
	case !w.java || has("iceberg.schema") || strings.Contains(meta.GetCreatedBy(), "trino"):
		w.prolepticDates, w.prolepticInt96, w.legacyZones = "true", "true", "false"
	}
	return w
}

// oldCalendar reports whether the writer's dates are Julian before 1582-10-15.
func (w writerFacts) oldCalendar(values settings.Values) bool {
	return w.prolepticDates == "false" || w.prolepticDates == "" && !settings.ParquetProlepticDefault.Get(values)
}

// A clock turns the times that a file stores into the values of a column.
type clock struct {
	oldCalendar bool
	zone        *time.Location // nil if the stored time needs no shift
	legacyZone  bool
}

func (w writerFacts) int96Clock(values settings.Values) (clock, error) {
	c := clock{oldCalendar: w.prolepticInt96 != "true"}
	c.legacyZone = w.legacyZones == "true" ||
		cmp.Or(w.legacyZones, w.zone) == "" && settings.ParquetLegacyConversion.Get(values)
	if w.zone != "" {
		zone, ok := timezone.Parse(w.zone)
		if !ok {
			return c, fmt.Errorf("its writer's time zone, %s, is unknown", w.zone)
		}
		c.zone = unlessUTC(zone)
	} else if w.java || !settings.ParquetSkipConversion.Get(values) {
		c.zone = unlessUTC(timezone.System())
	}
	return c, nil
}

func unlessUTC(zone *time.Location) *time.Location {
	if name := strings.TrimPrefix(zone.String(), "Etc/"); name == "UTC" || name == "GMT" || name == "Z" {
		return nil
	}
	return zone
}

// java.util.TimeZone knows nothing before 1900, and gives those years the zone's standard offset of today.
const firstLegacyZoneSecond = -2208988800

func (c clock) read(t batch.Time) batch.Time {
	switch {
	case c.zone == nil:
	case c.legacyZone && t.Seconds < firstLegacyZoneSecond:
		const january2020, july2020 = 1577836800, 1593561600
		t.Seconds += int64(min(timezone.Offset(january2020, c.zone), timezone.Offset(july2020, c.zone)))
		return c.rebase(t)
	default:
		return convert.Wall(c.rebase(t), c.zone)
	}
	return c.rebase(t)
}

func (c clock) rebase(t batch.Time) batch.Time {
	if c.oldCalendar && t.Seconds < firstGregorianDay*secondsPerDay {
		t.Seconds = convert.RebaseSeconds(t.Seconds, convert.HybridToProleptic)
	}
	return t
}

func (c clock) readInt96(day, nanosOfDay int64) batch.Time {
	t := convert.TimeOf(nanosOfDay, nanosPerSecond)
	t.Seconds += day * secondsPerDay
	return c.read(t)
}

var unitsPerSecond = map[schema.TimeUnitType]int64{
	schema.TimeUnitMillis: 1e3, schema.TimeUnitMicros: 1e6, schema.TimeUnitNanos: 1e9,
}
