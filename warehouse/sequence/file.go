// Package sequence reads and writes Hadoop's SequenceFiles, and Hive's RCFiles, which are built alike.
//
// A file is a header that ends in 16 random bytes, then entries. Some entries follow a sync point: -1 as a 32-bit
// number, and those bytes again. A split has the entries after the sync points that start in it.
package sequence

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/binio"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
)

const (
	sequenceMagic = "SEQ"
	rcMagic       = "RCF"
	rcKeyClass    = "org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer" // of an RCFile with a SequenceFile's header
	syncEscape    = "\xff\xff\xff\xff"
	syncSize      = 16
	splitSize     = 8 << 20

	versionWithCodec, versionWithMetadata = 5, 6
)

type header struct {
	columnar   bool // an RCFile
	valueClass string
	codec      *codec.Codec
	blocks     bool // whether many records are compressed together
	metadata   map[string]string
	sync       string // with its escape
	size       int64
}

// readHeader reads the header of an RCFile if columnar, and else of a SequenceFile.
func readHeader(file format.File, columnar bool) (h header, err error) {
	err = file.Inspect(func(c format.Content) error {
		in := binio.Open(c, file.Size)
		known := h.read(in)
		switch {
		case columnar && (!known || !h.columnar):
			return errors.New("it is not an RCFile")
		case !columnar && (!known || h.columnar):
			return errors.New("it is not a SequenceFile")
		}
		return in.Err
	})
	return h, err
}

func (h *header) read(in *binio.Reader) (known bool) {
	magic, version := strings.Clone(in.Take(3)), in.Byte()
	var compressed bool
	switch {
	case magic == rcMagic && version == 1:
		h.columnar, compressed = true, in.Byte() != 0
	case magic == sequenceMagic && (version == versionWithCodec || version == versionWithMetadata):
		h.columnar = in.Text() == rcKeyClass
		h.valueClass, compressed, h.blocks = strings.Clone(in.Text()), in.Byte() != 0, in.Byte() != 0
	default:
		return false
	}
	if compressed {
		var err error
		h.codec, err = codec.Named(in.Text())
		in.Fail(err)
	}
	h.metadata = map[string]string{}
	if version != versionWithCodec {
		for count := in.Int32(); count > 0 && in.Err == nil; count-- {
			name := strings.Clone(in.Text())
			h.metadata[name] = strings.Clone(in.Text())
		}
	}
	h.sync = syncEscape + in.Take(syncSize)
	h.size = in.Offset()
	return true
}

// splits cuts a file into parts, for each of which open makes a reader.
func (h header) splits(file format.File, size int64, open func(*entries) batch.Reader) []format.Split {
	return file.Ranges(h.size, size, func(c format.Content, from, to int64) (batch.Reader, error) {
		e := &entries{Reader: binio.Open(c, file.Size), header: h, limit: to}
		e.Skip(from)
		e.ended = from > h.size && !e.Find(h.sync, to)
		return open(e), e.Err
	})
}

// entries reads the entries of one split.
type entries struct {
	*binio.Reader
	header
	limit int64
	ended bool
	start int64 // of the last entry, or of the sync point before it
}

// next moves past any sync point, and reports whether an entry of the split follows. An entry starts with its size,
// which next returns, unless it is a block.
func (e *entries) next() (size int64, ok bool) {
	for e.start = e.Offset(); !e.ended && e.Left() > 0; {
		at := e.Offset()
		if size = e.Int32(); size != -1 {
			if e.blocks {
				e.Fail(errors.New("a block has no sync marker"))
			}
			return size, e.Err == nil
		}
		if e.Take(syncSize) != e.sync[len(syncEscape):] {
			e.Fail(errors.New("a sync marker is wrong"))
		}
		if e.ended = at >= e.limit; e.blocks && !e.ended && e.Left() > 0 {
			return 0, true
		}
	}
	return 0, false
}

// end returns the error that ends a reader.
func (e *entries) end() error { return cmp.Or(e.Err, io.EOF) }

// take appends the next size bytes to dst, decompressed if the file is compressed.
func (e *entries) take(dst []byte, size int64) []byte {
	data := e.Take(size)
	if e.codec == nil || data == "" {
		return append(dst, data...)
	}
	expanded, err := e.codec.Expand(dst, data)
	if err != nil {
		e.Fail(fmt.Errorf("damaged compressed data: %w", err))
		return dst
	}
	return expanded
}

// An output is a file being written.
type output struct {
	out     io.Writer
	codec   *codec.Codec
	sync    string
	pending []byte
	err     error
}

// startFile ends the header that has been begun, from the codec's name on. metadata is pairs of a name and a value.
func startFile(out io.Writer, begun []byte, compression *codec.Codec, metadata ...string) *output {
	o := &output{out: out, codec: compression, sync: rand.Text()[:syncSize], pending: begun}
	if compression != nil {
		o.pending = binio.AppendText(o.pending, compression.Class)
	}
	o.pending = binio.AppendInt32(o.pending, len(metadata)/2)
	for _, text := range metadata {
		o.pending = binio.AppendText(o.pending, text)
	}
	o.pending = append(o.pending, o.sync...)
	return o
}

func (o *output) addSync() { o.pending = append(append(o.pending, syncEscape...), o.sync...) }

// pack appends data to dst, compressed if the file is.
func (o *output) pack(dst, data []byte) []byte {
	if len(data) > codec.MaxBlock {
		o.err = codec.ErrTooLarge
	}
	if o.codec == nil || o.err != nil {
		return append(dst, data...)
	}
	dst, o.err = o.codec.Compress(dst, data)
	return dst
}

func (o *output) flush() error {
	if o.err == nil {
		_, o.err = o.out.Write(o.pending)
	}
	o.pending = o.pending[:0]
	return o.err
}
