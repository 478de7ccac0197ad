package cache

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// pin pins a copy that holds its key.
func pin(t *testing.T, c *Cache, key string) (path string, release func()) {
	return c.Pin(t.Context(), key, int64(len(key)), func(to io.WriterAt) error {
		_, err := to.WriteAt([]byte(key), 0)
		return err
	})
}

func use(t *testing.T, c *Cache, keys ...string) {
	t.Helper()
	for _, key := range keys {
		path, release := pin(t, c, key)
		if content, err := os.ReadFile(path); string(content) != key {
			t.Fatalf("the copy of %s holds %q: %v", key, content, err)
		}
		release()
	}
}

func expect(t *testing.T, c *Cache, among, want string) {
	t.Helper()
	var got []string
	for key := range strings.FieldsSeq(among) {
		if _, err := os.Stat(filepath.Join(c.Dir(), nameOf(key))); err == nil {
			got = append(got, key)
		}
	}
	if files, _ := os.ReadDir(c.Dir()); strings.Join(got, " ") != want || len(files) != len(got) {
		t.Errorf("%d files hold %q, want %s", len(files), got, want)
	}
}

func TestEvictsWhatWasUsedLongestAgo(t *testing.T) {
	c := New(t.TempDir(), 6)
	use(t, c, "aa", "bb", "cc", "aa", "dd")
	expect(t, c, "aa bb cc dd", "aa cc dd")
}

func TestPinnedCopiesStay(t *testing.T) {
	c := New(t.TempDir(), 6)
	_, release := pin(t, c, "aaaa")
	use(t, c, "bb")
	if path, _ := pin(t, c, "ccc"); path != "" {
		t.Error("the limit is passed")
	}
	expect(t, c, "aaaa bb ccc", "aaaa bb")
	release()
	use(t, c, "cccccc")
	expect(t, c, "aaaa bb cccccc", "cccccc")
}

func TestRestart(t *testing.T) {
	c := New(t.TempDir(), 6)
	use(t, c, "aa", "bb", "cc")
	err := errors.Join(os.WriteFile(filepath.Join(c.Dir(), nameOf("dd")+partial), nil, 0o600), os.Truncate(filepath.Join(c.Dir(), nameOf("bb")), 1))
	if err != nil {
		t.Fatal(err)
	}
	c = New(c.Dir(), 6)
	for key, want := range map[string]bool{"aa": true, "bb": false, "dd": false} {
		if path, _ := c.Pin(t.Context(), key, 2, nil); (path != "") != want {
			t.Errorf("the copy of %s is %q", key, path)
		}
	}
	expect(t, c, "aa bb cc dd", "aa cc")
}

func TestLostCopiesAreMadeAgain(t *testing.T) {
	c := New(filepath.Join(t.TempDir(), "cache"), 2)
	if path, _ := c.Pin(t.Context(), "aa", 2, func(io.WriterAt) error { return io.ErrUnexpectedEOF }); path != "" {
		t.Error("a failed download is a copy")
	}
	use(t, c, "aa")
	if err := os.RemoveAll(c.Dir()); err != nil {
		t.Fatal(err)
	}
	if path, _ := c.Pin(t.Context(), "aa", 2, nil); path != "" {
		t.Error("a deleted copy is pinned")
	}
	use(t, c, "aa")
}

func TestOneDownloadServesAll(t *testing.T) {
	c := New(t.TempDir(), 1)
	var downloads atomic.Int64
	var users sync.WaitGroup
	for range 20 {
		users.Go(func() {
			path, _ := c.Pin(t.Context(), "a", 1, func(to io.WriterAt) error {
				downloads.Add(1)
				_, err := to.WriteAt([]byte("a"), 0)
				return err
			})
			if content, err := os.ReadFile(path); string(content) != "a" {
				t.Errorf("got %q, %v", content, err)
			}
		})
	}
	if users.Wait(); downloads.Load() != 1 {
		t.Errorf("%d downloads", downloads.Load())
	}
}
