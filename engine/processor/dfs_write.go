package processor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/warehouse"
)

// eachNew calls use for paths that need not exist. The entry of one that does not has no FileInfo.
func (s *shell) eachNew(paths []string, use func(entry) error) error {
	for _, path := range paths {
		e, err := s.entry(path)
		if err == nil || warehouse.IsMissing(err) {
			err = use(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *shell) makeFolders(paths []string) error {
	return s.eachNew(paths, func(e entry) error {
		if s.has("p") && (e.FileInfo == nil || e.IsDir()) {
			return warehouse.MkdirAll(s.FS, e.path)
		}
		return s.FS.Mkdir(e.path)
	})
}

func (s *shell) touch(paths []string) error {
	return s.eachNew(paths, func(e entry) error {
		if e.FileInfo != nil && !e.IsDir() && e.Size() == 0 {
			return nil
		}
		file, err := s.FS.Create(e.path)
		if err != nil {
			return err
		}
		return file.Close()
	})
}

// checkRemovable guards the allowed roots and the folders of databases. A table's files are the user's to manage.
func (s *shell) checkRemovable(path string) error {
	if slices.ContainsFunc(append(s.Roots(), s.Private), func(root string) bool { return warehouse.Within(root, path) }) {
		return fmt.Errorf("%s is or holds one of the server's own folders", warehouse.Shown(path))
	}
	names, err := s.catalog.DatabaseNames(s.ctx)
	for _, name := range names {
		if database, err := s.catalog.Database(s.ctx, name); err == nil {
			if folder, _ := warehouse.Path(database.Location); warehouse.Within(folder, path) {
				return fmt.Errorf("%s holds the database %s: drop that first", warehouse.Shown(path), name)
			}
		}
	}
	return err
}

func (s *shell) remove(patterns []string) error {
	for i := range patterns {
		err := s.each(patterns[i:i+1], func(e entry) error {
			if e.IsDir() && !s.has("rR") {
				return fmt.Errorf("%s is a directory", e.shown)
			}
			if err := s.checkRemovable(e.own); err != nil {
				return err
			}
			if err := s.FS.RemoveAll(e.own); err != nil {
				return err
			}
			return s.print("Deleted %s", e.shown)
		})
		if err != nil && (!s.has("f") || !warehouse.IsMissing(err)) {
			return err
		}
	}
	return nil
}

func (s *shell) removeEmpty(patterns []string) error {
	return s.each(patterns, func(e entry) error {
		if !e.IsDir() {
			return fmt.Errorf("%s is not a directory", e.shown)
		}
		if err := s.checkRemovable(e.own); err != nil {
			return err
		}
		return s.FS.Remove(e.own)
	})
}

// transfer calls use for each source in the arguments, with its new place: the last argument, or a name inside it.
func (s *shell) transfer(args []string, use func(from, to entry) error) error {
	var sources []entry
	last := len(args) - 1
	if err := s.each(args[:last], func(e entry) error { sources = append(sources, e); return nil }); err != nil {
		return err
	}
	return s.eachNew(args[last:], func(target entry) error {
		isFolder := target.FileInfo != nil && target.IsDir()
		if !isFolder && (len(sources) > 1 || strings.HasSuffix(target.shown, "/")) {
			return fmt.Errorf("%s is not a directory", target.shown)
		}
		for _, from := range sources {
			place := target.path
			if isFolder {
				place = filepath.Join(place, filepath.Base(from.own))
			}
			err := s.eachNew([]string{warehouse.Shown(place)}, func(to entry) error {
				if warehouse.Within(to.path, from.path) {
					return fmt.Errorf("%s cannot go into itself", from.shown)
				}
				return use(from, to)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *shell) move(args []string) error {
	return s.transfer(args, func(from, to entry) error {
		if to.FileInfo != nil {
			return fmt.Errorf("%s: %w", to.shown, fs.ErrExist)
		}
		if err := s.checkRemovable(from.own); err != nil {
			return err
		}
		if warehouse.SameMount(from.own, to.path) {
			return s.FS.Rename(from.own, to.path)
		}
		if err := s.copyTree(from, to); err != nil {
			return err
		}
		return s.FS.RemoveAll(from.own)
	})
}

func (s *shell) copy(args []string) error { return s.transfer(args, s.copyTree) }

func (s *shell) copyTree(root, target entry) error {
	return s.walk(root, func(from entry) error {
		place := filepath.Join(target.path, strings.TrimPrefix(from.shown, root.shown))
		return s.eachNew([]string{warehouse.Shown(place)}, func(to entry) error { return s.copyOne(from, to) })
	})
}

func (s *shell) copyOne(from, to entry) error {
	switch exists := to.FileInfo != nil; {
	case from.IsDir() && !exists:
		return s.FS.Mkdir(to.path)
	case from.IsDir() && to.IsDir():
		return nil
	case exists && (!s.has("f") || from.IsDir() || to.IsDir()):
		return fmt.Errorf("%s: %w", to.shown, fs.ErrExist)
	}
	// A hidden name keeps the readers of a table from seeing half a file.
	partial := filepath.Join(filepath.Dir(to.path), "._COPYING_"+rand.Text())
	if warehouse.IsObject(to.path) && to.FileInfo == nil { // An object appears only once it is whole.
		return s.write(from, to.path)
	}
	err := s.write(from, partial)
	if err == nil {
		err = s.FS.Rename(partial, to.path)
	}
	if err != nil {
		_ = s.FS.Remove(partial) // It may not have been made.
	}
	return err
}

func (s *shell) write(from entry, path string) error {
	file, err := s.FS.Create(path)
	if err != nil {
		return err
	}
	if err := s.read(from, whole, func(content io.Reader) error { return copyAll(s.ctx, file, content) }); err != nil {
		warehouse.Discard(file)
		return err
	}
	return file.Close()
}

func copyAll(ctx context.Context, to io.Writer, from io.Reader) error {
	for ctx.Err() == nil {
		if _, err := io.CopyN(to, from, 4<<20); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (s *shell) changeMode(args []string) error {
	change := func(e entry) error {
		mode, err := applyMode(args[0], e.Mode().Perm())
		if err != nil {
			return err
		}
		return s.FS.Chmod(e.path, mode)
	}
	return s.each(args[1:], func(e entry) error {
		if s.has("R") {
			return s.walk(e, change)
		}
		return change(e)
	})
}

var (
	modeClause = regexp.MustCompile(`^([ugoa]*)([-+=])([rwx]*)$`)
	modeBits   = map[rune]fs.FileMode{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777, 'r': 0o444, 'w': 0o222, 'x': 0o111}
)

// applyMode returns the permissions that an octal mode, or clauses such as u+x,go-w, make of the present ones.
func applyMode(text string, mode fs.FileMode) (fs.FileMode, error) {
	if octal, err := strconv.ParseUint(text, 8, 10); err == nil {
		return fs.FileMode(octal) & fs.ModePerm, nil
	}
	bits := func(letters string) (all fs.FileMode) {
		for _, letter := range letters {
			all |= modeBits[letter]
		}
		return all
	}
	for clause := range strings.SplitSeq(text, ",") {
		parts := modeClause.FindStringSubmatch(clause)
		if parts == nil {
			return 0, fmt.Errorf("%q is not a mode", text)
		}
		who := bits(cmp.Or(parts[1], "a"))
		switch what := who & bits(parts[3]); parts[2] {
		case "+":
			mode |= what
		case "-":
			mode &^= what
		default:
			mode = mode&^who | what
		}
	}
	return mode, nil
}
