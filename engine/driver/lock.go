package driver

import (
	"context"
	"slices"
	"time"

	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// lock takes the statement's locks. If a table has changed since compiling, it compiles again while it holds them,
// and starts over only if the statement now needs others.
func (x *Execution) lock(ctx context.Context) error {
	for claims := x.claims(); len(claims) > 0; {
		held := x.driver.catalog.Locks().Enqueue(x.request(claims))
		if !held.Granted() {
			x.logf("Waiting for locks; SHOW LOCKS EXTENDED names their holders")
		}
		if err := held.Wait(ctx); err != nil {
			return err
		}
		x.held = held
		if x.isCurrent(ctx) {
			return nil
		}
		if err := x.recompile(ctx); err != nil {
			return err
		}
		before := claims
		if claims = x.claims(); slices.Equal(claims, before) {
			return nil
		}
		x.unlock()
	}
	return nil
}

func (x *Execution) unlock() {
	if x.held != nil {
		x.held.Release()
		x.held = nil
	}
}

func (x *Execution) claims() []lock.Claim {
	s := x.statement
	if settings.LockQueriesOnly.Get(x.settings) && len(s.Writes) == 0 && !slices.ContainsFunc(s.Tasks, func(t *task.Task) bool { return t.Kind != task.DDL }) {
		return nil
	}
	return scan.Claims(s)
}

func (x *Execution) request(claims []lock.Claim) lock.Request {
	return lock.Request{
		Claims: claims, Timeout: lockTimeout(x.settings),
		Holder: lock.Holder{User: x.driver.user, QueryID: x.id, Statement: x.text},
	}
}

// lockTimeout is as long as Hive would go on trying.
func lockTimeout(values settings.Values) time.Duration {
	const longest = 365 * 24 * time.Hour
	total := float64(settings.LockRetries.Get(values)) * float64(settings.LockRetrySleep.Get(values))
	return time.Duration(min(max(total, float64(time.Millisecond)), float64(longest)))
}

// isCurrent reports whether every table is still as compiling found it.
func (x *Execution) isCurrent(ctx context.Context) bool {
	for _, o := range slices.Concat(scan.Inputs(x.statement), x.statement.Writes) {
		if o.Seen == nil {
			continue
		}
		now, err := x.session.Catalog.Table(ctx, o.Seen.Database, o.Seen.Name)
		if err != nil || now.ID != o.Seen.ID || now.Version != o.Seen.Version || now.Temporary != o.Seen.Temporary {
			return false
		}
	}
	return true
}

func (x *Execution) recompile(ctx context.Context) error {
	x.logf("Compiling again, because a table has changed")
	if err := x.analyze(ctx); err != nil {
		return err
	}
	if !types.Struct(x.statement.Columns...).Equal(types.Struct(x.columns...)) {
		return hiveerr.Semantic("The result's columns changed while the statement waited for its locks. Run it again.")
	}
	return nil
}
