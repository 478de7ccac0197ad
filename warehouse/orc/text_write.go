package orc

import (
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A textEncoder writes the strings of a column. It starts each stripe with a dictionary, and gives that up if too
// many values are distinct after the first row group or at the end.
type textEncoder struct {
	column  *columnWriter
	data    rawEncoder
	lengths *runEncoder[int64]
	padded  []byte

	codeOf  map[string]uint32 // nil once the dictionary is given up
	entries []string
	texts   convert.TextBuffer
	bytes   int      // held by the dictionary
	codes   []uint32 // of the stripe's values
	starts  []int    // of the row groups in codes
}

// entryOverhead is about what a dictionary spends on an entry, beside its bytes.
const entryOverhead = 48

func newTextEncoder(c *columnWriter) *textEncoder {
	e := &textEncoder{column: c, data: rawEncoder{outStream{kind: dataStream}}, lengths: c.newInts(lengthStream, false)}
	e.startStripe()
	return e
}

func (e *textEncoder) startStripe() {
	e.dropDictionary()
	if e.column.t.Kind != types.KindBinary && e.column.dictionaryThreshold > 0 {
		e.codeOf = map[string]uint32{}
	}
}

func (e *textEncoder) dropDictionary() {
	e.codeOf, e.entries, e.bytes, e.codes, e.starts = nil, nil, 0, e.codes[:0], e.starts[:0]
}

func (e *textEncoder) write(v *batch.Vector, rows []int) {
	stats := &e.column.group
	for _, row := range rows {
		s := v.Strings[row]
		if v.Type.Kind == types.KindChar {
			e.padded = convert.AppendText(e.padded[:0], v, row, time.UTC)
			s = format.Lend(e.padded)
		}
		stats.sum.Lo += uint64(len(s))
		if b := &stats.strings; v.Type.Kind != types.KindBinary && (!b.set || outside(s, b)) {
			kept := strings.Clone(s)
			b.include(kept, kept, strings.Compare)
		}
		if e.codeOf == nil {
			e.addDirect(s)
		} else {
			e.codes = append(e.codes, e.code(s))
		}
	}
}

// outside reports whether s lies outside the bounds. Its first byte nearly always tells.
func outside(s string, b *bounds[string]) bool {
	if s != "" && b.min != "" && b.min[0] < s[0] && s[0] < b.max[0] {
		return false
	}
	return s < b.min || s > b.max
}

func (e *textEncoder) addDirect(s string) {
	e.data.data = append(e.data.data, s...)
	e.lengths.add(int64(len(s)))
}

func (e *textEncoder) code(s string) uint32 {
	code, known := e.codeOf[s]
	if !known {
		code, s = uint32(len(e.entries)), e.texts.String([]byte(s))
		e.codeOf[s], e.entries = code, append(e.entries, s)
		e.bytes += len(s) + entryOverhead
	}
	return code
}

func (e *textEncoder) mark() {
	if len(e.starts) == 1 {
		e.judgeDictionary()
	}
	if e.codeOf != nil {
		e.starts = append(e.starts, len(e.codes))
		return
	}
	e.data.mark()
	e.lengths.mark()
}

// judgeDictionary writes the values out directly if the dictionary does not pay.
func (e *textEncoder) judgeDictionary() {
	if e.codeOf == nil || float64(len(e.entries)) <= e.column.dictionaryThreshold*float64(len(e.codes)) {
		return
	}
	e.replay(func() { e.data.mark(); e.lengths.mark() }, func(code uint32) { e.addDirect(e.entries[code]) })
	e.dropDictionary()
}

func (e *textEncoder) replay(mark func(), add func(code uint32)) {
	ends := append(e.starts[1:len(e.starts):len(e.starts)], len(e.codes))
	for group, start := range e.starts {
		mark()
		for _, code := range e.codes[start:ends[group]] {
			add(code)
		}
	}
}

func (e *textEncoder) size() int { return e.data.size() + e.lengths.size() + e.bytes + 4*len(e.codes) }

func (e *textEncoder) finish() ([]*outStream, encoding) {
	defer e.startStripe()
	if e.judgeDictionary(); e.codeOf == nil {
		return []*outStream{e.data.finish(), e.lengths.finish()}, encoding{}
	}
	slices.Sort(e.entries)
	ranks := make([]int64, len(e.entries))
	for rank, s := range e.entries {
		ranks[e.codeOf[s]] = int64(rank)
		e.addDirect(s)
	}
	codes := e.column.newInts(dataStream, false)
	e.replay(codes.mark, func(code uint32) { codes.add(ranks[code]) })
	dictionary := e.data.finish()
	dictionary.kind = dictionaryStream
	return []*outStream{codes.finish(), e.lengths.finish(), dictionary}, encoding{encodedByDictionary, int64(len(e.entries))}
}
