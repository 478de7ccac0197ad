package catalog

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/warehouse"
)

// A listing is a remote folder as a change found it. Each question that it answers spares a request.
type listing struct {
	entries []fs.DirEntry // in order of name
	err     error
	// isAbsent says that there is no file in the place of a missing folder either.
	isAbsent bool
}

// listAhead lists, side by side, the remote ones among the folders that a change will look at.
func (ch *change) listAhead(folders []string) error {
	folders = slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return !warehouse.IsRemote(folder) })
	listings := make([]listing, len(folders))
	err := inParallel(len(folders), func(i int) error {
		l := &listings[i]
		if l.entries, l.err = ch.warehouse.FS.ReadDir(folders[i]); warehouse.IsMissing(l.err) {
			found, err := warehouse.Exists(ch.warehouse.FS, folders[i])
			l.isAbsent = !found
			return err
		}
		return l.err
	})
	for i, folder := range folders {
		ch.listings[folder] = listings[i]
	}
	return err
}

// readDir lists a folder as it is before the change.
func (ch *change) readDir(folder string) ([]fs.DirEntry, error) {
	if !warehouse.IsRemote(folder) {
		return ch.warehouse.FS.ReadDir(folder)
	}
	if _, known := ch.listings[folder]; !known {
		if err := ch.listAhead([]string{folder}); err != nil {
			return nil, err
		}
	}
	return slices.Clone(ch.listings[folder].entries), ch.listings[folder].err
}

// stat describes a path as it is before the change.
func (ch *change) stat(path string) (fs.FileInfo, error) {
	if parent, known := ch.listings[filepath.Dir(path)]; known {
		i, found := slices.BinarySearchFunc(parent.entries, filepath.Base(path), func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		if !found {
			return nil, fs.ErrNotExist
		}
		return parent.entries[i].Info()
	}
	if own, known := ch.listings[path]; known && own.err == nil {
		return &warehouse.Info{Base: filepath.Base(path), Permissions: fs.ModeDir}, nil
	} else if known && own.isAbsent {
		return nil, fs.ErrNotExist
	}
	return ch.warehouse.FS.Stat(path)
}

// countListed is countFilesAt, from the folder's listing if there is one and it has no subfolders.
func (ch *change) countListed(path string) (contents, error) {
	l, known := ch.listings[path]
	if !known || l.err != nil || slices.ContainsFunc(l.entries, func(e fs.DirEntry) bool { return e.IsDir() && !warehouse.Hidden(e.Name()) }) {
		return ch.countFilesAt(path)
	}
	found := contents{rows: UnknownRows}
	for _, entry := range l.entries {
		if info, err := entry.Info(); err == nil && !warehouse.Hidden(entry.Name()) {
			found.files, found.bytes = found.files+1, found.bytes+info.Size()
		}
	}
	return found, nil
}
