package scan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skepdb/skep/warehouse"
)

func TestSpansCoverEveryValueBetweenTheBounds(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune(" #$%-./01:a{é")
	text := func() (s string) {
		for range random.IntN(4) {
			s += string(letters[random.IntN(len(letters))])
		}
		return s
	}
	covers := func(spans []span, name string) bool {
		return slices.ContainsFunc(spans, func(s span) bool { return s.from <= name && name < s.to })
	}
	for range 50000 {
		three := []string{text(), text(), text()}
		if slices.Sort(three); three[1] == "" {
			continue // No partition has this value.
		}
		for _, rest := range []string{"", "/k=1"} {
			if name := warehouse.EscapeName(three[1]) + rest; !covers(spansBetween(three[0], three[2]), name) || !covers(spansBetween(three[0], afterAll), name) {
				t.Fatalf("%q is missed from %q to %q", name, three[0], three[2])
			}
		}
	}
	if week := spansBetween("2024-03-01", "2024-03-07"); covers(week, "2024-02-29/h=1") || covers(week, "2024-03-08") {
		t.Errorf("%q covers too much", week)
	}
}
