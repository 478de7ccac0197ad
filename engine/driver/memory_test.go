package driver

import (
	"os"
	"path/filepath"
	"testing"
)

// wide has 1.5 million rows of over 200 bytes: more than four times the engine's memory.
const (
	smallMemory = "skep.memory.limit=64Mb"
	createWide  = "create view wide as select a.n * 1000 + b.n n, concat(cast((a.n * 1000 + b.n) * 7919L % 1500007 as string), repeat('x', 200)) s " +
		"from (select n from thousand union all select n + 1000 from thousand where n < 500) a, thousand b"
)

func TestSortAndJoinLargerThanMemory(t *testing.T) {
	s := open(t, smallMemory, "skep.threads=2")
	s.do(createThousand, createWide)
	spilling := func() bool {
		entries, _ := os.ReadDir(filepath.Join(s.Catalog().ScratchDir(), "spill"))
		return len(entries) > 0
	}
	for query, want := range map[string]string{
		"select count(*), count(if(before > s, 1, null)) from (select s, lag(s) over (order by s) before from wide) t": "1500000,0",
		"select count(*), sum(a.n - b.n) from wide a join wide b on a.s = b.s":                                         "1500000,0",
	} {
		done := make(chan struct{})
		go func() {
			defer close(done)
			if got, err := s.try(t.Context(), query); got != want {
				t.Errorf("%s: got %q, %v", query, got, err)
			}
		}()
		spilled := false
		await(func() bool {
			select {
			case <-done:
				return true
			default:
				spilled = spilling()
				return spilled
			}
		})
		s.as("bob").expect("select sum(n) from thousand", "499500")
		if <-done; !spilled {
			t.Errorf("%s did not spill", query)
		}
	}
}

func TestQueryThatCannotSpillFailsAlone(t *testing.T) {
	s := open(t, smallMemory, "skep.spill.limit=8Mb", "skep.threads=2")
	s.do(createThousand, createWide)
	s.refuse("select count(*) from wide a join wide b on a.s = b.s", "more memory or spill space")
	s.expect("select sum(n) from thousand", "499500")
}
