// Package codec holds Hadoop's compression codecs, as text files, SequenceFiles and RCFiles use them.
package codec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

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
}

const hadoop = "org.apache.hadoop.io.compress."

var codecs = []*Codec{
	{hadoop + "DefaultCodec", ".deflate", zlib.NewReader, newZlibWriter},
	{hadoop + "DeflateCodec", ".deflate", zlib.NewReader, newZlibWriter},
	{
		hadoop + "GzipCodec", ".gz",
		func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
		func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	},
	{
		hadoop + "BZip2Codec", ".bz2",
		func(r io.Reader) (io.ReadCloser, error) { return bzip2.NewReader(r, nil) },
		func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) },
	},
	{
		hadoop + "ZStandardCodec", ".zst", newZstdReader,
		func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) },
	},
	{hadoop + "SnappyCodec", ".snappy", framedReader(Snappy), framedWriter(Snappy)},
	{hadoop + "Lz4Codec", ".lz4", framedReader(LZ4), framedWriter(LZ4)},
	{"com.hadoop.compression.lzo.LzoCodec", ".lzo_deflate", framedReader(LZO), nil},
	{"com.hadoop.compression.lzo.LzopCodec", ".lzo", newLzopReader, nil},
}

func newZlibWriter(w io.Writer) (io.WriteCloser, error) { return zlib.NewWriter(w), nil }

func newZstdReader(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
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
func (c *Codec) Expand(dst []byte, stream string) ([]byte, error) {
	r, err := c.NewReader(strings.NewReader(stream))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Class, err)
	}
	out := bytes.NewBuffer(dst)
	n, err := out.ReadFrom(io.LimitReader(r, MaxBlock+1))
	if n > MaxBlock {
		err = ErrTooLarge
	}
	return out.Bytes(), errors.Join(err, r.Close())
}

// Compress appends data to dst as a whole compressed stream.
func (c *Codec) Compress(dst, data []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	w, err := c.NewWriter(out)
	if err != nil {
		return nil, err
	}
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
