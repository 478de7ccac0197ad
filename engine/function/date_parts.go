package function

import (
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	year := func(days int64) int { y, _, _ := convert.Civil(days); return y }
	month := func(days int64) int { _, m, _ := convert.Civil(days); return m }
	day := func(days int64) int { _, _, d := convert.Civil(days); return d }
	register(
		Func{
			Name: "year", Doc: "year(date) is the year of a date, or the years of an interval.",
			Bind: orMonths(func(months int64) int64 { return months / 12 }, takes(dateParam).then(datePart("year($1)", year))),
		},
		Func{
			Name: "quarter", Doc: "quarter(date) is the quarter of the year, from 1 to 4.",
			Bind: takes(dateParam).then(datePart("quarter($1)", func(days int64) int { return (month(days) + 2) / 3 })),
		},
		Func{
			Name: "month", Doc: "month(date) is the month from 1 to 12, or the months of an interval beyond its years.",
			Bind: orMonths(func(months int64) int64 { return months % 12 }, takes(dateParam).then(datePart("month($1)", month))),
		},
		Func{
			Name: "day", Aliases: []string{"dayofmonth"}, Doc: "day(date) is the day of the month, or the days of an interval.",
			Bind: orSeconds(func(seconds int64) int64 { return seconds / convert.SecondsPerDay }, takes(dateParam).then(datePart("day($1)", day))),
		},
		Func{
			Name: "dayofweek", Doc: "dayofweek(date) is 1 for a Sunday, up to 7 for a Saturday.",
			Bind: orNumber(datePart("dayofweek($1) + 1", func(days int64) int { return int(weekday(days)) + 1 })),
		},
		Func{
			Name: "weekofyear", Doc: "weekofyear(date) is the ISO week: weeks start on Monday, and the first holds January 4.",
			Bind: orNumber(datePart("", func(days int64) int {
				_, week := time.Unix(days*convert.SecondsPerDay, 0).UTC().ISOWeek()
				return week
			})),
		},
		Func{Name: "hour", Doc: "hour(time) is the hour of a timestamp or interval, from 0 to 23.", Bind: clockPart(3600, 24)},
		Func{Name: "minute", Doc: "minute(time) is the minute of a timestamp or interval, from 0 to 59.", Bind: clockPart(60, 60)},
		Func{Name: "second", Doc: "second(time) is the whole second of a timestamp or interval, from 0 to 59.", Bind: clockPart(1, 60)},
	)
}

var (
	momentParam    = param{wants: "a date, a timestamp or text", accepts: func(t types.T) bool { return t.IsDateTime() || t.IsText() }}
	dateParam      = momentParam.orNull().cast(types.Date)
	timestampParam = momentParam.orNull().cast(types.Timestamp)
)

func weekday(days int64) time.Weekday {
	return time.Weekday(convert.FloorMod(days+int64(time.Thursday), 7))
}

func datePart(native string, part func(days int64) int) func(*Call) (Binding, error) {
	kernel := monadic(func(days int64) (int64, bool) { return int64(part(days)), true })
	return func(*Call) (Binding, error) { return Binding{Result: types.Int, DuckDB: native, Kernel: kernel}, nil }
}

func clockPart(unit, count int64) func(*Call) (Binding, error) {
	return orSeconds(func(seconds int64) int64 { return seconds / unit % count },
		takes(timestampParam).computed(types.Int, monadic(func(t batch.Time) (int64, bool) {
			return convert.FloorMod(t.Seconds, unit*count) / unit, true
		})))
}

// orNumber binds a function of a date that takes a number too, as text that is never a date.
func orNumber(bind func(*Call) (Binding, error)) func(*Call) (Binding, error) {
	return matches(dateParam.or(numericParam)).then(func(c *Call) (Binding, error) {
		if c.Args[0].IsNumeric() {
			return alwaysNull(types.Int), nil
		}
		return bind(c)
	})
}

// orMonths lets a function also take a part of an interval of months.
func orMonths(part func(months int64) int64, bind func(*Call) (Binding, error)) func(*Call) (Binding, error) {
	return orInterval(types.IntervalYearMonth, monadic(func(months int64) (int64, bool) { return part(months), true }), bind)
}

// orSeconds lets a function also take a part of an interval of seconds. Every part of a negative one is negative.
func orSeconds(part func(seconds int64) int64, bind func(*Call) (Binding, error)) func(*Call) (Binding, error) {
	return orInterval(types.IntervalDayTime, monadic(func(t batch.Time) (int64, bool) {
		if t.Seconds < 0 && t.Nanos > 0 {
			t.Seconds++
		}
		return convert.Wrap(part(t.Seconds), types.KindInt), true
	}), bind)
}

func orInterval(t types.T, kernel Kernel, bind func(*Call) (Binding, error)) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		if len(c.Args) == 1 && c.Args[0].Equal(t) {
			return Binding{Result: types.Int, Kernel: kernel}, nil
		}
		return bind(c)
	}
}
