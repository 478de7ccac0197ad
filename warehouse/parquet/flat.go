package parquet

import (
	"slices"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A Footer is what a scan knows of a file before it reads it.
type Footer struct {
	Rows int64
	// Shape is comparable. Files of equal shapes have one schema, and their columns are read alike.
	Shape Shape
}

// A Shape is a schema, and the facts about its writer that reading depends on.
type Shape struct{ shape }

// ReadFooter returns a file's footer, from a cache for as long as the file is unchanged.
func ReadFooter(file format.File) (Footer, error) {
	s, err := cachedSummary(file)
	return Footer{Rows: s.rows, Shape: Shape{s.shape}}, err
}

// A FlatColumn says how a general Parquet reader gets a table's column from one of a file's top-level primitives.
type FlatColumn struct {
	Position int     // among the file's top-level fields, or -1 if the column is NULL throughout
	Stored   types.T // the type of the values there; a timestamp's are described below
	Unsigned bool    // the values are unsigned integers, all of which Stored can hold

	// PerSecond is the unit of an INT64 timestamp, and 0 for an INT96.
	PerSecond int64
	// Convert gives the table's values from the stored ones. It takes an INT64 timestamp as a bigint,
	// and an INT96 as a date and the bigint nanoseconds of that day.
	Convert func(stored []*batch.Vector, out *batch.Vector) error
}

// Flat describes the table's columns that have the indexes. It reports false if any needs this package's reader.
func (f *Format) Flat(s Shape, columns []int) ([]FlatColumn, bool) {
	b := binder{f, s.shape}
	flat := make([]FlatColumn, len(columns))
	for i, index := range columns {
		field, err := b.column(index)
		switch {
		case err != nil:
			return nil, false
		case field == nil:
			flat[i].Position = -1
		case !field.Type.IsPrimitive() || !field.leaf.isOrdinary():
			return nil, false
		default:
			flat[i] = FlatColumn{
				Position: b.find(s.schema.Root(), f.layout.Columns, index),
				Stored:   field.leaf.stored, Unsigned: field.leaf.unsigned(),
				PerSecond: field.leaf.perSecond, Convert: b.converter(field.leaf),
			}
			if field.leaf.isBareBytes() {
				flat[i].Stored = types.Binary
			}
		}
	}
	return flat, !s.rareCodec
}

func (l *leaf) isBareBytes() bool {
	physical := l.node.PhysicalType()
	return l.node.LogicalType().IsNone() && (physical == pq.Types.ByteArray || physical == pq.Types.FixedLenByteArray)
}

// isOrdinary reports whether any Parquet reader takes the leaf for what it is here.
func (l *leaf) isOrdinary() bool {
	switch logical := l.node.LogicalType().(type) {
	case schema.NoLogicalType:
		return l.stored.Kind != types.KindDate
	case schema.IntLogicalType:
		return true
	case schema.StringLogicalType:
		return l.stored.IsText()
	case schema.DecimalLogicalType:
		return logical.Precision() <= types.MaxPrecision
	case schema.DateLogicalType:
		return l.stored.Kind == types.KindDate && !l.clock.OldCalendar
	case schema.TimestampLogicalType:
		return l.stored.IsDateTime()
	}
	return false
}

func (b binder) converter(l *leaf) func([]*batch.Vector, *batch.Vector) error {
	return func(args []*batch.Vector, out *batch.Vector) error {
		if batch.StorageOf(l.stored.Kind) != batch.InTimes {
			stored := args[0]
			if l.isBareBytes() && l.stored.IsText() {
				stored = &batch.Vector{Type: l.stored, Len: out.Len, Nulls: stored.Nulls, Strings: slices.Clone(stored.Strings)}
				format.FitTexts(stored, false)
			}
			return evolve(stored, out, b.layout.Zone)
		}
		if l.stored.Equal(out.Type) {
			l.readTimes(args, out)
			return nil
		}
		times := batch.NewVector(l.stored, out.Len)
		l.readTimes(args, times)
		return evolve(times, out, b.layout.Zone)
	}
}

func (l *leaf) readTimes(args []*batch.Vector, out *batch.Vector) {
	clock := l.clock // Several threads call a kernel at once.
	for row, n := range args[0].Ints {
		switch {
		case args[0].IsNull(row):
			out.SetNull(row)
		case l.perSecond > 0:
			out.Times[row] = wallTime(&clock, 0, n, l.perSecond)
		default:
			out.Times[row] = wallTime(&clock, n, args[1].Ints[row], nanosPerSecond)
		}
	}
}
