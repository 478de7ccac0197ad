package codec

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math/bits"
)

// The flags of an lzop header that change the layout.
const (
	lzopPlainAdler, lzopPackedAdler = 0x001, 0x002
	lzopPlainCRC, lzopPackedCRC     = 0x100, 0x200
	lzopExtraField, lzopFilter      = 0x040, 0x800
)

var errNotLzop = errors.New("not an lzop file of version 0.94 or later without filters")

// readLzopHeader returns the header's flags.
func readLzopHeader(in *bufio.Reader) (uint32, error) {
	const magic = "\x89LZO\x00\r\n\x1a\n"
	var header struct {
		Magic                   [len(magic)]byte
		Version, Library, Needs uint16
		Method, Level           uint8
		Flags, Mode             uint32
		Modified                uint64
		NameLength              uint8
	}
	if err := binary.Read(in, binary.BigEndian, &header); err != nil {
		return 0, Truncated(err)
	}
	if string(header.Magic[:]) != magic || header.Version < 0x0940 || header.Flags&(lzopExtraField|lzopFilter) != 0 {
		return 0, errNotLzop
	}
	_, err := in.Discard(int(header.NameLength) + 4) // The header ends in a checksum.
	return header.Flags, Truncated(err)
}

func newLzopReader(source io.Reader) (io.ReadCloser, error) {
	in := bufio.NewReader(source)
	flags, err := readLzopHeader(in)
	if err != nil {
		return nil, err
	}
	z := &lzopReader{in: in, flags: flags}
	return &pieceReader{next: z.next}, nil
}

type lzopReader struct {
	in                 *bufio.Reader
	flags              uint32
	sums, piece, plain []byte
}

// next reads a block: its two sizes, its checksums and its data, which is stored as it is if that is no larger.
func (z *lzopReader) next() ([]byte, error) {
	size, err := readSize(z.in)
	if err != nil {
		return nil, Truncated(err)
	}
	if size == 0 {
		return nil, io.EOF
	}
	packed, err := readSize(z.in)
	if err != nil {
		return nil, Truncated(err)
	}
	sums := z.flags & (lzopPlainAdler | lzopPlainCRC)
	if packed < size {
		sums |= z.flags & (lzopPackedAdler | lzopPackedCRC)
	}
	if z.sums, err = ReadN(z.sums[:0], z.in, int64(4*bits.OnesCount32(sums))); err != nil {
		return nil, err
	}
	if z.piece, err = ReadN(z.piece[:0], z.in, packed); err != nil {
		return nil, err
	}
	data := z.piece
	if packed < size {
		z.plain = room(z.plain, z.piece, size)
		n, err := LZO.Expand(z.plain, z.piece)
		if err != nil {
			return nil, Truncated(err)
		}
		data = z.plain[:n]
	}
	if int64(len(data)) != size || !z.checksumHolds(data) {
		return nil, errors.New("an lzop block does not match its size or checksum")
	}
	return data, nil
}

func (z *lzopReader) checksumHolds(data []byte) bool {
	switch {
	case z.flags&lzopPlainAdler != 0:
		return binary.BigEndian.Uint32(z.sums) == adler32.Checksum(data)
	case z.flags&lzopPlainCRC != 0:
		return binary.BigEndian.Uint32(z.sums) == crc32.ChecksumIEEE(data)
	}
	return true
}
