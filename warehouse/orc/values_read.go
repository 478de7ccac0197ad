package orc

import (
	"encoding/binary"
	"math"
	"time"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

func (r *stripeReader) tinyInts(column *node) func([]int64) {
	in := indexed(r, column, newByteReader(r.stream(column, dataStream)))
	var bytes []byte
	return func(dst []int64) {
		bytes = resize(bytes, len(dst))
		in.read(bytes)
		for i, b := range bytes {
			dst[i] = int64(int8(b))
		}
	}
}

func (r *stripeReader) floats(column *node) func([]float64) {
	in := indexed(r, column, r.stream(column, dataStream))
	if column.Kind == types.KindFloat {
		return func(dst []float64) {
			data, _ := in.take(4 * len(dst))
			for i := range len(data) / 4 {
				dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
			}
		}
	}
	return func(dst []float64) {
		data, _ := in.take(8 * len(dst))
		for i := range len(data) / 8 {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
		}
	}
}

func (r *stripeReader) dates(column *node) func([]int64) {
	in, clock := r.ints(column, dataStream, true), format.Clock{OldCalendar: r.hybrid}
	return func(dst []int64) {
		in.read(dst)
		for i := 0; r.hybrid && i < len(dst); i++ {
			dst[i] = clock.Date(dst[i])
		}
	}
}

const (
	// timeOrigin is 2015-01-01, from whose midnight in the writer's zone a file counts seconds.
	timeOrigin     = 1420070400
	nanosPerSecond = 1_000_000_000
	nanosPerMilli  = 1_000_000
)

// nanoFactors is indexed by the low three bits of an encoded count of nanoseconds.
var nanoFactors = [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

func (r *stripeReader) times(column *node) func([]batch.Time) {
	secondReader, nanoReader := r.ints(column, dataStream, true), r.ints(column, secondaryStream, false)
	clock := format.Clock{Zone: r.zone, OldZones: r.byJava, OldCalendar: r.hybrid}
	if column.Kind == types.KindTimestampTZ {
		clock.Zone = time.UTC
	}
	origin := timezone.Instant(timeOrigin, clock.Zone)
	var seconds, nanos []int64
	return func(dst []batch.Time) {
		seconds, nanos = resize(seconds, len(dst)), resize(nanos, len(dst))
		secondReader.read(seconds)
		nanoReader.read(nanos)
		for i := range dst {
			t := batch.Time{Seconds: seconds[i] + origin, Nanos: nanos[i] >> 3 * nanoFactors[nanos[i]&7]}
			switch {
			case uint64(t.Nanos) >= nanosPerSecond: // Arrow counts back from the second after.
				t = convert.AddTimes(batch.Time{Seconds: t.Seconds}, convert.TimeOf(t.Nanos, nanosPerSecond))
			case t.Seconds < 0 && t.Nanos >= nanosPerMilli: // Java divided milliseconds towards zero.
				t.Seconds--
			}
			t.Seconds = clock.Wall(t.Seconds)
			dst[i] = t
		}
	}
}

func (r *stripeReader) strings(column *node, want types.T) func([]string) {
	if r.encodings[column.id].kind&encodedByDictionary == 0 {
		data := indexed(r, column, r.stream(column, dataStream))
		return (&stringReader{data: data, lengths: r.ints(column, lengthStream, false), from: column.T, to: want}).read
	}
	dictionary := r.readDictionary(column, want)
	in := r.ints(column, dataStream, false)
	var codes []int64
	return func(dst []string) {
		codes = resize(codes, len(dst))
		in.read(codes)
		for i, code := range codes {
			if uint64(code) >= uint64(len(dictionary)) {
				r.fail(malformed("a string is not in its dictionary"))
				return
			}
			dst[i] = dictionary[code]
		}
	}
}

func (r *stripeReader) readDictionary(column *node, want types.T) []string {
	encoding := r.encodings[column.id]
	lengths := r.stream(column, lengthStream)
	if encoding.dictionarySize > maxEntries || !couldHold([]*stream{lengths}, int(encoding.dictionarySize)) {
		r.fail(malformed("a dictionary has more entries than the file holds"))
		return nil
	}
	entries := stringReader{
		data:    r.stream(column, dictionaryStream),
		lengths: newIntReader(lengths, false, encoding.kind&encodedInVersion2 != 0),
		from:    column.T, to: want,
	}
	dictionary := make([]string, encoding.dictionarySize)
	entries.read(dictionary)
	return dictionary
}

// A stringReader cuts the bytes of one stream at the lengths in another.
type stringReader struct {
	data     *stream
	lengths  *runs[int64]
	from, to types.T
	sizes    []int64
}

func (r *stringReader) read(dst []string) {
	r.sizes = resize(r.sizes, len(dst))
	r.lengths.read(r.sizes)
	total := 0
	for _, size := range r.sizes {
		total += int(min(uint64(size), math.MaxInt32+1))
	}
	if total > math.MaxInt32 {
		r.data.fail(malformed("a batch of strings is larger than 2 GiB"))
		return
	}
	data, ok := r.data.take(total)
	if !ok {
		return
	}
	// If the whole is valid and is cut between characters, so is each part.
	text, cutWell := format.Lend(data), true
	for i, size := range r.sizes {
		cutWell = cutWell && (text == "" || utf8.RuneStart(text[0]))
		dst[i], text = text[:size], text[size:]
	}
	if r.to.Kind == types.KindBinary {
		return
	}
	valid := cutWell && utf8.Valid(data)
	if r.from.Kind == types.KindChar && r.to.Kind != types.KindChar {
		format.FitTexts(&batch.Vector{Type: r.from, Strings: dst}, valid)
	}
	format.FitTexts(&batch.Vector{Type: r.to, Strings: dst}, valid)
}
