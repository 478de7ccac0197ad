package avro

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/ulikunitz/xz"

	"github.com/skepdb/skep/warehouse/codec"
)

// A blockCodec appends the plain or the compressed form of a block to dst.
type blockCodec struct {
	expand   func(dst []byte, block string) ([]byte, error)
	compress func(dst, block []byte) ([]byte, error)
}

var (
	rawDeflate = &codec.Codec{Class: "deflate", NewReader: func(r io.Reader) (io.ReadCloser, error) { return flate.NewReader(r), nil }}
	xzStream   = &codec.Codec{
		Class: "xz",
		NewReader: func(r io.Reader) (io.ReadCloser, error) {
			stream, err := xz.NewReader(r)
			return io.NopCloser(stream), err
		},
		NewWriter: func(w io.Writer) (io.WriteCloser, error) { return xz.WriterConfig{DictCap: blockSize}.NewWriter(w) },
	}
)

var codecs = map[string]blockCodec{
	"null": {
		func(dst []byte, block string) ([]byte, error) { return append(dst, block...), nil },
		func(dst, block []byte) ([]byte, error) { return append(dst, block...), nil },
	},
	"deflate":   {rawDeflate.Expand, codec.Deflate.Compress},
	"snappy":    {expandSnappy, compressSnappy},
	"bzip2":     {codec.OfFile(".bz2").Expand, codec.OfFile(".bz2").Compress},
	"xz":        {xzStream.Expand, xzStream.Compress},
	"zstandard": {codec.OfFile(".zst").Expand, codec.Zstd.Compress},
}

// A snappy block ends in the checksum of its plain form.
func compressSnappy(dst, block []byte) ([]byte, error) {
	dst, err := codec.Snappy.Compress(dst, block)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(block)), err
}

func expandSnappy(dst []byte, block string) ([]byte, error) {
	const mostGrowth = 32 // Snappy copies at most 64 bytes for three.
	packed := []byte(block[:max(len(block)-crc32.Size, 0)])
	size, err := s2.DecodedLen(packed)
	if err != nil || size > min(codec.MaxBlock, mostGrowth*len(packed)) {
		return nil, errors.New("a snappy block states a wrong size")
	}
	grown := slices.Grow(dst, size)[:len(dst)+size]
	if _, err := codec.Snappy.Expand(grown[len(dst):], packed); err != nil {
		return nil, err
	}
	if string(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(grown[len(dst):]))) != block[len(packed):] {
		return nil, errors.New("a snappy block does not match its checksum")
	}
	return grown, nil
}
