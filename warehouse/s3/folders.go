package s3

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"syscall"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/warehouse"
)

const (
	// deleteBatch is the most keys that one request may delete.
	deleteBatch   = 1000
	deletesAtOnce = 4
)

// Delete removes the files first and then the markers, innermost first, for servers that have real folders.
func (b *Bucket) Delete(names []string) error {
	var files, markers []string
	for _, name := range names {
		if warehouse.IsMarker(name) {
			markers = append(markers, name)
		} else {
			files = append(files, name)
		}
	}
	var group errgroup.Group
	group.SetLimit(deletesAtOnce)
	for batch := range slices.Chunk(files, deleteBatch) {
		group.Go(func() error { return b.deleteBatch(batch) })
	}
	err := group.Wait()
	slices.Sort(markers)
	slices.Reverse(markers)
	for batch := range slices.Chunk(markers, deleteBatch) {
		if err == nil {
			err = b.deleteBatch(batch)
		}
	}
	return err
}

func (b *Bucket) deleteBatch(names []string) error {
	objects := make([]types.ObjectIdentifier, len(names))
	for i, name := range names {
		objects[i].Key = keyOf(name)
	}
	out, err := b.client.DeleteObjects(b.ctx, &api.DeleteObjectsInput{Bucket: b.name, Delete: &types.Delete{Objects: objects, Quiet: aws.Bool(true)}})
	if err != nil {
		return translate(err)
	}
	for _, failure := range out.Errors {
		err := translate(&smithy.GenericAPIError{Code: aws.ToString(failure.Code), Message: aws.ToString(failure.Message)})
		if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %w", aws.ToString(failure.Key), err)
		}
	}
	return nil
}

// Mkdir writes a marker.
func (b *Bucket) Mkdir(name string) error {
	if err := b.checkFree(name); err != nil {
		return err
	}
	return b.Copy("", name+"/", 0)
}

// tree returns the object that has a name, or else those under it, with their whole names.
func (b *Bucket) tree(name string) ([]*warehouse.Info, error) {
	objects, err := b.Objects(name)
	if len(objects) > 0 || err != nil {
		return objects, err
	}
	info, err := b.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Base = name; info.IsDir() {
		info.Base += "/"
	}
	return []*warehouse.Info{info}, nil
}

// removeTree deletes what tree returned. The folder above stays even if that was all that it held.
func (b *Bucket) removeTree(name string, objects []*warehouse.Info) error {
	if parent := path.Dir(name); parent != "/" && !warehouse.IsStaged(name) {
		if err := b.Copy("", parent+"/", 0); err != nil {
			return err
		}
	}
	var names []string
	for _, o := range objects {
		names = append(names, warehouse.AndMarkers(o.Base, name)...)
	}
	slices.Sort(names)
	return b.Delete(slices.Compact(names))
}

// Rename copies a file or folder, and then deletes it.
func (b *Bucket) Rename(from, to string) error {
	objects, err := b.tree(from)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(warehouse.Requests)
	for _, o := range objects {
		group.Go(func() error { return b.Copy(o.Base, to+o.Base[len(from):], o.Bytes) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return b.removeTree(from, objects)
}

// Remove deletes a file or an empty folder.
func (b *Bucket) Remove(name string) error {
	entries, err := b.ReadDir(name)
	switch {
	case len(entries) > 0:
		return syscall.ENOTEMPTY
	case err == nil:
		return b.removeTree(name, []*warehouse.Info{{Base: name + "/"}})
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	info, err := b.head(name)
	if err != nil {
		return err
	}
	if info.Base = name; info.IsDir() {
		info.Base += "/"
	}
	return b.removeTree(name, []*warehouse.Info{info})
}

// RemoveAll deletes whatever is at a name.
func (b *Bucket) RemoveAll(name string) error {
	objects, err := b.tree(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	}
	return b.removeTree(name, objects)
}

// Chmod does nothing, as in Hadoop: objects have no modes.
func (b *Bucket) Chmod(string, fs.FileMode) error { return nil }
