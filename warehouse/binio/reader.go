// Package binio reads and writes the numbers and strings of which Hadoop's and Avro's encodings are made.
package binio

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
)

// A Reader takes values from a string or a file. After its first fault, which stays in Err, it gives zero values.
// The strings that it takes from a file last until it is next used.
type Reader struct {
	Rest string // what is in memory and not yet taken
	Err  error

	file       io.ReaderAt
	next, size int64 // where Rest ends in the file, and where the file does
	buffer     []byte
}

const readSize = 64 << 10

// Open returns a reader of a file of the size.
func Open(file io.ReaderAt, size int64) *Reader { return &Reader{file: file, size: size} }

// Fail notes a fault, unless there has been one.
func (r *Reader) Fail(err error) {
	if r.Err == nil && err != nil {
		r.Err, r.Rest, r.next = err, "", r.size
	}
}

// Left returns how many bytes remain.
func (r *Reader) Left() int64 { return r.size - r.Offset() }

// Offset returns the reader's place in its file.
func (r *Reader) Offset() int64 { return r.next - int64(len(r.Rest)) }

// Skip moves past n bytes without reading them.
func (r *Reader) Skip(n int64) {
	switch {
	case n < 0 || n > r.Left():
		r.Fail(io.ErrUnexpectedEOF)
	case n <= int64(len(r.Rest)):
		r.Rest = r.Rest[n:]
	default:
		r.next, r.Rest = r.Offset()+n, ""
	}
}

// Take returns the next n bytes.
func (r *Reader) Take(n int64) (taken string) {
	if uint64(n) <= uint64(len(r.Rest)) || r.load(n) {
		taken, r.Rest = r.Rest[:n], r.Rest[n:]
	}
	return taken
}

// load puts at least n bytes in Rest, or fails.
func (r *Reader) load(n int64) bool {
	switch {
	case n < 0 || n > r.Left():
		r.Fail(io.ErrUnexpectedEOF)
	case n > codec.MaxBlock:
		r.Fail(codec.ErrTooLarge)
	default:
		kept, size := len(r.Rest), int(min(max(n, readSize), r.Left()))
		r.buffer = slices.Grow(append(r.buffer[:0], r.Rest...), size-kept)[:size]
		read, err := r.file.ReadAt(r.buffer[kept:], r.next)
		if r.Rest, r.next = format.Lend(r.buffer), r.next+int64(read); read < size-kept {
			r.Fail(codec.Truncated(err))
		}
	}
	return r.Err == nil
}

// Find moves to the next place that holds the marker, and reports whether there is one before the limit.
func (r *Reader) Find(marker string, limit int64) bool {
	for r.Offset() < limit && r.Left() >= int64(len(marker)) && r.load(int64(len(marker))) {
		if at := strings.Index(r.Rest, marker); at >= 0 {
			r.Rest = r.Rest[at:]
			return r.Offset() < limit
		}
		r.Rest = r.Rest[len(r.Rest)-len(marker)+1:]
	}
	return false
}

// Byte returns the next byte.
func (r *Reader) Byte() byte {
	if len(r.Rest) == 0 && !r.load(1) {
		return 0
	}
	b := r.Rest[0]
	r.Rest = r.Rest[1:]
	return b
}

// BigEndian returns an unsigned number of up to 8 bytes.
func (r *Reader) BigEndian(size int64) (n uint64) {
	for _, b := range []byte(r.Take(size)) {
		n = n<<8 | uint64(b)
	}
	return n
}

// Int32 returns one of Java's ints.
func (r *Reader) Int32() int64 { return int64(int32(r.BigEndian(4))) }

// Hadoop's numbers from -112 to 127 are one byte. The first byte of any other gives its sign and size.
const positiveBase, negativeBase = -112, -120

// VLong returns a number in Hadoop's encoding of variable length.
func (r *Reader) VLong() int64 {
	switch first := int64(int8(r.Byte())); {
	case first >= positiveBase:
		return first
	case first >= negativeBase:
		return int64(r.BigEndian(positiveBase - first))
	default:
		return ^int64(r.BigEndian(negativeBase - first))
	}
}

// Text returns the bytes that follow their count as a VLong.
func (r *Reader) Text() string { return r.Take(r.VLong()) }

// Varint returns a number in Avro's zigzag encoding.
func (r *Reader) Varint() int64 {
	var u uint64
	for shift := 0; shift < 7*binary.MaxVarintLen64; shift += 7 {
		b := r.Byte()
		if u |= uint64(b&0x7F) << shift; b < 0x80 {
			return int64(u>>1) ^ -int64(u&1)
		}
	}
	r.Fail(errors.New("a number has more than 64 bits"))
	return 0
}

// Bytes returns the bytes that follow their count as a Varint.
func (r *Reader) Bytes() string { return r.Take(r.Varint()) }
