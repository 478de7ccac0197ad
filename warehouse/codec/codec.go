// Package codec holds Hadoop's compression codecs, as text files, SequenceFiles and RCFiles use them.
package codec

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// MaxBlock is the most bytes that one record or compressed block of any format may hold.
const MaxBlock = 1 << 30

// ErrTooLarge is the refusal of a record or block of more than MaxBlock bytes.
var ErrTooLarge = errors.New("a record or block is larger than 1 GiB")

// A Codec is one of Hadoop's compression formats.
type Codec struct {
	Class     string
	Extension string
	// NewReader decompresses a stream.
	NewReader func(io.Reader) (io.ReadCloser, error)
	// NewWriter compresses a stream, which closing it ends. It is nil for a codec that is only read.
	NewWriter func(io.Writer) (io.WriteCloser, error)

	readers, writers sync.Pool // Their tables cost more than a small stream does.
}

const hadoop = "org.apache.hadoop.io.compress."

var codecs = []*Codec{
	newCodec(hadoop+"DefaultCodec", ".deflate", zlib.NewReader, newZlibWriter),
	newCodec(hadoop+"DeflateCodec", ".deflate", zlib.NewReader, newZlibWriter),
	newCodec(hadoop+"GzipCodec", ".gz",
		func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
		func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }),
	newCodec(hadoop+"BZip2Codec", ".bz2",
		func(r io.Reader) (io.ReadCloser, error) { return bzip2.NewReader(r, nil) },
		func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) }),
	newCodec(hadoop+"ZStandardCodec", ".zst", newZstdReader, newZstdWriter),
	newCodec(hadoop+"SnappyCodec", ".snappy", framedReader(Snappy), framedWriter(Snappy)),
	newCodec(hadoop+"Lz4Codec", ".lz4", framedReader(LZ4), framedWriter(LZ4)),
	newCodec("com.hadoop.compression.lzo.LzoCodec", ".lzo_deflate", framedReader(LZO), nil),
	newCodec("com.hadoop.compression.lzo.LzopCodec", ".lzo", newLzopReader, nil),
}

func newCodec(class, extension string, newReader func(io.Reader) (io.ReadCloser, error), newWriter func(io.Writer) (io.WriteCloser, error)) *Codec {
	return &Codec{Class: class, Extension: extension, NewReader: newReader, NewWriter: newWriter}
}

func newZlibWriter(w io.Writer) (io.WriteCloser, error) { return zlib.NewWriter(w), nil }

// A zstdReader decodes on the calling goroutine, so it has nothing to release.
type zstdReader struct{ *zstd.Decoder }

func (zstdReader) Close() error { return nil }

func newZstdReader(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	return zstdReader{decoder}, err
}

func newZstdWriter(w io.Writer) (io.WriteCloser, error) {
	return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
}

// OfFile returns the codec that a file's extension names, or nil.
func OfFile(path string) *Codec {
	for _, c := range codecs {
		if strings.HasSuffix(path, c.Extension) {
			return c
		}
	}
	return nil
}

// Named returns the codec of a Java class.
func Named(class string) (*Codec, error) {
	i := slices.IndexFunc(codecs, func(c *Codec) bool { return c.Class == class })
	if i < 0 {
		return nil, hiveerr.Unsupported("The compression codec %s", class)
	}
	return codecs[i], nil
}

// ForOutput returns the codec that the settings choose for written files, or nil for none.
func ForOutput(values settings.Values) (*Codec, error) {
	if !settings.CompressOutput.Get(values) {
		return nil, nil
	}
	c, err := Named(strings.TrimSpace(cmp.Or(settings.OutputCodec.Get(values), settings.OldOutputCodec.Get(values), codecs[0].Class)))
	if err == nil && c.NewWriter == nil {
		return nil, hiveerr.Unsupported("Writing with the compression codec %s", c.Class)
	}
	return c, err
}

// Expand appends the content of a whole compressed stream to dst.
func (c *Codec) Expand(dst []byte, stream string) (_ []byte, err error) {
	r, _ := c.readers.Get().(io.ReadCloser)
	switch in := strings.NewReader(stream); used := r.(type) {
	case zlib.Resetter:
		err = used.Reset(in, nil)
	case interface{ Reset(io.Reader) error }:
		err = used.Reset(in)
	default:
		r, err = c.NewReader(in)
	}
	if err != nil {
		return nil, Truncated(err)
	}
	defer c.readers.Put(r)
	out := bytes.NewBuffer(dst)
	n, err := out.ReadFrom(io.LimitReader(r, MaxBlock+1))
	if n > MaxBlock {
		err = ErrTooLarge
	}
	return out.Bytes(), err
}

// Compress appends data to dst as a whole compressed stream.
func (c *Codec) Compress(dst, data []byte) (_ []byte, err error) {
	out := bytes.NewBuffer(dst)
	w, _ := c.writers.Get().(io.WriteCloser)
	if used, ok := w.(interface{ Reset(io.Writer) }); ok {
		used.Reset(out)
	} else if w, err = c.NewWriter(out); err != nil {
		return nil, err
	}
	defer c.writers.Put(w)
	_, err = w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// ReadN appends the next n bytes of r to dst. It allocates as the bytes arrive, so a false n costs little.
func ReadN(dst []byte, r io.Reader, n int64) ([]byte, error) {
	if n < 0 || n > MaxBlock {
		return nil, ErrTooLarge
	}
	for n > 0 {
		step := int(min(n, int64(max(len(dst), cap(dst)-len(dst), 1<<16))))
		dst = slices.Grow(dst, step)[:len(dst)+step]
		if _, err := io.ReadFull(r, dst[len(dst)-step:]); err != nil {
			return nil, Truncated(err)
		}
		n -= int64(step)
	}
	return dst, nil
}

// Truncated turns the end of a stream into an error, for a place where more must follow.
func Truncated(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
