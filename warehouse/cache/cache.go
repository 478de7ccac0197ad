// Package cache keeps local copies of remote files, within a limit on their size.
package cache

import (
	"container/list"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// partial ends the name of a copy until all of it is on the disk.
const partial = ".partial"

// A Cache is a private folder of copies, each named by the hash of its key. It outlives the process.
// The copies used longest ago make room for new ones, unless they are pinned.
type Cache struct {
	dir   string
	limit int64

	mu           sync.Mutex
	entries      map[string]*entry // nil until the folder has been read
	idle         list.List         // of the entries that are not pinned, the one used last at the back
	used, pinned int64
}

type entry struct {
	name   string
	size   int64
	pins   int
	place  *list.Element // in idle
	filled chan struct{} // closed when the copy is whole, or has failed
	whole  bool
}

// New returns a cache of some bytes. Its folder is made and read when it is first used.
func New(dir string, limit int64) *Cache { return &Cache{dir: dir, limit: limit} }

// Dir returns the folder.
func (c *Cache) Dir() string { return c.dir }

// load takes stock of an earlier process's copies.
func (c *Cache) load() {
	if c.entries != nil {
		return
	}
	c.entries = map[string]*entry{}
	files, _ := os.ReadDir(c.dir) // The first download makes the folder.
	var infos []fs.FileInfo
	for _, file := range files {
		if info, err := file.Info(); err == nil && !strings.HasSuffix(file.Name(), partial) {
			infos = append(infos, info)
		} else {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range infos {
		e := c.add(info.Name(), info.Size())
		e.whole = true
		close(e.filled)
	}
	c.makeRoom(0)
}

func (c *Cache) add(name string, size int64) *entry {
	e := &entry{name: name, size: size, filled: make(chan struct{})}
	c.entries[name], c.used, e.place = e, c.used+size, c.idle.PushBack(e)
	return e
}

// makeRoom evicts copies until some more bytes fit, and reports whether they do.
func (c *Cache) makeRoom(size int64) bool {
	if c.pinned+size > c.limit {
		return false
	}
	for c.used+size > c.limit {
		c.evict(c.idle.Front().Value.(*entry))
	}
	return true
}

func (c *Cache) evict(e *entry) {
	c.idle.Remove(e.place)
	delete(c.entries, e.name)
	c.used -= e.size
	_ = os.Remove(filepath.Join(c.dir, e.name)) // A failed download has no file.
}

func nameOf(key string) string {
	hash := sha256.Sum256([]byte(key))
	return hex.EncodeToString(hash[:])
}

// Open returns the copy that has a key, or nil. It can be read even after it is evicted.
func (c *Cache) Open(key string) *os.File {
	c.mu.Lock()
	c.load()
	e := c.entries[nameOf(key)]
	found := e != nil && e.whole
	if found && e.pins == 0 {
		c.idle.MoveToBack(e.place)
	}
	c.mu.Unlock()
	if !found {
		return nil
	}
	file, _ := os.Open(filepath.Join(c.dir, e.name)) // It may have been evicted since.
	return file
}

// Pin returns the path of the copy that has a key, which stays until it is released. If there is none, download
// writes it, unless that is nil or the pinned copies leave no room. Without a copy, the path is empty.
func (c *Cache) Pin(ctx context.Context, key string, size int64, download func(io.WriterAt) error) (path string, release func()) {
	e, isNew := c.pin(nameOf(key), size, download != nil)
	if e == nil {
		return "", nil
	}
	path, release = filepath.Join(c.dir, e.name), sync.OnceFunc(func() { c.unpin(e) })
	if isNew {
		err := write(path, download)
		if err != nil && ctx.Err() == nil {
			slog.Warn("a file is read without the cache", "error", err)
		}
		c.setWhole(e, err == nil)
		close(e.filled)
	}
	select {
	case <-e.filled:
		if info, err := os.Stat(path); err == nil && info.Size() == size {
			return path, release
		}
		c.setWhole(e, false)
	case <-ctx.Done():
	}
	release()
	return "", nil
}

func (c *Cache) pin(name string, size int64, mayAdd bool) (e *entry, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load()
	if e = c.entries[name]; !mayAdd && (e == nil || !e.whole) {
		return nil, false
	}
	if isNew = e == nil; isNew {
		if !c.makeRoom(size) {
			return nil, false
		}
		e = c.add(name, size)
	}
	if e.pins++; e.pins == 1 {
		c.idle.Remove(e.place)
		c.pinned += e.size
	}
	return e, isNew
}

func (c *Cache) setWhole(e *entry, whole bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.whole = whole
}

func (c *Cache) unpin(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.pins--; e.pins > 0 {
		return
	}
	c.pinned -= e.size
	if e.place = c.idle.PushBack(e); !e.whole {
		c.evict(e)
	}
}

// write syncs a copy before it has its name, so that a crash leaves no damaged one.
func write(path string, download func(io.WriterAt) error) error {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // OpenFile reports a failure.
	file, err := os.OpenFile(path+partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(download(file), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}
