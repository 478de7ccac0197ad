package text

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
)

const (
	bufferSize    = 256 << 10 // A batch's lines stay in the processor's cache while its columns are decoded.
	byteOrderMark = "\xEF\xBB\xBF"
)

// A lineReader cuts a stream into batches of lines.
type lineReader struct {
	in           io.ReadCloser
	skip, footer int    // how many lines to leave out at each end
	delimiter    []byte // nil for line ends
	limit        int64  // no line that starts here or later is read

	*lineBuffers
	offset  int64  // of pending in the stream
	pending []byte // read, and not yet given out
	given   string // what rows were cut from
	hasCR   bool   // whether pending may hold a carriage return
	atEnd   bool
}

type lineBuffers struct {
	buffer []byte
	rows   []string
	starts []int32 // of the rows in given
}

var bufferPool = sync.Pool{New: func() any { return &lineBuffers{buffer: make([]byte, bufferSize)} }}

func newLineReader(in io.ReadCloser) *lineReader {
	return &lineReader{in: in, limit: math.MaxInt64, lineBuffers: bufferPool.Get().(*lineBuffers)}
}

func (r *lineReader) close() error {
	if len(r.buffer) == bufferSize {
		bufferPool.Put(r.lineBuffers)
	}
	return r.in.Close()
}

// next puts at least one line in rows, or returns io.EOF.
func (r *lineReader) next() error {
	for r.offset < r.limit {
		if r.cutRows(); len(r.rows) > 0 {
			return nil
		}
		if r.atEnd {
			break
		}
		if err := r.fill(); err != nil {
			return err
		}
	}
	return io.EOF
}

// cutRows takes whole lines from pending, but for those that may be the footer.
func (r *lineReader) cutRows() {
	rows, starts, text := r.rows[:0], r.starts[:0], format.Lend(r.pending)
	at, limit, plain := 0, int(min(r.limit-r.offset, int64(len(text)))), r.delimiter == nil && !r.hasCR
	for len(rows)-r.footer < batch.MaxRows && at < limit {
		length, size := -1, 0
		if plain {
			length = strings.IndexByte(text[at:], '\n')
		}
		if size = length + 1; size == 0 {
			if length, size = r.measure(r.pending[at:]); size == 0 {
				break
			}
		}
		if r.skip > 0 {
			r.skip--
		} else {
			rows, starts = append(rows, text[at:at+length]), append(starts, int32(at))
		}
		at += size
	}
	n := max(len(rows)-r.footer, 0)
	if n < len(rows) {
		at = int(starts[n])
	}
	if n > 0 && r.offset == 0 && starts[0] == 0 && strings.HasPrefix(rows[0], byteOrderMark) {
		rows[0], starts[0] = rows[0][len(byteOrderMark):], int32(len(byteOrderMark))
	}
	r.rows, r.starts = rows[:n], starts[:n]
	r.given, r.pending, r.offset = text[:at], r.pending[at:], r.offset+int64(at)
}

// dropLastBlanks takes the blank lines that end the stream out of rows.
func (r *lineReader) dropLastBlanks() {
	for r.atEnd && len(r.rows) > 0 && strings.TrimSpace(r.rows[len(r.rows)-1]) == "" && len(bytes.TrimSpace(r.pending)) == 0 {
		r.rows = r.rows[:len(r.rows)-1]
	}
}

// offsetOf returns where one of the rows starts in the stream.
func (r *lineReader) offsetOf(row int) int64 {
	return r.offset - int64(len(r.given)) + int64(r.starts[row])
}

// measure returns the length of the first line of data, and its size with its end. The size is 0 if data may hold
// only a part of the line.
func (r *lineReader) measure(data []byte) (length, size int) {
	end := 1
	switch {
	case r.delimiter != nil:
		length, end = bytes.Index(data, r.delimiter), len(r.delimiter)
	case r.hasCR:
		length = indexLineEnd(data)
		if length >= 0 && data[length] == '\r' {
			if length+1 == len(data) && !r.atEnd {
				return 0, 0
			}
			if length+1 < len(data) && data[length+1] == '\n' {
				end++
			}
		}
	default:
		length = bytes.IndexByte(data, '\n')
	}
	switch {
	case length >= 0:
		return length, length + end
	case r.atEnd:
		return len(data), len(data)
	}
	return 0, 0
}

// indexLineEnd finds the first CR or LF. It looks a window at a time, since data may have only one of the two.
func indexLineEnd(data []byte) int {
	const window = 512
	for at := 0; at < len(data); at += window {
		part := data[at:min(at+window, len(data))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return at + cr
		}
		if lf >= 0 {
			return at + lf
		}
	}
	return -1
}

// fill reads more after pending, which it moves to the start of the buffer.
func (r *lineReader) fill() error {
	if len(r.pending) >= codec.MaxBlock {
		return codec.ErrTooLarge
	}
	size := copy(r.buffer, r.pending)
	if size > len(r.buffer)/2 && len(r.buffer) < codec.MaxBlock {
		r.buffer = slices.Grow(r.buffer, len(r.buffer))[:2*len(r.buffer)]
	}
	for size < len(r.buffer) && !r.atEnd {
		n, err := r.in.Read(r.buffer[size:])
		size += n
		if r.atEnd = errors.Is(err, io.EOF); err != nil && !r.atEnd {
			return err
		}
	}
	r.pending = r.buffer[:size]
	r.hasCR = bytes.IndexByte(r.pending, '\r') >= 0
	return nil
}

func (r *lineReader) validUTF8() bool { return r.delimiter == nil && utf8.ValidString(r.given) }
