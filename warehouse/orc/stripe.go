package orc

import (
	"io"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A stripeReader reads a range of the rows of a stripe.
type stripeReader struct {
	*scan
	file      io.ReaderAt
	info      stripeInfo
	locations map[streamID]location
	encodings []encoding
	zone      *time.Location // the writer's

	readers []columnReader
	readRow columnReader // of scan.row without its fields
	rows    *batch.Vector
	streams []*stream
	seekers map[int][]seeker  // by column, in the order of their positions
	indexes map[int][]message // by column, as far as they are loaded
	fault   error

	ranges []rowRange // still to read
	row    int64      // where the streams stand
	batch  *batch.Batch
}

type streamID struct {
	column int64
	kind   streamKind
}

type location struct{ offset, size int64 }

type encoding struct{ kind, dictionarySize int64 }

func (s *scan) open(file io.ReaderAt, info stripeInfo, rows rowRange) (*stripeReader, error) {
	r := &stripeReader{
		scan: s, file: file, info: info, batch: s.layout.NewNarrowBatch(s.request), ranges: []rowRange{rows},
		locations: map[streamID]location{}, seekers: map[int][]seeker{}, indexes: map[int][]message{},
	}
	if len(s.bindings) == 0 || info.rows == 0 {
		return r, nil
	}
	if r.readFooter(); r.fault == nil {
		r.ranges = r.matchingRanges(rows)
	}
	if r.fault == nil {
		r.ranges, r.fault = s.sieve.sift(file, info, r.ranges)
	}
	for i := 0; i < len(s.bindings) && r.fault == nil && len(r.ranges) > 0; i++ {
		r.readers = append(r.readers, r.newColumn(s.bindings[i]))
	}
	if s.row != nil && r.fault == nil {
		r.readRow, r.rows = r.newColumn(&binding{want: types.Struct(), source: s.row}), batch.NewVector(types.Struct(), 0)
	}
	return r, r.fault
}

func (r *stripeReader) fail(err error) {
	if r.fault == nil {
		r.fault = err
	}
}

func (r *stripeReader) readFooter() {
	end := r.info.offset + r.info.indexSize + r.info.dataSize
	var footer message
	footer, r.fault = r.readAll(r.file, end, r.info.footerSize)
	r.zone = timezone.System() // Hive did not name the zone before 1.2.
	offset := r.info.offset
	for id, f := range footer.fields(&r.fault) {
		switch id {
		case stripeStreams:
			if offset = r.addStream(f.bytes, offset); offset > end {
				r.fail(malformed("a stream lies outside its stripe"))
				return
			}
		case stripeEncodings:
			r.addEncoding(f.bytes)
		case stripeZone:
			if len(f.bytes) > 0 {
				r.zone = timezone.ParseLegacy(string(f.bytes))
			}
		}
	}
	if len(r.encodings) < r.columns {
		r.fail(malformed("a stripe lacks the encodings of some columns"))
	}
}

// addStream notes a stream that starts at the offset, and returns where it ends.
func (r *stripeReader) addStream(m message, offset int64) int64 {
	var stream streamID
	var size int64
	for id, f := range m.fields(&r.fault) {
		switch id {
		case streamKindField:
			stream.kind = streamKind(f.count())
		case streamColumn:
			stream.column = f.count()
		case streamSize:
			size = f.count()
		}
	}
	r.locations[stream] = location{offset, size}
	return offset + size
}

func (r *stripeReader) addEncoding(m message) {
	var e encoding
	for id, f := range m.fields(&r.fault) {
		switch id {
		case encodingKind:
			e.kind = f.count()
		case encodingDictionarySize:
			e.dictionarySize = f.count()
		}
	}
	r.encodings = append(r.encodings, e)
}

// stream opens a stream of a column. One that the stripe lacks is empty.
func (r *stripeReader) stream(column *node, kind streamKind) *stream {
	at := r.locations[streamID{int64(column.id), kind}]
	s := r.newStream(r.file, at.offset, at.size, &r.fault)
	r.streams = append(r.streams, s)
	return s
}

// indexed notes that a column's index entries have positions for the decoder, after those of any noted before.
func indexed[S seeker](r *stripeReader, column *node, decoder S) S {
	r.seekers[column.id] = append(r.seekers[column.id], decoder)
	return decoder
}

// groupEntries returns a column's index entries or bloom filters, or nil unless there is one for each row group.
func (r *stripeReader) groupEntries(column int, kind streamKind) []message {
	at, ok := r.locations[streamID{int64(column), kind}]
	if !ok || r.stride == 0 {
		return nil
	}
	list, err := r.readAll(r.file, at.offset, at.size)
	entries := list.repeated(onlyField, &err)
	if r.fail(err); int64(len(entries)) < (r.info.rows+r.stride-1)/r.stride {
		return nil
	}
	return entries
}

func (r *stripeReader) index(column int) []message {
	if _, loaded := r.indexes[column]; !loaded {
		r.indexes[column] = r.groupEntries(column, indexStream)
	}
	return r.indexes[column]
}

// advance moves on to the row that starts a group: by the indexes if all columns have them, and else by reading.
func (r *stripeReader) advance(row int64) {
	for column := range r.seekers {
		if r.index(column) == nil {
			for r.row < row && r.fault == nil {
				r.read(min(row-r.row, r.batchRows))
			}
			return
		}
	}
	for column, seekers := range r.seekers {
		var p positions
		for id, f := range r.index(column)[row/r.stride].fields(&r.fault) {
			if id == entryPositions {
				p.numbers = f.appendCounts(p.numbers)
			}
		}
		for _, s := range seekers {
			s.seek(&p)
		}
		if p.short {
			r.fail(malformed("the index of column %d lacks positions", column))
		}
	}
	r.row = row
}

func (r *stripeReader) read(rows int64) {
	r.batch.Len = int(rows)
	if r.readRow != nil {
		r.readRow(r.rows, int(rows), nil)
	}
	for i, read := range r.readers {
		var absent []bool
		if r.readRow != nil && r.request.Columns[i] >= EventColumns {
			absent = r.rows.Nulls
		}
		read(r.batch.Columns[i], int(rows), absent)
	}
	r.row += rows
}

func (r *stripeReader) Next() (*batch.Batch, error) {
	for len(r.ranges) > 0 && r.row >= r.ranges[0].to {
		r.ranges = r.ranges[1:]
	}
	if len(r.ranges) == 0 {
		return nil, io.EOF
	}
	if r.row < r.ranges[0].from {
		r.advance(r.ranges[0].from)
	}
	if r.fault == nil {
		r.read(min(r.ranges[0].to-r.row, r.batchRows))
	}
	if r.fault != nil {
		return nil, r.fault
	}
	format.SetOffsets(r.request, r.batch, func(int) int64 { return r.info.offset })
	if r.request.RowNumbers {
		numbers := r.batch.Columns[len(r.batch.Columns)-1]
		numbers.Reset(r.batch.Len)
		fillSteps(numbers.Ints, r.info.firstRow+r.row-int64(r.batch.Len), 1)
	}
	return r.batch, nil
}

func (r *stripeReader) Close() error {
	for _, s := range r.streams {
		s.release()
	}
	return nil
}
