package parquet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// Describe implements format.Describer.
func (f *Format) Describe(file format.File) (format.Description, error) {
	s, err := cachedSummary(file)
	if err != nil {
		return format.Description{}, err
	}
	b, root := f.binder(s), s.schema.Root()
	columns := make([]*format.Stored, len(f.layout.Columns))
	for i, column := range f.layout.Columns {
		position := b.find(root, f.layout.Columns, i)
		if position < 0 {
			continue
		}
		name := root.Field(position).Name()
		switch field, err := b.column(i); {
		case err != nil:
			columns[i] = &format.Stored{Name: name, Obstacle: "a Parquet column that does not hold its type"}
		case s.rareCodec:
			columns[i] = &format.Stored{Name: name, Obstacle: "Parquet compressed with LZ4 or LZO"}
		case f.byIndex && column.Type.Contains(types.KindStruct):
			columns[i] = &format.Stored{Name: name, Obstacle: "a struct under parquet.column.index.access"}
		default:
			columns[i] = b.describe(name, field)
		}
	}
	return format.Description{Columns: columns}, nil
}

var countSpellings = map[int64]format.Spelling{1e3: format.AsMillis, 1e6: format.AsMicros, 1e9: format.AsNanos}

func (b binder) describe(name string, f *field) *format.Stored {
	if f == nil {
		return nil
	}
	if !f.Type.IsPrimitive() {
		s := &format.Stored{Name: name, Type: types.T{Kind: f.Type.Kind}}
		for i, child := range f.children {
			s.Parts = append(s.Parts, b.describe(f.Type.Fields[i].Name, child))
		}
		return s
	}
	l := f.leaf
	s := &format.Stored{Name: name, Type: l.stored, Clock: l.clock, Spelling: countSpellings[l.perSecond]}
	_, isDate := l.node.LogicalType().(schema.DateLogicalType)
	switch {
	case isDate && l.clock.OldCalendar:
		s.Obstacle = "Parquet with dates of the Julian calendar"
	case !l.isOrdinary() || l.unsigned() || l.node.PhysicalType() == pq.Types.FixedLenByteArray && l.isBareBytes():
		s.Obstacle = "the Parquet type " + l.node.PhysicalType().String() + " " + l.node.LogicalType().String()
	case l.node.PhysicalType() == pq.Types.Int96 && b.writer.bySpark && !l.clock.OldCalendar:
		s.Spelling = format.AsInstant
	case l.node.PhysicalType() == pq.Types.Int96:
		s.Spelling = format.AsInt96
	}
	return s
}

// WriterOptions implements format.Delegator.
func (f *Format) WriterOptions() (map[string]string, bool) {
	layout := f.layout
	codec := strings.ToLower(layout.Property("parquet.compression", settings.ParquetCompression.Get(layout.Settings)))
	hasTimes := types.Struct(layout.Columns...).Contains(types.KindTimestamp)
	options := map[string]string{
		"compression":               codec,
		"parquet.block.size":        cmp.Or(layout.Properties["parquet.block.size"], fmt.Sprint(settings.ParquetBlockSize.Get(layout.Settings))),
		"parquet.enable.dictionary": layout.Property("parquet.enable.dictionary", fmt.Sprint(settings.ParquetDictionary.Get(layout.Settings))),
	}
	return options, slices.Contains([]string{"none", "uncompressed", "snappy", "gzip", "zstd"}, codec) &&
		(!hasTimes || !settings.ParquetWriteInt64Timestamp.Get(layout.Settings))
}

// Measure implements format.Delegator.
func (*Format) Measure(file format.File) (rows, rawSize int64, err error) {
	err = file.Inspect(func(content format.Content) error {
		meta, err := readFooter(content, file.Size)
		if err != nil {
			return err
		}
		for _, group := range meta.RowGroups {
			rows, rawSize = rows+group.NumRows, rawSize+group.TotalByteSize
		}
		return nil
	})
	return rows, rawSize, err
}
