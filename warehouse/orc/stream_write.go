package orc

import (
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/warehouse/codec"
)

// An outStream is one stream of the stripe being written. It is compressed when the stripe ends.
type outStream struct {
	kind streamKind
	data []byte
	// marks has, for each row group, its offset in data and then the positions that its decoder takes.
	marks  [][]int64
	chunks [][]byte // data as the file holds it
}

// An encoder turns a column's values into a stream.
type encoder interface {
	// mark notes that a row group starts with the next value.
	mark()
	// finish returns the stream, and starts another.
	finish() *outStream
	size() int
}

// A rawEncoder is a stream to which values are appended as they are.
type rawEncoder struct{ outStream }

func (e *rawEncoder) mark()     { e.marks = append(e.marks, []int64{int64(len(e.data))}) }
func (e *rawEncoder) size() int { return len(e.data) }

func (e *rawEncoder) finish() *outStream {
	s := e.outStream
	e.data, e.marks = e.data[:0], nil // The stripe is written before more is appended.
	return &s
}

// A runEncoder holds values back so as to encode many at once. No run spans two row groups.
type runEncoder[E any] struct {
	rawEncoder
	pending []E
	encode  func([]byte, []E) []byte
}

const maxPending = 16 * maxRun

func newRunEncoder[E any](kind streamKind, encode func([]byte, []E) []byte) *runEncoder[E] {
	return &runEncoder[E]{rawEncoder: rawEncoder{outStream{kind: kind}}, encode: encode}
}

func (e *runEncoder[E]) add(value E) {
	if e.pending = append(e.pending, value); len(e.pending) == maxPending {
		e.flush()
	}
}

func (e *runEncoder[E]) flush() { e.data, e.pending = e.encode(e.data, e.pending), e.pending[:0] }

func (e *runEncoder[E]) mark() {
	e.flush()
	e.marks = append(e.marks, []int64{int64(len(e.data)), 0})
}

func (e *runEncoder[E]) size() int { return len(e.data) + 8*len(e.pending) }

func (e *runEncoder[E]) finish() *outStream {
	e.flush()
	return e.rawEncoder.finish()
}

// A bitEncoder packs booleans into runs of bytes.
type bitEncoder struct {
	*runEncoder[byte]
	current byte
	used    int
}

func newBitEncoder(kind streamKind) *bitEncoder {
	return &bitEncoder{runEncoder: newRunEncoder(kind, appendByteRuns)}
}

func (e *bitEncoder) addBit(bit bool) {
	if bit {
		e.current |= 0x80 >> e.used
	}
	if e.used++; e.used == 8 {
		e.add(e.current)
		e.current, e.used = 0, 0
	}
}

func (e *bitEncoder) addOnes(n int) {
	for ; n > 0 && e.used > 0; n-- {
		e.addBit(true)
	}
	for ; n >= 8; n -= 8 {
		e.add(0xFF)
	}
	for range n {
		e.addBit(true)
	}
}

func (e *bitEncoder) mark() {
	e.runEncoder.mark()
	last := &e.marks[len(e.marks)-1]
	*last = append(*last, int64(e.used))
}

func (e *bitEncoder) finish() *outStream {
	for e.used > 0 {
		e.addBit(false)
	}
	return e.runEncoder.finish()
}

// writtenChunkSize is the most that a written chunk holds, whatever the file allows. Larger ones hardly compress
// better, and a reader that skips to a row group expands a whole one.
const writtenChunkSize = 128 << 10

func (c compression) step() int { return min(c.chunkSize, writtenChunkSize) }

// compress fills in the chunks of the streams, on all processors.
func (c compression) compress(streams ...*outStream) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range streams {
		if c.block == nil {
			s.chunks = [][]byte{s.data}
			continue
		}
		s.chunks = slices.Collect(slices.Chunk(s.data, c.step()))
		for run := range slices.Chunk(s.chunks, chunksPerChoice) {
			if len(run[0]) >= c.step()/8 {
				group.Go(func() error { return c.compressRun(run) })
			} else if err := c.compressRun(run); err != nil { // Not worth a goroutine.
				return errors.Join(err, group.Wait())
			}
		}
	}
	return group.Wait()
}

// chunksPerChoice is how many chunks of a stream are compressed in the way that suits the first.
const chunksPerChoice = 8

// compressRun replaces each chunk by its form in the file.
func (c compression) compressRun(chunks [][]byte) (err error) {
	block, first := c.block, chunks[0]
	if chunks[0], err = chunk(block, first); err == nil && block == &codec.Deflate && len(chunks) > 1 {
		const tolerance = 10 // one part in this many
		var plainer []byte
		if plainer, err = chunk(&codec.Huffman, first); err == nil && len(plainer) <= len(chunks[0])+len(chunks[0])/tolerance {
			block, chunks[0] = &codec.Huffman, plainer
		}
	}
	for i := 1; i < len(chunks) && err == nil; i++ {
		chunks[i], err = chunk(block, chunks[i])
	}
	return err
}

// chunk returns data with its header, compressed if that saves enough to pay for expanding it at every read.
func chunk(block *codec.Block, plain []byte) (_ []byte, err error) {
	const leastSaving = 5 // one part in this many
	packed := buffers.Get().(*[]byte)
	defer buffers.Put(packed)
	if *packed, err = block.Compress((*packed)[:0], plain); err != nil {
		return nil, err
	}
	body, header := *packed, len(*packed)<<1
	if len(body) >= len(plain)-len(plain)/leastSaving {
		body, header = plain, len(plain)<<1|1
	}
	return slices.Concat([]byte{byte(header), byte(header >> 8), byte(header >> 16)}, body), nil
}

// offsets returns where each chunk starts in the file's form of the stream, and then where the last ends.
func (s *outStream) offsets() []int64 {
	offsets := make([]int64, len(s.chunks)+1)
	for i, chunk := range s.chunks {
		offsets[i+1] = offsets[i] + int64(len(chunk))
	}
	return offsets
}

// appendPositions adds each row group's place in a compressed stream to the group's positions.
func (c compression) appendPositions(groups [][]int64, s *outStream) {
	offsets, step := s.offsets(), int64(c.step())
	for group, mark := range s.marks {
		if c.block != nil {
			groups[group] = append(groups[group], offsets[mark[0]/step], mark[0]%step)
			mark = mark[1:]
		}
		groups[group] = append(groups[group], mark...)
	}
}
