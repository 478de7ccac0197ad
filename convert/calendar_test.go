package convert

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestCivilAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.Int64Range(-1<<40, 1<<40).Draw(t, "days")
		for days := first; days < first+800; days++ {
			year, month, day := Civil(days)
			if y, m, d := time.Unix(days*SecondsPerDay, 0).UTC().Date(); y != year || int(m) != month || d != day || Days(y, int(m), d) != days {
				t.Fatalf("day %d is %d-%d-%d, not %d-%d-%d", days, y, m, d, year, month, day)
			}
		}
	})
}
