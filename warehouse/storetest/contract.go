package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

// Contract tests what every file system of a warehouse does, under its root, which is to be empty.
func Contract(t *testing.T, w *warehouse.Warehouse) {
	for name, test := range map[string]func(folder){
		"folders": testFolders, "files": testFiles, "names": testNames, "ranges": testRanges, "renames": testRenames,
		"data files": testDataFiles, "many files": testManyFiles, "versions": testVersions,
	} {
		t.Run(name, func(t *testing.T) {
			f := folder{t, w, filepath.Join(w.Root, name)}
			f.must(warehouse.MkdirAll(w.FS, f.path))
			test(f)
			f.must(w.FS.RemoveAll(f.path))
			f.expectMissing("")
		})
	}
}

type folder struct {
	*testing.T
	*warehouse.Warehouse
	path string
}

func (f folder) at(name string) string { return filepath.Join(f.path, name) }

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) fails(err, want error) {
	f.Helper()
	if !errors.Is(err, want) {
		f.Errorf("got %v, want %v", err, want)
	}
}

func (f folder) write(name string, content []byte) error {
	file, err := f.FS.Create(f.at(name))
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// put makes files that hold their names, and their folders.
func (f folder) put(names ...string) {
	f.Helper()
	for _, name := range names {
		f.must(warehouse.MkdirAll(f.FS, filepath.Dir(f.at(name))))
		f.must(f.write(name, []byte(name)))
	}
}

func (f folder) files(name string) []format.File {
	f.Helper()
	files, err := f.DataFiles(warehouse.URI(f.at(name)))
	f.must(err)
	return files
}

func read(file format.File) (content []byte, err error) {
	err = file.Inspect(func(c format.Content) error {
		content, err = io.ReadAll(io.NewSectionReader(c, 0, file.Size))
		return err
	})
	return content, err
}

// expectFiles checks the data files under a name, each given as name=content.
func (f folder) expectFiles(name string, want ...string) {
	f.Helper()
	var got []string
	for _, file := range f.files(name) {
		content, err := read(file)
		f.must(err)
		got = append(got, strings.TrimPrefix(file.Path, f.path+"/")+"="+string(content))
	}
	if !slices.Equal(got, want) {
		f.Errorf("got %q, want %q", got, want)
	}
}

// expectEntries checks a folder's listing, in which folders end in a slash.
func (f folder) expectEntries(name string, want ...string) {
	f.Helper()
	entries, err := f.FS.ReadDir(f.at(name))
	f.must(err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name()+map[bool]string{true: "/"}[entry.IsDir()])
	}
	if !slices.Equal(got, want) {
		f.Errorf("got %q, want %q", got, want)
	}
}

func (f folder) expectMissing(name string) {
	f.Helper()
	_, err := f.FS.Stat(f.at(name))
	f.fails(err, fs.ErrNotExist)
	_, err = f.FS.ReadDir(f.at(name))
	f.fails(err, fs.ErrNotExist)
	_, err = f.FS.Open(f.at(name))
	f.fails(err, fs.ErrNotExist)
}

func testFolders(f folder) {
	f.expectEntries("")
	f.expectMissing("a")
	f.must(f.FS.Mkdir(f.at("a")))
	f.fails(f.FS.Mkdir(f.at("a")), fs.ErrExist)
	f.put("a/b/c", "a.b", "ab")
	f.expectEntries("", "a/", "a.b", "ab")
	f.fails(f.FS.Remove(f.at("a")), fs.ErrExist)
	f.must(f.FS.Remove(f.at("a/b/c")))
	f.expectEntries("a/b")
	f.must(f.FS.Remove(f.at("a/b")))
	f.expectEntries("a")
	f.fails(f.FS.Remove(f.at("a/b")), fs.ErrNotExist)
	f.must(errors.Join(f.FS.RemoveAll(f.at("a")), f.FS.RemoveAll(f.at("a"))))
	f.expectEntries("", "a.b", "ab")
}

func testFiles(f folder) {
	f.must(errors.Join(f.write("empty", nil), f.write("five", []byte("12345"))))
	f.fails(f.write("five", nil), fs.ErrExist)
	f.fails(f.FS.Mkdir(f.at("five")), fs.ErrExist)
	f.must(errors.Join(f.FS.Sync(f.at("five")), f.FS.Chmod(f.at("five"), 0o640)))
	info, err := f.FS.Stat(f.at("five"))
	if f.must(err); info.Name() != "five" || info.Size() != 5 || !info.Mode().IsRegular() || info.ModTime().Year() < 2020 {
		f.Errorf("got %v", fs.FormatFileInfo(info))
	}
	f.expectFiles("", "empty=", "five=12345")
	content, err := f.FS.Open(f.at("five"))
	f.must(err)
	defer content.Close()
	part := make([]byte, 4)
	if n, err := content.ReadAt(part, 3); string(part[:n]) != "45" || !errors.Is(err, io.EOF) {
		f.Errorf("a read past the end gives %q, %v", part[:n], err)
	}
}

func testNames(f folder) {
	names := []string{"100%", "a b", "a%20b", "a%2Fb", "a&b<c>", "a+b", "k=v", "q?x#y", "tilde~'quote", "é日本🐝"}
	var want []string
	for _, name := range names {
		f.put(name + "/" + name)
		f.must(f.FS.Rename(f.at(name+"/"+name), f.at(name+"/"+name+"2")))
		f.expectEntries(name, name+"2")
		want = append(want, name+"/"+name+"2="+name+"/"+name)
	}
	f.expectFiles("", want...)
}

func testRanges(f folder) {
	data := make([]byte, 20<<20+17) // three parts
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	f.must(f.write("large", data))
	file := f.files("large")[0]
	if whole, err := read(file); !bytes.Equal(whole, data) {
		f.Fatalf("read %d other bytes: %v", len(whole), err)
	}
	f.must(file.Inspect(func(c format.Content) error {
		var readers errgroup.Group
		for seed := range uint64(8) {
			readers.Go(func() error {
				random := rand.New(rand.NewPCG(seed, 0))
				for range 5 {
					part := make([]byte, 1+random.IntN(1<<random.IntN(25)))
					offset := random.IntN(len(data) - len(part))
					if _, err := c.ReadAt(part, int64(offset)); err != nil || !bytes.Equal(part, data[offset:][:len(part)]) {
						return errors.Join(fmt.Errorf("%d bytes at %d differ", len(part), offset), err)
					}
				}
				return nil
			})
		}
		return readers.Wait()
	}))
}

func testRenames(f folder) {
	f.put("from/a", "from/sub/b", "fromage", "old")
	f.must(errors.Join(f.FS.Mkdir(f.at("from/empty")), f.FS.Rename(f.at("from"), f.at("to")), f.FS.Rename(f.at("fromage"), f.at("old"))))
	f.expectFiles("", "old=fromage", "to/a=from/a", "to/sub/b=from/sub/b")
	f.expectEntries("to", "a", "empty/", "sub/")
	f.expectMissing("from")
	f.fails(f.FS.Rename(f.at("from"), f.at("other")), fs.ErrNotExist)
}

func testDataFiles(f folder) {
	f.put("t/a.txt", "t/a/1", "t/_SUCCESS", "t/.a.crc", "t/_tmp/x", "t/a/.hidden/x", "t2/x", "_u/v")
	f.expectFiles("t", "t/a/1=t/a/1", "t/a.txt=t/a.txt")
	f.expectFiles("t/a.txt", "t/a.txt=t/a.txt")
	f.expectFiles("_u", "_u/v=_u/v")
	f.expectFiles("none")
	matches, err := f.Glob(warehouse.URI(f.at("t*/{a.*,x}")))
	if f.must(err); !slices.Equal(matches, []string{f.at("t/a.txt"), f.at("t2/x")}) {
		f.Errorf("got %q", matches)
	}
}

func testManyFiles(f folder) {
	const count = 1010 // more than a page of a listing, and than a batch of deletes
	var writers errgroup.Group
	writers.SetLimit(8)
	for i := range count {
		writers.Go(func() error { return f.write(fmt.Sprint(i), nil) })
	}
	f.must(writers.Wait())
	entries, err := f.FS.ReadDir(f.path)
	if f.must(err); len(entries) != count || len(f.files("")) != count {
		f.Errorf("%d entries and %d files", len(entries), len(f.files("")))
	}
}

func testVersions(f folder) {
	f.put("one", "two")
	old := f.files("one")[0]
	f.must(f.FS.Rename(f.at("two"), f.at("one")))
	if f.files("one")[0].Inode == old.Inode {
		f.Error("a file of the same name and size passes for the old one")
	}
	if content, err := read(old); warehouse.IsRemote(f.path) && err == nil {
		f.Errorf("the file that was listed holds %q", content)
	}
}
