package driver

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/task"
)

// openSmall has a view named wide, whose million rows of over 200 bytes are more than four times the engine's memory.
func openSmall(t *testing.T, pairs ...string) *tester {
	s := open(t, append(pairs, "skep.memory.limit=48Mb", "skep.threads=1")...)
	s.do(createThousand, "create view wide as select a.n * 1000 + b.n n, "+
		"concat(cast((a.n * 1000 + b.n) * 7919L % 1000003 as string), repeat('x', 200)) s from thousand a, thousand b")
	return s
}

func (s *tester) isSpilling() bool {
	entries, _ := os.ReadDir(filepath.Join(s.Catalog().ScratchDir(), "spill"))
	return len(entries) > 0
}

const wideJoin = "select count(*), sum(a.n - b.n) from wide a join wide b on a.s = b.s"

func TestSortLargerThanMemory(t *testing.T) {
	s := openSmall(t)
	x := s.compile("select s from wide order by s")
	defer x.Close()
	rows, err := x.Run(t.Context())
	s.check(err)
	count, last := 0, ""
	s.check(task.Drain(rows, func(b *batch.Batch) error {
		if count == 0 && !s.isSpilling() {
			t.Error("the sort did not spill")
		}
		for _, text := range b.Columns[0].Strings {
			if text <= last {
				t.Fatalf("%.8s comes after %.8s", text, last)
			}
			last = text
		}
		count, last = count+b.Len, strings.Clone(last)
		return nil
	}))
	if count != 1000000 {
		t.Errorf("got %d rows", count)
	}
}

func TestJoinLargerThanMemoryLetsOthersAnswer(t *testing.T) {
	s := openSmall(t)
	answer := make(chan string, 1)
	go func() {
		rows, err := s.try(t.Context(), wideJoin)
		if err != nil {
			rows = err.Error()
		}
		answer <- rows
	}()
	await(func() bool { return len(answer) > 0 || s.isSpilling() })
	s.as("bob").expect("select sum(n) from thousand", "499500")
	if len(answer) > 0 {
		t.Error("the join ended before the small query")
	}
	if got := <-answer; got != "1000000,0" {
		t.Errorf("got %s", got)
	}
}

func TestQueryThatCannotSpillFailsAlone(t *testing.T) {
	s := openSmall(t, "skep.spill.limit=1Mb")
	s.refuse(wideJoin, "more memory or spill space")
	s.expect("select sum(n) from thousand", "499500")
}
