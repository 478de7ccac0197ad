package catalog

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse/acid"
)

// upkeep is what the background work on transactional tables has yet to look at.
type upkeep struct {
	mu                sync.Mutex
	written, replaced map[lock.Object]bool
	requested         chan struct{}

	queue sync.Mutex // held while a compaction's state is read and changed
}

func newUpkeep() *upkeep {
	return &upkeep{written: map[lock.Object]bool{}, replaced: map[lock.Object]bool{}, requested: make(chan struct{}, 1)}
}

func (u *upkeep) note(t *metastore.Table, partitions []string, replaced bool) {
	if t.Temporary {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, name := range partitions {
		object := lock.Object{Database: t.Database, Table: t.Name, Partition: name}
		if u.written[object] = true; replaced {
			u.replaced[object] = true
		}
	}
}

func (u *upkeep) take(objects map[lock.Object]bool) []lock.Object {
	u.mu.Lock()
	defer u.mu.Unlock()
	defer clear(objects)
	return slices.Collect(maps.Keys(objects))
}

// TakeWritten returns the transactional tables and partitions that have been written since it was last called.
func (c *Catalog) TakeWritten() []lock.Object { return c.upkeep.take(c.upkeep.written) }

// TakeReplaced is TakeWritten for those that have been overwritten or compacted, and so have folders to clean.
func (c *Catalog) TakeReplaced() []lock.Object { return c.upkeep.take(c.upkeep.replaced) }

// CompactionRequested has a value after a compaction has been queued.
func (c *Catalog) CompactionRequested() <-chan struct{} { return c.upkeep.requested }

// Compactions returns those that are in a state, or all if it is empty, oldest first.
func (c *Catalog) Compactions(ctx context.Context, state metastore.CompactionState) ([]*metastore.Compaction, error) {
	return c.store.Compactions(ctx, state)
}

// CompactionsOf returns those of a partition, or of the table if that name is empty, oldest first.
func (c *Catalog) CompactionsOf(ctx context.Context, t *metastore.Table, partition string) ([]*metastore.Compaction, error) {
	return c.store.CompactionsOf(ctx, t, partition)
}

// RequestCompaction queues a compaction of a table or partition, unless one is waiting or under way.
// It returns the one that is, and reports whether that is the new one.
func (c *Catalog) RequestCompaction(ctx context.Context, t *metastore.Table, request metastore.Compaction) (*metastore.Compaction, bool, error) {
	if t.Temporary {
		return nil, false, invalid("The temporary table %s cannot be compacted", t.QualifiedName())
	}
	c.upkeep.queue.Lock()
	defer c.upkeep.queue.Unlock()
	earlier, err := c.store.CompactionsOf(ctx, t, request.Partition)
	if err != nil {
		return nil, false, err
	}
	for _, other := range earlier {
		if other.State == metastore.Initiated || other.State == metastore.Working {
			return other, false, nil
		}
	}
	request.Database, request.Table, request.State, request.Enqueued = t.Database, t.Name, metastore.Initiated, time.Now().UnixMilli()
	if err := c.store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) { tx.InsertCompaction(t, &request) }); err != nil {
		return nil, false, err
	}
	select {
	case c.upkeep.requested <- struct{}{}:
	default:
	}
	return &request, true, nil
}

// AdvanceCompaction stores what advance makes of a compaction, if that is in the state from, and reports whether
// it was. It returns the compaction as it then stands, or nil if there is none.
func (c *Catalog) AdvanceCompaction(ctx context.Context, id int64, from metastore.CompactionState, advance func(*metastore.Compaction)) (*metastore.Compaction, bool, error) {
	c.upkeep.queue.Lock()
	defer c.upkeep.queue.Unlock()
	compaction, err := c.store.Compaction(ctx, id)
	if compaction == nil || compaction.State != from {
		return compaction, false, err
	}
	advance(compaction)
	err = c.store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) { tx.UpdateCompaction(compaction) })
	return compaction, err == nil, err
}

// requeueCompactions has those that a stop or crash interrupted begin again.
func (c *Catalog) requeueCompactions(ctx context.Context) error {
	interrupted, err := c.store.Compactions(ctx, metastore.Working)
	for i := 0; i < len(interrupted) && err == nil; i++ {
		_, _, err = c.AdvanceCompaction(ctx, interrupted[i].ID, metastore.Working, func(c *metastore.Compaction) { c.State = metastore.Initiated })
	}
	return err
}

// Clean deletes the folders of a transactional table or partition that no snapshot reads or will.
// It reports whether that was all of those that newer ones have replaced.
func (c *Catalog) Clean(ctx context.Context, t *metastore.Table, p *metastore.Partition) (done bool, err error) {
	if t.IsBorrowed() { // Another metastore's readers may need them.
		return true, nil
	}
	oldest, newest, err := c.snapshotBounds(ctx, t)
	if err != nil {
		return false, err
	}
	d, err := acid.List(c.warehouse, p.Location, oldest)
	if err != nil {
		return false, err
	}
	latest, err := acid.List(c.warehouse, p.Location, newest)
	if err != nil || len(d.Obsolete) == 0 {
		return err == nil && len(latest.Obsolete) == 0, err
	}
	done = len(latest.Obsolete) == len(d.Obsolete)
	return done, c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		path, err := c.warehouse.ResolveStored(p.Location)
		if err != nil {
			return err
		}
		others, err := c.neighbours(ctx, path, nil, nobody)
		for i := 0; i < len(d.Obsolete) && err == nil; i++ {
			err = ch.discard(d.Obsolete[i], path, others)
		}
		if err != nil {
			return err
		}
		return ch.recountLive(ctx, t, p)
	})
}

// recountLive sets the number and size of the files that a new snapshot reads.
func (ch *change) recountLive(ctx context.Context, t *metastore.Table, p *metastore.Partition) error {
	_, snapshot, err := ch.snapshotBounds(ctx, t)
	if err != nil {
		return err
	}
	d, err := acid.List(ch.warehouse, p.Location, snapshot)
	if err != nil {
		return err
	}
	return ch.reviseParameters(ctx, t, []string{p.Name}, func(_, _ string, parameters map[string]string) error {
		var files, bytes int64
		for _, part := range slices.Concat(d.Data, d.Deletes) {
			files, bytes = files+int64(len(part.Files)), bytes+part.Size()
		}
		parameters[numFiles], parameters[totalSize] = strconv.FormatInt(files, 10), strconv.FormatInt(bytes, 10)
		return nil
	})
}
