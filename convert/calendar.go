package convert

import "github.com/skepdb/skep/batch"

// Lengths of time.
const (
	SecondsPerDay  = 24 * 60 * 60
	NanosPerSecond = 1_000_000_000
)

// The arithmetic below counts years from March, which puts the leap day last.
const (
	daysPerEra      = 146097 // 400 Gregorian years
	daysPerCycle    = 1461   // 4 years, of which one leaps
	gregorianMarch0 = 719468 // days from 0000-03-01 to 1970-01-01
	julianMarch0    = 719470
	// firstGregorianDay is 1582-10-15. Java's old calendar is Julian before it.
	firstGregorianDay = -141427
)

// Days returns the days from 1970 to a date of the proleptic Gregorian calendar. The day may overrun its month.
func Days(year, month, day int) int64 {
	y, dayOfYear := fromMarch(year, month, day)
	return y*365 + y>>2 - FloorDiv(y, 100) + FloorDiv(y, 400) + dayOfYear - gregorianMarch0
}

// Civil is the inverse of Days.
func Civil(days int64) (year, month, day int) {
	n := 4*uint64(days+gregorianMarch0+erasAdded*daysPerEra) + 3
	year, month, day = splitLeapCycles(n % daysPerEra / 4)
	return year + (int(n/daysPerEra)-4*erasAdded)*100, month, day
}

// erasAdded makes any day of a timestamp positive, since signs and branches would be most of this arithmetic's time.
const erasAdded = 1 << 32

func fromMarch(year, month, day int) (marchYear, dayOfYear int64) {
	early := (month - 3) >> 63 // -1 in January and February
	return int64(year + early), int64((153*(month-3-12*early)+2)/5 + day - 1)
}

// splitLeapCycles finds the date that lies some days after March 1 of year 0, if every fourth year leaps.
func splitLeapCycles(days uint64) (year, month, day int) {
	n := 4*days + 3
	fifths := 5*uint32(n%daysPerCycle/4) + 2
	months := int(fifths / 153)
	early := (9 - months) >> 63 // -1 in January and February
	return int(n/daysPerCycle) - early, months + 3 + 12*early, int(fifths%153/5) + 1
}

// DaysInMonth returns the length of a month of the proleptic Gregorian calendar.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// HybridDays is Days for Java's old calendar, which is Julian before 1582-10-15.
func HybridDays(year, month, day int) int64 {
	if days := Days(year, month, day); days >= firstGregorianDay {
		return days
	}
	y, dayOfYear := fromMarch(year, month, day)
	return y*365 + y>>2 + dayOfYear - julianMarch0
}

// HybridCivil is the inverse of HybridDays.
func HybridCivil(days int64) (year, month, day int) {
	if days >= firstGregorianDay {
		return Civil(days)
	}
	const cyclesAdded = 100 * erasAdded
	year, month, day = splitLeapCycles(uint64(days + julianMarch0 + cyclesAdded*daysPerCycle))
	return year - 4*cyclesAdded, month, day
}

// HybridToProleptic returns the day that has the same year, month and day as one of Java's old calendar.
func HybridToProleptic(days int64) int64 {
	if days >= firstGregorianDay {
		return days
	}
	return Days(HybridCivil(days))
}

// ProlepticToHybrid is the inverse of HybridToProleptic.
func ProlepticToHybrid(days int64) int64 {
	if days >= firstGregorianDay {
		return days
	}
	return HybridDays(Civil(days))
}

// RebaseSeconds applies HybridToProleptic or ProlepticToHybrid to the day of a time.
func RebaseSeconds(seconds int64, rebase func(days int64) int64) int64 {
	days := FloorDiv(seconds, SecondsPerDay)
	return seconds + (rebase(days)-days)*SecondsPerDay
}

// DayOf returns the date of a timestamp.
func DayOf(t batch.Time) int64 { return FloorDiv(t.Seconds, SecondsPerDay) }

// TimeOf returns the time that lies count units after 1970, where a second has perSecond units.
func TimeOf(count, perSecond int64) batch.Time {
	return batch.Time{Seconds: FloorDiv(count, perSecond), Nanos: FloorMod(count, perSecond) * (NanosPerSecond / perSecond)}
}

// AddTimes returns a + b.
func AddTimes(a, b batch.Time) batch.Time {
	nanos := a.Nanos + b.Nanos
	return batch.Time{Seconds: a.Seconds + b.Seconds + nanos/NanosPerSecond, Nanos: nanos % NanosPerSecond}
}

// NegateTime returns -t.
func NegateTime(t batch.Time) batch.Time {
	if t.Nanos == 0 {
		return batch.Time{Seconds: -t.Seconds}
	}
	return batch.Time{Seconds: -t.Seconds - 1, Nanos: NanosPerSecond - t.Nanos}
}
