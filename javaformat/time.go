package javaformat

import (
	"strconv"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

const timeVerbs = "HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc"

var timeLayouts = map[byte]string{
	'H': "15", 'I': "03", 'l': "3", 'M': "04", 'S': "05", 'p': "pm", 'z': "-0700", 'Z': "MST",
	'B': "January", 'b': "Jan", 'h': "Jan", 'A': "Monday", 'a': "Mon", 'Y': "2006", 'y': "06", 'j': "002",
	'm': "01", 'd': "02", 'e': "2", 'R': "15:04", 'T': time.TimeOnly, 'r': "03:04:05 PM", 'D': "01/02/06",
	'F': time.DateOnly, 'c': "Mon Jan 02 15:04:05 MST 2006",
}

// timeOf takes a bigint as milliseconds since 1970.
func timeOf(v *batch.Vector, row int, zone *time.Location) (time.Time, bool) {
	var instant batch.Time
	switch v.Type.Kind {
	case types.KindBigInt:
		return time.UnixMilli(v.Ints[row]).In(zone), true
	case types.KindDate:
		instant = convert.Instant(batch.Time{Seconds: v.Ints[row] * convert.SecondsPerDay}, zone)
	case types.KindTimestamp:
		instant = convert.Instant(v.Times[row], zone)
	case types.KindTimestampTZ:
		instant = v.Times[row]
	default:
		return time.Time{}, false
	}
	return time.Unix(instant.Seconds, instant.Nanos).In(zone), true
}

func appendTime(dst []byte, verb byte, t time.Time) []byte {
	switch verb {
	case 'k':
		return strconv.AppendInt(dst, int64(t.Hour()), 10)
	case 'L':
		return convert.AppendPadded(dst, int64(t.Nanosecond()/1e6), 3)
	case 'N':
		return convert.AppendPadded(dst, int64(t.Nanosecond()), 9)
	case 's':
		return strconv.AppendInt(dst, t.Unix(), 10)
	case 'Q':
		return strconv.AppendInt(dst, t.UnixMilli(), 10)
	case 'C':
		return convert.AppendPadded(dst, int64(t.Year()/100), 2)
	}
	return t.AppendFormat(dst, timeLayouts[verb])
}
