package driver

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/engine/privilege"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/engine/usercode"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// An Execution is one statement on its way: Driver.Compile makes it, Run does its work, and Close must end it.
type Execution struct {
	driver  *Driver
	id      string
	started time.Time
	log     func(string)

	// The session as it stood when the statement began.
	state
	settings settings.Values

	text      string
	tree      syntax.Statement // nil for a command that is not SQL
	session   *task.Session
	checker   *privilege.Checker
	code      *usercode.Statement
	statement *task.Statement
	columns   []types.Field
	quiet     bool // SET and RESET, whose text may hold a secret, reach neither hooks nor logs

	transaction *catalog.Transaction
	held        *lock.Lock
	ran         bool
	engine      placement
	progress    progress
	modified    atomic.Int64
	closing     sync.Once

	mu       sync.Mutex
	cancel   context.CancelCauseFunc // of the phase in hand
	killed   error                   // why, if another has stopped it
	failure  error
	timings  []hook.Timing
	profiles []string
	releases []func()
}

func newQueryID(now time.Time) string {
	var id [16]byte
	rand.Read(id[:])
	return fmt.Sprintf("skep_%s_%x-%x-%x-%x-%x", now.Format("20060102150405"), id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// QueryID returns the name by which logs, hooks and KILL QUERY know the statement.
func (x *Execution) QueryID() string { return x.id }

// Columns returns those of the result set, or nil if there is none.
func (x *Execution) Columns() []types.Field { return x.columns }

// Zone returns the time zone in which the result is to be shown.
func (x *Execution) Zone() *time.Location { return settings.Zone(x.settings) }

// RowsModified returns how many rows the statement has committed.
func (x *Execution) RowsModified() int64 { return x.modified.Load() }

// Progress estimates the share of the work done, from 0 to 1. Any goroutine may call it.
func (x *Execution) Progress() float64 { return x.progress.share() }

// Profiles returns, under skep.query.profile, the rows and time of each operator of the plans that have ended.
func (x *Execution) Profiles() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.profiles
}

// Wanted is closed once another statement waits for this one's locks. Call it after Run.
func (x *Execution) Wanted() <-chan struct{} {
	if x.held == nil {
		return nil
	}
	return x.held.Wanted()
}

// Close frees what the statement holds and calls the last hooks. Close its rows first.
func (x *Execution) Close() {
	x.closing.Do(func() {
		x.cancel(context.Canceled)
		x.unlock()
		for _, release := range x.releases {
			release()
		}
		x.code.Close()
		x.transaction.End()
		x.driver.runtime.forget(x)
		ctx := context.Background() // Hooks hear of a canceled statement too.
		if x.failure != nil {
			x.write("ERROR", "FAILED: %v", x.failure)
			_ = x.fire(ctx, hook.Failure) // Fire logs the errors of these phases.
		} else if x.ran {
			x.logf("Completed executing command(queryId=%s); Time taken: %.3f seconds", x.id, time.Since(x.started).Seconds())
			_ = x.fire(ctx, hook.Post)
		}
		_ = x.fire(ctx, hook.End)
	})
}

// fail records the first error that the statement meets.
func (x *Execution) fail(err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.failure == nil {
		x.failure = err
	}
}

func (x *Execution) logf(format string, args ...any) { x.write("INFO", format, args...) }

// write adds a line to the operation log, in the layout that beeline's users know.
func (x *Execution) write(level, format string, args ...any) {
	if x.log != nil && !x.quiet {
		x.log(fmt.Sprintf("%-5s : ", level) + fmt.Sprintf(format, args...))
	}
}

// timed does one step of the statement, and records how long that took.
func (x *Execution) timed(step string, do func() error) error {
	start := time.Now()
	err := do()
	x.record(step, start)
	return err
}

func (x *Execution) record(step string, start time.Time) {
	seconds := time.Since(start).Seconds()
	x.logf("%s: %.3f seconds", step, seconds)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.timings = append(x.timings, hook.Timing{Step: step, Seconds: seconds})
}

func (x *Execution) fire(ctx context.Context, phase hook.Phase) error {
	if x.quiet {
		return nil
	}
	return x.driver.runtime.hooks.Fire(ctx, phase, func() *hook.Event {
		event := &hook.Event{
			QueryID: x.id, User: x.driver.user, Database: x.database, Text: x.text,
			Timings: x.timings, RowsModified: x.RowsModified(), Statement: x.statement,
		}
		if s := x.statement; s != nil {
			event.Operation, event.Inputs, event.Outputs = s.Operation, task.Names(scan.Inputs(s)), task.Names(s.Writes)
		}
		if x.failure != nil {
			event.Error = x.failure.Error()
		}
		return event
	})
}
