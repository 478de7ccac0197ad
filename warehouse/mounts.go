package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

// mounts is the FS that has the local one and the stores of the allowed roots. It knows no other store.
type mounts struct {
	local  FS
	stores map[Mount]Store
	ctx    context.Context // ends the wait for reads
}

// mount adds the store of a root, unless that is local or known.
func (m *mounts) mount(root string, dial func(Mount) (Store, error)) error {
	at, _ := MountOf(root)
	if at == (Mount{}) || m.stores[at] != nil {
		return nil
	}
	if dial == nil {
		return hiveerr.Unsupported("The file system of %s", URI(root))
	}
	store, err := dial(at)
	if err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	m.stores[at] = store
	return nil
}

func (m *mounts) close() (err error) {
	for _, store := range m.stores {
		err = errors.Join(err, store.Close())
	}
	return err
}

// on calls do with the store of a remote path and its name there. The error names the path.
func (m *mounts) on(verb, path string, do func(s Store, name string) error) error {
	at, name := MountOf(path)
	store := m.stores[at]
	if store == nil {
		return hiveerr.PathNotAllowed.New("%s is not given with --allow-path", at)
	}
	if err := do(store, name); err != nil {
		return &fs.PathError{Op: verb, Path: URI(path), Err: err}
	}
	return nil
}

// ask is on for a call that has a result.
func ask[T any](m *mounts, verb, path string, do func(s Store, name string) (T, error)) (result T, err error) {
	err = m.on(verb, path, func(s Store, name string) error {
		result, err = do(s, name)
		return err
	})
	return result, err
}

func (m *mounts) stat(path string) (*Info, error) {
	return await(m.ctx, func() (*Info, error) { return ask(m, "stat", path, Store.Stat) })
}

func (m *mounts) readDir(path string) ([]*Info, error) {
	return await(m.ctx, func() ([]*Info, error) { return ask(m, "list", path, Store.ReadDir) })
}

// open returns a listed file, each read of which is a request.
func (m *mounts) open(path string, info *Info) (format.Content, error) {
	return ask(m, "open", path, func(s Store, name string) (format.Content, error) {
		if info.IsDir() {
			return nil, syscall.EISDIR
		}
		return s.Open(name, info), nil
	})
}

func (m *mounts) Open(path string) (format.Content, error) {
	if !IsRemote(path) {
		return m.local.Open(path)
	}
	info, err := m.stat(path)
	if err != nil {
		return nil, err
	}
	return m.openBuffered(path, info)
}

func (m *mounts) openBuffered(path string, info *Info) (format.Content, error) {
	content, err := m.open(path, info)
	if err != nil {
		return nil, err
	}
	return &readAhead{ctx: m.ctx, source: content, size: info.Bytes}, nil
}

func (m *mounts) Create(path string) (io.WriteCloser, error) {
	if !IsRemote(path) {
		return m.local.Create(path)
	}
	return ask(m, "create", path, Store.Create)
}

func (m *mounts) Stat(path string) (fs.FileInfo, error) {
	if !IsRemote(path) {
		return m.local.Stat(path)
	}
	info, err := m.stat(path)
	if err != nil {
		return nil, err
	}
	return info, nil
}

func (m *mounts) ReadDir(path string) ([]fs.DirEntry, error) {
	if !IsRemote(path) {
		return m.local.ReadDir(path)
	}
	infos, err := m.readDir(path)
	entries := make([]fs.DirEntry, len(infos))
	for i, info := range infos {
		entries[i] = fs.FileInfoToDirEntry(info)
	}
	return entries, err
}

func (m *mounts) RealPath(path string) (string, error) {
	if !IsRemote(path) {
		return m.local.RealPath(path)
	}
	return path, nil
}

func (m *mounts) Mkdir(path string) error {
	if !IsRemote(path) {
		return m.local.Mkdir(path)
	}
	return m.on("mkdir", path, Store.Mkdir)
}

func (m *mounts) Rename(from, to string) error {
	switch _, target := MountOf(to); {
	case !SameMount(from, to):
		return fmt.Errorf("rename %s to %s: %w", Shown(from), Shown(to), syscall.EXDEV)
	case IsRemote(from):
		return m.on("rename", from, func(s Store, name string) error { return s.Rename(name, target) })
	}
	return m.local.Rename(from, to)
}

func (m *mounts) Link(from, to string) error {
	if IsRemote(from) || IsRemote(to) {
		return errors.ErrUnsupported
	}
	return m.local.Link(from, to)
}

func (m *mounts) Remove(path string) error {
	if !IsRemote(path) {
		return m.local.Remove(path)
	}
	return m.on("remove", path, Store.Remove)
}

func (m *mounts) RemoveAll(path string) error {
	if !IsRemote(path) {
		return m.local.RemoveAll(path)
	}
	return m.on("remove", path, Store.RemoveAll)
}

func (m *mounts) Chmod(path string, mode fs.FileMode) error {
	if !IsRemote(path) {
		return m.local.Chmod(path, mode)
	}
	return m.on("chmod", path, func(s Store, name string) error { return s.Chmod(name, mode) })
}

// Sync has nothing to do for a store, which makes each change durable before it answers.
func (m *mounts) Sync(path string) error {
	if !IsRemote(path) {
		return m.local.Sync(path)
	}
	return nil
}
