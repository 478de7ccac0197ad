// Package parquet reads and writes Parquet files as Hive does.
//
// Its reader takes any file. Most scans never use it: Plain tells an engine with a Parquet reader of its own when
// that reader gives the same values.
package parquet

import (
	"errors"
	"fmt"
	"io"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/format"
)

// A Format is the format.Format of Parquet tables.
type Format struct {
	layout  format.Layout
	byIndex bool
}

// New returns the format of a layout.
func New(layout format.Layout) *Format {
	byIndex := layout.Flag("parquet.column.index.access", settings.ParquetIndexAccess.Get(layout.Settings))
	return &Format{layout: layout, byIndex: byIndex}
}

// Extension is empty: a Parquet file names its own codecs.
func (*Format) Extension() string { return "" }

// Split gives a split for each row group that may have a row that the request wants.
func (f *Format) Split(file format.File, request format.Request) ([]format.Split, error) {
	if file.Size == 0 {
		return nil, nil
	}
	var splits []format.Split
	err := file.Inspect(func(content format.Content) (err error) {
		defer catch(&err)
		meta, err := readFooter(content, file.Size)
		if err != nil {
			return err
		}
		binder := f.binder(summarize(meta))
		var next int64
		for group := range meta.NumRowGroups() {
			first := next
			next += meta.RowGroups[group].NumRows
			if next > first && binder.mayMatch(meta.RowGroup(group), request.Predicates) {
				splits = append(splits, file.Split(func(content format.Content) (batch.Reader, error) {
					return newReader(io.NewSectionReader(content, 0, file.Size), meta, group, first, binder, request)
				}))
			}
		}
		return nil
	})
	return splits, err
}

// Check returns an error if the file has no Parquet footer.
func (*Format) Check(file format.File) error {
	_, err := cachedSummary(file)
	return err
}

// CountRows implements format.Counter.
func (*Format) CountRows(file format.File) (int64, error) {
	s, err := cachedSummary(file)
	return s.rows, err
}

var errDamaged = errors.New("the Parquet data is damaged")

// catch turns a panic into an error, as that is how the Parquet library reports much of what is wrong with a file.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", errDamaged, cause)
	}
}
