package orc

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// A columnWriter holds one column of the stripe being written.
type columnWriter struct {
	*Writer
	t        types.T
	present  *bitEncoder
	encoders []encoder // in the order of their positions
	text     *textEncoder
	// writeValues takes the values at some rows, none of them NULL.
	writeValues func(v *batch.Vector, rows []int)
	kept        []int

	group  statistics
	groups []statistics
	file   statistics
	bloom  *bloomFilter
	blooms message
}

// addColumn adds the writers of a type's columns to w, in preorder.
func (w *Writer) addColumn(t types.T) *columnWriter {
	c := &columnWriter{Writer: w, t: t, present: newBitEncoder(presentStream)}
	w.columns = append(w.columns, c)
	var children []*columnWriter
	for _, f := range t.Fields {
		children = append(children, w.addColumn(f.Type))
	}
	switch t.Kind {
	case types.KindBoolean:
		c.writeValues = c.booleans()
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt, types.KindDate:
		c.writeValues = c.integers()
	case types.KindFloat, types.KindDouble:
		c.writeValues = c.floats()
	case types.KindDecimal:
		c.writeValues = c.decimals()
	case types.KindTimestamp, types.KindTimestampTZ:
		c.writeValues = c.times()
	case types.KindArray, types.KindMap:
		c.writeValues = c.collections(children)
	case types.KindUnion:
		c.writeValues = c.unions(children)
	case types.KindStruct:
		c.writeValues = func(v *batch.Vector, rows []int) { writeChildren(children, v, rows) }
	default:
		c.text = newTextEncoder(c)
		c.writeValues = c.text.write
	}
	return c
}

func writeChildren(children []*columnWriter, v *batch.Vector, rows []int) {
	for i, child := range children {
		child.write(v.Children[i], rows)
	}
}

func (c *columnWriter) write(v *batch.Vector, rows []int) {
	if len(v.Nulls) == 0 {
		c.present.addOnes(len(rows))
	} else {
		c.kept = c.kept[:0]
		for _, row := range rows {
			if c.present.addBit(!v.Nulls[row]); !v.Nulls[row] {
				c.kept = append(c.kept, row)
			}
		}
		c.group.hasNull = c.group.hasNull || len(c.kept) < len(rows)
		rows = c.kept
	}
	if len(rows) == 0 {
		return
	}
	c.group.count += int64(len(rows))
	c.writeValues(v, rows)
	for i := 0; c.bloom != nil && i < len(rows); i++ {
		c.bloom.add(bloomHash(v, rows[i]))
	}
}

func use[E encoder](c *columnWriter, e E) E {
	c.encoders = append(c.encoders, e)
	return e
}

func (c *columnWriter) newInts(kind streamKind, signed bool) *runEncoder[int64] {
	return newRunEncoder(kind, intEncoder{signed: signed, version2: c.version2}.append)
}

func (c *columnWriter) booleans() func(*batch.Vector, []int) {
	data := use(c, newBitEncoder(dataStream))
	return func(v *batch.Vector, rows []int) {
		for _, row := range rows {
			if data.addBit(v.Bools[row]); v.Bools[row] {
				c.group.sum.Lo++
			}
		}
	}
}

func (c *columnWriter) integers() func(*batch.Vector, []int) {
	data := c.newInts(dataStream, true)
	if c.t.Kind == types.KindTinyInt {
		data.encode = appendTinyInts
	}
	use(c, data)
	return func(v *batch.Vector, rows []int) {
		low, high := v.Ints[rows[0]], v.Ints[rows[0]]
		var sum batch.Int128
		for _, row := range rows {
			value := v.Ints[row]
			data.add(value)
			low, high = min(low, value), max(high, value)
			sum, _ = convert.Add(sum, convert.Int128(value))
		}
		c.group.ints.include(low, high, cmp.Compare)
		c.group.addToSum(sum)
	}
}

func appendTinyInts(dst []byte, values []int64) []byte {
	return appendRuns(dst, values, nil, func(dst []byte, value int64) []byte { return append(dst, byte(value)) })
}

func (c *columnWriter) floats() func(*batch.Vector, []int) {
	data := use(c, &rawEncoder{outStream{kind: dataStream}})
	return func(v *batch.Vector, rows []int) {
		low, high := math.Inf(1), math.Inf(-1)
		for _, row := range rows {
			value := v.Floats[row]
			if c.t.Kind == types.KindFloat {
				data.data = binary.LittleEndian.AppendUint32(data.data, math.Float32bits(float32(value)))
			} else {
				data.data = binary.LittleEndian.AppendUint64(data.data, math.Float64bits(value))
			}
			if c.group.floatSum += value; !math.IsNaN(value) {
				low, high = min(low, value), max(high, value)
			}
		}
		if low <= high {
			c.group.floats.include(low, high, cmp.Compare)
		}
	}
}

func (c *columnWriter) decimals() func(*batch.Vector, []int) {
	data, scales := use(c, &rawEncoder{outStream{kind: dataStream}}), use(c, c.newInts(secondaryStream, true))
	return func(v *batch.Vector, rows []int) {
		low, high := v.Decimals[rows[0]], v.Decimals[rows[0]]
		for _, row := range rows {
			value := v.Decimals[row]
			data.data = appendWideVarint(data.data, value)
			scales.add(int64(c.t.Scale))
			if less(value, low) {
				low = value
			} else if less(high, value) {
				high = value
			}
			c.group.addToSum(value)
		}
		c.group.decimals.include(low, high, convert.CompareInt128)
	}
}

func less(a, b batch.Int128) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }

func appendWideVarint(dst []byte, value batch.Int128) []byte {
	sign := uint64(value.Hi >> 63)
	low, high := value.Lo<<1^sign, (uint64(value.Hi)<<1|value.Lo>>63)^sign
	for ; high != 0; low, high = low>>7|high<<57, high>>7 {
		dst = append(dst, byte(low)|0x80)
	}
	return binary.AppendUvarint(dst, low)
}

func (c *columnWriter) times() func(*batch.Vector, []int) {
	seconds, nanos := use(c, c.newInts(dataStream, true)), use(c, c.newInts(secondaryStream, false))
	return func(v *batch.Vector, rows []int) {
		epoch := c.zoneOffset // when the writer's clock shows 1970
		if c.t.Kind == types.KindTimestampTZ {
			epoch = 0
		}
		for _, row := range rows {
			t := v.Times[row]
			number := batch.Int128{Hi: t.Seconds, Lo: uint64(t.Nanos)}
			c.group.decimals.include(number, number, convert.CompareInt128)
			if t.Seconds < epoch && t.Nanos >= nanosPerMilli {
				if t.Seconds++; t.Seconds == epoch { // See avoidLostSecond, which cannot help an instant. Arrow does this.
					t.Nanos -= nanosPerSecond
				}
			}
			seconds.add(t.Seconds - timeOrigin)
			nanos.add(encodeNanos(t.Nanos))
		}
	}
}

// encodeNanos replaces two or more trailing zeros by their count less one, in the low three bits.
func encodeNanos(nanos int64) int64 {
	if nanos == 0 || nanos%100 != 0 {
		return nanos << 3
	}
	zeros := int64(1)
	for nanos /= 100; nanos%10 == 0 && zeros < 7; nanos /= 10 {
		zeros++
	}
	return nanos<<3 | zeros
}

func (c *columnWriter) collections(children []*columnWriter) func(*batch.Vector, []int) {
	lengths := use(c, c.newInts(lengthStream, false))
	var entries []int
	return func(v *batch.Vector, rows []int) {
		entries = entries[:0]
		for _, row := range rows {
			span := v.Spans[row]
			lengths.add(int64(span.Len))
			for entry := range span.Len {
				entries = append(entries, span.Start+entry)
			}
		}
		writeChildren(children, v, entries)
	}
}

func (c *columnWriter) unions(children []*columnWriter) func(*batch.Vector, []int) {
	tags := use(c, newRunEncoder(dataStream, appendByteRuns))
	chosen := make([][]int, len(children))
	return func(v *batch.Vector, rows []int) {
		for _, row := range rows {
			tag := v.Ints[row]
			tags.add(byte(tag))
			chosen[tag] = append(chosen[tag], row)
		}
		for tag, child := range children {
			child.write(v.Children[tag], chosen[tag])
			chosen[tag] = chosen[tag][:0]
		}
	}
}

func (c *columnWriter) startGroup() {
	c.present.mark()
	for _, e := range c.encoders {
		e.mark()
	}
	if c.text != nil {
		c.text.mark()
	}
}

func (c *columnWriter) endGroup() {
	c.groups, c.group = append(c.groups, c.group), statistics{}
	if c.bloom != nil {
		c.blooms = c.blooms.bytes(onlyField, message{}.count(bloomHashes, int64(c.bloom.hashes)).bytes(bloomBits, c.bloom.bits))
		clear(c.bloom.bits)
	}
}

func (c *columnWriter) size() int {
	size := c.present.size() + len(c.blooms)
	for _, e := range c.encoders {
		size += e.size()
	}
	if c.text != nil {
		size += c.text.size()
	}
	return size
}

// A finishedColumn is a column of a complete stripe.
type finishedColumn struct {
	streams    []*outStream
	encoding   message
	statistics statistics
}

func (c *columnWriter) finishStripe() (f finishedColumn) {
	for i := range c.groups {
		f.statistics.merge(&c.groups[i])
	}
	c.file.merge(&f.statistics)
	if present := c.present.finish(); f.statistics.hasNull {
		f.streams = append(f.streams, present)
	}
	for _, e := range c.encoders {
		f.streams = append(f.streams, e.finish())
	}
	var e encoding
	if c.text != nil {
		var streams []*outStream
		streams, e = c.text.finish()
		f.streams = append(f.streams, streams...)
	}
	if c.version2 && hasIntegerRuns(c.t.Kind) {
		e.kind |= encodedInVersion2
	}
	f.encoding = message{}.count(encodingKind, e.kind).count(encodingDictionarySize, e.dictionarySize)
	if c.bloom != nil {
		f.encoding = f.encoding.count(encodingBloomStyle, 1)
	}
	return f
}

func hasIntegerRuns(kind types.Kind) bool {
	switch kind {
	case types.KindBoolean, types.KindTinyInt, types.KindFloat, types.KindDouble, types.KindStruct, types.KindUnion:
		return false
	default:
		return true
	}
}

// finishIndex returns the row index and any bloom filters, given the column's streams once they are compressed.
func (c *columnWriter) finishIndex(streams []*outStream) []*outStream {
	positions := make([][]int64, len(c.groups))
	for _, s := range streams {
		c.appendPositions(positions, s)
	}
	var index message
	for i := range c.groups {
		index = index.bytes(onlyField, message{}.counts(entryPositions, positions[i]...).bytes(entryStatistics, c.groups[i].encode(c.t)))
	}
	indexes := []*outStream{{kind: indexStream, data: index}}
	if c.bloom != nil {
		indexes = append(indexes, &outStream{kind: bloomStream, data: c.blooms})
	}
	c.groups, c.blooms = c.groups[:0], nil
	return indexes
}
