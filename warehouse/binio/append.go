package binio

import (
	"encoding/binary"
	"math/bits"
)

// AppendVLong appends what Reader.VLong reads.
func AppendVLong(dst []byte, n int64) []byte {
	if n >= positiveBase && n <= 127 {
		return append(dst, byte(n))
	}
	base := positiveBase
	if n < 0 {
		base, n = negativeBase, ^n
	}
	size := (bits.Len64(uint64(n)) + 7) / 8
	dst = append(dst, byte(base-size))
	return binary.BigEndian.AppendUint64(dst, uint64(n)<<(64-8*size))[:len(dst)+size]
}

// AppendInt32 appends what Reader.Int32 reads.
func AppendInt32(dst []byte, n int) []byte { return binary.BigEndian.AppendUint32(dst, uint32(n)) }

// AppendText appends what Reader.Text reads.
func AppendText[S string | []byte](dst []byte, s S) []byte {
	return append(AppendVLong(dst, int64(len(s))), s...)
}

// AppendBytes appends what Reader.Bytes reads.
func AppendBytes[S string | []byte](dst []byte, s S) []byte {
	return append(binary.AppendVarint(dst, int64(len(s))), s...)
}

// AppendBool appends a byte of 1 or 0.
func AppendBool(dst []byte, b bool) []byte {
	if b {
		return append(dst, 1)
	}
	return append(dst, 0)
}
