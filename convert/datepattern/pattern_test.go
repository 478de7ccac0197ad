package datepattern

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
)

var today = time.Date(2024, 6, 1, 0, 0, 0, 0, time.UTC)

// times calls check with whole seconds between the years 1600 and 9999.
func times(check func(at batch.Time, same time.Time)) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		at := time.Date(1600+r.IntN(8399), 1, 1+r.IntN(366), 0, 0, r.IntN(86400), 0, time.UTC)
		check(batch.Time{Seconds: at.Unix()}, at)
	}
}

func must[P any](p P, err error) P {
	if err != nil {
		panic(err)
	}
	return p
}

func TestJavaPatternsPrintAndReadBack(t *testing.T) {
	for pattern, layout := range map[string]string{
		"yyyy-MM-dd HH:mm:ss":             "2006-01-02 15:04:05",
		"yyyyMMddHHmmss":                  "20060102150405",
		"EEE, d MMMM yyyy 'at' h:mm:ss a": "Mon, 2 January 2006 at 3:04:05 PM",
		"yyyy DDD HH mm ss.SSS":           "2006 002 15 04 05.000",
		"EEEE dd/MMM/yyyy:HH:mm:ss Z":     "Monday 02/Jan/2006:15:04:05 -0700",
	} {
		modern, legacy := must(CompileModern(pattern)), must(CompileLegacy(pattern))
		times(func(at batch.Time, same time.Time) {
			want := same.Format(layout)
			text, _ := modern.Append(nil, at, time.UTC)
			if back, ok := modern.Parse(want, Smart, time.UTC); string(text) != want || !ok || back != at {
				t.Fatalf("modern %s: printed %s and read %v, %v; want %s", pattern, text, back, ok, want)
			}
			text, _ = legacy.Append(nil, at, time.UTC)
			if back, ok := legacy.Parse(want, time.UTC, today); string(text) != want || !ok || back != at {
				t.Fatalf("legacy %s: printed %s and read %v, %v; want %s", pattern, text, back, ok, want)
			}
		})
	}
}

func TestSQLPatternsReadWhatTheyPrint(t *testing.T) {
	for _, pattern := range []string{"YYYY-MM-DD HH24:MI:SS", "yyyyddd sssss", "dd Mon yyyy hh12:mi:ss p.m.", "IYYY-IW-ID HH24MISS", "FXyyyy/mm/dd hh24 mi ss.ff3"} {
		p := must(CompileSQL(pattern, true))
		times(func(at batch.Time, _ time.Time) {
			text := string(p.Append(nil, at))
			if back, ok := p.Parse(text, today); !ok || back != at {
				t.Fatalf("%s: %s reads as %v, %v; want %v", pattern, text, back, ok, at)
			}
		})
	}
}

// FuzzPatterns looks for panics, and for times that break batch.Time's bounds.
func FuzzPatterns(f *testing.F) {
	f.Add("yyyy-MM-dd[ HH:mm:ss.SSS] z", "2024-02-29 01:02:03.456 PST", int64(0))
	f.Add("YYYY-ww-e ppH XXX VV", "2024-09-1  1 +08:00 Asia/Tokyo", int64(-1e11))
	f.Add(`FXRR-MON-DD"T"HH12 A.M. FF`, "24-FEB-29T01 P.M. 5", int64(1e12))
	f.Fuzz(func(t *testing.T, pattern, text string, seconds int64) {
		at := batch.Time{Seconds: seconds >> 10}
		check := func(read batch.Time, ok bool) {
			if ok && (read.Nanos < 0 || read.Nanos >= 1e9) {
				t.Errorf("%q by %q has %d nanoseconds", text, pattern, read.Nanos)
			}
		}
		if p, err := CompileModern(pattern); err == nil {
			p.Append(nil, at, time.UTC)
			check(p.Parse(text, Style(uint64(seconds)%3), time.UTC))
			check(p.ParseTimestamp(text))
		}
		if p, err := CompileLegacy(pattern); err == nil {
			p.Append(nil, at, time.UTC)
			check(p.Parse(text, time.UTC, today))
		}
		if p, err := CompileSQL(pattern, false); err == nil {
			p.Append(nil, at)
		}
		if p, err := CompileSQL(pattern, true); err == nil {
			check(p.Parse(text, today))
		}
	})
}
