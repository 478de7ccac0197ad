package driver

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/explain"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// Run takes the statement's locks and runs its tasks. It returns the result set, or nil if there is none.
// Ending ctx stops the work, that of the result's rows too.
func (x *Execution) Run(ctx context.Context) (batch.Reader, error) {
	var rows batch.Reader
	x.ran = true
	err := x.phase(ctx, func(ctx context.Context) error {
		x.logf("Executing command(queryId=%s)", x.id)
		if err := x.timed("Lock", func() error { return x.lock(ctx) }); err != nil {
			return err
		}
		if err := x.timed("List files", func() error { return scan.Resolve(ctx, x.session, x.statement) }); err != nil {
			return err
		}
		if err := x.engine.choose(ctx, x.session, x.statement); err != nil {
			return err
		}
		if err := x.fire(ctx, hook.Pre); err != nil {
			return err
		}
		x.progress.start(x.statement)
		width := 1
		if settings.Parallel.Get(x.settings) {
			width = int(settings.ParallelTasks.Get(x.settings))
		}
		return task.RunGraph(ctx, x.cancel, x.statement.Tasks, width, func(t *task.Task) error { return x.runTask(ctx, t, &rows) })
	})
	if err != nil && rows != nil {
		return nil, errors.Join(err, rows.Close())
	}
	return rows, err
}

// runTask runs one task, and sets *rows if it gives the result set.
func (x *Execution) runTask(ctx context.Context, t *task.Task, rows *batch.Reader) (err error) {
	leave, err := x.admit(ctx, t)
	if err != nil {
		return err
	}
	stage, start := x.statement.Stage(t), time.Now()
	x.logf("Starting task [%s:%s] %s", stage, t.Kind, t.Title)
	if x.engine.onSpark(t.Plan) {
		x.logf("Running %s on Spark", stage)
	}
	var given batch.Reader
	defer func() {
		if t.Release != nil {
			x.mu.Lock()
			x.releases = append(x.releases, t.Release)
			x.mu.Unlock()
		}
		if given != nil {
			*rows = &result{Reader: given, x: x, leave: leave, done: sync.OnceFunc(func() { x.record(stage, start) })}
			return
		}
		leave()
		x.progress.finish(t)
		x.record(stage, start)
	}()
	defer hiveerr.Recover(&err)
	if t.Plan != nil && settings.Profile.Get(x.settings) {
		ctx = engine.WithProfiler(ctx, func(ran *engine.Operator) {
			x.mu.Lock()
			defer x.mu.Unlock()
			x.profiles = slices.Concat(x.profiles, []string{stage}, explain.Measured(ran))
		})
	}
	if given, err = t.Run(ctx); err != nil {
		given = nil
	}
	return err
}

// admit waits for one of the engine's slots if the task reads tables here. leave, which may be called again, frees it.
// No slot is held while a lock is awaited, or the two queues could wait for each other.
func (x *Execution) admit(ctx context.Context, t *task.Task) (leave func(), err error) {
	if t.Plan == nil && t.Kind != task.Query || t.Plan != nil && len(plan.Scans(t.Plan)) == 0 || x.engine.onSpark(t.Plan) {
		return func() {}, nil
	}
	r := x.driver.runtime
	if !r.slots.TryAcquire(1) {
		r.queued.Add(1)
		defer r.queued.Add(-1)
		x.logf("Waiting for one of the engine's slots (%s)", settings.QuerySlots.Name)
		if x.timed("Queue", func() error { return r.slots.Acquire(ctx, 1) }) != nil {
			return nil, context.Cause(ctx)
		}
	}
	r.admitted.Add(1)
	return sync.OnceFunc(func() {
		r.admitted.Add(-1)
		r.slots.Release(1)
	}), nil
}

// commit publishes a write once nobody reads what it changes.
func (x *Execution) commit(ctx context.Context, staged *catalog.Write, rows int64) error {
	if x.held != nil {
		if err := x.held.ExcludeReaders(ctx); err != nil {
			return err
		}
	}
	if err := staged.Commit(ctx); err != nil {
		return err
	}
	x.modified.Add(rows)
	return nil
}

// A result is a statement's result set. It keeps its slot only until its first rows: by then its sorts, joins and
// aggregates are done, and the client sets the pace.
type result struct {
	batch.Reader
	x           *Execution
	leave, done func()
}

func (r *result) Next() (b *batch.Batch, err error) {
	defer func() {
		r.leave()
		if err != nil && !errors.Is(err, io.EOF) {
			r.x.fail(err)
		}
	}()
	defer hiveerr.Recover(&err)
	return r.Reader.Next()
}

func (r *result) Close() error {
	defer r.done()
	defer r.leave()
	return r.Reader.Close()
}
