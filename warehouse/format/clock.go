package format

import (
	"math"
	"time"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/timezone"
)

// FirstGregorianDay is 1582-10-15, from which Java's old calendar agrees with the proleptic one.
const FirstGregorianDay = -141427

// A Clock turns the days and instants of a file into the dates and timestamps that its writer was given.
// One goroutine uses it at a time.
type Clock struct {
	Zone        *time.Location
	OldZones    bool // the writer used java.util.TimeZone, which gives the years before 1900 today's standard time
	OldCalendar bool // the writer's days before 1582-10-15 are Julian

	from, to, offset int64 // the span of the last instant, in which the offset holds
}

// Date returns the date that a stored day stands for.
func (c *Clock) Date(day int64) int64 {
	if c.OldCalendar && day < FirstGregorianDay {
		return convert.HybridToProleptic(day)
	}
	return day
}

// Wall returns what the writer's clock showed at an instant. Both count seconds from 1970.
func (c *Clock) Wall(instant int64) int64 {
	if instant < c.from || instant >= c.to {
		c.lookUp(instant)
	}
	wall := instant + c.offset
	if c.OldCalendar && wall < FirstGregorianDay*convert.SecondsPerDay {
		return convert.RebaseSeconds(wall, convert.HybridToProleptic)
	}
	return wall
}

func (c *Clock) lookUp(instant int64) {
	const year1900 = -2208988800
	if c.OldZones && instant < year1900 {
		const halfYear = 182 * convert.SecondsPerDay
		now := time.Now().Unix()
		c.from, c.to, c.offset = math.MinInt64, year1900, min(timezone.Offset(now, c.Zone), timezone.Offset(now+halfYear, c.Zone))
		return
	}
	c.from, c.to, c.offset = math.MinInt64, math.MaxInt64, timezone.Offset(instant, c.Zone)
	start, end := time.Unix(instant, 0).In(c.Zone).ZoneBounds()
	if !start.IsZero() {
		c.from = start.Unix()
	}
	if !end.IsZero() {
		c.to = end.Unix()
	}
	if c.OldZones {
		c.from = max(c.from, year1900)
	}
}
