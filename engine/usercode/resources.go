package usercode

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// The types of resource, as the metastore spells them.
const (
	jarResource     = "JAR"
	fileResource    = "FILE"
	archiveResource = "ARCHIVE"
)

// added returns the resources that the session has added.
func (s *Statement) added() (resources []metastore.Resource) {
	add := func(kind string, key settings.Key[string]) {
		for path := range strings.FieldsFuncSeq(key.Get(s.settings), func(r rune) bool { return r == ',' }) {
			resources = append(resources, metastore.Resource{Type: kind, URI: path})
		}
	}
	add(jarResource, settings.AddedJars)
	add(fileResource, settings.AddedFiles)
	add(archiveResource, settings.AddedArchives)
	return resources
}

// provide puts resources in a working folder under their own names, and returns the jars among them.
// Of two with one name, the first counts.
func (s *Session) provide(dir string, resources []metastore.Resource) (jars []string, err error) {
	for _, resource := range resources {
		local, err := s.localCopy(resource)
		if err != nil {
			return nil, hiveerr.Semantic("The resource %s cannot be used: %v", resource.URI, err)
		}
		if resource.Type == jarResource && !slices.Contains(jars, local) {
			jars = append(jars, local)
		}
		// A file is linked hard, since Python looks for a script's modules beside its real path.
		link := os.Link
		if info, err := os.Stat(local); err == nil && info.IsDir() {
			link = os.Symlink
		}
		if err := link(local, filepath.Join(dir, filepath.Base(resource.URI))); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	return jars, nil
}

type resourceVersion struct {
	path          string
	unpacked      bool
	size, modTime int64
}

// localCopy returns the session's copy of a resource, which no other session's code or statement changes.
func (s *Session) localCopy(resource metastore.Resource) (string, error) {
	path, err := s.catalog.Warehouse().ResolveStored(resource.URI)
	if err != nil {
		return "", err
	}
	info, err := s.catalog.Warehouse().FS.Stat(path)
	if err != nil {
		return "", err
	}
	version := resourceVersion{path, resource.Type == archiveResource, info.Size(), info.ModTime().UnixNano()}
	s.copyMu.Lock()
	defer s.copyMu.Unlock()
	if local := s.copies[version]; local != "" && !info.IsDir() {
		return local, nil
	}
	folder, err := s.folder("resource")
	if err != nil {
		return "", err
	}
	local := filepath.Join(folder, filepath.Base(path))
	if version.unpacked && !info.IsDir() {
		err = s.read(path, func(content *io.SectionReader) error { return unpack(content, local) })
	} else {
		err = s.copyTree(path, local)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	s.copies[version] = local
	return local, nil
}

// folder makes a folder that lasts as long as the session. The caller holds copyMu.
func (s *Session) folder(kind string) (_ string, err error) {
	if s.dir == "" {
		if s.dir, err = newFolder(s.runtime.dir, "session"); err != nil {
			return "", err
		}
	}
	return newFolder(s.dir, kind)
}

// copyTree copies a file or a folder, but no symbolic link within it, which might lead outside the allowed roots.
func (s *Session) copyTree(from, to string) error {
	fsys := s.catalog.Warehouse().FS
	info, err := fsys.Stat(from)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return s.read(from, func(content *io.SectionReader) error { return writeFile(os.OpenFile, to, content) })
	case !info.IsDir():
		return nil
	}
	entries, err := fsys.ReadDir(from)
	if err = errors.Join(err, os.Mkdir(to, 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := s.copyTree(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) read(path string, use func(*io.SectionReader) error) error {
	fsys := s.catalog.Warehouse().FS
	info, err := fsys.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", path)
	}
	content, err := fsys.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(use(io.NewSectionReader(content, 0, info.Size())), content.Close())
}

// writeFile makes a file that can be run, as Hadoop makes every resource.
func writeFile(open func(string, int, fs.FileMode) (*os.File, error), path string, content io.Reader) error {
	// A process that is forked while the file is open for writing would keep others from running it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	file, err := open(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// maxReadFile bounds a file that a function holds in memory.
const maxReadFile = 256 << 20

// ReadFile implements function.Host. An added file of the same name comes before the path itself.
func (s *Statement) ReadFile(location string) (data []byte, err error) {
	for _, resource := range s.added() {
		if filepath.Base(resource.URI) == filepath.Base(location) {
			location = resource.URI
		}
	}
	path, err := s.catalog.Warehouse().Resolve(location)
	if err != nil {
		return nil, err
	}
	err = s.read(path, func(content *io.SectionReader) error {
		if content.Size() > maxReadFile {
			return fmt.Errorf("%s is larger than %d MiB", location, maxReadFile>>20)
		}
		data, err = io.ReadAll(content)
		return err
	})
	return data, err
}
