package duckdb

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/engine/plan"
)

// downloads is how many files of one scan are on their way into the cache.
const downloads = 4

// localCopies are the copies of remote files that DuckDB reads for one statement.
type localCopies struct {
	ctx context.Context
	// fetch is not set for a statement that may stop after a few rows, which whole files would only delay.
	fetch bool

	mu       sync.Mutex
	releases []func()
}

func newLocalCopies(ctx context.Context, root plan.Node) *localCopies {
	return &localCopies{ctx: ctx, fetch: !isPeek(root, false)}
}

func isPeek(n plan.Node, limited bool) bool {
	switch n := n.(type) {
	case *plan.Limit:
		return isPeek(n.Input, true)
	case *plan.Project:
		return isPeek(n.Input, limited)
	case *plan.Filter:
		return isPeek(n.Input, limited)
	case *plan.Scan:
		return limited
	}
	return false
}

// pin gives the remote files of runs the paths of their copies. One that gets none, as when the statement reads
// more than the cache holds, is moved to the rest. The copies that there are go first, so that none is evicted
// for another of the scan's.
func (c *localCopies) pin(runs []*parquetRun, rest []scanFile) (kept []*parquetRun, _ []scanFile) {
	if c == nil { // The statement is only explained.
		return runs, rest
	}
	if c.pinEach(runs, false); c.fetch {
		c.pinEach(runs, true)
	}
	for _, run := range runs {
		all := len(run.files)
		local := run.files[:0]
		for _, file := range run.files {
			if file.Pin == nil {
				local = append(local, file)
			} else {
				rest = append(rest, file)
			}
		}
		if len(local) < all {
			run.files, run.rows = local, int64(float64(run.rows)*float64(len(local))/float64(all))
		}
		if len(local) > 0 {
			kept = append(kept, run)
		}
	}
	return kept, rest
}

func (c *localCopies) pinEach(runs []*parquetRun, fetch bool) {
	var group errgroup.Group
	group.SetLimit(downloads)
	for _, run := range runs {
		for i := range run.files {
			switch file := &run.files[i]; {
			case file.Pin == nil || c.ctx.Err() != nil:
			case fetch:
				group.Go(func() error { c.pinFile(file, true); return nil })
			default:
				c.pinFile(file, false)
			}
		}
	}
	_ = group.Wait() // The Go reader reports what is wrong with a file that cannot be copied.
}

func (c *localCopies) pinFile(file *scanFile, fetch bool) {
	path, release := file.Pin(c.ctx, fetch)
	if path == "" {
		return
	}
	file.Path, file.Pin = path, nil
	c.mu.Lock()
	defer c.mu.Unlock()
	c.releases = append(c.releases, release)
}

func (c *localCopies) release() {
	for _, release := range c.releases {
		release()
	}
}
