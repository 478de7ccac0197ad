package acid

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/warehouse"
)

func newWarehouse(t *testing.T, root string) *warehouse.Warehouse {
	t.Helper()
	private := t.TempDir()
	w, err := warehouse.New(warehouse.Local, warehouse.Layout{Root: root, Private: private, Temporary: private})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestListChoosesFolders(t *testing.T) {
	all := Snapshot{LastWrite: 100, LastTransaction: 100}
	for name, c := range map[string]struct {
		snapshot Snapshot
		// Each folder is marked + if it is read, - if it is obsolete, and ? if it is neither.
		folders string
	}{
		"originals until there is a base": {all, "+old +delta_1_1_0 +delete_delta_2_2_0"},
		"the newest base":                 {all, "-old -base_2 -base_5 +base_5_v9 -delta_5_5_0 -delete_delta_3_3_0 +delta_6_6_0"},
		"each statement of a write":       {all, "+delete_delta_5_5_0 +delete_delta_5_5_1 +delta_5_5_2 +delta_5_5_3"},
		"a minor compaction":              {all, "+base_1 -delta_2_2_0 -delta_2_3_v7 -delete_delta_4_4_0 +delta_2_4_v9 +delete_delta_2_4_v9 +delta_5_5_0"},
		"one that was done twice":         {all, "-delta_2_4_v8 -delete_delta_2_4_v8 +delta_2_4_v9 +delete_delta_2_4_v9"},
		"one of a single write":           {all, "-delta_5_5_0 -delete_delta_5_5_1 +delta_5_5_v9 +delete_delta_5_5_v9"},
		"writes that are not seen":        {Snapshot{LastWrite: 4, Open: []int64{2}, Aborted: []int64{3}}, "+delta_1_1_0 ?base_2 -delta_3_3_0 +delta_4_4_0 ?base_5"},
		"an overwrite after one":          {Snapshot{LastWrite: 3, Open: []int64{2}}, "-delta_1_1_0 +base_3"},
		"a stream with aborts":            {Snapshot{LastWrite: 9, Aborted: []int64{1, 2, 4}}, "-delta_1_2 +delta_3_4"},
		"a compaction under way":          {Snapshot{LastWrite: 2, LastTransaction: 9, OpenTransactions: []int64{8}}, "+delta_1_1_0 +delta_2_2_0 ?base_2_v8 ?delta_1_2_v10"},
		"one that has an open write":      {Snapshot{LastWrite: 3, Open: []int64{2}, LastTransaction: 9}, "+delta_1_1_0 +delta_3_3_0 ?base_3_v9"},
	} {
		w := newWarehouse(t, t.TempDir())
		want := strings.Fields(c.folders)
		marks := map[string]string{}
		for _, folder := range want {
			path := filepath.Join(w.Root, folder[1:])
			if marks[path] = "?"; os.Mkdir(path, 0o700) != nil || os.WriteFile(path+"/000000_0", nil, 0o600) != nil {
				t.Fatal("cannot make", path)
			}
		}
		d, err := List(w, w.Root, c.snapshot)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range slices.Concat(d.Data, d.Deletes) {
			marks[filepath.Dir(part.Files[0].Path)] = "+"
		}
		for _, path := range d.Obsolete {
			marks[path] = "-"
		}
		for _, folder := range want {
			if got := marks[filepath.Join(w.Root, folder[1:])]; got != folder[:1] {
				t.Errorf("%s: %s is marked %s", name, folder, got)
			}
		}
	}
}

func FuzzParseFolder(f *testing.F) {
	for _, name := range []string{"base_0000001", "base_0000005_v0000042", "delta_0000002_0000002_0001", "delete_delta_0000001_0000009_v0000003"} {
		if folder, ok := ParseFolder(name); !ok || folder.String() != name {
			f.Errorf("%s is read as %s", name, folder)
		}
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if folder, ok := ParseFolder(name); ok {
			if again, _ := ParseFolder(folder.String()); again != folder {
				t.Errorf("%q is %+v, and then %+v", name, folder, again)
			}
		}
	})
}
