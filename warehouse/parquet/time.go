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
	"github.com/skepdb/skep/warehouse/format"
)

// The footer keys in which Hive says how it wrote dates and timestamps.
const (
	zoneKey       = "writer.time.zone"
	prolepticKey  = "writer.date.proleptic"
	legacyZoneKey = "writer.zone.conversion.legacy"
)

const (
	julianDayOf1970 = 2440588
	nanosPerSecond  = 1_000_000_000
)

// writerFacts are what a footer says of its writer. The flags are "true", "false" or unsaid.
type writerFacts struct {
	java, bySpark                  bool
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
	w.bySpark = spark != ""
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

func (w writerFacts) int96Clock(values settings.Values) (format.Clock, error) {
	c := format.Clock{Zone: time.UTC, OldCalendar: w.prolepticInt96 != "true"}
	c.OldZones = w.legacyZones == "true" ||
		cmp.Or(w.legacyZones, w.zone) == "" && settings.ParquetLegacyConversion.Get(values)
	if w.zone != "" {
		var ok bool
		if c.Zone, ok = timezone.Parse(w.zone); !ok {
			return c, fmt.Errorf("its writer's time zone, %s, is unknown", w.zone)
		}
	} else if w.java || !settings.ParquetSkipConversion.Get(values) {
		c.Zone = timezone.System()
	}
	return c, nil
}

// wallTime returns what the clock showed at a count of units after the start of a day.
func wallTime(clock *format.Clock, day, count, perSecond int64) batch.Time {
	t := convert.TimeOf(count, perSecond)
	t.Seconds = clock.Wall(t.Seconds + day*convert.SecondsPerDay)
	return t
}

var unitsPerSecond = map[schema.TimeUnitType]int64{
	schema.TimeUnitMillis: 1e3, schema.TimeUnitMicros: 1e6, schema.TimeUnitNanos: 1e9,
}
