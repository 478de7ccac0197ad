package function

import (
	"errors"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/convert/datepattern"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	day, instant := momentParam.cast(types.Date), momentParam.cast(types.Timestamp)
	register(
		Func{Name: "to_date", Doc: "to_date(time) is the date of a timestamp, or the one that starts a text.", Bind: takes(dateParam).vagueType().then(bindToDate)},
		Func{Name: "date_add", Doc: "date_add(date, n) is the date n days later.", Bind: bindDateShift("+", 1)},
		Func{Name: "date_sub", Doc: "date_sub(date, n) is the date n days earlier.", Bind: bindDateShift("-", -1)},
		Func{Name: "datediff", Doc: "datediff(end, start) counts the days from one date to another.", Bind: takes(day, day).then(bindDateDiff)},
		Func{
			Name: "add_months", Bind: takes(timestampParam, intParam.orNull(), textParam).optional(1).then(bindAddMonths),
			Doc: "add_months(date, n[, pattern]) is the date n months later, as text. A month's last day stays a last day.",
		},
		Func{
			Name: "months_between", Bind: takes(instant, instant, anyParam).optional(1).then(bindMonthsBetween),
			Doc: "months_between(end, start[, round]) counts months, with a day as 1/31 of one, to 8 places unless round is false.",
		},
		Func{
			Name: "last_day", Doc: "last_day(date) is the last day of the date's month, as text.",
			Bind: takes(dateParam).computed(types.String, building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
				year, month, _ := convert.Civil(args[0].Ints[row])
				return convert.AppendDate(dst, convert.Days(year, month, convert.DaysInMonth(year, month))), nil
			})),
		},
		Func{
			Name: "next_day", Doc: "next_day(date, day) is the first later date that falls on a day such as 'MO', 'MON' or 'MONDAY', as text.",
			Bind: takes(dateParam, textParam.orNull()).computed(types.String, building(appendNextDay)),
		},
		Func{
			Name: "tumbling_window", Doc: "tumbling_window(time, width[, origin]) is the start of the period that holds the time, counting from origin or 1970.",
			Bind: takes(dateTimeParam, paramOfKind("an interval of days or less", types.KindIntervalDayTime), dateTimeParam).
				optional(1).vagueType().computed(types.Timestamp, byRow(tumble)),
		},
	)
	for unit, floor := range floors {
		register(Func{
			Name: "floor_" + unit, Doc: "floor_" + unit + "(time) is the start of the time's " + unit + ".",
			Bind: matches(flooredParam.orNull()).then(func(c *Call) (Binding, error) { return bindTimeFloor(c, floor), nil }),
		})
	}
}

var (
	dateTimeParam = param{"a date or timestamp", types.T.IsDateTime, castTo(types.Timestamp)}
	flooredParam  = paramOfKind("a timestamp", types.KindTimestamp, types.KindTimestampTZ)
)

// readingDate completes the binding of a function whose first argument is a date. Text must start with one, where
// a cast would also take a time alone.
func readingDate(c *Call, b Binding, rest ...types.T) Binding {
	b.Params = append([]types.T{types.Date}, rest...)
	if !c.Args[0].IsText() {
		return b
	}
	kernel, parse := b.Kernel, monadic(convert.ParseDate)
	b.Params[0], b.DuckDB = types.String, ""
	b.Kernel = func(args []*batch.Vector, out *batch.Vector) error {
		dates := batch.NewVector(types.Date, out.Len)
		if err := parse(args[:1], dates); err != nil {
			return err
		}
		return kernel(append([]*batch.Vector{dates}, args[1:]...), out)
	}
	return b
}

func bindToDate(c *Call) (Binding, error) { return Cast(types.Date, types.Date, c.Env) }

func bindDateShift(symbol string, sign int64) func(*Call) (Binding, error) {
	start := param{wants: momentParam.wants, accepts: func(t types.T) bool { return momentParam.accepts(t) && t.Kind != types.KindTimestampTZ }}
	return takes(primitiveParam, primitiveParam).then(matches(start, intParam).then(func(c *Call) (Binding, error) {
		b := Binding{Result: types.Date, Kernel: dyadic(func(days, n int64) (int64, bool) { return validDate(days + sign*n) })}
		// DuckDB raises an error some five million years away.
		if n, ok := c.literalInt(1); ok && max(n, -n) < 1<<20 {
			b.DuckDB = "$1 " + symbol + " $2"
		}
		return readingDate(c, b, types.Int), nil
	}))
}

func bindDateDiff(*Call) (Binding, error) {
	return Binding{Result: types.Int, DuckDB: "$1 - $2", Kernel: dyadic(func(end, start int64) (int64, bool) {
		return convert.Wrap(end-start, types.KindInt), true
	})}, nil
}

func bindAddMonths(c *Call) (Binding, error) {
	text, given := c.literalText(2)
	if len(c.Args) > 2 && c.Const(2) == nil {
		return Binding{}, wrongType(2, "add_months only takes constant as 3rd argument")
	}
	if !given {
		text = "yyyy-MM-dd"
	}
	pattern, err := datepattern.CompileLegacy(text)
	if err != nil {
		return Binding{}, hiveerr.Semantic("%v", err)
	}
	pattern.Proleptic = true
	kernel := building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		t := args[0].Times[row]
		dst, _ = pattern.Append(dst, onDay(t, addMonths(convert.DayOf(t), args[1].Ints[row], true)), time.UTC)
		return dst, nil
	})
	return Binding{Result: types.String, Kernel: leading(2, kernel)}, nil
}

// leading hides all but the first n arguments from a kernel, so that a NULL among the others does not count.
func leading(n int, kernel Kernel) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error { return kernel(args[:n], out) }
}

func bindMonthsBetween(c *Call) (Binding, error) {
	rounded := true
	if len(c.Args) > 2 {
		switch flag := c.Const(2); {
		case flag == nil:
		case flag.IsNull(0):
			rounded = false
		case flag.Type.Kind == types.KindBoolean:
			rounded = flag.Bools[0]
		default:
			return Binding{}, wrongType(2, "months_between takes a boolean as argument 3, got %s", flag.Type)
		}
	}
	return Binding{Result: types.Double, Kernel: leading(2, dyadic(func(end, start batch.Time) (float64, bool) {
		if rounded {
			return convert.RoundFloat(monthsBetween(end, start), 8, convert.HalfUp), true
		}
		return monthsBetween(end, start), true
	}))}, nil
}

func monthsBetween(end, start batch.Time) float64 {
	endYear, endMonth, endDay := convert.Civil(convert.DayOf(end))
	year, month, day := convert.Civil(convert.DayOf(start))
	months := float64((endYear-year)*12 + endMonth - month)
	if endDay == day || endDay == convert.DaysInMonth(endYear, endMonth) && day == convert.DaysInMonth(year, month) {
		return months
	}
	return months + float64(onDay(end, int64(endDay)).Seconds-onDay(start, int64(day)).Seconds)/(31*convert.SecondsPerDay)
}

func appendNextDay(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	days, written := args[0].Ints[row], args[1].Strings[row]
	for day := range time.Weekday(7) {
		name := day.String()
		if len(written) == 2 || len(written) == 3 {
			name = name[:len(written)]
		}
		if strings.EqualFold(name, written) {
			return convert.AppendDate(dst, days+int64(day+6-weekday(days))%7+1), nil
		}
	}
	return nil, errNoValue
}

// firstDay returns the start of the month, quarter or year that holds a date, given its length in months.
func firstDay(days int64, months int) int64 {
	year, month, _ := convert.Civil(days)
	return convert.Days(year, month-(month-1)%months, 1)
}

var truncUnits = map[string]int{"MONTH": 1, "MON": 1, "MM": 1, "QUARTER": 3, "Q": 3, "YEAR": 12, "YYYY": 12, "YY": 12}

func bindDateTrunc(c *Call) (Binding, error) {
	if c.Args[0].Kind == types.KindTimestampTZ {
		return Binding{}, wrongType(0, "trunc takes a date, a timestamp or text, got %s", c.Args[0])
	}
	return readingDate(c, Binding{Result: types.String, Kernel: building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		months, ok := truncUnits[args[1].Strings[row]]
		if !ok {
			return nil, errNoValue
		}
		return convert.AppendDate(dst, firstDay(args[0].Ints[row], months)), nil
	})}, types.String), nil
}

// floors has, for each unit, the function from a count of seconds to that of the unit's start.
var floors = map[string]func(seconds int64) int64{
	"year": floorMonths(12), "quarter": floorMonths(3), "month": floorMonths(1),
	"week": floorSeconds(7*convert.SecondsPerDay, 4*convert.SecondsPerDay), // January 5, 1970 was a Monday.
	"day":  floorSeconds(convert.SecondsPerDay, 0), "hour": floorSeconds(3600, 0), "minute": floorSeconds(60, 0), "second": floorSeconds(1, 0),
}

func floorMonths(months int) func(int64) int64 {
	return func(seconds int64) int64 {
		return firstDay(convert.FloorDiv(seconds, convert.SecondsPerDay), months) * convert.SecondsPerDay
	}
}

func floorSeconds(length, origin int64) func(int64) int64 {
	return func(seconds int64) int64 { return seconds - convert.FloorMod(seconds-origin, length) }
}

func bindTimeFloor(c *Call, floor func(seconds int64) int64) Binding {
	if c.Args[0].IsVoid() {
		return alwaysNull(types.TimestampTZ)
	}
	zone := time.UTC
	if c.Args[0].Kind == types.KindTimestampTZ {
		zone = c.Zone
	}
	return Binding{Result: c.Args[0], Kernel: monadic(func(t batch.Time) (batch.Time, bool) {
		return convert.Instant(batch.Time{Seconds: floor(convert.Wall(t, zone).Seconds)}, zone), true
	})}
}

func milliseconds(t batch.Time) int64 { return t.Seconds*1000 + t.Nanos/1e6 }

func tumble(args []*batch.Vector, out *batch.Vector, row int) error {
	at, width, origin := milliseconds(args[0].Times[row]), milliseconds(args[1].Times[row]), int64(0)
	if width <= 0 {
		return errors.New("tumbling_window needs a width of a millisecond or more")
	}
	if len(args) > 2 {
		origin = milliseconds(args[2].Times[row])
	}
	out.Times[row] = convert.TimeOf(at-convert.FloorMod(at-origin, width), 1000)
	return nil
}
