package codec

import (
	"encoding/binary"
	"io"
	"slices"
)

// Hadoop frames snappy, LZ4 and LZO alike. A frame is its size, then compressed pieces, each after its own size,
// until they add up. The sizes are 32 bits, big-endian.
const (
	frameSize = 128 << 10 // Hadoop's decompressors hold 256 KiB.
	maxPiece  = 64 << 20
)

// A pieceReader is a stream made of the pieces that next returns.
type pieceReader struct {
	next func() ([]byte, error)
	rest []byte
}

func (r *pieceReader) Read(p []byte) (n int, err error) {
	for len(r.rest) == 0 {
		if r.rest, err = r.next(); err != nil {
			return 0, err
		}
	}
	n = copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *pieceReader) Close() error { return nil }

func readSize(r io.Reader) (int64, error) {
	var size [4]byte
	_, err := io.ReadFull(r, size[:])
	return int64(binary.BigEndian.Uint32(size[:])), err
}

// room returns a buffer for the expansion of a piece. No algorithm here shrinks data more than 256 times.
func room(buffer, piece []byte, stated int64) []byte {
	n := int(min(stated, maxPiece, 256*int64(len(piece))))
	return slices.Grow(buffer[:0], n)[:n]
}

func framedReader(block Block) func(io.Reader) (io.ReadCloser, error) {
	return func(in io.Reader) (io.ReadCloser, error) {
		var left int64
		var piece, plain []byte
		return &pieceReader{next: func() (_ []byte, err error) {
			for left == 0 {
				if left, err = readSize(in); err != nil {
					return nil, err
				}
			}
			size, err := readSize(in)
			if err != nil {
				return nil, Truncated(err)
			}
			if piece, err = ReadN(piece[:0], in, size); err != nil {
				return nil, err
			}
			plain = room(plain, piece, left)
			n, err := block.Expand(plain, piece)
			if err != nil {
				return nil, Truncated(err)
			}
			left -= int64(n)
			return plain[:n], nil
		}}, nil
	}
}

type frameWriter struct {
	out   io.Writer
	block Block
	frame []byte
}

func framedWriter(block Block) func(io.Writer) (io.WriteCloser, error) {
	return func(out io.Writer) (io.WriteCloser, error) { return &frameWriter{out: out, block: block}, nil }
}

func (w *frameWriter) Write(p []byte) (int, error) {
	for piece := range slices.Chunk(p, frameSize) {
		frame, err := w.block.Compress(append(w.frame[:0], make([]byte, 8)...), piece)
		if err != nil {
			return 0, err
		}
		w.frame = frame
		binary.BigEndian.PutUint32(frame, uint32(len(piece)))
		binary.BigEndian.PutUint32(frame[4:], uint32(len(frame)-8))
		if _, err := w.out.Write(frame); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// Close gives an empty stream the one empty frame that Hadoop gives it.
func (w *frameWriter) Close() (err error) {
	if w.frame == nil {
		_, err = w.out.Write(make([]byte, 4))
	}
	return err
}
