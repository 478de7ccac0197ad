package lock

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// claim reads a name such as d, d@t or d@t@a=1.
func claim(name string, mode Mode) Claim {
	parts := append(strings.Split(name, "@"), "", "")
	return Claim{Object: Object{parts[0], parts[1], parts[2]}, Mode: mode}
}

func (m *Manager) ask(claims ...Claim) *Lock { return m.Enqueue(Request{Claims: claims}) }

func TestWhichClaimsConflict(t *testing.T) {
	for _, c := range []struct {
		a, b     Claim
		conflict bool
	}{
		{claim("d@t", Shared), claim("d@t", Shared), false},
		{claim("d@t", Shared), claim("d@t", Overwrite), false},
		{claim("d@t", Shared), claim("d@t", Exclusive), true},
		{claim("d@t", Append), claim("d@t", Append), false},
		{claim("d@t", Append), claim("d@t", Update), false},
		{claim("d@t", Append), claim("d@t", Overwrite), true},
		{claim("d@t", Update), claim("d@t", Update), true},
		{claim("d@t", Update), claim("d@t@a=1", Overwrite), true},
		{claim("d@t", Exclusive), claim("d@u", Exclusive), false},
		{claim("d@t", Exclusive), claim("e@t", Exclusive), false},
		{claim("d", Exclusive), claim("d@t@a=1", Shared), true},
		{claim("d", Shared), claim("d@t", Exclusive), false},
		{claim("d@t@a=1", Exclusive), claim("d@t@a=1/b=2", Shared), true},
		{claim("d@t@a=1", Exclusive), claim("d@t@a=10", Shared), false},
	} {
		for _, order := range [][2]Claim{{c.a, c.b}, {c.b, c.a}} {
			var m Manager
			if m.ask(order[0]); m.ask(order[1]).Granted() == c.conflict {
				t.Errorf("%s %s, then %s %s: want conflict %t", order[0].Mode, order[0], order[1].Mode, order[1], c.conflict)
			}
		}
	}
}

func TestReadersDoNotStarveAWriter(t *testing.T) {
	var m Manager
	first, writer, second := m.ask(claim("d@t", Shared)), m.ask(claim("d@t", Exclusive)), m.ask(claim("d@t", Shared))
	if !isClosed(first.Wanted()) || writer.Granted() || second.Granted() {
		t.Fatal("the second reader did not queue behind the writer")
	}
	if first.Release(); !writer.Granted() || second.Granted() {
		t.Fatal("the writer was not next")
	}
	if writer.Release(); !second.Granted() {
		t.Fatal("the second reader still waits")
	}
}

func TestAWaitThatEndsIsWithdrawn(t *testing.T) {
	var m Manager
	m.Enqueue(Request{Claims: []Claim{claim("d@t", Shared)}, Holder: Holder{User: "ann", QueryID: "q1", Statement: "select 1"}})
	request := Request{Claims: []Claim{claim("d@t", Exclusive)}, Timeout: time.Millisecond}
	if _, err := m.Acquire(t.Context(), request); err == nil || !strings.Contains(err.Error(), "d@t is still locked SHARED by ann (q1: select 1)") {
		t.Errorf("a timeout gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	request.Timeout = 0
	if _, err := m.Acquire(ctx, request); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancel gives %v", err)
	}
	if !m.ask(claim("d@t", Shared)).Granted() {
		t.Error("a reader waits for requests that were withdrawn")
	}
}

func TestACommitWaitsForReadersUnlessTheyHaveSnapshots(t *testing.T) {
	for _, versioned := range []bool{false, true} {
		var m Manager
		m.ask(claim("d@t", Shared))
		writing := claim("d@t", Overwrite)
		writing.Versioned = versioned
		err := m.Enqueue(Request{Claims: []Claim{writing}, Timeout: time.Millisecond}).ExcludeReaders(t.Context())
		if (err == nil) != versioned {
			t.Errorf("versioned %t: %v", versioned, err)
		}
	}
}

func TestManyPartitionsEscalateToTheirTable(t *testing.T) {
	var m Manager
	var claims []Claim
	for i := range 5000 {
		claims = append(claims, claim(fmt.Sprint("d@t@a=", i), Exclusive))
	}
	if m.ask(claims...); len(m.List()) != 1 || m.ask(claim("d@t@a=x", Shared)).Granted() {
		t.Errorf("%d claims are held", len(m.List()))
	}
}

// Statements that each read one table and write another, in every order, all end, and none commits under a reader.
func TestCrossedWritersNeverDeadlock(t *testing.T) {
	var m Manager
	var readers [3]atomic.Int64
	var running sync.WaitGroup
	for seed := range uint64(16) {
		running.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 200 {
				from, to, mode := random.IntN(3), random.IntN(3), []Mode{Append, Overwrite, Exclusive}[random.IntN(3)]
				l, err := m.Acquire(t.Context(), Request{Timeout: time.Minute, Claims: []Claim{claim(fmt.Sprint("d@", from), Shared), claim(fmt.Sprint("d@", to), mode)}})
				if err != nil {
					t.Error(err)
					return
				}
				readers[from].Add(1)
				time.Sleep(time.Microsecond)
				readers[from].Add(-1)
				if err := l.ExcludeReaders(t.Context()); err != nil || readers[to].Load() > 0 {
					t.Errorf("a commit under a reader, or %v", err)
				}
				l.Release()
			}
		})
	}
	if running.Wait(); len(m.List()) > 0 {
		t.Errorf("locks are left: %v", m.List())
	}
}
