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
	values, t := out.Decimals[:count], out.Type
	r.readUnscaled(values)
	r.scales = resize(r.scales, count)
	r.scaleReader.read(r.scales)
	done := 0
	if !r.narrows {
		done = restoreZeros(values, r.scales, int64(t.Scale))
	}
	spread(out.Decimals, out.Nulls, count)
	for row, rest := out.Len-1, r.scales[done:]; len(rest) > 0; row-- {
		if out.IsNull(row) {
			continue
		}
		const wildScale = 1000
		rescaled, fits := convert.Rescale(out.Decimals[row], int(max(min(rest[len(rest)-1], wildScale), -wildScale)), t.Precision, t.Scale)
		if out.Decimals[row], rest = rescaled, rest[:len(rest)-1]; !fits {
			out.SetNull(row)
		}
	}
}

var smallPowersOfTen = [8]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// restoreZeros puts back the trailing zeros that Hive drops, until a value needs more work. It returns how many it did.
func restoreZeros(values []batch.Int128, scales []int64, scale int64) int {
	const limit = 1 << 39 // leaves room for any of the powers
	var differences int64
	for _, own := range scales {
		differences |= own ^ scale
	}
	for i := 0; differences != 0 && i < len(values); i++ {
		d, places := &values[i], uint64(scale-scales[i])
		if d.Hi == int64(d.Lo)>>63 && d.Lo+limit < 2*limit && places < uint64(len(smallPowersOfTen)) {
			d.Lo *= uint64(smallPowersOfTen[places])
		} else if places != 0 {
			return i
		}
	}
	return len(values)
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

// A varintWindow is a block of bytes in which values are found at once, and a word of those that follow.
type varintWindow [varintBlock + 8]byte

const (
	varintBlock = 64
	highBits    = 0x8080808080808080
)

// readShortVarints reads values until one is longer than a word or data is nearly used up.
// It returns how many values and bytes it read.
func readShortVarints(dst []batch.Int128, data []byte) (n, size int) {
	for n < len(dst) && size+len(varintWindow{}) <= len(data) {
		window := (*varintWindow)(data[size:])
		ends := window.ends()
		if ends == 0 {
			break
		}
		values := dst[n:min(n+bits.OnesCount64(ends), len(dst))]
		n, size = n+len(values), size+window.read(values, ends)
	}
	return n, size
}

// ends has a bit for the last byte of each value before the first long one. With it no value waits for the one before.
func (w *varintWindow) ends() uint64 {
	var continued uint64
	for at := varintBlock - 8; at >= 0; at -= 8 {
		continued = continued<<8 | binary.LittleEndian.Uint64(w[at:at+8])&highBits*0x0002040810204081>>56
	}
	long := continued & (continued >> 1)
	long &= long >> 2
	long &= long >> 4
	return ^continued & (long&-long - 1)
}

// read returns how many bytes the values take.
func (w *varintWindow) read(values []batch.Int128, ends uint64) (size int) {
	if ends == math.MaxUint64 {
		for i, b := range w[:len(values)] {
			values[i] = convert.Int128(unzigzag(uint64(b)))
		}
		return len(values)
	}
	for i := range values {
		size &= varintBlock - 1
		word := binary.LittleEndian.Uint64(w[size : size+8])
		stops := ^word & highBits
		word &= (stops ^ (stops - 1)) &^ highBits
		word -= word & 0x7F007F007F007F00 >> 1
		word -= word & 0x3FFF00003FFF0000 >> 2 * 3
		values[i] = convert.Int128(unzigzag(uint64(uint32(word)) | word>>32<<28))
		size, ends = bits.TrailingZeros64(ends|1<<63)+1, ends&(ends-1)
	}
	return size
}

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
