package warehouse

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/skepdb/skep/warehouse/format"
)

// An FS stores files under paths. It checks no roots: a Warehouse does.
type FS interface {
	Open(path string) (format.Content, error)
	// Create makes a file that must not exist.
	Create(path string) (io.WriteCloser, error)
	// Stat describes a file, or a symbolic link itself.
	Stat(path string) (fs.FileInfo, error)
	// ReadDir lists a folder in order of name.
	ReadDir(path string) ([]fs.DirEntry, error)
	// RealPath resolves the symbolic links in a path that exists.
	RealPath(path string) (string, error)
	Mkdir(path string) error
	// Rename replaces a file that is at to. It is atomic except in an object store, and stays on one mount.
	Rename(from, to string) error
	// Link gives a local file a second name.
	Link(from, to string) error
	// Remove deletes a file or an empty folder.
	Remove(path string) error
	RemoveAll(path string) error
	Chmod(path string, mode fs.FileMode) error
	// Sync makes a file's bytes, or a folder's entries, survive a loss of power.
	Sync(path string) error
}

// Local is the machine's own file system.
var Local FS = local{}

type local struct{}

func (local) Open(path string) (format.Content, error) { return os.Open(path) }
func (local) Create(path string) (io.WriteCloser, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}
func (local) Stat(path string) (fs.FileInfo, error)      { return os.Lstat(path) }
func (local) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (local) RealPath(path string) (string, error)       { return filepath.EvalSymlinks(path) }
func (local) Mkdir(path string) error                    { return os.Mkdir(path, 0o777) }
func (local) Rename(from, to string) error               { return os.Rename(from, to) }
func (local) Link(from, to string) error                 { return os.Link(from, to) }
func (local) Remove(path string) error                   { return os.Remove(path) }
func (local) RemoveAll(path string) error                { return os.RemoveAll(path) }
func (local) Chmod(path string, mode fs.FileMode) error  { return os.Chmod(path, mode) }

func (local) Sync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// IsMissing reports whether an error means that nothing is at the path.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether anything is at the path.
func Exists(fsys FS, path string) (bool, error) {
	_, err := fsys.Stat(path)
	if IsMissing(err) {
		return false, nil
	}
	return err == nil, err
}

// MkdirAll makes a folder and its missing parents.
func MkdirAll(fsys FS, path string) error {
	if found, err := Exists(fsys, path); found || err != nil {
		return err
	}
	if err := MkdirAll(fsys, filepath.Dir(path)); err != nil {
		return err
	}
	if err := fsys.Mkdir(path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
