package load

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
)

func refusal(format string, args ...any) error { return hiveerr.CatalogRefused.New(format, args...) }

// A folderSearch walks the key=value folders of a table.
type folderSearch struct {
	session *task.Session
	keys    []types.Field
	found   map[string][]string
}

// findPartitionFolders returns the values of each folder that is named as a partition, by location.
// It returns nil if the table's own folder is missing.
func findPartitionFolders(ctx context.Context, s *task.Session, t *metastore.Table) (map[string][]string, error) {
	w := s.Catalog.Warehouse()
	keys, err := task.Fields(t.PartitionKeys)
	if err != nil {
		return nil, err
	}
	path, err := w.ResolveStored(t.Location)
	if err != nil {
		return nil, err
	}
	if found, err := warehouse.Exists(w.FS, path); !found {
		return nil, err
	}
	search := &folderSearch{session: s, keys: keys, found: map[string][]string{}}
	if err := search.walk(ctx, path, strings.TrimSuffix(t.Location, "/"), nil); err != nil {
		return nil, err
	}
	return search.found, nil
}

func (f *folderSearch) walk(ctx context.Context, path, location string, values []string) error {
	if len(values) == len(f.keys) {
		f.found[location] = values
		return context.Cause(ctx)
	}
	entries, err := f.session.Catalog.Warehouse().FS.ReadDir(path)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return warehouse.Hidden(e.Name()) })
	for _, entry := range entries {
		if err := f.visit(ctx, filepath.Join(path, entry.Name()), location+"/"+entry.Name(), entry.Type(), values); err != nil {
			return err
		}
	}
	return nil
}

func (f *folderSearch) visit(ctx context.Context, path, location string, mode fs.FileMode, values []string) (err error) {
	key := f.keys[len(values)]
	name, value, _ := strings.Cut(filepath.Base(path), "=")
	if w := f.session.Catalog.Warehouse(); mode&fs.ModeSymlink != 0 {
		if path, err = w.ResolveStored(path); err != nil {
			return err
		}
		info, err := w.FS.Stat(path)
		if err != nil {
			return err
		}
		mode = info.Mode()
	}
	switch {
	case !mode.IsDir():
		return f.stray("MSCK finds a file rather than a directory when it searches for %s", location)
	case value == "" || strings.Contains(value, "="):
		return f.stray("Invalid partition name %s", location)
	case !strings.EqualFold(warehouse.UnescapeName(name), key.Name):
		return f.stray("Unexpected partition key %s found at %s", name, location)
	}
	value, ok := f.normalize(warehouse.UnescapeName(value), key.Type)
	if !ok {
		return f.stray("The value of %s is no %s", location, key.Type)
	}
	return f.walk(ctx, path, location, append(slices.Clip(values), value))
}

// normalize gives a number the one spelling that an INSERT would, so that month=01 is month=1.
func (f *folderSearch) normalize(value string, t types.T) (string, bool) {
	if !t.IsNumeric() || value == settings.DefaultPartitionName.Get(f.session.Settings) {
		return value, true
	}
	if t.Kind == types.KindDecimal { // As in Hive, one that is too large stays, and reads as NULL.
		t.Precision = types.MaxPrecision
	}
	number := batch.NewVector(t, 1)
	if convert.Vector(task.Lines([]string{value}).Columns[0], number, nil) != nil || number.IsNull(0) {
		return "", false
	}
	if t.Kind == types.KindDecimal {
		return string(convert.AppendShortDecimal(nil, number.Decimals[0], t.Scale)), true
	}
	return string(convert.AppendText(nil, number, 0, nil)), true
}

// stray refuses, or only logs, what lies among the partitions and is none.
func (f *folderSearch) stray(format string, args ...any) error {
	if settings.RepairValidation.Get(f.session.Settings) == "throw" {
		return refusal(format+". To pass over it, set %s=skip", append(args, settings.RepairValidation.Name)...)
	}
	f.session.Log(format, args...)
	return nil
}
