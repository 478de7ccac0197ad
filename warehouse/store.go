package warehouse

import (
	"io"
	"io/fs"
	"time"

	"github.com/skepdb/skep/warehouse/format"
)

// Requests is how many requests one job has under way at a remote store.
const Requests = 32

// MinPartSize is the size below which an object store copies no object in parts.
const MinPartSize = 64 << 20

// A Store is one bucket or cluster. Its names are absolute, and its methods mean what those of an FS do.
// It connects when it is first used.
type Store interface {
	Stat(name string) (*Info, error)
	ReadDir(name string) ([]*Info, error)
	// Open reads the version of a file that was listed, and fails if that is gone. Each read is a request.
	Open(name string, info *Info) format.Content
	Create(name string) (io.WriteCloser, error)
	Mkdir(name string) error
	Rename(from, to string) error
	Remove(name string) error
	RemoveAll(name string) error
	Chmod(name string, mode fs.FileMode) error
	// Close makes the requests that are under way fail.
	Close() error
}

// An ObjectStore is a Store of keys. A folder is there if a key lies under it, or if it has a marker: an empty
// object whose name ends in a slash. Rename copies, and is not atomic.
type ObjectStore interface {
	Store
	// Objects lists everything under a folder, markers too. Their Base is the whole name.
	Objects(folder string) ([]*Info, error)
	// Copy makes or replaces an object at one stroke. If to is a marker, from is ignored.
	Copy(from, to string, size int64) error
	// Delete removes objects, which need not exist.
	Delete(names []string) error
	// AbortUploads ends the unfinished uploads under a folder whose names are picked.
	AbortUploads(folder string, picked func(name string) bool) error
}

// An Info describes a remote file or folder.
type Info struct {
	Base        string
	Bytes       int64
	Permissions fs.FileMode // with fs.ModeDir for a folder
	Time        time.Time
	// Version differs between files that have had one name.
	Version      string
	Owner, Group string
	// IsServers says that Owner is the user as whom the server acts.
	IsServers bool
}

// Name implements fs.FileInfo.
func (i *Info) Name() string { return i.Base }

// Size implements fs.FileInfo.
func (i *Info) Size() int64 { return i.Bytes }

// Mode implements fs.FileInfo.
func (i *Info) Mode() fs.FileMode { return i.Permissions }

// ModTime implements fs.FileInfo.
func (i *Info) ModTime() time.Time { return i.Time }

// IsDir implements fs.FileInfo.
func (i *Info) IsDir() bool { return i.Permissions.IsDir() }

// Sys implements fs.FileInfo.
func (i *Info) Sys() any { return nil }

// Discard ends the writing of a file that is not wanted. An object store is spared the upload.
func Discard(file io.WriteCloser) {
	if upload, ok := file.(interface{ Abort() }); ok {
		upload.Abort()
	} else {
		_ = file.Close() // Whoever made the file deletes it.
	}
}
