package warehouse

import (
	"context"
	"hash/fnv"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/warehouse/format"
)

// Listed returns a view whose FilesAt answers for all that lies under a location from one listing, if the store
// can give one.
func (w *Warehouse) Listed(location string) (*Warehouse, error) {
	if path, err := Path(location); err != nil || !IsObject(path) {
		return w, nil //nolint:nilerr // Whoever lists the location says what is wrong with it.
	}
	path, err := w.ResolveStored(location)
	if err != nil {
		return nil, err
	}
	view := *w
	view.listedFolder = path
	view.listed, err = w.Objects(path)
	slices.SortFunc(view.listed, func(a, b Object) int { return strings.Compare(a.Path, b.Path) })
	return &view, err
}

// ListedAbove is Listed for the folder of some paths, in order, if they are many and have one.
func (w *Warehouse) ListedAbove(paths []string) (*Warehouse, error) {
	if folder := filepath.Dir(paths[0]); len(paths) > 1 && Within(paths[len(paths)-1], folder) {
		return w.Listed(folder)
	}
	return w, nil
}

func (w *Warehouse) remoteFiles(path string) ([]format.File, error) {
	if !IsObject(path) {
		return w.appendRemoteFiles(nil, path)
	}
	if w.listedFolder != "" && path != w.listedFolder && Within(path, w.listedFolder) {
		return w.visibleFiles(path, w.listedAt(path)), nil
	}
	objects, err := w.Objects(path)
	if len(objects) > 0 || err != nil {
		return w.visibleFiles(path, objects), err
	}
	return w.appendRemoteFiles(nil, path)
}

// listedAt returns the object at a path, or else those under it.
func (w *Warehouse) listedAt(path string) []Object {
	find := func(path string) (int, bool) {
		return slices.BinarySearchFunc(w.listed, path, func(o Object, path string) int { return strings.Compare(o.Path, path) })
	}
	if i, found := find(path); found {
		return w.listed[i : i+1]
	}
	first, _ := find(path + "/")
	end, _ := find(path + string(rune('/'+1)))
	return w.listed[first:end]
}

// EMRMarker ends the name of an object by which Amazon EMR and Hadoop's s3n mark a folder.
const EMRMarker = "_$folder$"

// visibleFiles returns the data files among the objects under a folder, in the order of a walk.
func (w *Warehouse) visibleFiles(folder string, objects []Object) []format.File {
	var files []format.File
	for _, o := range objects {
		below := o.Path[len(folder):]
		if !IsMarker(below) && !strings.HasSuffix(below, EMRMarker) && !strings.Contains(below, "/.") && !strings.Contains(below, "/_") {
			files = append(files, w.remoteFile(o.Path, o.Info))
		}
	}
	slices.SortFunc(files, func(a, b format.File) int {
		return strings.Compare(strings.ReplaceAll(a.Path[len(folder):], "/", "\x00"), strings.ReplaceAll(b.Path[len(folder):], "/", "\x00"))
	})
	return files
}

func (w *Warehouse) appendRemoteFiles(files []format.File, path string) ([]format.File, error) {
	info, err := w.mounts.stat(path)
	switch {
	case IsMissing(err):
		return files, nil
	case err != nil:
		return nil, err
	}
	return w.appendListed(files, path, info)
}

func (w *Warehouse) appendListed(files []format.File, path string, info *Info) ([]format.File, error) {
	if !info.IsDir() {
		return append(files, w.remoteFile(path, info)), nil
	}
	children, err := w.mounts.readDir(path)
	for i := 0; i < len(children) && err == nil; i++ {
		if !Hidden(children[i].Base) {
			files, err = w.appendListed(files, filepath.Join(path, children[i].Base), children[i])
		}
	}
	return files, err
}

func (w *Warehouse) remoteFile(path string, info *Info) format.File {
	version := fnv.New64a()
	version.Write([]byte(info.Version))
	f := format.File{Path: path, Location: URI(path), Size: info.Bytes, ModTime: info.Time, Inode: version.Sum64()}
	f.Open = func() (format.Content, error) { return w.mounts.openBuffered(path, info) }
	if w.cache == nil {
		return f
	}
	key := func() string { return path + "\x00" + info.Version + "\x00" + strconv.FormatInt(info.Bytes, 10) }
	f.Open = func() (format.Content, error) {
		if file := w.cache.Open(key()); file != nil {
			return file, nil
		}
		return w.mounts.openBuffered(path, info)
	}
	f.Pin = func(ctx context.Context, fetch bool) (string, func()) {
		if !fetch {
			return w.cache.Pin(ctx, key(), info.Bytes, nil)
		}
		return w.cache.Pin(ctx, key(), info.Bytes, func(to io.WriterAt) error {
			_, err := await(ctx, func() (any, error) { return nil, w.download(ctx, path, info, to) })
			return err
		})
	}
	return f
}

// downloadsAtOnce is how many windows of one file are on their way into the cache.
const downloadsAtOnce = 4

func (w *Warehouse) download(ctx context.Context, path string, info *Info, to io.WriterAt) error {
	content, err := w.mounts.open(path, info)
	if err != nil {
		return err
	}
	defer content.Close()
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(downloadsAtOnce)
	for offset := int64(0); offset < info.Bytes && failed.Err() == nil; offset += maxWindow {
		group.Go(func() error {
			part := make([]byte, min(maxWindow, info.Bytes-offset))
			if _, err := content.ReadAt(part, offset); err != nil {
				return err
			}
			_, err := to.WriteAt(part, offset)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}
