package lower

import (
	"slices"
	"time"

	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
)

const nanosPerDay = "86400000000000BD"

// nanos prints a timestamp's count of nanoseconds since 1970, as a decimal.
func nanos(timestamp string) string { return "unix_nanos(" + timestamp + ")" }

func fromNanos(count string) string {
	return cast("timestamp_nanos(CAST("+count+" AS DECIMAL(38,0)))", types.Timestamp)
}

// micros drops a timestamp's last three digits, for the functions that take no more.
func micros(timestamp string) string { return "CAST(" + timestamp + " AS TIMESTAMP_NTZ)" }

// seconds prints a timestamp's count of whole seconds since 1970, rounded down.
func seconds(timestamp string) string {
	return "unix_seconds(CAST(" + micros(timestamp) + " AS TIMESTAMP))"
}

// fraction prints the nanoseconds of a timestamp's second.
func fraction(timestamp string) string { return "pmod(" + nanos(timestamp) + ", 1000000000BD)" }

// zoneName prints the name of the statement's time zone.
func (p *Printer) zoneName() string {
	name := p.Env.Zone.String()
	if _, ok := timezone.Parse(name); !ok {
		return p.refuse("A time zone that has no name")
	}
	return Quote(name)
}

// shift prints what the clocks of one zone show when those of another show a timestamp.
func (p *Printer) shift(timestamp, from, to string) string {
	return p.fill("($1 + (convert_timezone($2, $3, "+micros("$1")+") - "+micros("$1")+"))", timestamp, from, to)
}

// offsetsOf returns 0 and every offset that a zone has had.
func offsetsOf(zone *time.Location) []int64 {
	const settled = 2040 // No zone's rules name a later offset.
	offsets := []int64{0}
	for t := time.Unix(-1<<33, 0).In(zone); t.Year() < settled; {
		_, offset := t.Zone()
		offsets = append(offsets, int64(offset))
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		t = end.Add(24 * time.Hour) // ZoneBounds stands still on the last day of a leap year.
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

func (p *Printer) isInUTC() bool { return len(offsetsOf(p.Env.Zone)) == 1 }

// wall prints what the clocks of the statement's zone show at an instant.
func (p *Printer) wall(instant string) string {
	if p.isInUTC() {
		return instant
	}
	return p.shift(instant, "'UTC'", p.zoneName())
}

// instant prints when the clocks of the statement's zone show a timestamp.
func (p *Printer) instant(wall string) string {
	if p.isInUTC() {
		return wall
	}
	return p.shift(wall, p.zoneName(), "'UTC'")
}
