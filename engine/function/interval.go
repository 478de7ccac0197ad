package function

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	count := param{"an integer, a decimal or text", func(t types.T) bool { return isExact(t) || t.IsText() }, castTo(types.String)}
	register(
		Func{
			Name: "interval", Bind: takes(count, textParam).then(bindInterval),
			Doc: "INTERVAL n unit is that many years, months, days, hours, minutes or seconds.",
		},
		Func{
			Name: "interval_year_month", Bind: bindIntervalCast(types.IntervalYearMonth),
			Doc: "interval_year_month(text) reads 'y-m' as an interval, or is NULL.",
		},
		Func{
			Name: "interval_day_time", Bind: bindIntervalCast(types.IntervalDayTime),
			Doc: "interval_day_time(text) reads 'd h:m:s.f' as an interval, or is NULL.",
		},
		Func{
			Name: "to_ymi", Doc: "INTERVAL 'y-m' YEAR TO MONTH is an interval of years and months.",
			Bind: takes(count).then(func(c *Call) (Binding, error) {
				return intervalOfText(c, types.IntervalYearMonth, convert.ParseYearMonth)
			}),
		},
		Func{
			Name: "to_dti", Doc: "INTERVAL 'd h:m:s' DAY TO SECOND is an interval of days and less.",
			Bind: takes(count).then(func(c *Call) (Binding, error) { return intervalOfText(c, types.IntervalDayTime, convert.ParseDayTime) }),
		},
	)
}

var (
	monthsPerUnit  = map[string]int64{"year": 12, "month": 1}
	secondsPerUnit = map[string]int64{"week": 7 * convert.SecondsPerDay, "day": convert.SecondsPerDay, "hour": 3600, "minute": 60, "second": 1}
)

func bindIntervalCast(t types.T) func(*Call) (Binding, error) {
	return takes(textParam.or(paramOfKind("an interval of that kind", t.Kind))).vagueType().then(func(c *Call) (Binding, error) {
		return Cast(c.Args[0], t, c.Env)
	})
}

func bindInterval(c *Call) (Binding, error) {
	switch unit, _ := c.literalText(1); {
	case unit == "second":
		return intervalOfText(c, types.IntervalDayTime, parseSeconds)
	case monthsPerUnit[unit] > 0:
		return intervalOfText(c, types.IntervalYearMonth, func(s string) (int64, bool) {
			n, err := strconv.ParseInt(s, 10, 32)
			return convert.Wrap(n*monthsPerUnit[unit], types.KindInt), err == nil
		})
	case secondsPerUnit[unit] > 0:
		return intervalOfText(c, types.IntervalDayTime, func(s string) (batch.Time, bool) {
			n, err := strconv.ParseInt(s, 10, 32)
			return batch.Time{Seconds: n * secondsPerUnit[unit]}, err == nil
		})
	}
	return Binding{}, wrongType(1, "an interval's unit is year, month, day, hour, minute or second")
}

func parseSeconds(s string) (batch.Time, bool) {
	const scale = 27
	d, parsed := convert.ParseDecimal(s, types.MaxPrecision, scale)
	t, ok := convert.DecimalToTime(d, scale)
	return t, parsed && ok && t.Seconds >= math.MinInt32 && t.Seconds <= math.MaxInt32
}

// intervalOfText binds the reading of an interval, for which bad text is an error and not NULL.
func intervalOfText[E element](c *Call, t types.T, parse func(string) (E, bool)) (Binding, error) {
	const complaint = "Error parsing %s string: %s"
	if v := c.Const(0); v != nil && !v.IsNull(0) {
		text := string(convert.AppendText(nil, v, 0, c.Zone))
		if _, ok := parse(text); !ok {
			return Binding{}, hiveerr.Semantic(complaint, t, text)
		}
	}
	return Binding{Result: t, Kernel: byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
		var ok bool
		if values[E](out)[row], ok = parse(args[0].Strings[row]); !ok {
			return fmt.Errorf(complaint, t, args[0].Strings[row])
		}
		return nil
	})}, nil
}

// orCalendar binds + or -, whose sign is 1 or -1, for dates, timestamps and intervals as well as numbers.
func orCalendar(op operator, sign int64) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		if len(c.Args) != 2 || !slices.ContainsFunc(c.Args, func(t types.T) bool { return t.IsDateTime() || t.IsInterval() }) {
			return op.bind(c)
		}
		if b, ok := calendarSum(c.Args[0], c.Args[1], sign); ok {
			return b, nil
		}
		if b, ok := calendarSum(c.Args[1], c.Args[0], sign); ok && sign > 0 && c.Args[0].IsInterval() {
			kernel := b.Kernel
			b.Kernel = func(args []*batch.Vector, out *batch.Vector) error {
				return kernel([]*batch.Vector{args[1], args[0]}, out)
			}
			slices.Reverse(b.Params)
			return b, nil
		}
		return Binding{}, wrongArguments("No matching method for %s with (%s, %s)", c.Name, c.Args[0], c.Args[1])
	}
}

// calendarSum binds a + sign × b, and reports whether the types allow it.
func calendarSum(a, b types.T, sign int64) (Binding, bool) {
	addTimes := dyadic(func(a, b batch.Time) (batch.Time, bool) {
		if sign < 0 {
			b = convert.NegateTime(b)
		}
		return convert.AddTimes(a, b), true
	})
	binding := Binding{Params: []types.T{a, b}, Result: a}
	switch byMonths := b.Kind == types.KindIntervalYearMonth; {
	case a.Kind == types.KindDate && b.Kind == types.KindInt, byMonths && a.Kind == b.Kind:
		binding.Kernel = dyadic(func(a, b int64) (int64, bool) { return convert.Wrap(a+sign*b, types.KindInt), true })
	case a.Kind == types.KindDate && byMonths:
		binding.Kernel = dyadic(func(days, months int64) (int64, bool) { return validDate(addMonths(days, sign*months, false)) })
	case a.Kind == types.KindTimestamp && byMonths:
		binding.Kernel = dyadic(func(t batch.Time, months int64) (batch.Time, bool) {
			return onDay(t, addMonths(convert.DayOf(t), sign*months, false)), true
		})
	case a.Kind == types.KindIntervalDayTime && a.Kind == b.Kind:
		binding.Kernel = addTimes
	case isLocalMoment(a) && b.Kind == types.KindIntervalDayTime:
		binding = Binding{Params: []types.T{types.Timestamp, b}, Result: types.Timestamp, Kernel: addTimes}
	case isLocalMoment(a) && isLocalMoment(b) && sign < 0:
		binding = Binding{Params: []types.T{types.Timestamp, types.Timestamp}, Result: types.IntervalDayTime, Kernel: addTimes}
	}
	return binding, binding.Kernel != nil
}

func isLocalMoment(t types.T) bool { return t.Kind == types.KindDate || t.Kind == types.KindTimestamp }

// validDate reports whether a day lies within the 32 bits of a date.
func validDate(days int64) (int64, bool) { return days, days > -math.MaxInt32 && days < math.MaxInt32 }

// onDay returns the same time of day on another date.
func onDay(t batch.Time, days int64) batch.Time {
	t.Seconds += (days - convert.DayOf(t)) * convert.SecondsPerDay
	return t
}

// addMonths moves a date, and takes the month's last day for one that it lacks. With keepLast, a last day stays one.
func addMonths(days, months int64, keepLast bool) int64 {
	year, month, day := convert.Civil(days)
	if keepLast && day == convert.DaysInMonth(year, month) {
		day = 31
	}
	months += int64(year)*12 + int64(month-1)
	year, month = int(convert.FloorDiv(months, 12)), int(convert.FloorMod(months, 12))+1
	return convert.Days(year, month, min(day, convert.DaysInMonth(year, month)))
}
