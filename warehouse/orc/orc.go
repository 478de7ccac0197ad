// Package orc reads and writes ORC files of versions 0.11 and 0.12.
//
// A file is a run of stripes, then their statistics, a footer and a postscript. A stripe is its row indexes, the
// streams of its columns, and a footer that lists them. Columns are numbered in preorder over the type tree, the row
// being 0. A row index has an entry for each group of rows: the group's statistics, and where it starts in each stream.
// All but the postscript is compressed, in chunks that each start with their size.
package orc

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/format"
)

const magic = "ORC"

// minSplitRows keeps the cost of starting in the middle of a stripe small beside the work that follows.
const minSplitRows = 200_000

// Format is OrcInputFormat, OrcOutputFormat and OrcSerde.
type Format struct {
	layout       format.Layout
	events       bool // see NewEvents
	minSplitRows int64
}

// New returns the format of a layout's ORC files.
func New(layout format.Layout) *Format { return &Format{layout: layout, minSplitRows: minSplitRows} }

// Extension implements format.Format.
func (*Format) Extension() string { return "" }

// Check implements format.Checker.
func (*Format) Check(file format.File) error {
	_, err := ReadTail(file)
	return err
}

// Split implements format.Format. A split is a stripe, or some row groups of a large one.
func (f *Format) Split(file format.File, request format.Request) ([]format.Split, error) {
	if file.Size == 0 { // Hive leaves empty files for empty buckets.
		return nil, nil
	}
	tail, err := ReadTail(file)
	if err != nil {
		return nil, err
	}
	s, err := f.newScan(tail, request)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", file.Path, err)
	}
	if !s.mayMatch(tail.statistics) {
		return nil, nil
	}
	size := max(tail.Rows/int64(4*runtime.GOMAXPROCS(0)), f.minSplitRows)
	var splits []format.Split
	for i, stripe := range tail.stripes {
		if i < len(tail.stripeStatistics) && !s.mayMatch(tail.stripeStatistics[i]) {
			continue
		}
		for _, rows := range tail.divide(stripe, size) {
			splits = append(splits, file.Split(func(c format.Content) (batch.Reader, error) { return s.open(c, stripe, rows) }))
		}
	}
	return splits, nil
}

// A rowRange is some rows of a stripe.
type rowRange struct{ from, to int64 }

// divide cuts a stripe between row groups into even parts of about the size.
func (t *Tail) divide(stripe stripeInfo, size int64) []rowRange {
	if t.stride == 0 || stripe.indexSize == 0 || stripe.rows < 2*size {
		return []rowRange{{0, stripe.rows}}
	}
	var parts []rowRange
	step := (stripe.rows/(stripe.rows/size)/t.stride + 1) * t.stride
	for from := int64(0); from < stripe.rows; from += step {
		parts = append(parts, rowRange{from, min(from+step, stripe.rows)})
	}
	return parts
}

var errMalformed = errors.New("Malformed ORC file") //nolint:staticcheck // Hive's words.

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errMalformed, fmt.Sprintf(format, args...))
}

// option returns a table property, or else the setting of the same meaning.
func option[V any](layout format.Layout, key settings.Key[V], oldName string) (V, error) {
	values := layout.Settings
	text, ok := layout.Properties[key.Name]
	if _, set := values.Lookup(oldName); !ok && set {
		text, ok = values.Lookup(oldName)
	}
	var err error
	if ok {
		values, err = values.With(key.Name, text)
	}
	return key.Get(values), err
}
