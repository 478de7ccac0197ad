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

// A PlainColumn says how a general Parquet reader gets a table's column, or a part of one, from a file.
type PlainColumn struct {
	Position int // among the file's columns or a struct's fields, or -1 if the value is NULL throughout
	// Children has one for each of a nested type's fields. One that is not selected counts as NULL.
	Children []PlainColumn

	Stored   types.T // the type of a primitive's values; a timestamp's are described below
	Unsigned bool    // the values are unsigned integers, all of which Stored can hold
	// PerSecond is the unit of an INT64 timestamp, and 0 for an INT96.
	PerSecond int64
	// Convert gives the table's values from the stored ones. It takes an INT64 timestamp as a bigint,
	// and an INT96 as a date and the bigint nanoseconds of that day.
	Convert func(stored []*batch.Vector, out *batch.Vector) error
}

// IsVerbatim reports whether the stored values are those of type t as they stand.
func (c PlainColumn) IsVerbatim(t types.T) bool {
	if t.Kind == types.KindArray && c.Position >= 0 {
		return c.Children[0].IsVerbatim(t.Elem())
	}
	return c.Position >= 0 && t.IsPrimitive() && c.Stored.Equal(t) && !c.Unsigned && batch.StorageOf(t.Kind) != batch.InTimes
}

// Plain describes the columns of a request. It reports false if any needs this package's reader.
func (f *Format) Plain(s Shape, request format.Request) ([]PlainColumn, bool) {
	b := binder{f, s.shape}
	columns := make([]PlainColumn, len(request.Columns))
	for i, index := range request.Columns {
		field, err := b.column(index)
		ok := err == nil
		if ok {
			columns[i], ok = b.plain(field, request.Selections[index])
		}
		if !ok {
			return nil, false
		}
	}
	return columns, !s.rareCodec
}

func (b binder) plain(f *field, s types.Selection) (c PlainColumn, ok bool) {
	switch {
	case f == nil:
		return PlainColumn{Position: -1}, true
	case f.Type.IsPrimitive():
		c = PlainColumn{
			Position: f.position, Stored: f.leaf.stored, Unsigned: f.leaf.unsigned(),
			PerSecond: f.leaf.perSecond, Convert: b.converter(f.leaf),
		}
		if f.leaf.isBareBytes() {
			c.Stored = types.Binary
		}
		return c, f.leaf.isOrdinary()
	case f.unusual, f.Type.Kind == types.KindArray && s.Drops(f.Type): // A general reader decodes all of an array's items.
		return c, false
	}
	c = PlainColumn{Position: f.position, Children: slices.Repeat([]PlainColumn{{Position: -1}}, len(f.children))}
	for _, i := range s.Kept(f.Type) {
		c.Children[i], ok = b.plain(f.children[i], s.Of(i))
		if !ok || f.Type.Kind == types.KindMap && !c.Children[i].IsVerbatim(f.Type.Fields[i].Type) {
			return c, false
		}
	}
	return c, ok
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
