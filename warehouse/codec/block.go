package codec

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// A Block is an algorithm for pieces whose greatest size the reader knows. It is safe for concurrent use.
type Block struct {
	// Expand decompresses src into dst and returns the size of the result, which must fit.
	Expand func(dst, src []byte) (int, error)
	// Compress appends the compressed src to dst. It is nil for an algorithm that is only read.
	Compress func(dst, src []byte) ([]byte, error)
}

// The algorithms, each without any frame but its own.
var (
	Deflate = Block{inflate, deflater(2)}
	// Huffman is Deflate that seeks no repeats. On noise it does as well, and is much quicker to write and to read.
	Huffman = Block{inflate, deflater(flate.HuffmanOnly)}
	Snappy  = Block{expandSnappy, compressSnappy}
	LZ4     = Block{func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) }, compressLZ4}
	LZO     = Block{Expand: func(dst, src []byte) (int, error) { return lzo.Decompress(src, dst) }}
	Zstd    = Block{expandZstd, compressZstd}
)

var errOverflow = errors.New("a compressed block holds more than its stated size")

func deflater(level int) func(dst, src []byte) ([]byte, error) {
	writers := sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, level) // Only a bad level fails.
		return w
	}}
	return func(dst, src []byte) ([]byte, error) {
		w := writers.Get().(*flate.Writer)
		defer writers.Put(w)
		out := bytes.NewBuffer(dst)
		w.Reset(out)
		_, err := w.Write(src)
		err = errors.Join(err, w.Close())
		return out.Bytes(), err
	}
}

func expandSnappy(dst, src []byte) (int, error) {
	if n, err := s2.DecodedLen(src); err == nil && n > len(dst) {
		return 0, errOverflow
	}
	out, err := s2.Decode(dst, src)
	return len(out), err
}

func compressSnappy(dst, src []byte) ([]byte, error) {
	dst = slices.Grow(dst, s2.MaxEncodedLen(len(src)))
	return dst[:len(dst)+len(s2.EncodeSnappy(dst[len(dst):cap(dst)], src))], nil
}

func compressLZ4(dst, src []byte) ([]byte, error) {
	dst = slices.Grow(dst, lz4.CompressBlockBound(len(src)))
	n, err := lz4.CompressBlock(src, dst[len(dst):cap(dst)], nil)
	return dst[:len(dst)+n], err
}

var (
	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	})
	zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
	})
)

func expandZstd(dst, src []byte) (int, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	out, err := decoder.DecodeAll(src, dst[:0:len(dst)])
	if len(out) > len(dst) {
		return 0, errOverflow
	}
	return copy(dst, out), err
}

func compressZstd(dst, src []byte) ([]byte, error) {
	encoder, err := zstdEncoder()
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(src, dst), nil
}
