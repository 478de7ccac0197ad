package convert

import (
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
)

func TestCalendarAgreesWithTheStandardLibrary(t *testing.T) {
	r := seeded()
	first, last := Days(1, 1, 1)*SecondsPerDay, Days(10000, 1, 1)*SecondsPerDay
	for range trials {
		at := batch.Time{Seconds: first + r.Int64N(last-first), Nanos: r.Int64N(NanosPerSecond) / 1000 * r.Int64N(2) * 1000}
		want := time.Unix(at.Seconds, at.Nanos).UTC()
		text := string(AppendTimestamp(nil, at))
		if back, ok := ParseTimestamp(text); text != want.Format("2006-01-02 15:04:05.999999999") || !ok || back != at {
			t.Fatalf("%v prints as %s, which reads as %v", want, text, back)
		}
		if got := DaysInMonth(want.Year(), int(want.Month())); got != want.AddDate(0, 1, -want.Day()).Day() {
			t.Fatalf("the month of %s has %d days", text, got)
		}
		if days := DayOf(at); HybridDays(HybridCivil(days)) != days {
			t.Fatalf("the old calendar's name for %s is another day's", text)
		}
	}
}

func TestOldCalendarSkipsTenDays(t *testing.T) {
	if gap := HybridDays(1582, 10, 15) - HybridDays(1582, 10, 4); gap != 1 {
		t.Errorf("October 15, 1582 is %d days after October 4", gap)
	}
}

func FuzzTimeText(f *testing.F) {
	for _, seed := range []string{"2024-02-29 01:02:03.5", "2024-2-9T01:02", "2024-02-29 01:02:03 +8:00", "-1 02:03:04.5", "3-11"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ParseTimestampTZ(text, time.UTC)
		if at, ok := ParseTimestamp(text); ok && DayOf(at) < Days(10000, 1, 1) {
			if back, _ := ParseTimestamp(string(AppendTimestamp(nil, at))); back != at {
				t.Errorf("the timestamp in %q does not read back", text)
			}
		}
		if span, ok := ParseDayTime(text); ok && span.Seconds>>40 == span.Seconds>>63 {
			if back, _ := ParseDayTime(string(appendDayTime(nil, span))); back != span {
				t.Errorf("the interval in %q does not read back", text)
			}
		}
		if months, ok := ParseYearMonth(text); ok {
			if back, _ := ParseYearMonth(string(appendYearMonth(nil, months))); back != months {
				t.Errorf("the months in %q do not read back", text)
			}
		}
	})
}
