package catalog

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
)

// A tableWrite is a write's ID in one transactional table.
type tableWrite struct {
	ledger     *ledger
	id         int64
	statements int
}

// enlist gives a target in a transactional table its folder's name, under the write's ID in that table.
func (w *Write) enlist(ctx context.Context, target *Target) error {
	c, t := w.catalog, target.table
	w.mu.Lock()
	defer w.mu.Unlock()
	c.transactions.mu.Lock()
	defer c.transactions.mu.Unlock()
	if err := c.beginLocked(); err != nil || target.options.Compact {
		return err
	}
	write := w.writes[t.QualifiedName()]
	if write == nil {
		l := &ledger{}
		if !target.options.Create {
			var err error
			if l, err = c.ledgerLocked(ctx, t); err != nil {
				return err
			}
		}
		l.Last++
		l.open, write = append(l.open, l.Last), &tableWrite{ledger: l, id: l.Last}
		w.writes[t.QualifiedName()] = write
	}
	if write.statements > acid.MaxStatement {
		return hiveerr.Semantic("A statement may write to %s in at most %d clauses", t.QualifiedName(), acid.MaxStatement+1)
	}
	target.delta = acid.Folder{Kind: acid.Delta, Min: write.id, Max: write.id, Statement: write.statements}
	if write.statements++; target.options.Delete {
		target.delta.Kind = acid.DeleteDelta
	}
	return nil
}

// Delta returns the write and the statement that a target in a transactional table belongs to.
func (t *Target) Delta() acid.Folder { return t.delta }

// loadedName returns the name under which a whole file joins a table. In one whose rows can be deleted, the name
// gives the rows their bucket, and other readers take no name but a bucket's.
func (t *Target) loadedName(name string) string {
	if t.table == nil || !t.table.IsUpdatable() || t.options.Compact {
		return name
	}
	t.write.mu.Lock()
	defer t.write.mu.Unlock()
	number := t.loaded % (acid.MaxBucket + 1)
	if t.loaded++; len(t.table.Storage.BucketColumns) > 0 {
		number = acid.BucketOf(name)
	}
	return warehouse.DataFileName(number, "")
}

// placeInDeltas moves the files of transactional tables, in name only, into their bases and deltas.
func (w *Write) placeInDeltas() error {
	type place struct{ table, partition string }
	overwritten, made := map[place]bool{}, map[place]map[string]bool{}
	for _, t := range w.targets {
		for name := range t.slots {
			if t.delta.Kind != acid.Original && t.options.Overwrite {
				overwritten[place{t.table.QualifiedName(), name}] = true
			}
		}
	}
	for _, t := range w.targets {
		for name, s := range t.slots {
			if t.delta.Kind == acid.Original {
				break
			}
			at, folder := place{t.table.QualifiedName(), name}, t.delta
			if overwritten[at] { // A base would hide a delta of its own write.
				folder.Kind = acid.Base
			} else if len(s.files) == 0 {
				continue
			}
			for _, f := range s.files {
				f.name = filepath.Join(folder.String(), f.name)
			}
			if made[at] == nil {
				made[at] = map[string]bool{}
			}
			if !made[at][folder.String()] {
				made[at][folder.String()] = true
				if err := t.addDelta(s, folder); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// AddDelta gives a partition, or the table if there are no values, a folder that a compaction makes.
func (t *Target) AddDelta(values []string, folder acid.Folder) error {
	t.write.mu.Lock()
	defer t.write.mu.Unlock()
	s, err := t.slot(&metastore.Partition{Values: values})
	if err != nil {
		return err
	}
	return t.addDelta(s, folder)
}

func (t *Target) addDelta(s *slot, folder acid.Folder) error {
	if s.folders = append(s.folders, folder.String()); !t.table.IsUpdatable() {
		return nil
	}
	f, err := t.write.stageIn(s, filepath.Join(folder.String(), acid.VersionFile))
	if err == nil {
		err = t.write.open(f)
	}
	if err != nil {
		return err
	}
	_, err = f.Write([]byte(acid.Version))
	return errors.Join(err, f.Finish(Rows{}))
}

// commitWrites plans the commit of a write's transaction.
func (p *publication) commitWrites(w *Write) error {
	if !slices.ContainsFunc(w.targets, (*Target).isTransactional) {
		return nil
	}
	p.versioned = true
	m := &p.transactions
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := p.beginLocked(); err != nil {
		return err
	}
	commit := recentCommit{transaction: p.transaction.id, writes: map[*ledger]int64{}}
	for name, write := range w.writes {
		t, writes := p.tables[name].Table, write.ledger.Writes
		commit.writes[write.ledger] = write.id
		p.edit(t, func(tx *metastore.Tx) { tx.PutWrites(t, writes) })
	}
	p.afterwards = append(p.afterwards, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.commits++
		commit.number, p.transaction.committed = m.commits, true
		m.recent = append(m.recent, commit)
		w.closeWritesLocked()
	})
	for _, target := range w.targets {
		if target.isTransactional() {
			t, names, replaced := p.tables[target.table.QualifiedName()].Table, slices.Collect(maps.Keys(target.slots)), target.options.Overwrite || target.options.Compact
			p.afterwards = append(p.afterwards, func() { p.upkeep.note(t, names, replaced) })
		}
	}
	return nil
}

func (t *Target) isTransactional() bool { return t.table != nil && t.table.IsTransactional() }

// closeWritesLocked ends the write's IDs, which now have either all of their files or none.
func (w *Write) closeWritesLocked() {
	for _, write := range w.writes {
		write.ledger.open = slices.DeleteFunc(write.ledger.open, func(id int64) bool { return id == write.id })
	}
	clear(w.writes)
}
