package sink

import (
	"strings"

	"github.com/skepdb/skep/batch"
)

// appendRows adds copies of the chosen rows of src's leading columns to dst, and returns the bytes that they take.
func appendRows(dst, src *batch.Batch, rows []int32) (size int64) {
	for i, column := range dst.Columns {
		size += int64(appendValues(column, src.Columns[i], rows))
	}
	dst.Len += len(rows)
	return size
}

func appendValues(dst, src *batch.Vector, rows []int32) (size int) {
	first := dst.Len
	dst.Len += len(rows)
	if len(src.Nulls) > 0 {
		dst.Nulls = gather(pad(dst.Nulls, first), src.Nulls, rows)
	} else if len(dst.Nulls) > 0 {
		dst.Nulls = pad(dst.Nulls, dst.Len)
	}
	width := 8
	switch batch.StorageOf(dst.Type.Kind) {
	case batch.InBools:
		dst.Bools, width = gather(dst.Bools, src.Bools, rows), 1
	case batch.InInts:
		dst.Ints = gather(dst.Ints, src.Ints, rows)
	case batch.InFloats:
		dst.Floats = gather(dst.Floats, src.Floats, rows)
	case batch.InDecimals:
		dst.Decimals, width = gather(dst.Decimals, src.Decimals, rows), 16
	case batch.InTimes:
		dst.Times, width = gather(dst.Times, src.Times, rows), 16
	case batch.InStrings:
		dst.Strings, width = gather(dst.Strings, src.Strings, rows), 16
		size = own(dst.Strings[first:])
	case batch.InSpans:
		dst.Spans, width = gather(dst.Spans, src.Spans, rows), 16
		size = width * len(rows)
		rows, width = packEntries(dst.Spans[first:], dst.Children[0].Len), 0
	case batch.InNone:
		width = 0
	}
	for i, child := range dst.Children {
		size += appendValues(child, src.Children[i], rows)
	}
	return size + width*len(rows)
}

func pad(nulls []bool, n int) []bool { return append(nulls, make([]bool, n-len(nulls))...) }

func gather[E any](dst, src []E, rows []int32) []E {
	first := len(dst)
	dst = append(dst, make([]E, len(rows))...)
	added := dst[first:]
	for i, row := range rows {
		added[i] = src[row]
	}
	return dst
}

// own moves lent strings into one new allocation, and returns its size.
func own(texts []string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	var all strings.Builder
	all.Grow(size)
	for i, text := range texts {
		all.WriteString(text)
		texts[i] = all.String()[all.Len()-len(text):]
	}
	return size
}

// packEntries makes the spans lie end to end from start, and returns the rows that they covered.
func packEntries(spans []batch.Span, start int) (entries []int32) {
	for i, span := range spans {
		spans[i].Start = start + len(entries)
		for entry := span.Start; entry < span.End(); entry++ {
			entries = append(entries, int32(entry))
		}
	}
	return entries
}
