package usercode

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxUnpacked bounds the bytes that one archive unpacks to.
const maxUnpacked = 16 << 30

// unpack makes a folder of an archive's entries. The folder's name ends as the archive's does, and tells its format.
func unpack(content *io.SectionReader, folder string) error {
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	u := &unpacker{root: root}
	switch name := strings.ToLower(folder); {
	case strings.HasSuffix(name, ".zip"), strings.HasSuffix(name, ".jar"):
		return u.unzip(content)
	case strings.HasSuffix(name, ".tar"):
		return u.untar(content)
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		unzipped, err := gzip.NewReader(content)
		if err != nil {
			return err
		}
		return u.untar(unzipped)
	}
	return errors.New("an archive's name must end in .zip, .jar, .tar, .tar.gz or .tgz")
}

// An unpacker writes only under its root, whatever the entries' names and links say.
type unpacker struct {
	root *os.Root
	size int64
}

func (u *unpacker) add(name string, info fs.FileInfo, content io.Reader, link func() error) error {
	if u.size += info.Size(); info.Size() < 0 || info.Size() > maxUnpacked || u.size > maxUnpacked {
		return fmt.Errorf("it unpacks to more than %d GiB", maxUnpacked>>30)
	}
	if info.IsDir() {
		return u.root.MkdirAll(name, 0o700)
	}
	if err := u.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if link != nil {
		return link()
	}
	return writeFile(u.root.OpenFile, name, content)
}

func (u *unpacker) unzip(content *io.SectionReader) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		data, err := entry.Open()
		if err == nil {
			err = errors.Join(u.add(entry.Name, entry.FileInfo(), data, nil), data.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) untar(content io.Reader) error {
	for archive := tar.NewReader(content); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var link func() error
		switch entry.Typeflag {
		case tar.TypeSymlink:
			link = func() error { return u.root.Symlink(entry.Linkname, entry.Name) }
		case tar.TypeLink:
			link = func() error { return u.root.Link(entry.Linkname, entry.Name) }
		}
		if err := u.add(entry.Name, entry.FileInfo(), archive, link); err != nil {
			return err
		}
	}
}
