package listener

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
)

const frameHeaderSize = 4

var errMessageTooLarge = fmt.Errorf("the request is over the limit of %d bytes", MaxMessageBytes)

// replies lends buffers to connections for the length of a reply, so that an idle one holds no memory.
var replies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// A transport reads requests of a bounded size, and sends each reply in one write and one frame.
type transport struct {
	in     *bufio.Reader
	budget int // bytes that the current request may still take

	out    io.Writer
	framed bool
	layer  auth.Layer
	reply  *bytes.Buffer // starts with room for a frame's header
}

func newFramedTransport(p *peer, layer auth.Layer) *transport {
	return &transport{in: bufio.NewReader(&frameReader{in: p.in, layer: layer}), out: p, framed: true, layer: layer}
}

// protocol returns the protocol that the next request is in.
func (t *transport) protocol() (thrift.TProtocol, error) {
	first, err := t.in.Peek(1)
	if err != nil {
		return nil, err
	}
	limits := &thrift.TConfiguration{MaxMessageSize: MaxMessageBytes, MaxContainerSize: maxContainerSize}
	if first[0] == thrift.COMPACT_PROTOCOL_ID {
		return thrift.NewTCompactProtocolConf(t, limits), nil
	}
	return thrift.NewTBinaryProtocolConf(t, limits), nil
}

func (t *transport) Read(b []byte) (int, error) {
	if len(b) > t.budget {
		return 0, errMessageTooLarge
	}
	n, err := t.in.Read(b)
	t.budget -= n
	return n, err
}

func (t *transport) ReadByte() (byte, error) {
	if t.budget == 0 {
		return 0, errMessageTooLarge
	}
	t.budget--
	return t.in.ReadByte()
}

func (t *transport) RemainingBytes() uint64 { return uint64(t.budget) }

func (t *transport) buffer() *bytes.Buffer {
	if t.reply == nil {
		t.reply = replies.Get().(*bytes.Buffer)
		t.reply.Write(make([]byte, frameHeaderSize))
	}
	return t.reply
}

func (t *transport) Write(b []byte) (int, error)       { return t.buffer().Write(b) }
func (t *transport) WriteByte(b byte) error            { return t.buffer().WriteByte(b) }
func (t *transport) WriteString(s string) (int, error) { return t.buffer().WriteString(s) }

func (t *transport) discardReply() {
	t.buffer().Reset()
	replies.Put(t.reply)
	t.reply = nil
}

func (t *transport) Flush(context.Context) (err error) {
	defer t.discardReply()
	message := t.buffer().Bytes()
	if t.layer != nil {
		wrapped := replies.Get().(*bytes.Buffer)
		defer replies.Put(wrapped)
		wrapped.Grow(len(message) + bytes.MinRead) // A layer adds less than that.
		header := wrapped.AvailableBuffer()[:frameHeaderSize]
		if message, err = t.layer.Wrap(header, message[frameHeaderSize:]); err != nil {
			return err
		}
	}
	binary.BigEndian.PutUint32(message, uint32(len(message)-frameHeaderSize))
	if !t.framed {
		message = message[frameHeaderSize:]
	}
	_, err = t.out.Write(message)
	return err
}

func (t *transport) Open() error  { return nil }
func (t *transport) IsOpen() bool { return true }
func (t *transport) Close() error { return nil }

// A frameReader joins the contents of frames into one stream.
type frameReader struct {
	in    io.Reader
	layer auth.Layer
	frame io.Reader // what is left of the current frame
}

func (f *frameReader) Read(b []byte) (int, error) {
	for {
		if f.frame != nil {
			if n, err := f.frame.Read(b); n > 0 || err != io.EOF {
				return n, err
			}
		}
		if err := f.next(); err != nil {
			return 0, err
		}
	}
}

func (f *frameReader) next() error {
	var header [frameHeaderSize]byte
	if _, err := io.ReadFull(f.in, header[:]); err != nil {
		return err
	}
	size := int64(binary.BigEndian.Uint32(header[:]))
	f.frame = io.LimitReader(f.in, size)
	if f.layer == nil {
		return nil // The request's budget bounds it, and the refusal can then name the call.
	}
	if size > MaxMessageBytes {
		return errMessageTooLarge
	}
	wrapped, err := io.ReadAll(f.frame)
	if err != nil {
		return err
	}
	content, err := f.layer.Unwrap(wrapped)
	f.frame = bytes.NewReader(content)
	return err
}
