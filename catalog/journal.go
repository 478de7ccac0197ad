package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// A step renames From to To, or makes the folder To if From is empty. In an object store, where steps are never
// taken as they stand, one without To deletes From.
//
// Every From exists, under that name, before the first step of a change is taken, and nothing is at To when
// its turn comes. So, going backwards, a step was taken exactly if its From is missing, and undoing
// can itself be interrupted and begun again.
type step struct{ From, To string }

const (
	// intents holds the steps of the change under way. The transaction that commits the change deletes it.
	intents metastore.NoteKind[[]step] = "intent"
	// stagingFolders holds the folders to delete if their statement does not live to.
	stagingFolders metastore.NoteKind[string] = "staging"
)

// recover undoes the change that a crash interrupted, and only then deletes the staging folders.
// What needs a remote store goes on the backlog.
func (c *Catalog) recover(ctx context.Context) error {
	unfinished, err := intents.All(ctx, c.store)
	if err != nil {
		return err
	}
	for _, steps := range unfinished {
		if err := c.undo(steps); err != nil {
			return err
		}
	}
	remote, err := remoteIntents.All(ctx, c.store)
	if err != nil {
		return err
	}
	folders, err := stagingFolders.All(ctx, c.store)
	for _, in := range remote {
		folders = slices.DeleteFunc(folders, func(folder string) bool { return slices.Contains(in.Staging, folder) })
		c.leaveUnsettled(in, nil)
	}
	for _, folder := range folders {
		if warehouse.IsRemote(folder) {
			c.leaveLitter(folder)
		}
	}
	c.removeStaging(slices.DeleteFunc(folders, warehouse.IsRemote))
	return err
}

// undoSteps takes back whichever of the steps were taken.
func (c *Catalog) undoSteps(steps []step) error {
	for _, s := range slices.Backward(steps) {
		if err := s.undo(c.warehouse.FS); err != nil {
			return err
		}
	}
	return c.syncPaths(foldersOf(steps))
}

// undo takes back a local change, and forgets the intent.
func (c *Catalog) undo(steps []step) error {
	if err := c.undoSteps(steps); err != nil {
		return err
	}
	return c.store.Update(metastore.SurvivePowerLoss, func(tx *metastore.Tx) { intents.Delete(tx, "") })
}

func (s step) take(fsys warehouse.FS) error {
	if s.From != "" {
		return fsys.Rename(s.From, s.To)
	}
	err := fsys.Mkdir(s.To)
	if errors.Is(err, fs.ErrExist) { // Another program may have made it since the plan.
		if info, _ := fsys.Stat(s.To); info != nil && info.IsDir() {
			return nil
		}
	}
	return err
}

func (s step) undo(fsys warehouse.FS) error {
	if s.From == "" {
		info, err := fsys.Stat(s.To)
		if err == nil && info.IsDir() {
			err = fsys.Remove(s.To)
		}
		if warehouse.IsMissing(err) || errors.Is(err, fs.ErrExist) { // A folder that others have filled stays.
			return nil
		}
		return err
	}
	if untaken, err := warehouse.Exists(fsys, s.From); untaken || err != nil {
		return err
	}
	if there, err := warehouse.Exists(fsys, s.To); !there {
		return err
	}
	if err := warehouse.MkdirAll(fsys, filepath.Dir(s.From)); err != nil {
		return err
	}
	return fsys.Rename(s.To, s.From)
}

func isStaged(path string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(path)), warehouse.StagingPrefix)
}

// foldersOf returns the folders, other than staging ones, whose entries the steps change.
func foldersOf(steps []step) []string {
	folders := map[string]bool{}
	for _, s := range steps {
		for _, path := range []string{s.From, s.To} {
			if path != "" && !isStaged(path) {
				folders[filepath.Dir(path)] = true
			}
		}
	}
	return slices.Collect(maps.Keys(folders))
}

// concurrentSyncs lets the file system's journal serve many syncs with one flush.
const concurrentSyncs = 16

func (c *Catalog) syncPaths(paths []string) error {
	var group errgroup.Group
	group.SetLimit(concurrentSyncs)
	for _, path := range paths {
		group.Go(func() error {
			if err := c.warehouse.FS.Sync(path); !warehouse.IsMissing(err) {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}

// A staging is the hidden folders in which one change keeps files on their way in or out.
type staging struct {
	catalog *Catalog
	mu      sync.Mutex
	folders map[string]string // by parent
	count   int
}

// newPath returns an unused path in a staging folder directly under parent, and so on its file system.
func (s *staging) newPath(parent string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders[parent] == "" {
		folder := filepath.Join(parent, warehouse.StagingPrefix+rand.Text())
		err := s.catalog.store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) { stagingFolders.Put(tx, folder, folder) })
		if err != nil {
			return "", err
		}
		if err := s.catalog.warehouse.FS.Mkdir(folder); err != nil {
			s.catalog.removeStaging([]string{folder})
			return "", fmt.Errorf("cannot write in %s: %w", warehouse.Shown(parent), err)
		}
		if s.folders == nil {
			s.folders = map[string]string{}
		}
		s.folders[parent] = folder
	}
	s.count++
	return filepath.Join(s.folders[parent], strconv.Itoa(s.count)), nil
}

func (s *staging) list() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.folders))
}

// remove deletes the folders, unless they hold files that a failed change has yet to put back.
func (s *staging) remove() {
	if ch := s.catalog.unsettled.Load(); ch != nil && ch.staging == s {
		return
	}
	s.catalog.removeStaging(s.release())
}

// release hands the folders over to the caller.
func (s *staging) release() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.folders)
	return slices.Collect(maps.Values(s.folders))
}

// removeStaging fails no statement: a folder that cannot be deleted now is tried again at the next start, and a
// remote one before that too.
func (c *Catalog) removeStaging(folders []string) {
	left := c.deleteStaging(folders, c.warehouse.FS.RemoveAll)
	c.leaveLitter(slices.DeleteFunc(left, func(folder string) bool { return !warehouse.IsRemote(folder) })...)
}

// deleteStaging deletes and forgets staging folders, and returns those that stay.
func (c *Catalog) deleteStaging(folders []string, remove func(string) error) (left []string) {
	if len(folders) == 0 {
		return nil
	}
	var removed []string
	var failures error
	for _, folder := range folders {
		if err := remove(folder); err != nil {
			left, failures = append(left, folder), errors.Join(failures, err)
		} else {
			removed = append(removed, folder)
		}
	}
	failures = errors.Join(failures, c.store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) {
		for _, folder := range removed {
			stagingFolders.Delete(tx, folder)
		}
	}))
	if failures != nil {
		slog.Warn("a staging folder cannot be deleted yet", "error", failures)
	}
	return left
}
