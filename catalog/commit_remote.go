package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// A remoteIntent is the journal's record of a change that reaches S3 or HDFS.
//
// An object store cannot rename, and so cannot put back what has gone. There a change only adds objects under free
// keys until it is committed, and replaces and deletes the old ones afterwards. An intent that is not committed is
// undone, one that is gets finished, and both can be interrupted and begun again.
type remoteIntent struct {
	ID string
	// Paths are those that the change alters. Nothing at, above or under them is served while it is unsettled.
	Paths   []string
	Staging []string

	// Before the commit.
	Steps []step       `json:",omitempty"` // on file systems that rename
	Added []objectCopy `json:",omitempty"`

	Committed bool
	// After it, in this order.
	Replaced []objectCopy `json:",omitempty"` // from staged files, or markers
	Deleted  []string     `json:",omitempty"`
}

// An objectCopy makes an object from another, or a marker from nothing.
type objectCopy struct {
	From string `json:",omitempty"`
	To   string
	Size int64 `json:",omitempty"`
}

const remoteIntents metastore.NoteKind[*remoteIntent] = "remote intent"

func (s step) isRemote() bool { return warehouse.IsRemote(s.From) || warehouse.IsRemote(s.To) }

// commitRemote is commit for a change that reaches a remote store, under its claim. If the store fails, only the
// paths that the change alters are out of service until it is settled.
func (ch *change) commitRemote(ctx context.Context) error {
	intent, err := ch.planRemote()
	if err != nil {
		return err
	}
	if err := errors.Join(ch.checkDeletable(intent.Deleted), ch.syncPaths(intent.Staging)); err != nil {
		return err
	}
	before, after := *intent, *intent
	before.Replaced, before.Deleted = nil, nil
	after.Steps, after.Added, after.Committed = nil, nil, true
	if err := ch.store.Update(metastore.SurvivePowerLoss, before.record); err != nil {
		return err
	}
	committed := false
	if err = ch.copyObjects(ctx, intent.Added); err == nil {
		err = ch.takeSteps(intent.Steps)
	}
	if err == nil {
		committed, err = ch.conclude(&after)
	}
	if !committed {
		ch.leaveUnsettled(&before, ch.staging)
		return err
	}
	if unfinished := ch.finish(&after); unfinished != nil {
		slog.Warn("a statement is committed, and its folders are out of service until its old files can be deleted", "error", unfinished)
		ch.leaveUnsettled(&after, ch.staging)
		return err
	}
	ch.prune()
	return err
}

// conclude stores the rows between two other changes, so that no plan sees them alter.
func (ch *change) conclude(after *remoteIntent) (committed bool, err error) {
	ch.changing.Lock()
	defer ch.changing.Unlock()
	if err := ch.storeRows(after.record); err != nil {
		return false, err
	}
	return true, ch.remember()
}

func (in *remoteIntent) isDone() bool { return in.Committed && len(in.Replaced)+len(in.Deleted) == 0 }

func (in *remoteIntent) record(tx *metastore.Tx) {
	if in.isDone() {
		remoteIntents.Delete(tx, in.ID)
	} else {
		remoteIntents.Put(tx, in.ID, in)
	}
}

// planRemote spells out the steps in object stores, object by object.
func (ch *change) planRemote() (*remoteIntent, error) {
	intent := &remoteIntent{ID: rand.Text(), Paths: ch.alteredPaths(), Staging: ch.staging.list()}
	var steps []step
	for _, s := range ch.steps {
		if warehouse.IsObject(s.From) || warehouse.IsObject(s.To) {
			steps = append(steps, s)
		} else {
			intent.Steps = append(intent.Steps, s)
		}
	}
	sources, err := ch.sourcesOf(steps, intent.Staging)
	if err != nil {
		return nil, err
	}
	var copies []objectCopy
	gone, removed := map[string]bool{}, map[string]bool{}
	var implied []string
	for i, s := range steps {
		if s.From != "" && !warehouse.IsStaged(s.From) {
			removed[s.From] = true
		}
		for _, o := range sources[i] {
			if s.To != "" {
				copies = append(copies, objectCopy{o.Path, s.To + o.Path[len(s.From):], o.Size()})
			}
			if removed[s.From] {
				gone[o.Path], implied = true, append(implied, warehouse.AndMarkers(o.Path, s.From)[1:]...)
			}
		}
	}
	filled := foldersAbove(copies)
	for _, s := range steps {
		if s.From == "" && !filled[s.To] {
			copies = append(copies, objectCopy{To: s.To + "/"})
		}
	}
	for _, c := range copies {
		if gone[c.To] {
			intent.Replaced = append(intent.Replaced, c)
			delete(gone, c.To)
		} else {
			intent.Added = append(intent.Added, c)
		}
	}
	for _, marker := range implied {
		gone[marker] = true
	}
	filled = foldersAbove(copies)
	maps.DeleteFunc(gone, func(path string, _ bool) bool { return warehouse.IsMarker(path) && filled[filepath.Dir(path)] })
	intent.Replaced = append(intent.Replaced, markersToKeep(removed, filled)...)
	intent.Deleted = slices.Sorted(maps.Keys(gone))
	return intent, nil
}

// sourcesOf returns the objects that each step takes away. Others' staging folders are left to them.
func (ch *change) sourcesOf(steps []step, staging []string) ([][]warehouse.Object, error) {
	staged := map[string]warehouse.Object{}
	for _, folder := range staging {
		if !warehouse.IsObject(folder) {
			continue
		}
		objects, err := ch.warehouse.Objects(folder)
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			staged[o.Path] = o
		}
	}
	sources := make([][]warehouse.Object, len(steps))
	return sources, inParallel(len(steps), func(i int) (err error) {
		from := steps[i].From
		if from == "" {
			return nil
		}
		if warehouse.IsStaged(from) {
			if sources[i] = []warehouse.Object{staged[from]}; sources[i][0].Info == nil {
				return fmt.Errorf("the staged file %s is gone", warehouse.URI(from))
			}
			return nil
		}
		info, err := ch.stat(from)
		if err != nil || !info.IsDir() {
			file, _ := info.(*warehouse.Info)
			sources[i] = []warehouse.Object{{Path: from, Info: file}}
			return err
		}
		objects, err := ch.warehouse.Objects(from)
		sources[i] = slices.DeleteFunc(objects, func(o warehouse.Object) bool { return warehouse.IsStaged(o.Path) })
		if len(sources[i]) == 0 {
			sources[i] = []warehouse.Object{{Path: from + "/", Info: &warehouse.Info{}}}
		}
		return err
	})
}

// foldersAbove returns the folders that the copies keep in being.
func foldersAbove(copies []objectCopy) map[string]bool {
	folders := map[string]bool{}
	for _, c := range copies {
		for folder := filepath.Dir(c.To); !folders[folder]; folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	return folders
}

// markersToKeep returns a marker for each folder that loses something, gains nothing, and is to stay.
func markersToKeep(removed, filled map[string]bool) (markers []objectCopy) {
	for path := range removed {
		parent := filepath.Dir(path)
		_, name := warehouse.MountOf(parent)
		stays := name != "/" && !filled[parent]
		for above := parent; above != "/" && stays; above = filepath.Dir(above) {
			stays = !removed[above]
		}
		if filled[parent] = true; stays {
			markers = append(markers, objectCopy{To: parent + "/"})
		}
	}
	return markers
}

// checkDeletable deletes a key that is not there in each folder of some objects, so that a change which the store
// would not let finish fails before it is committed.
func (c *Catalog) checkDeletable(paths []string) error {
	probes := map[string]bool{}
	for _, path := range paths {
		probes[filepath.Join(filepath.Dir(path), warehouse.StagingPrefix+"probe")] = true
	}
	return c.warehouse.DeleteObjects(slices.Collect(maps.Keys(probes)))
}

func (c *Catalog) copyObjects(ctx context.Context, copies []objectCopy) error {
	return inParallel(len(copies), func(i int) error {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		return c.warehouse.CopyObject(copies[i].From, copies[i].To, copies[i].Size)
	})
}

// inParallel makes some requests side by side. After one has failed, it starts no more.
func inParallel(count int, request func(i int) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(warehouse.Requests)
	for i := 0; i < count && failed.Err() == nil; i++ {
		group.Go(func() error { return request(i) })
	}
	return group.Wait()
}

// finish does what is left of a committed change, and forgets the intent.
func (c *Catalog) finish(in *remoteIntent) error {
	if in.isDone() {
		return nil
	}
	if err := c.copyObjects(context.Background(), in.Replaced); err != nil {
		return err
	}
	if err := c.warehouse.DeleteObjects(in.Deleted); err != nil {
		return err
	}
	return c.forget(in)
}

// undoRemote takes back a change that was not committed, and forgets the intent.
func (c *Catalog) undoRemote(in *remoteIntent) error {
	added := make([]string, len(in.Added))
	for i, made := range in.Added {
		added[i] = made.To
	}
	err := c.warehouse.DeleteObjects(added)
	if errors.Is(err, fs.ErrPermission) { // The store may have refused to make them too.
		refusal := err
		err = inParallel(len(added), func(i int) error {
			if found, err := warehouse.Exists(c.warehouse.FS, filepath.Clean(added[i])); !found || warehouse.IsMarker(added[i]) {
				return err
			}
			return refusal
		})
	}
	if err = cmp.Or(err, c.undoSteps(in.Steps)); err != nil {
		return err
	}
	return c.forget(in)
}

func (c *Catalog) forget(in *remoteIntent) error {
	return c.store.Update(metastore.SurvivePowerLoss, func(tx *metastore.Tx) { remoteIntents.Delete(tx, in.ID) })
}

// abortCopies ends the copies in parts that an interrupted change may have left. Others' uploads go on.
func (c *Catalog) abortCopies(copies []objectCopy) error {
	targets, folders := map[string]bool{}, map[string]bool{}
	for _, made := range copies {
		if made.Size >= warehouse.MinPartSize {
			targets[made.To], folders[filepath.Dir(made.To)] = true, true
		}
	}
	all := slices.Collect(maps.Keys(folders))
	return inParallel(len(all), func(i int) error {
		return c.abortUploads(all[i], func(path string) bool { return targets[path] })
	})
}

// abortUploads leaves them to the bucket's lifecycle rules if the server may not list or abort them.
func (c *Catalog) abortUploads(folder string, picked func(path string) bool) error {
	err := c.warehouse.AbortUploads(folder, picked)
	if errors.Is(err, fs.ErrPermission) {
		slog.Warn("unfinished uploads may be left", "error", err)
		return nil
	}
	return err
}
