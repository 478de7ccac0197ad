package parquet

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/s2"

	"github.com/skepdb/skep/warehouse/codec"
)

// The Parquet library lacks the two codecs that have Hadoop's framing.
func init() {
	snappy, _ := compress.GetCodec(compress.Codecs.Snappy) // It has that one.
	compress.RegisterCodec(compress.Codecs.Snappy, lenientCodec{snappy})
	compress.RegisterCodec(compress.Codecs.Lz4, hadoopCodec{block: codec.LZ4})
	compress.RegisterCodec(compress.Codecs.Lzo, hadoopCodec{block: codec.LZO})
}

// A lenientCodec takes no bytes for no bytes, as Java's writer has them in a page of only NULLs.
type lenientCodec struct{ compress.Codec }

func (c lenientCodec) Decode(dst, src []byte) []byte {
	if len(src) == 0 {
		return dst[:0]
	}
	return c.Codec.Decode(dst, src)
}

// EncodeLevel compresses about as Java's Snappy does. The library's own choice takes twice the time.
func (lenientCodec) EncodeLevel(dst, src []byte, _ int) []byte {
	return s2.EncodeSnappy(dst[:cap(dst)], src)
}

// A hadoopCodec only decodes.
type hadoopCodec struct {
	compress.Codec
	block codec.Block
}

// Decode fills dst, which has the page's size. Old C++ writers put no frames around LZ4.
func (c hadoopCodec) Decode(dst, src []byte) []byte {
	if c.expandFrames(dst, src) {
		return dst
	}
	n, err := c.block.Expand(dst, src)
	if err != nil {
		panic(err) // the library's way to fail
	}
	return dst[:n]
}

// expandFrames reads frames of an expanded size, then blocks, each after its own size, until that is reached.
func (c hadoopCodec) expandFrames(dst, src []byte) bool {
	size := func() int {
		if len(src) < 4 {
			return -1
		}
		n := int(binary.BigEndian.Uint32(src))
		src = src[4:]
		return n
	}
	for len(dst) > 0 {
		frame := size()
		if frame <= 0 || frame > len(dst) {
			return false
		}
		for frame > 0 {
			block := size()
			if block <= 0 || block > len(src) {
				return false
			}
			n, err := c.block.Expand(dst[:frame], src[:block])
			if err != nil {
				return false
			}
			dst, src, frame = dst[n:], src[block:], frame-n
		}
	}
	return true
}
