package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// A change is a plan of steps on files and edits of rows that take effect together.
// Planning alters nothing but staging folders.
type change struct {
	*Catalog
	now     int64
	staging *staging

	steps []step
	// What the steps so far will have done: true for a folder that is there, false for a path that is vacated.
	planned  map[string]bool
	listings map[string]listing

	edits, temporaryEdits []func(*metastore.Tx)
	edited                []*metastore.Table
	events                []metastore.Event
	// prunable are folders to remove afterwards if they are empty, in order.
	prunable []string
	// afterwards are changes to what is kept in memory, which follow a commit.
	afterwards []func()
	// versioned says that even an empty folder can change what a table holds.
	versioned bool
}

// apply plans a change and commits it. A plan that crosses a claim is made again when that is released.
func (c *Catalog) apply(ctx context.Context, plan func(*change) error) error {
	s := &staging{catalog: c}
	defer s.remove()
	return c.applyStaged(ctx, s, newClaim, plan)
}

// planLocked returns a plan that crosses no claim. What is foreseen of its own spares plans that would.
func (c *Catalog) planLocked(ctx context.Context, s *staging, foreseen func() *claim, plan func(*change) error) (*change, error) {
	for {
		if waited, err := c.yieldLocked(ctx, foreseen); err != nil {
			return nil, err
		} else if waited {
			continue
		}
		if err := c.settleLocked(); err != nil {
			return nil, err
		}
		ch := &change{Catalog: c, now: time.Now().Unix(), staging: s, planned: map[string]bool{}, listings: map[string]listing{}}
		failure := plan(ch)
		if waited, err := c.yieldLocked(ctx, ch.claim); !waited || err != nil {
			return ch, cmp.Or(err, failure)
		}
	}
}

func (c *Catalog) applyStaged(ctx context.Context, s *staging, foreseen func() *claim, plan func(*change) error) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	ch, err := c.planLocked(ctx, s, foreseen, plan)
	if err != nil {
		return err
	}
	for _, event := range ch.events {
		for _, listen := range c.listeners {
			if err := listen(ctx, event); err != nil {
				return err
			}
		}
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(ch.steps, step.isRemote) {
		return ch.underClaim(func() error { return ch.commitRemote(ctx) })
	}
	return ch.commit()
}

func (ch *change) commit() error {
	if err := ch.recordIntent(); err != nil {
		return err
	}
	err := ch.takeSteps(ch.steps)
	if err == nil {
		err = ch.storeRows(func(tx *metastore.Tx) { intents.Delete(tx, "") })
	}
	if err != nil {
		ch.unsettled.Store(ch)
		return errors.Join(err, ch.settleLocked())
	}
	ch.prune()
	return ch.remember()
}

func (ch *change) prune() {
	for _, folder := range ch.prunable {
		_ = ch.warehouse.FS.Remove(folder) // It fails, as it should, if the folder holds anything.
	}
}

// remember brings what is kept outside the catalog's file in line with a commit.
func (ch *change) remember() error {
	for _, do := range ch.afterwards {
		do()
	}
	if len(ch.temporaryEdits) == 0 {
		return nil
	}
	return ch.temporary.store.Load().Update(metastore.SurviveCrash, func(tx *metastore.Tx) {
		for _, edit := range ch.temporaryEdits {
			edit(tx)
		}
	})
}

func (ch *change) recordIntent() error {
	if len(ch.steps) == 0 {
		return nil
	}
	durability := metastore.SurviveCrash
	if ch.canTear() {
		durability = metastore.SurvivePowerLoss
		if err := ch.syncPaths(ch.staging.list()); err != nil {
			return err
		}
	}
	return ch.store.Update(durability, func(tx *metastore.Tx) { intents.Put(tx, "", ch.steps) })
}

// canTear reports whether taking only some steps could leave neither the old rows nor the new. Making
// folders cannot, nor can adding one file to a folder that was there, and so those spare two syncs.
func (ch *change) canTear() bool {
	for _, s := range ch.steps {
		if s.From != "" && (len(ch.steps) > 1 || !isStaged(s.From)) {
			return true
		}
	}
	return ch.versioned
}

func (ch *change) takeSteps(steps []step) error {
	for _, s := range steps {
		if err := s.take(ch.warehouse.FS); err != nil {
			return err
		}
	}
	return ch.syncPaths(foldersOf(steps))
}

// storeRows is the moment of the commit: one transaction holds the rows and the journal's news.
func (ch *change) storeRows(journal func(*metastore.Tx)) error {
	return ch.store.Update(metastore.SurvivePowerLoss, func(tx *metastore.Tx) {
		journal(tx)
		for _, edit := range ch.edits {
			edit(tx)
		}
		for _, event := range ch.events {
			tx.AddEvent(event)
		}
	})
}

// settle puts back the files of a failed change, if that could not be done at the time.
func (c *Catalog) settle() error {
	if c.unsettled.Load() == nil {
		return nil
	}
	c.changing.Lock()
	defer c.changing.Unlock()
	return c.settleLocked()
}

func (c *Catalog) settleLocked() error {
	failed := c.unsettled.Load()
	if failed == nil {
		return nil
	}
	if err := c.undo(failed.steps); err != nil {
		return fmt.Errorf("the files of a failed statement cannot be put back yet: %w", err)
	}
	c.unsettled.Store(nil)
	failed.staging.remove()
	return nil
}

// edit plans a change to the rows of a table, or to those of no table if t is nil.
func (ch *change) edit(t *metastore.Table, edit func(*metastore.Tx)) {
	if ch.edited = append(ch.edited, t); t != nil && t.Temporary {
		ch.temporaryEdits = append(ch.temporaryEdits, edit)
	} else {
		ch.edits = append(ch.edits, edit)
	}
}

func (ch *change) announce(kind, database string) {
	ch.events = append(ch.events, metastore.Event{Time: ch.now, Type: kind, User: ch.user, Database: database})
}

func (ch *change) announceTable(kind string, t *metastore.Table, partitions ...string) {
	if !t.Temporary {
		ch.events = append(ch.events,
			metastore.Event{Time: ch.now, Type: kind, User: ch.user, Database: t.Database, Table: t.Name, Partitions: partitions})
	}
}

// isFresh reports whether the planned steps vacate or make the path or a folder above it,
// so that what is there now no longer counts.
func (ch *change) isFresh(path string) bool {
	for ; path != "/"; path = filepath.Dir(path) {
		if _, found := ch.planned[path]; found {
			return true
		}
	}
	return false
}

// exists reports whether something will be at the path after the steps planned so far.
func (ch *change) exists(path string) (bool, error) {
	if ch.isFresh(path) {
		return ch.planned[path], nil
	}
	_, err := ch.stat(path)
	if warehouse.IsMissing(err) {
		return false, nil
	}
	return err == nil, err
}

// mkdir plans a folder and its missing parents, which an object store does not need.
func (ch *change) mkdir(path string) error {
	if found, err := ch.exists(path); found || err != nil {
		return err
	}
	if !warehouse.IsObject(path) {
		if err := ch.mkdir(filepath.Dir(path)); err != nil {
			return err
		}
	}
	ch.steps, ch.planned[path] = append(ch.steps, step{To: path}), true
	return nil
}

// move plans a rename to a free path in a folder that will exist.
func (ch *change) move(from, to string) {
	ch.steps, ch.planned[from] = append(ch.steps, step{from, to}), false
}

// moveFolder plans the rename of a folder, which may be missing, to a place that is free or an empty folder.
func (ch *change) moveFolder(from, to string) error {
	if warehouse.Within(to, from) || warehouse.Within(from, to) {
		return invalid("Cannot move %s to %s, as one holds the other", warehouse.Shown(from), warehouse.Shown(to))
	}
	if !warehouse.SameMount(from, to) {
		return invalid("The new location %s is on a different file system than the old location %s. This operation is not supported",
			warehouse.URI(to), warehouse.URI(from))
	}
	if found, err := ch.exists(from); !found {
		return errors.Join(err, ch.mkdir(to))
	}
	entries, err := ch.warehouse.FS.ReadDir(to)
	switch {
	case len(entries) > 0:
		return exists("New location %s already exists", warehouse.URI(to))
	case err == nil:
		err = ch.trash(to, filepath.Dir(to))
	case warehouse.IsMissing(err) && warehouse.IsObject(to):
		err = ch.checkNoFileAt(to)
	case warehouse.IsMissing(err):
		err = ch.mkdir(filepath.Dir(to))
	}
	ch.move(from, to)
	return err
}

func (ch *change) checkNoFileAt(path string) error {
	if found, err := ch.exists(path); !found {
		return err
	}
	return exists("New location %s already exists", warehouse.URI(path))
}

// trash plans the deletion of what is at a path, by way of a staging folder under a folder that stays.
func (ch *change) trash(path, under string) error {
	if found, err := ch.exists(path); !found {
		return err
	}
	if warehouse.IsObject(path) {
		ch.move(path, "")
		return nil
	}
	staged, err := ch.staging.newPath(under)
	if err == nil {
		ch.move(path, staged)
	}
	return err
}
