package hdfs

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	api "github.com/colinmarc/hdfs/v2"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

// identity begins the version of a file, and stays when that is appended to.
func identity(info fs.FileInfo) string {
	return fmt.Sprint(info.Sys().(*api.FileStatus).GetFileId(), "@")
}

func (c *client) describe(info fs.FileInfo) *warehouse.Info {
	status := info.Sys().(*api.FileStatus)
	user, _, _ := strings.Cut(c.User(), "/") // as Hadoop's default rule shortens a principal
	return &warehouse.Info{
		IsServers: status.GetOwner() == user,
		Base:      info.Name(), Bytes: info.Size(), Permissions: info.Mode(), Time: info.ModTime(),
		Version: fmt.Sprint(identity(info), status.GetModificationTime()), Owner: status.GetOwner(), Group: status.GetGroup(),
	}
}

// Stat describes a file or folder.
func (c *Cluster) Stat(name string) (described *warehouse.Info, err error) {
	err = c.call(func(c *client) error {
		info, err := c.Stat(name)
		if err == nil {
			described = c.describe(info)
		}
		return err
	})
	return described, err
}

// ReadDir lists a folder in order of name.
func (c *Cluster) ReadDir(name string) (entries []*warehouse.Info, err error) {
	err = c.call(func(c *client) error {
		folder, err := c.Open(name)
		if err != nil {
			return err
		}
		defer folder.Close()
		if !folder.Stat().IsDir() {
			return syscall.ENOTDIR
		}
		infos, err := folder.Readdir(0)
		for _, info := range infos {
			entries = append(entries, c.describe(info))
		}
		return err
	})
	slices.SortFunc(entries, func(a, b *warehouse.Info) int { return strings.Compare(a.Base, b.Base) })
	return entries, err
}

// Mkdir makes a folder in one that exists.
func (c *Cluster) Mkdir(name string) error {
	return c.call(func(client *client) error { return client.Mkdir(name, 0o777&^c.umask) })
}

// Rename is atomic.
func (c *Cluster) Rename(from, to string) error {
	return c.call(func(c *client) error { return c.Rename(from, to) })
}

// Remove deletes a file or an empty folder.
func (c *Cluster) Remove(name string) error {
	return c.call(func(c *client) error { return c.Remove(name) })
}

// RemoveAll deletes whatever is at a name.
func (c *Cluster) RemoveAll(name string) error {
	return c.call(func(c *client) error { return c.RemoveAll(name) })
}

// Chmod sets the permissions.
func (c *Cluster) Chmod(name string, mode fs.FileMode) error {
	return c.call(func(c *client) error { return c.Chmod(name, mode) })
}

// Open reads ranges of the file that was listed.
func (c *Cluster) Open(name string, info *warehouse.Info) format.Content {
	return &content{cluster: c, name: name, version: info.Version}
}

// A content gives each read a stream of its own, as the library's keeps a position.
type content struct {
	cluster       *Cluster
	name, version string

	mu   sync.Mutex
	idle []*stream
}

type stream struct {
	*api.FileReader
	client *client
	offset int64
}

func (s *stream) close() {
	_ = s.Close() // Nothing was written.
	s.client.users.Done()
}

// take returns an idle stream, one that stands at the offset if there is one, or nil.
func (f *content) take(offset int64) *stream {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.idle) == 0 {
		return nil
	}
	i := max(0, slices.IndexFunc(f.idle, func(s *stream) bool { return s.offset == offset }))
	s := f.idle[i]
	f.idle = slices.Delete(f.idle, i, i+1)
	return s
}

func (f *content) ReadAt(p []byte, offset int64) (int, error) {
	if s := f.take(offset); s != nil && f.read(s, p, offset) == nil {
		return len(p), nil
	}
	err := f.cluster.call(func(c *client) error {
		file, err := c.Open(f.name)
		if err != nil {
			return err
		}
		if !strings.HasPrefix(f.version, identity(file.Stat())) || file.Stat().Size() < offset+int64(len(p)) {
			return errors.Join(errReplaced, file.Close())
		}
		c.users.Add(1)
		return f.read(&stream{FileReader: file, client: c}, p, offset)
	})
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

// read leaves the stream idle, or closes it if it fails.
func (f *content) read(s *stream, p []byte, offset int64) error {
	err := s.SetDeadline(time.Now().Add(answerTimeout))
	if err == nil {
		_, err = s.ReadAt(p, offset)
	}
	if err != nil {
		s.close()
		if errors.Is(err, io.EOF) { // It must not pass for the end of the file.
			return errors.New("the connection to HDFS broke off")
		}
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	s.offset, f.idle = offset+int64(len(p)), append(f.idle, s)
	return nil
}

func (f *content) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.idle {
		s.close()
	}
	f.idle = nil
	return nil
}

// Create starts a file, with the cluster's replication and block size.
func (c *Cluster) Create(name string) (io.WriteCloser, error) {
	w := &writer{name: name}
	err := c.call(func(client *client) (err error) {
		if w.file, err = client.CreateFile(name, client.defaults.Replication, client.defaults.BlockSize, 0o666&^c.umask); err == nil {
			client.users.Add(1)
			w.release = sync.OnceFunc(client.users.Done)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &bufferedWriter{bufio.NewWriterSize(w, writeBuffer), w}, nil
}

const writeBuffer = 64 << 10

type bufferedWriter struct {
	*bufio.Writer
	file *writer
}

func (w *bufferedWriter) Close() error { return errors.Join(w.Flush(), w.file.close()) }

type writer struct {
	name    string
	file    *api.FileWriter
	release func()
}

func (w *writer) Write(p []byte) (n int, err error) {
	for piece := range slices.Chunk(p, 16*writeBuffer) {
		if err := w.file.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
			return n, w.named(err)
		}
		written, err := w.file.Write(piece)
		if n += written; err != nil {
			return n, w.named(err)
		}
	}
	return n, nil
}

// close waits until the name node has heard from the data nodes.
func (w *writer) close() error {
	defer w.release()
	deadline := time.Now().Add(answerTimeout)
	_ = w.file.SetDeadline(deadline) // If the connection is broken, Close says so.
	err := w.file.Close()
	for pause := time.Millisecond; api.IsErrReplicating(err) && time.Now().Before(deadline); pause = min(2*pause, time.Second) {
		time.Sleep(pause)
		err = w.file.Close()
	}
	return w.named(err)
}

func (w *writer) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("write %s on HDFS: %w", w.name, translate(err))
}
