// Package warehouse knows where tables' files may lie, and how Hive names and lists them.
package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/cache"
)

// A Warehouse is a file system and the parts of it that statements may reach.
type Warehouse struct {
	FS FS
	Layout
	// Guard, unless nil, may refuse the real path of what a user names.
	Guard func(path string) error
	// Settle, unless nil, is given each real path before it is used, and may refuse one that a commit left half changed.
	Settle func(path string) error

	mounts       *mounts
	cache        *cache.Cache
	rootLocation string
	listedFolder string
	listed       []Object
}

// A Layout names folders. The local ones exist.
type Layout struct {
	// Root holds the databases that have no location of their own.
	Root string
	// Allowed are the other folders that statements may name.
	Allowed []string
	// Private holds the catalog. Whatever is allowed, only Root and Temporary can be reached inside it.
	Private string
	// Temporary holds temporary tables, which are reached through the catalog and never by path.
	Temporary string
	Remote
}

// Remote is what a warehouse needs if it has roots on S3 or HDFS.
type Remote struct {
	// Dial returns the store of a root.
	Dial func(Mount) (Store, error)
	// Default is the scheme and authority of users' paths that have none. If it is empty, they are local.
	Default string
	// CacheLimit is the bytes that copies of files may take, for readers that open nothing but local paths.
	CacheLimit int64
	// Secrets are local files that may hold the keys to the stores.
	Secrets []string
}

// New returns a warehouse whose layout has its symbolic links resolved. It contacts no store.
func New(local FS, layout Layout) (*Warehouse, error) {
	layout.Allowed = slices.Clone(layout.Allowed)
	folders := []*string{&layout.Root, &layout.Private, &layout.Temporary}
	for i := range layout.Allowed {
		folders = append(folders, &layout.Allowed[i])
	}
	m := &mounts{local: local, stores: map[Mount]Store{}, ctx: context.Background()}
	w := &Warehouse{FS: m, mounts: m, rootLocation: layout.Root}
	for _, folder := range folders {
		resolved, err := w.real(*folder)
		if err == nil {
			err = m.mount(resolved, layout.Dial)
		}
		if err != nil {
			return nil, errors.Join(err, w.Close())
		}
		*folder = resolved
	}
	if layout.CacheLimit > 0 {
		w.cache = cache.New(filepath.Join(layout.Private, "cache"), layout.CacheLimit)
	}
	if Within(layout.Private, layout.Root) {
		return nil, fmt.Errorf("the data directory %s may not lie in the warehouse %s", layout.Private, layout.Root)
	}
	w.Layout = layout
	return w, nil
}

// Close ends the connections to the stores.
func (w *Warehouse) Close() error { return w.mounts.close() }

// CacheDir returns the folder of the copies of remote files. It is empty if none are kept.
func (w *Warehouse) CacheDir() string {
	if w.cache == nil {
		return ""
	}
	return w.cache.Dir()
}

// RootLocation returns the location of a relative path in Root, spelled as the operator spelled that.
func (w *Warehouse) RootLocation(relative string) string {
	return Respell(filepath.Join(w.Root, relative), w.rootLocation)
}

// Roots returns the folders that statements may name.
func (w *Warehouse) Roots() []string { return append([]string{w.Root}, w.Allowed...) }

// Resolve returns the real path of a path or URI that a user gave, which need not exist, if it may be reached.
func (w *Warehouse) Resolve(location string) (string, error) {
	path, err := w.resolve(location, false)
	if err == nil && w.Guard != nil {
		err = w.Guard(path)
	}
	return path, err
}

// Locate is Resolve for what a statement gives as a location. It also returns the location to store.
func (w *Warehouse) Locate(given string) (path, location string, err error) {
	given = w.Qualify(given)
	path, err = w.Resolve(given)
	return path, Respell(path, given), err
}

// ResolveStored is Resolve for a location from the catalog, which may be a temporary table's.
func (w *Warehouse) ResolveStored(location string) (string, error) { return w.resolve(location, true) }

func (w *Warehouse) resolve(location string, temporary bool) (string, error) {
	path, err := w.allowed(location, temporary)
	if err == nil && w.Settle != nil {
		err = w.Settle(path)
	}
	return path, err
}

func (w *Warehouse) allowed(location string, temporary bool) (string, error) {
	path, err := w.real(location)
	if err != nil {
		return "", err
	}
	switch {
	case Within(path, w.Root), temporary && Within(path, w.Temporary):
		return path, nil
	case Within(path, w.Private):
		return "", hiveerr.PathNotAllowed.New("%s is in the server's data directory, which --allow-path does not open", location)
	case slices.ContainsFunc(w.Allowed, func(root string) bool { return Within(path, root) }):
		return path, nil
	}
	return "", hiveerr.PathNotAllowed.New("%s is outside the warehouse and every folder given with --allow-path", Shown(location))
}

// real resolves the symbolic links in as much of a location as exists.
func (w *Warehouse) real(location string) (string, error) {
	path, err := Path(location)
	if err != nil || IsRemote(path) {
		return path, err
	}
	for head, tail := path, ""; ; head, tail = filepath.Dir(head), filepath.Join(filepath.Base(head), tail) {
		found, err := Exists(w.FS, head)
		if err != nil {
			return "", err
		}
		if found {
			resolved, err := w.FS.RealPath(head)
			if IsMissing(err) {
				return "", hiveerr.PathNotAllowed.New("%s is a symbolic link to nothing", head)
			}
			return filepath.Join(resolved, tail), err
		}
	}
}

// ResolveUnder is ResolveStored for a relative path under a folder that is already resolved, and much cheaper.
func (w *Warehouse) ResolveUnder(folder, relative string) (string, error) {
	whole := filepath.Join(folder, relative)
	if IsRemote(folder) {
		return whole, nil
	}
	for part := range strings.SplitSeq(relative, "/") {
		folder = filepath.Join(folder, part)
		info, err := w.FS.Stat(folder)
		switch {
		case IsMissing(err):
			return whole, nil
		case err != nil:
			return "", err
		case info.Mode()&fs.ModeSymlink != 0 || folder == w.Private:
			return w.ResolveStored(whole)
		}
	}
	return whole, nil
}
