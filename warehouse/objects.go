package warehouse

import (
	"errors"
	"path/filepath"
	"strings"
)

// The calls here are for paths in an object store. That of a folder's marker ends in a slash.

// An Object is a file or a marker.
type Object struct {
	Path string
	*Info
}

// IsMarker reports whether an object's path is that of a folder's marker.
func IsMarker(path string) bool { return strings.HasSuffix(path, "/") }

// AndMarkers returns an object at or under top, and the markers that the folders between may have. Some servers
// keep a folder until its marker is deleted, even if that was never written.
func AndMarkers(object, top string) []string {
	all := []string{object}
	for folder := filepath.Dir(object); folder != "/" && Within(folder, top); folder = filepath.Dir(folder) {
		all = append(all, folder+"/")
	}
	return all
}

func (w *Warehouse) onObjects(verb, path string, do func(s ObjectStore, name string) error) error {
	return w.mounts.on(verb, path, func(s Store, name string) error {
		if objects, ok := s.(ObjectStore); ok {
			return do(objects, name)
		}
		return errors.ErrUnsupported
	})
}

// Objects lists everything under a folder.
func (w *Warehouse) Objects(folder string) ([]Object, error) {
	return await(w.mounts.ctx, func() ([]Object, error) { return w.objects(folder) })
}

func (w *Warehouse) objects(folder string) (objects []Object, err error) {
	at, _ := MountOf(folder)
	err = w.onObjects("list", folder, func(s ObjectStore, name string) error {
		infos, err := s.Objects(name)
		for _, info := range infos {
			objects = append(objects, Object{at.path() + info.Base, info})
		}
		return err
	})
	return objects, err
}

// CopyObject has the store make or replace an object, from one of the same bucket. A marker needs no source.
func (w *Warehouse) CopyObject(from, to string, size int64) error {
	_, source := MountOf(from)
	return w.onObjects("write", to, func(s ObjectStore, name string) error { return s.Copy(source, name, size) })
}

// DeleteObjects removes objects, which need not exist.
func (w *Warehouse) DeleteObjects(paths []string) error {
	byMount := map[Mount][]string{}
	for _, path := range paths {
		at, name := MountOf(path)
		byMount[at] = append(byMount[at], name)
	}
	for at, names := range byMount {
		if err := w.onObjects("delete in", at.path(), func(s ObjectStore, _ string) error { return s.Delete(names) }); err != nil {
			return err
		}
	}
	return nil
}

// AbortUploads ends the unfinished uploads under a folder whose paths are picked.
func (w *Warehouse) AbortUploads(folder string, picked func(path string) bool) error {
	at, _ := MountOf(folder)
	return w.onObjects("abort uploads in", filepath.Clean(folder), func(s ObjectStore, name string) error {
		return s.AbortUploads(name, func(name string) bool { return picked(at.path() + name) })
	})
}
