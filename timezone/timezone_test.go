package timezone

import (
	"math/rand/v2"
	"testing"
	"time"
	"unsafe"
)

func TestZoneKeepsItsNameAfterALoanEnds(t *testing.T) {
	lent := []byte("Europe/Lisbon")
	Parse(unsafe.String(&lent[0], len(lent)))
	clear(lent)
	if zone, _ := Parse("Europe/Lisbon"); zone.String() != "Europe/Lisbon" {
		t.Errorf("the name is %q", zone)
	}
}

func TestInstantIsTheEarliestThatShowsTheTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, id := range []string{"America/Los_Angeles", "Australia/Lord_Howe", "Pacific/Apia", "GMT-3", "+05:45"} {
		zone, ok := Parse(id)
		if !ok {
			t.Fatalf("no zone %s", id)
		}
		for range 50_000 {
			instant := r.Int64N(4e9) - 1e9
			wall := Wall(instant, zone)
			if back := Instant(wall, zone); back > instant || Wall(back, zone) != wall {
				t.Fatalf("%s: %d comes back as %d", id, instant, back)
			}
		}
	}
}

func TestSkippedTimeMovesForward(t *testing.T) {
	zone := ParseLegacy("PST")
	skipped := time.Date(2021, 3, 14, 2, 30, 0, 0, time.UTC).Unix()
	if moved := Wall(Instant(skipped, zone), zone) - skipped; moved != 3600 {
		t.Errorf("02:30 moved by %d seconds", moved)
	}
}
