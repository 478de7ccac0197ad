// Package bytescan finds every place of a byte in a text, which is most of the work of cutting lines and fields.
package bytescan

import (
	"math/bits"
	"slices"
)

const blockSize = 64

// Append appends the offset of each b in text, which is shorter than 2 GiB.
func Append(offsets []int32, text string, b byte) []int32 {
	var masks [64]uint64
	done := 0
	for len(text)-done >= blockSize {
		blocks := min((len(text)-done)/blockSize, len(masks))
		match(masks[:blocks], text[done:], b)
		offsets = appendSetBits(offsets, masks[:blocks], int32(done))
		done += blocks * blockSize
	}
	for ; done < len(text); done++ {
		if text[done] == b {
			offsets = append(offsets, int32(done))
		}
	}
	return offsets
}

// appendSetBits writes offsets four at a time, wanted or not: a loop of exact length would mostly be mispredicted.
func appendSetBits(offsets []int32, masks []uint64, base int32) []int32 {
	n := len(offsets)
	offsets = slices.Grow(offsets, len(masks)*blockSize+4)
	offsets = offsets[:cap(offsets)]
	for _, mask := range masks {
		end := n + bits.OnesCount64(mask)
		for more := true; more; more = mask != 0 {
			four := offsets[n : n+4 : n+4]
			four[0], mask = base+int32(bits.TrailingZeros64(mask|1<<63)), mask&(mask-1)
			four[1], mask = base+int32(bits.TrailingZeros64(mask|1<<63)), mask&(mask-1)
			four[2], mask = base+int32(bits.TrailingZeros64(mask|1<<63)), mask&(mask-1)
			four[3], mask = base+int32(bits.TrailingZeros64(mask|1<<63)), mask&(mask-1)
			n += 4
		}
		n, base = end, base+blockSize
	}
	return offsets[:n]
}

// matchWords is match for any processor. It compares eight bytes at a time.
func matchWords(masks []uint64, text string, b byte) {
	const low = 0x7F7F7F7F7F7F7F7F
	clear(masks)
	for at := 0; at < len(masks)*blockSize; at += 8 {
		s := text[at : at+8]
		w := uint64(b)*0x0101010101010101 ^ (uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56)
		// The top bit of each zero byte is set, and the product gathers those bits in one byte.
		masks[at/blockSize] |= ^((w&low + low) | w | low) * 0x0002040810204081 >> 56 << (at % blockSize)
	}
}
