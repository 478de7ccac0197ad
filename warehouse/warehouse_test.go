package warehouse

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// newWarehouse makes files, and links given as name->target, in a folder of which open/ and data/ are allowed.
func newWarehouse(t *testing.T, entries ...string) (*Warehouse, string) {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	for i := 0; i < len(entries) && err == nil; i++ {
		name, target, isLink := strings.Cut(entries[i], "->")
		path := filepath.Join(top, name)
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil && isLink {
			err = os.Symlink(filepath.Join(top, target), path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	w, err := New(Local, Layout{Root: top + "/data/warehouse", Allowed: []string{top + "/open", top + "/data"}, Private: top + "/data", Temporary: top + "/data/tmp"})
	if err != nil {
		t.Fatal(err)
	}
	return w, top
}

func TestResolve(t *testing.T) {
	w, top := newWarehouse(t, "open/a", "closed/b", "open/in->open/a", "open/out->closed", "open/dangling->closed/none", "data/catalog.db")
	for location, want := range map[string]string{
		"@/open/a": "/open/a", "file:@/open/new/": "/open/new", "file://@/open/in": "/open/a", "FILE://localhost@/data/warehouse/t": "/data/warehouse/t",
		"@/open/../closed/b": "", "@/open/out/b": "", "@/open/out/new": "", "@/open/dangling": "", "@/opener": "",
		"@/data/catalog.db": "", "@/data/tmp/t": "", "file://elsewhere@/open/a": "", "ftp:@/open/a": "", "": "",
	} {
		got, err := w.Resolve(strings.ReplaceAll(location, "@", top))
		if strings.TrimPrefix(got, top) != want || (err == nil) != (want != "") {
			t.Errorf("%s gives %q, %v", location, got, err)
		}
	}
}

func TestDataFiles(t *testing.T) {
	w, top := newWarehouse(t, "open/t/b", "open/t/a/1", "open/t/_SUCCESS", "open/t/.b.crc", "open/t/_tmp/x", "open/t/loop->open/t",
		"open/t/c->open/far", "open/far", "open/u/leak->closed/b", "closed/b")
	files, err := w.DataFiles(top + "/open/t")
	var got []string
	for _, f := range files {
		got = append(got, strings.TrimPrefix(f.Path, top+"/open/"))
	}
	if err != nil || !slices.Equal(got, []string{"t/a/1", "t/b", "far"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := w.DataFiles(top + "/open/u"); err == nil {
		t.Error("a link leads out of the allowed folders")
	}
}

func TestGlob(t *testing.T) {
	w, top := newWarehouse(t, "open/a1", "open/b1", "open/c[1]", "open/d/a2", "closed/b")
	for pattern, want := range map[string]string{
		"open/[ab]1": "a1 b1", "open/[^a]1": "b1", "open/{a1,d/{a2,x}}": "a1 d/a2", `open/c\[1\]`: "c[1]", "open/*/a?": "d/a2", "open/none": "",
		"*/b": "refused", "open/[": "refused", "open/" + strings.Repeat("{a,b}", 20): "refused",
	} {
		matches, err := w.Glob(top + "/" + pattern)
		got := strings.ReplaceAll(strings.Join(matches, " "), top+"/open/", "")
		if err != nil {
			got = "refused"
		}
		if got != want {
			t.Errorf("%s gives %q, %v", pattern, got, err)
		}
	}
}

func TestPartitionName(t *testing.T) {
	got := PartitionName([]string{"Day", "b", "c"}, []string{"2020-01-01 10:00", "x/y=50%é", ""})
	if want := "day=2020-01-01 10%3A00/b=x%2Fy%3D50%25é/c=__HIVE_DEFAULT_PARTITION__"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzPartitionName(f *testing.F) {
	f.Add("a/b", "%41%")
	f.Add("..", "=\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		if a == "" || b == "" || !utf8.ValidString(a) || !utf8.ValidString(b) {
			return
		}
		name := PartitionName([]string{"k", "l"}, []string{a, b})
		if !slices.Equal(PartitionValues(name), []string{a, b}) || filepath.Clean(name) != name {
			t.Errorf("%q and %q are named %q", a, b, name)
		}
	})
}
