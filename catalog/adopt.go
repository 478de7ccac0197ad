package catalog

import (
	"path/filepath"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

// NewFolder returns the path of a staged folder to be, for a writer outside this process.
func (t *Target) NewFolder() (string, error) {
	home, err := t.write.catalog.nearestFolder(t.path)
	if err != nil {
		return "", err
	}
	return t.write.staging.newPath(home)
}

// Adopt is Create for a finished file in a folder of NewFolder's.
func (t *Target) Adopt(values []string, number int, source format.File, rows Rows) error {
	f, err := t.stage(values, warehouse.DataFileName(number, ""))
	if err != nil {
		return err
	}
	if f.rows = rows; !warehouse.Within(source.Path, filepath.Dir(f.path)) { // The partition lies elsewhere.
		return t.fill(f, source)
	}
	f.path, f.size = source.Path, source.Size
	return nil
}
