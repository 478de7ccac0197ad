package orc

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// maxDecimalBytes is the size of a varint of 128 bits.
const maxDecimalBytes = 19

// A decimalReader reads varints of unscaled values, each of which has a scale of its own.
type decimalReader struct {
	data        *stream
	scaleReader *runs[int64]
	narrows     bool // whether the file's type has values that the table's lacks
	scales      []int64
}

func (r *stripeReader) newDecimals(column *node, want types.T) *decimalReader {
	data := indexed(r, column, r.stream(column, dataStream))
	return &decimalReader{
		data: data, scaleReader: r.ints(column, secondaryStream, true),
		narrows: want.Precision-want.Scale < column.Precision-column.Scale,
	}
}

func (r *decimalReader) read(out *batch.Vector, count int) {
	r.readUnscaled(out.Decimals[:count])
	r.scales = resize(r.scales, out.Len)
	r.scaleReader.read(r.scales[:count])
	spread(out.Decimals, out.Nulls, count)
	spread(r.scales, out.Nulls, count)
	t := out.Type
	if !r.narrows && allEqual(r.scales, int64(t.Scale)) {
		return
	}
	var factors [19]int64 // Hive drops a value's trailing zeros, so most values that need work need a few put back.
	for i := range factors {
		factors[i] = int64(convert.Pow10(i).Lo)
	}
	for row, d := range out.Decimals {
		places := int64(t.Scale) - r.scales[row]
		if small := int64(int32(d.Lo)); d == convert.Int128(small) && uint64(places) <= 9 && !r.narrows {
			out.Decimals[row] = convert.Int128(small * factors[places])
			continue
		}
		const wildScale = 1000
		rescaled, fits := convert.Rescale(d, int(max(min(r.scales[row], wildScale), -wildScale)), t.Precision, t.Scale)
		if out.Decimals[row] = rescaled; !fits {
			out.SetNull(row)
		}
	}
}

func allEqual(values []int64, want int64) bool {
	var differences int64
	for _, value := range values {
		differences |= value ^ want
	}
	return differences == 0
}

func (r *decimalReader) readUnscaled(dst []batch.Int128) {
	for len(dst) > 0 && !r.data.failed() {
		r.data.has(maxDecimalBytes)
		n, size := readShortVarints(dst, r.data.data)
		dst, r.data.data = dst[n:], r.data.data[size:]
		if len(dst) > 0 {
			dst[0], dst = r.readLong(), dst[1:]
		}
	}
}

// readShortVarints reads values until one is longer than a word or data is nearly used up.
// It returns how many values and bytes it read.
func readShortVarints(dst []batch.Int128, data []byte) (n, size int) {
	const block, highBits = 64, 0x8080808080808080
	for n < len(dst) && size+block+8 <= len(data) {
		window := (*[block + 8]byte)(data[size:])
		var ends uint64 // a bit for each value's last byte, found first so that no value waits for the one before
		for at := 0; at < block; at += 8 {
			ends |= ^binary.LittleEndian.Uint64(window[at:]) & highBits * 0x0002040810204081 >> 56 << at
		}
		if ends == math.MaxUint64 && n+block <= len(dst) {
			for i, b := range window[:block] {
				dst[n+i] = convert.Int128(unzigzag(uint64(b)))
			}
			n, size = n+block, size+block
			continue
		}
		start := 0
		for ; ends != 0 && n < len(dst); ends &= ends - 1 {
			last := bits.TrailingZeros64(ends)
			if last-start >= 8 {
				break
			}
			word := binary.LittleEndian.Uint64(window[start&(block-1):]) & varintMasks[(last-start)&7]
			word = word&0x007F007F007F007F | word&0x7F007F007F007F00>>1
			word = word&0x00003FFF00003FFF | word&0x3FFF00003FFF0000>>2
			dst[n] = convert.Int128(unzigzag(word&0x0FFFFFFF | word>>32<<28))
			n, start = n+1, last+1
		}
		if size += start; start == 0 {
			break
		}
	}
	return n, size
}

// varintMasks keeps the first one to eight bytes of a word.
var varintMasks = [8]uint64{1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

func (r *decimalReader) readLong() batch.Int128 {
	var low, high uint64
	for shift := uint(0); shift < 7*maxDecimalBytes; shift += 7 {
		b := r.data.byte()
		part := uint64(b & 0x7F)
		low |= part << shift
		high |= part<<(shift-64) | part>>(64-shift) // A count that wraps around shifts everything out.
		if b < 0x80 {
			sign := -(low & 1)
			return batch.Int128{Lo: (low>>1 | high<<63) ^ sign, Hi: int64(high>>1 ^ sign)}
		}
	}
	r.data.fail(malformed("a decimal has more than 128 bits"))
	return batch.Int128{}
}
