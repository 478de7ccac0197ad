// Package warehouse knows where tables' files may lie, and how Hive names and lists them.
package warehouse

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
)

// A Warehouse is a file system and the parts of it that statements may reach.
type Warehouse struct {
	FS FS
	Layout
	// Guard, unless nil, may refuse the real path of what a user names.
	Guard func(path string) error
}

// A Layout names folders that exist.
type Layout struct {
	// Root holds the databases that have no location of their own.
	Root string
	// Allowed are the other folders that statements may name.
	Allowed []string
	// Private holds the catalog. Whatever is allowed, only Root and Temporary can be reached inside it.
	Private string
	// Temporary holds temporary tables, which are reached through the catalog and never by path.
	Temporary string
}

// New returns a warehouse whose layout has its symbolic links resolved.
func New(fsys FS, layout Layout) (*Warehouse, error) {
	layout.Allowed = slices.Clone(layout.Allowed)
	folders := []*string{&layout.Root, &layout.Private, &layout.Temporary}
	for i := range layout.Allowed {
		folders = append(folders, &layout.Allowed[i])
	}
	w := &Warehouse{FS: fsys}
	for _, folder := range folders {
		resolved, err := w.real(*folder)
		if err != nil {
			return nil, err
		}
		*folder = resolved
	}
	if Within(layout.Private, layout.Root) {
		return nil, fmt.Errorf("the data directory %s may not lie in the warehouse %s", layout.Private, layout.Root)
	}
	w.Layout = layout
	return w, nil
}

// Roots returns the folders that statements may name.
func (w *Warehouse) Roots() []string { return append([]string{w.Root}, w.Allowed...) }

// URI returns the location of an absolute path. Like Hadoop's, it is not percent-encoded.
func URI(path string) string { return "file:" + path }

var scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

// Path returns the absolute path that a location or a user's path spells. It checks no roots.
func Path(location string) (string, error) {
	path := location
	if prefix := scheme.FindString(location); prefix != "" {
		if !strings.EqualFold(prefix, "file:") {
			return "", hiveerr.Unsupported("The file system of %s", location)
		}
		path = location[len(prefix):]
		if rest, ok := strings.CutPrefix(path, "//"); ok {
			host, tail, _ := strings.Cut(rest, "/")
			if host != "" && host != "localhost" {
				return "", hiveerr.Semantic("Wrong FS: %s, expected: file:///", location)
			}
			path = "/" + tail
		}
	}
	if path == "" {
		return "", hiveerr.Semantic("Can not create a Path from an empty string")
	}
	return filepath.Abs(path)
}

// Resolve returns the real path of a path or URI that a user gave, which need not exist, if it may be reached.
func (w *Warehouse) Resolve(location string) (string, error) {
	path, err := w.resolve(location, false)
	if err == nil && w.Guard != nil {
		err = w.Guard(path)
	}
	return path, err
}

// ResolveStored is Resolve for a location from the catalog, which may be a temporary table's.
func (w *Warehouse) ResolveStored(location string) (string, error) { return w.resolve(location, true) }

func (w *Warehouse) resolve(location string, temporary bool) (string, error) {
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
	return "", hiveerr.PathNotAllowed.New("%s is outside the warehouse and every folder given with --allow-path", location)
}

// real resolves the symbolic links in as much of a location as exists.
func (w *Warehouse) real(location string) (string, error) {
	path, err := Path(location)
	if err != nil {
		return "", err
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

// Within reports whether a clean path or location is the folder or lies under it.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(folder, "/"))
}

// ResolveUnder is ResolveStored for a relative path under a folder that is already resolved, and much cheaper.
func (w *Warehouse) ResolveUnder(folder, relative string) (string, error) {
	whole := filepath.Join(folder, relative)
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
