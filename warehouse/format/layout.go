package format

import (
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// Property returns a property's value, or the fallback if it is not set.
func (l Layout) Property(name, fallback string) string {
	if value, ok := l.Properties[name]; ok {
		return value
	}
	return fallback
}

// Flag returns a boolean property as Java reads one: any word but "true" is false.
func (l Layout) Flag(name string, fallback bool) bool {
	if value, ok := l.Properties[name]; ok {
		return strings.EqualFold(value, "true")
	}
	return fallback
}

// NewBatch returns an empty batch with the columns that a request asks for.
func (l Layout) NewBatch(request Request) *batch.Batch {
	b := &batch.Batch{}
	for _, column := range request.Columns {
		b.Columns = append(b.Columns, batch.NewVector(l.Columns[column].Type, 0))
	}
	for _, wanted := range []bool{request.Offsets, request.RowNumbers} {
		if wanted {
			b.Columns = append(b.Columns, batch.NewVector(types.BigInt, 0))
		}
	}
	return b
}

// NewNarrowBatch is NewBatch for a reader that heeds the request's selections.
func (l Layout) NewNarrowBatch(request Request) *batch.Batch {
	b := l.NewBatch(request)
	for i, column := range request.Columns {
		if s, t := request.Selections[column], l.Columns[column].Type; s.Drops(t) {
			b.Columns[i] = batch.NewVector(s.Narrow(t), 0)
		}
	}
	return b
}

// A Checker is a Format that can tell its files from others by their first or last bytes.
type Checker interface {
	// Check returns an error if the file is not of the format.
	Check(File) error
}

// SetMissing resets v to the NULLs of a column that a file lacks.
func SetMissing(v *batch.Vector, rows int) {
	v.Reset(rows)
	for row := range rows {
		v.SetNull(row)
	}
}

// SetOffsets fills a batch's column of offsets, if the request has one.
func SetOffsets(request Request, b *batch.Batch, offset func(row int) int64) {
	if request.Offsets {
		v := b.Columns[len(request.Columns)]
		v.Reset(b.Len)
		for row := range v.Ints {
			v.Ints[row] = offset(row)
		}
	}
}
