package parquet

import (
	"cmp"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// mayMatch reports whether a row group's statistics leave room for a row that meets the predicates.
// It judges integers, dates and strings whose values are read as they are stored.
func (b binder) mayMatch(group *metadata.RowGroupMetaData, predicates []format.Predicate) bool {
	for _, p := range predicates {
		f, err := b.column(p.Column)
		if err != nil || f == nil || p.Values == nil || p.Op == format.IsNull || p.Op == format.IsNotNull ||
			!f.leaf.stored.Equal(f.Type) || f.leaf.unsigned() || f.leaf.clock.OldCalendar {
			continue
		}
		column, err := group.ColumnChunk(columnIndex(b.schema, f.leaf.node))
		if err != nil {
			continue
		}
		if stats, err := column.Statistics(); err == nil && stats != nil && stats.HasMinMax() && !rangeMayMatch(stats, p) {
			return false
		}
	}
	return true
}

func rangeMayMatch(stats metadata.TypedStatistics, p format.Predicate) bool {
	integers := batch.StorageOf(p.Values.Type.Kind) == batch.InInts
	switch stats := stats.(type) {
	case *metadata.Int32Statistics:
		return !integers || overlaps(int64(stats.Min()), int64(stats.Max()), p.Op, p.Values.Ints)
	case *metadata.Int64Statistics:
		return !integers || overlaps(stats.Min(), stats.Max(), p.Op, p.Values.Ints)
	case *metadata.ByteArrayStatistics:
		return p.Values.Type.Kind != types.KindString ||
			overlaps(string(stats.Min()), string(stats.Max()), p.Op, p.Values.Strings)
	}
	return true
}

func overlaps[E cmp.Ordered](least, most E, op format.Op, values []E) bool {
	return slices.ContainsFunc(values, func(value E) bool {
		switch op {
		case format.Less:
			return least < value
		case format.LessOrEqual:
			return least <= value
		case format.Greater:
			return most > value
		case format.GreaterOrEqual:
			return most >= value
		default:
			return least <= value && value <= most
		}
	})
}
