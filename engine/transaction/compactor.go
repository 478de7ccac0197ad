package transaction

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// A compactor is the background work on transactional tables: an initiator that queues compactions, workers that
// do them, and a cleaner that deletes what they replace.
type compactor struct {
	*task.Session

	mu    sync.Mutex
	dirty map[lock.Object]bool // what the cleaner is to visit
}

// StartCompactor starts the parts that the settings enable. stop ends them, and waits until they have.
func StartCompactor(c *catalog.Catalog, values settings.Values) (stop func()) {
	m := &compactor{
		Session: &task.Session{Env: &function.Env{Settings: values, Zone: settings.Zone(values)}, Catalog: c},
		dirty:   map[lock.Object]bool{},
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	repeat := func(name string, interval time.Duration, wake <-chan struct{}, do func(context.Context) error) {
		running.Go(func() {
			for ticks := time.Tick(max(interval, time.Millisecond)); ; {
				select {
				case <-ctx.Done():
					return
				case <-ticks:
				case <-wake:
				}
				report(ctx, name, guard(ctx, do))
			}
		})
	}
	repeat("initiator", settings.InitiatorInterval.Get(values), nil, (&initiator{compactor: m}).check)
	for range settings.CompactorWorkers.Get(values) {
		repeat("worker", settings.WorkerInterval.Get(values), c.CompactionRequested(), m.workQueue)
	}
	if settings.CleanerOn.Get(values) {
		repeat("cleaner", settings.CleanerInterval.Get(values), nil, m.clean)
	}
	return func() {
		cancel()
		running.Wait()
		if ctx := context.Background(); settings.CleanerOn.Get(values) { // A short-lived process would otherwise never clean.
			report(ctx, "cleaner", guard(ctx, m.clean))
		}
	}
}

func guard(ctx context.Context, do func(context.Context) error) (err error) {
	defer hiveerr.Recover(&err)
	return do(ctx)
}

func report(ctx context.Context, part string, err error) {
	if err != nil && ctx.Err() == nil && !errors.Is(err, errGaveWay) {
		slog.Warn("the compactor's "+part+" failed", "error", err)
	}
}

var errGaveWay = errors.New("a statement wants the table")

// visit calls do on a table or partition while nobody can change or drop it, and cancels it when somebody wants to.
// One that is gone is passed over.
func (m *compactor) visit(ctx context.Context, object lock.Object, do func(context.Context, *metastore.Table, *metastore.Partition) error) error {
	held, err := m.Catalog.Locks().Acquire(ctx, lock.Request{
		Claims: []lock.Claim{{Object: object, Mode: lock.Shared}},
		Holder: lock.Holder{User: "compactor", Statement: "compaction of " + object.String()}, Timeout: lockTimeout,
	})
	if err != nil {
		return err
	}
	defer held.Release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-held.Wanted():
			cancel(errGaveWay)
		case <-ctx.Done():
		}
	}()
	t, err := m.Catalog.Table(ctx, object.Database, object.Table)
	var p *metastore.Partition
	if err == nil && t.IsTransactional() {
		p, err = findPartition(ctx, m.Catalog, t, object.Partition)
	}
	if p != nil {
		return do(ctx, t, p)
	} else if errors.Is(err, catalog.ErrNotFound) {
		return nil
	}
	return err
}

// lockTimeout keeps one table that stays locked from holding up the others.
const lockTimeout = 2 * time.Second

func objectOf(c *metastore.Compaction) lock.Object {
	return lock.Object{Database: c.Database, Table: c.Table, Partition: c.Partition}
}

// workQueue does the compactions that are waiting. The lock comes first, so that whoever waits for a compaction
// that has been claimed waits for no lock.
func (m *compactor) workQueue(ctx context.Context) error {
	waiting, err := m.Catalog.Compactions(ctx, metastore.Initiated)
	for _, job := range waiting {
		err = errors.Join(err, m.visit(ctx, objectOf(job), func(ctx context.Context, t *metastore.Table, _ *metastore.Partition) error {
			done, err := work(ctx, m.Session, t, job.ID)
			if done != nil && done.State == metastore.Failed {
				slog.Warn("a compaction failed", "id", done.ID, "of", objectOf(done), "error", done.Error)
			}
			return err
		}))
	}
	return err
}

func (m *compactor) markDirty(objects ...lock.Object) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, object := range objects {
		m.dirty[object] = true
	}
}

// clean deletes the folders that overwrites and compactions have replaced, as far as no snapshot needs them.
func (m *compactor) clean(ctx context.Context) error {
	m.markDirty(m.Catalog.TakeReplaced()...)
	ready, err := m.Catalog.Compactions(ctx, metastore.ReadyForCleaning)
	for _, job := range ready {
		m.markDirty(objectOf(job))
	}
	m.mu.Lock()
	dirty := m.dirty
	m.dirty = map[lock.Object]bool{}
	m.mu.Unlock()
	for object := range dirty {
		done := true
		failure := m.visit(ctx, object, func(ctx context.Context, t *metastore.Table, p *metastore.Partition) (err error) {
			done, err = m.Catalog.Clean(ctx, t, p)
			return err
		})
		if err = errors.Join(err, failure); done && failure == nil {
			delete(dirty, object)
		} else {
			m.markDirty(object)
		}
	}
	for _, job := range ready {
		if !dirty[objectOf(job)] {
			_, _, failure := m.Catalog.AdvanceCompaction(ctx, job.ID, job.State, func(c *metastore.Compaction) { c.State = metastore.Succeeded })
			err = errors.Join(err, failure)
		}
	}
	return err
}
