package orc

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A columnReader resets out to the next rows. The file has nothing for those that are absent, because a value that
// holds them is NULL or is another alternative of a union. absent is nil if none is.
type columnReader func(out *batch.Vector, rows int, absent []bool)

// A valueReader fills a vector whose NULLs are set. The streams have values for the other rows, count in all.
type valueReader func(out *batch.Vector, count int)

func (r *stripeReader) newColumn(b *binding) columnReader {
	if b.source == nil {
		return func(out *batch.Vector, rows int, _ []bool) { format.SetMissing(out, rows) }
	}
	if !readsDirectly(b.source.T, b.want) {
		return r.newConverted(b)
	}
	var present *bitReader
	if r.locations[streamID{int64(b.source.id), presentStream}].size > 0 {
		present = r.bits(b.source, presentStream)
	}
	readValues := r.newValues(b)
	return func(out *batch.Vector, rows int, absent []bool) {
		out.Reset(rows)
		count := rows
		if present != nil || len(absent) > 0 {
			count = readNulls(out, present, absent)
		}
		readValues(out, count)
	}
}

func boolsOf(v *batch.Vector) []bool       { return v.Bools }
func intsOf(v *batch.Vector) []int64       { return v.Ints }
func floatsOf(v *batch.Vector) []float64   { return v.Floats }
func stringsOf(v *batch.Vector) []string   { return v.Strings }
func timesOf(v *batch.Vector) []batch.Time { return v.Times }

func (r *stripeReader) newValues(b *binding) valueReader {
	switch column := b.source; column.Kind {
	case types.KindBoolean:
		return dense(boolsOf, r.bits(column, dataStream).read)
	case types.KindTinyInt:
		return dense(intsOf, r.tinyInts(column))
	case types.KindSmallInt, types.KindInt, types.KindBigInt:
		return dense(intsOf, r.ints(column, dataStream, true).read)
	case types.KindFloat, types.KindDouble:
		return dense(floatsOf, r.floats(column))
	case types.KindDate:
		return dense(intsOf, r.dates(column))
	case types.KindTimestamp, types.KindTimestampTZ:
		return dense(timesOf, r.times(column))
	case types.KindDecimal:
		return r.newDecimals(column, b.want).read
	case types.KindArray, types.KindMap:
		return r.collections(b)
	case types.KindStruct:
		return r.structs(b)
	case types.KindUnion:
		return r.unions(b)
	default:
		return blankingNulls(dense(stringsOf, r.strings(column, b.want)))
	}
}

func (r *stripeReader) bits(column *node, kind streamKind) *bitReader {
	return indexed(r, column, &bitReader{bytes: newByteReader(r.stream(column, kind))})
}

func (r *stripeReader) ints(column *node, kind streamKind, signed bool) *runs[int64] {
	return indexed(r, column, newIntReader(r.stream(column, kind), signed, r.encodings[column.id].kind&encodedInVersion2 != 0))
}

func (r *stripeReader) newChildren(b *binding) []columnReader {
	children := make([]columnReader, len(b.children))
	for i, child := range b.children {
		children[i] = r.newColumn(child)
	}
	return children
}

func (r *stripeReader) structs(b *binding) valueReader {
	children := r.newChildren(b)
	return func(out *batch.Vector, _ int) {
		for i, read := range children {
			read(out.Children[i], out.Len, out.Nulls)
		}
	}
}

func (r *stripeReader) unions(b *binding) valueReader {
	readTags := dense(intsOf, r.tinyInts(b.source))
	children := r.newChildren(b)
	var absent []bool
	return func(out *batch.Vector, count int) {
		readTags(out, count)
		if slices.ContainsFunc(out.Ints, func(tag int64) bool { return uint64(tag) >= uint64(len(children)) }) {
			r.fail(malformed("a union has an unknown tag"))
		}
		absent = resize(absent, out.Len)
		for i, read := range children {
			for row, tag := range out.Ints {
				absent[row] = tag != int64(i) || out.IsNull(row)
			}
			read(out.Children[i], out.Len, absent)
		}
	}
}

// maxEntries is the most entries that the arrays or maps of one column may have in a batch.
const maxEntries = 1 << 27

func (r *stripeReader) collections(b *binding) valueReader {
	lengthReader := r.ints(b.source, lengthStream, false)
	first := len(r.streams)
	children := r.newChildren(b)
	childStreams := r.streams[first:]
	var lengths []int64
	return func(out *batch.Vector, count int) {
		lengths = resize(lengths, count)
		lengthReader.read(lengths)
		total := 0
		for i, length := range lengths {
			out.Spans[i] = batch.Span{Start: total, Len: int(length)}
			total += int(min(uint64(length), maxEntries+1))
		}
		spread(out.Spans, out.Nulls, count)
		blank(out.Spans, out.Nulls)
		if total > maxEntries || !couldHold(childStreams, total) {
			r.fail(malformed("a batch of arrays or maps has more entries than the file holds, or than %d", maxEntries))
		}
		if r.fault != nil {
			return
		}
		for i, read := range children {
			read(out.Children[i], total, nil)
		}
	}
}

// couldHold reports whether the streams are long enough for a count of values, before memory is set aside for them.
func couldHold(streams []*stream, count int) bool {
	return len(streams) == 0 || slices.ContainsFunc(streams, func(s *stream) bool { return s.has(count/mostPerByte - 8) })
}
