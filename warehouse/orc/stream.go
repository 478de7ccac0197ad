package orc

import (
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"github.com/skepdb/skep/warehouse/codec"
)

const (
	chunkHeaderSize = 3
	plainReadSize   = 64 << 10
	// slack is the capacity that a stream keeps past its data, so that a decoder may load whole words.
	slack = 16
)

// A stream gives the bytes of a range of a file, decompressed a chunk at a time.
//
// Its decoders do not return errors. The first fault of a stripe is noted, and after it they give arbitrary values,
// in bounded time, until the batch is complete and the fault is seen.
type stream struct {
	compression
	file       io.ReaderAt
	start, end int64
	fault      *error

	next   int64  // the offset of the next chunk
	header []byte // that chunk's header, if it came with the one before
	buffer *[]byte
	data   []byte // the part of the buffer that is not yet decoded

	headerBytes [chunkHeaderSize]byte
	chunk       int64 // the offset of the last chunk
	chunkData   int   // how many bytes it added to the buffer
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (c compression) newStream(file io.ReaderAt, start, size int64, fault *error) *stream {
	s := &stream{compression: c, file: file, start: start, end: start + size, next: start, fault: fault, buffer: buffers.Get().(*[]byte)}
	*s.buffer = slices.Grow((*s.buffer)[:0], slack)
	s.data = *s.buffer
	return s
}

func (s *stream) release() { buffers.Put(s.buffer) }

// readAll returns a whole range of a file, decompressed.
func (c compression) readAll(file io.ReaderAt, start, size int64) (_ message, err error) {
	s := c.newStream(file, start, size, &err)
	defer s.release()
	if s.has(codec.MaxBlock) {
		return nil, codec.ErrTooLarge
	}
	return slices.Clone(s.data), err
}

func (s *stream) fail(err error) {
	if *s.fault == nil {
		*s.fault = err
	}
}

func (s *stream) failed() bool { return *s.fault != nil }

// has reports whether n more bytes remain. It puts as many of them as there are in data.
func (s *stream) has(n int) bool { return len(s.data) >= n || s.fill(n) }

func (s *stream) fill(n int) bool {
	if s.next >= s.end || s.failed() {
		return false
	}
	data := append((*s.buffer)[:0], s.data...)
	for len(data) < n && s.next < s.end && !s.failed() {
		before := len(data)
		s.chunk = s.next
		if s.block == nil {
			data = s.appendRaw(data, min(s.end-s.next, plainReadSize))
		} else {
			data = s.appendChunk(data)
		}
		s.chunkData = len(data) - before
	}
	s.data = slices.Grow(data, slack)
	*s.buffer = s.data
	return len(data) >= n
}

func (s *stream) appendRaw(dst []byte, size int64) []byte {
	if size > s.end-s.next {
		s.fail(malformed("a chunk runs past the end of its stream"))
		return dst
	}
	grown := slices.Grow(dst, int(size)+slack)[:len(dst)+int(size)]
	if n, err := s.file.ReadAt(grown[len(dst):], s.next); int64(n) < size {
		s.fail(codec.Truncated(err))
		return dst
	}
	s.next += size
	return grown
}

func (s *stream) appendChunk(dst []byte) []byte {
	if len(s.header) == 0 {
		s.header = append(s.headerBytes[:0], s.appendRaw(dst, chunkHeaderSize)[len(dst):]...)
	} else {
		s.next += chunkHeaderSize
	}
	if s.failed() {
		return dst
	}
	size, stored := int(s.header[0])>>1|int(s.header[1])<<7|int(s.header[2])<<15, s.header[0]&1 == 1
	if stored {
		return s.appendBody(dst, size)
	}
	packed := buffers.Get().(*[]byte)
	defer buffers.Put(packed)
	*packed = s.appendBody((*packed)[:0], size)
	if s.end-s.start >= int64(s.chunkSize/8) {
		return s.appendExpanded(dst, *packed)
	}
	plain := buffers.Get().(*[]byte) // A short stream does not keep room for a whole chunk: there may be thousands.
	defer buffers.Put(plain)
	*plain = s.appendExpanded((*plain)[:0], *packed)
	return append(dst, *plain...)
}

func (s *stream) appendExpanded(dst, packed []byte) []byte {
	dst = slices.Grow(dst, s.chunkSize+slack)
	n, err := s.block.Expand(dst[len(dst):len(dst)+s.chunkSize], packed)
	if err != nil {
		s.fail(malformed("%v", err))
		return dst
	}
	return dst[:len(dst)+n]
}

// appendBody appends a chunk as the file has it. The same read takes the next chunk's header.
func (s *stream) appendBody(dst []byte, size int) []byte {
	s.header = nil
	if int64(size+chunkHeaderSize) > s.end-s.next {
		return s.appendRaw(dst, int64(size))
	}
	grown := s.appendRaw(dst, int64(size+chunkHeaderSize))
	if s.failed() {
		return dst
	}
	s.header = append(s.headerBytes[:0], grown[len(dst)+size:]...)
	s.next -= chunkHeaderSize
	return grown[:len(dst)+size]
}

// take returns the next n bytes, which last until the stream is next used, and reports whether there were as many.
func (s *stream) take(n int) ([]byte, bool) {
	if !s.has(n) {
		s.fail(malformed("a stream ends too soon"))
		return nil, false
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken, true
}

func (s *stream) byte() byte {
	if b, ok := s.take(1); ok {
		return b[0]
	}
	return 0
}

// bigEndian reads a number of up to 8 bytes.
func (s *stream) bigEndian(size int) uint64 {
	if b, ok := s.take(size); ok {
		return binary.BigEndian.Uint64(b[:8]) >> (64 - 8*size)
	}
	return 0
}

func (s *stream) varint() uint64 {
	s.has(binary.MaxVarintLen64)
	value, n := binary.Uvarint(s.data)
	if n <= 0 {
		s.fail(malformed("a number is cut short or too long"))
		return 0
	}
	s.data = s.data[n:]
	return value
}

// positions are the numbers of an index entry, which the streams of a column and their decoders take in turn.
type positions struct {
	numbers []int64
	short   bool
}

func (p *positions) take() int64 {
	if len(p.numbers) == 0 {
		p.short = true
		return 0
	}
	n := p.numbers[0]
	p.numbers = p.numbers[1:]
	return n
}

// A seeker moves to the start of a row group.
type seeker interface{ seek(*positions) }

func (s *stream) seek(p *positions) {
	offset, within := s.start+p.take(), int64(0)
	if s.block != nil {
		within = p.take()
	}
	if offset == s.chunk && s.chunkData > 0 {
		s.data = (*s.buffer)[len(*s.buffer)-s.chunkData:]
	} else {
		s.next, s.header, s.data, s.chunkData = offset, nil, (*s.buffer)[:0], 0
	}
	s.take(int(min(within, maxChunkSize*8)))
}
