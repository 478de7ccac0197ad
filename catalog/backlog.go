package catalog

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skepdb/skep/warehouse"
)

const (
	// lateRequests is how long a store may take to carry out a request whose sender has died or given up.
	lateRequests = 2 * time.Second
	// The pause between attempts at the backlog doubles from the first of these to the second.
	firstPause, longestPause = time.Second, time.Minute
	// closingGrace is how long a catalog that is closed lets the work on its backlog go on.
	closingGrace = time.Second
)

// A backlog is what crashes and failures have left to do in remote stores. It is worked off in the background, so
// that a store which is down holds up nothing but what it has half changed.
type backlog struct {
	intents atomic.Pointer[[]*unsettledIntent]

	mu      sync.Mutex
	litter  []string // staging folders
	working bool
	closing chan struct{}
	worker  sync.WaitGroup
}

type unsettledIntent struct {
	*remoteIntent
	since time.Time

	mu       sync.Mutex
	settled  bool
	failure  error
	failedAt time.Time
}

func (b *backlog) unsettled() []*unsettledIntent {
	if intents := b.intents.Load(); intents != nil {
		return *intents
	}
	return nil
}

// leaveUnsettled puts an intent on the backlog, with the staging folders that it may need.
func (c *Catalog) leaveUnsettled(in *remoteIntent, s *staging) {
	if s != nil {
		s.release()
	}
	c.addToBacklog(func(b *backlog) {
		intents := append(slices.Clone(b.unsettled()), &unsettledIntent{remoteIntent: in, since: time.Now()})
		b.intents.Store(&intents)
	})
}

func (c *Catalog) leaveLitter(folders ...string) {
	if len(folders) > 0 {
		c.addToBacklog(func(b *backlog) { b.litter = append(b.litter, folders...) })
	}
}

func (c *Catalog) addToBacklog(add func(*backlog)) {
	b := &c.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	if add(b); !b.working {
		b.working = true
		b.worker.Go(c.workOffBacklog)
	}
}

// settlePath settles the changes that left a path half done, or else refuses it.
func (c *Catalog) settlePath(path string) error {
	for _, in := range c.backlog.unsettled() {
		if slices.ContainsFunc(in.Paths, func(altered string) bool { return warehouse.Within(path, altered) || warehouse.Within(altered, path) }) {
			if err := c.settleIntent(in); err != nil {
				// The cause is not wrapped: it must not pass for a path that is missing or not allowed.
				return fmt.Errorf("%s is out of service until an interrupted statement can be settled: %s", warehouse.URI(path), err.Error())
			}
		}
	}
	return nil
}

// settleIntent needs no lock of the catalog's, as no other change gets at the intent's paths.
func (c *Catalog) settleIntent(in *unsettledIntent) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.settled || time.Since(in.failedAt) < firstPause/2 {
		return in.failure
	}
	time.Sleep(time.Until(in.since.Add(lateRequests)))
	settle := c.undoRemote
	if in.Committed {
		settle = c.finish
	}
	if in.failure = c.abortCopies(slices.Concat(in.Added, in.Replaced)); in.failure == nil {
		in.failure = settle(in.remoteIntent)
	}
	if in.failure != nil {
		in.failedAt = time.Now()
		return in.failure
	}
	in.settled = true
	c.addToBacklog(func(b *backlog) {
		intents := slices.DeleteFunc(slices.Clone(b.unsettled()), func(other *unsettledIntent) bool { return other == in })
		b.intents.Store(&intents)
		b.litter = append(b.litter, in.Staging...)
	})
	return nil
}

func (c *Catalog) workOffBacklog() {
	b := &c.backlog
	for pause, closing := lateRequests, false; ; pause = min(2*pause, longestPause) {
		select {
		case <-time.After(pause):
		case <-b.closing:
			closing = true
		}
		for _, in := range b.unsettled() {
			if err := c.settleIntent(in); err != nil {
				slog.Warn("an interrupted statement cannot be settled yet", "error", err)
			}
		}
		b.mu.Lock()
		litter := b.litter
		b.litter = nil
		b.mu.Unlock()
		litter = c.deleteStaging(litter, c.sweep)

		b.mu.Lock()
		b.litter = append(b.litter, litter...)
		done := closing || len(b.litter)+len(b.unsettled()) == 0
		b.working = closing || !done
		b.mu.Unlock()
		if done {
			return
		}
	}
}

// sweep deletes a staging folder whose writers may have died.
func (c *Catalog) sweep(folder string) error {
	if warehouse.IsObject(folder) {
		if err := c.abortUploads(folder, func(string) bool { return true }); err != nil {
			return err
		}
	}
	return c.warehouse.FS.RemoveAll(folder)
}

// closeStores gives the backlog a last chance. What is left of it is in the journal.
func (c *Catalog) closeStores() error {
	if c.warehouse == nil {
		return nil
	}
	select {
	case <-c.backlog.closing:
		return nil
	default:
		close(c.backlog.closing)
	}
	impatience := time.AfterFunc(lateRequests+closingGrace, func() { _ = c.warehouse.Close() })
	defer impatience.Stop()
	c.backlog.worker.Wait()
	return c.warehouse.Close()
}
