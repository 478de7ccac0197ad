package warehouse

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

// DataFiles lists the files that a scan of a location reads, in order of name: those in it and in its
// subfolders, except hidden ones. A location may be one file, and one that is missing has none.
func (w *Warehouse) DataFiles(location string) ([]format.File, error) {
	path, err := w.ResolveStored(location)
	if err != nil {
		return nil, err
	}
	files, err := w.FilesAt(path)
	if IsRemote(path) && Respell(path, location) != URI(path) {
		for i := range files {
			files[i].Location = Respell(files[i].Path, location)
		}
	}
	return files, err
}

// FilesAt is DataFiles for a path in a folder that is already resolved.
func (w *Warehouse) FilesAt(path string) ([]format.File, error) {
	if IsRemote(path) {
		return w.remoteFiles(path)
	}
	return w.appendFiles(nil, path, nil)
}

// appendFiles lists a real path. The folders above it are given so that a link to one of them is not followed.
func (w *Warehouse) appendFiles(files []format.File, path string, above []string) ([]format.File, error) {
	info, err := w.FS.Stat(path)
	switch {
	case IsMissing(err) || slices.Contains(above, path):
		return files, nil
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return append(files, w.file(path, info)), nil
	case info.Mode()&fs.ModeSymlink != 0:
		if path, err = w.Resolve(path); err != nil {
			return nil, err
		}
		return w.appendFiles(files, path, above)
	case !info.IsDir():
		return nil, hiveerr.Semantic("%s is neither a file nor a folder", path)
	}
	entries, err := w.FS.ReadDir(path)
	if err != nil {
		return nil, err
	}
	above = append(above, path)
	for _, entry := range entries {
		if child := filepath.Join(path, entry.Name()); !Hidden(entry.Name()) && child != w.Private {
			if files, err = w.appendFiles(files, child, above); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (w *Warehouse) file(path string, info fs.FileInfo) format.File {
	f := format.File{Path: path, Size: info.Size(), ModTime: info.ModTime()}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		f.Inode = stat.Ino
	}
	f.Open = func() (format.Content, error) { return w.FS.Open(path) }
	return f
}

// Children returns the paths in a folder that a user named, except hidden ones, or else the path of the file.
func (w *Warehouse) Children(path string) ([]string, error) {
	resolved, err := w.Resolve(path)
	if err != nil {
		return nil, err
	}
	if info, err := w.FS.Stat(resolved); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := w.FS.ReadDir(resolved)
	var children []string
	for _, entry := range entries {
		if child := filepath.Join(resolved, entry.Name()); !Hidden(entry.Name()) && child != w.Private {
			children = append(children, child)
		}
	}
	return children, err
}

// Glob returns the paths that exist and match a pattern of Hadoop's: *, ?, [a-z], [^a], {a,b} and \ to escape.
// They are in order and all may be reached. The last part of each is left as it is, even if it is a link.
func (w *Warehouse) Glob(pattern string) ([]string, error) {
	path, err := Path(pattern)
	if err != nil {
		return nil, err
	}
	alternatives, err := expandBraces(path)
	if err != nil {
		return nil, err
	}
	var matches []string
	for _, alternative := range alternatives {
		if matches, err = w.appendMatches(matches, "/", strings.Split(alternative[1:], "/")); err != nil {
			return nil, err
		}
	}
	slices.Sort(matches)
	return slices.Compact(matches), nil
}

func (w *Warehouse) appendMatches(matches []string, path string, parts []string) ([]string, error) {
	for len(parts) > 0 && !strings.ContainsAny(parts[0], `*?[\`) {
		path, parts = filepath.Join(path, parts[0]), parts[1:]
	}
	resolved, err := w.Resolve(path)
	if err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		found, err := Exists(w.FS, resolved)
		if found {
			matches = append(matches, path)
		}
		return matches, err
	}
	entries, err := w.FS.ReadDir(resolved)
	if err != nil && !IsMissing(err) {
		return nil, err
	}
	for _, entry := range entries {
		ok, err := filepath.Match(strings.ReplaceAll(parts[0], "[!", "[^"), entry.Name())
		if err != nil {
			return nil, hiveerr.Semantic("Illegal file pattern: %s", parts[0])
		}
		if ok && !strings.HasPrefix(entry.Name(), StagingPrefix) && filepath.Join(resolved, entry.Name()) != w.Private {
			if matches, err = w.appendMatches(matches, filepath.Join(path, entry.Name()), parts[1:]); err != nil {
				return nil, err
			}
		}
	}
	return matches, nil
}

const maxAlternatives = 10000

// expandBraces returns a pattern for each choice of the {a,b} groups in one, innermost first.
func expandBraces(pattern string) ([]string, error) {
	var done []string
	for queue, steps := []string{pattern}, 0; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		open, end := innerBraces(next)
		if end < 0 {
			done = append(done, next)
			continue
		}
		for choice := range strings.SplitSeq(next[open+1:end], ",") {
			if steps++; steps > maxAlternatives {
				return nil, hiveerr.Semantic("Illegal file pattern: more than %d alternatives", maxAlternatives)
			}
			queue = append(queue, next[:open]+choice+next[end+1:])
		}
	}
	return done, nil
}

func innerBraces(pattern string) (open, end int) {
	open = -1
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			open = i
		case c == '}' && open >= 0:
			return open, i
		}
	}
	return -1, -1
}
