package function

import (
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "current_date", Doc: "current_date is the day on which the statement began, in the session's time zone.",
			Bind: takes().then(func(c *Call) (Binding, error) { return fixed(types.Date, convert.DayOf(c.wallClock())), nil }),
		},
		Func{
			Name: "current_timestamp", Doc: "current_timestamp is when the statement began, in the session's time zone.",
			Bind: takes().then(func(c *Call) (Binding, error) { return fixed(types.Timestamp, c.wallClock()), nil }),
		},
		Func{Name: "from_utc_timestamp", Doc: "from_utc_timestamp(time, zone) is what the zone's clocks show at a time in UTC.", Bind: bindZoneShift(convert.Wall)},
		Func{Name: "to_utc_timestamp", Doc: "to_utc_timestamp(time, zone) is the time in UTC at which the zone's clocks show a time.", Bind: bindZoneShift(convert.Instant)},
		Func{
			Name: "to_epoch_milli", Doc: "to_epoch_milli(time) counts the milliseconds since 1970, taking a timestamp without a zone as UTC.",
			Bind: takes(flooredParam).computed(types.BigInt, monadic(func(t batch.Time) (int64, bool) { return milliseconds(t), true })),
		},
		Func{
			Name: "datetime_legacy_hybrid_calendar",
			Doc:  "datetime_legacy_hybrid_calendar(date) is the name that Hive 2 gave the same day, which is Julian before October 15, 1582.",
			Bind: takes(paramOfKind("a date or timestamp", types.KindDate, types.KindTimestamp)).vagueType().then(bindHybridCalendar),
		},
	)
}

// began returns the instant at which the statement began, to the millisecond.
func (e *Env) began() batch.Time {
	if pinned := settings.CurrentTimestamp.Get(e.Settings); pinned != "" {
		if t, ok := convert.ParseTimestampTZ(pinned, e.Zone); ok {
			return t
		}
	}
	return convert.TimeOf(e.Now.UnixMilli(), 1000)
}

func (e *Env) wallClock() batch.Time { return convert.Wall(e.began(), e.Zone) }

func bindZoneShift(shift func(batch.Time, *time.Location) batch.Time) func(*Call) (Binding, error) {
	moment := param{"a timestamp, a date, text or a number", func(t types.T) bool { return convert.Castable(t, types.Timestamp) }, castTo(types.Timestamp)}
	return takes(moment, printedParam).vagueType().then(func(c *Call) (Binding, error) {
		zones := prepareArg(c, 1, func(id string) (*time.Location, error) { return timezone.ParseLegacy(id), nil })
		return Binding{Result: types.Timestamp, Kernel: zones.byRow(func(zone *time.Location, args []*batch.Vector, out *batch.Vector, row int) error {
			out.Times[row] = shift(args[0].Times[row], zone)
			return nil
		})}, nil
	})
}

func bindHybridCalendar(c *Call) (Binding, error) {
	if c.Args[0].Kind == types.KindDate {
		return Binding{Result: types.Date, Kernel: monadic(func(days int64) (int64, bool) { return convert.HybridToProleptic(days), true })}, nil
	}
	return Binding{Result: types.Timestamp, Kernel: monadic(func(t batch.Time) (batch.Time, bool) {
		return onDay(t, convert.HybridToProleptic(convert.DayOf(t))), true
	})}, nil
}
