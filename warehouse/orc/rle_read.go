package orc

import (
	"encoding/binary"
	"math/bits"
)

const (
	minRepeat     = 3
	maxByteRepeat = 127 + minRepeat
	maxLiterals   = 128 // of bytes, and of integers in version 1
	maxRun        = 512 // of integers in version 2
	// mostPerByte is the most values that one byte of any stream stands for: a run of bytes of booleans.
	mostPerByte = 8 * maxByteRepeat / 2
)

// The kinds of run of version 2, in the top two bits of a run's first byte.
const (
	shortRepeatRun = iota
	directRun
	patchedRun
	deltaRun
)

// widths has the bits of a packed value for each of their 5-bit codes.
var widths = [32]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64}

// widthCode returns the code of the least width that holds the bits.
func widthCode(bits int) int {
	code := max(min(bits, 24)-1, 0)
	for code < len(widths)-1 && widths[code] < bits {
		code++
	}
	return code
}

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

func fill[E any](s []E, value E) {
	for i := range s {
		s[i] = value
	}
}

// runs gives the values of an encoding that is decoded a whole run at a time.
type runs[E any] struct {
	in      *stream
	decode  func(dst *[maxRun]E) int // returns the run's length, which is at least 1
	run     [maxRun]E
	pending []E
}

func (r *runs[E]) read(dst []E) {
	for {
		n := copy(dst, r.pending)
		dst, r.pending = dst[n:], r.pending[n:]
		for len(dst) >= maxRun && !r.in.failed() {
			dst = dst[r.decode((*[maxRun]E)(dst)):]
		}
		if len(dst) == 0 || r.in.failed() {
			return
		}
		r.pending = r.run[:r.decode(&r.run)]
	}
}

func (r *runs[E]) seek(p *positions) {
	r.in.seek(p)
	r.pending = nil
	// A writer may have held more than a run when it noted the position.
	for skip := p.take(); skip > 0 && !r.in.failed(); {
		length := int64(r.decode(&r.run))
		r.pending = r.run[min(skip, length):length]
		skip -= length
	}
}

func newByteReader(in *stream) *runs[byte] {
	return &runs[byte]{in: in, decode: func(dst *[maxRun]byte) int {
		header := int(int8(in.byte()))
		if header >= 0 {
			fill(dst[:header+minRepeat], in.byte())
			return header + minRepeat
		}
		literals, _ := in.take(-header)
		copy(dst[:], literals)
		return -header
	}}
}

// A bitReader gives booleans, which are packed from each byte's top bit down.
type bitReader struct {
	bytes   *runs[byte]
	packed  []byte
	current byte
	left    int // bits of current
}

var bitsOfByte = func() (table [256][8]bool) {
	for b := range table {
		for i := range table[b] {
			table[b][i] = b<<i&0x80 != 0
		}
	}
	return table
}()

func (r *bitReader) read(dst []bool) { r.readFlipped(dst, 0) }

// readFlipped gives the bits that differ from those of flip, and counts them.
func (r *bitReader) readFlipped(dst []bool, flip byte) (count int) {
	n := copy(dst, bitsOfByte[r.current^flip][8-r.left:])
	count, dst, r.left = countTrue(dst[:n]), dst[n:], r.left-n
	r.packed = resize(r.packed, (len(dst)+7)/8)
	r.bytes.read(r.packed)
	whole := len(dst) / 8
	for i, b := range r.packed[:whole] {
		*(*[8]bool)(dst[8*i:]) = bitsOfByte[b^flip]
		count += bits.OnesCount8(b ^ flip)
	}
	if dst = dst[8*whole:]; len(dst) > 0 {
		r.current = r.packed[whole]
		r.left = 8 - copy(dst, bitsOfByte[r.current^flip][:])
	}
	return count + countTrue(dst)
}

func (r *bitReader) seek(p *positions) {
	r.bytes.seek(p)
	r.left = 0
	var skipped [8]bool
	r.read(skipped[:min(p.take(), 8)])
}

// resize returns a slice of n elements, whatever their values, in s's memory if it can.
func resize[E any](s []E, n int) []E {
	if cap(s) < n {
		return make([]E, n)
	}
	return s[:n]
}

// An intDecoder decodes the runs of either version of the integer encoding.
type intDecoder struct {
	*stream
	signed bool
}

func newIntReader(in *stream, signed, version2 bool) *runs[int64] {
	d := intDecoder{in, signed}
	if version2 {
		return &runs[int64]{in: in, decode: d.decodeV2}
	}
	return &runs[int64]{in: in, decode: d.decodeV1}
}

func (d intDecoder) value(u uint64) int64 {
	if d.signed {
		return unzigzag(u)
	}
	return int64(u)
}

func (d intDecoder) decodeV1(dst *[maxRun]int64) int {
	header := int(int8(d.byte()))
	if header >= 0 {
		step := int64(int8(d.byte()))
		fillSteps(dst[:header+minRepeat], d.value(d.varint()), step)
		return header + minRepeat
	}
	for i := range -header {
		dst[i] = d.value(d.varint())
	}
	return -header
}

func fillSteps(dst []int64, value, step int64) {
	for i := range dst {
		dst[i] = value
		value += step
	}
}

func (d intDecoder) decodeV2(dst *[maxRun]int64) int {
	if !d.has(2) {
		d.take(2)
		return 1
	}
	header, second := int(d.data[0]), int(d.data[1])
	if header>>6 == shortRepeatRun {
		d.data = d.data[1:]
		// A run has at most ten values, and writing them all is quicker than a loop of unknown length.
		v := d.value(d.bigEndian(header>>3 + 1))
		*(*[10]int64)(dst[:]) = [10]int64{v, v, v, v, v, v, v, v, v, v}
		return header&7 + minRepeat
	}
	d.data = d.data[2:]
	code, run := header>>1&31, dst[:(header&1)<<8+second+1]
	switch header >> 6 {
	case directRun:
		d.unpack(run, widths[code])
		if d.signed {
			for i, u := range run {
				run[i] = unzigzag(uint64(u))
			}
		}
	case patchedRun:
		d.decodePatched(run, widths[code])
	default:
		d.decodeDeltas(run, code)
	}
	return len(run)
}

// decodeDeltas reads a value, a signed step, and the sizes of the other steps unless all are alike.
func (d intDecoder) decodeDeltas(run []int64, code int) {
	value := d.value(d.varint())
	step := unzigzag(d.varint())
	if code == 0 || len(run) <= 2 {
		fillSteps(run, value, step)
		return
	}
	run[0], run[1] = value, value+step
	d.unpack(run[2:], widths[code])
	value += step
	sign := step>>63 | 1
	for i, size := range run[2:] {
		value += sign * size
		run[2+i] = value
	}
}

// decodePatched reads a base, offsets from it, and a list that gives the high bits of the few that need more.
func (d intDecoder) decodePatched(run []int64, width int) {
	header := int(d.bigEndian(2))
	baseSize, patchWidth, gapWidth := header>>13+1, widths[header>>8&31], header>>5&7+1
	base, sign := int64(d.bigEndian(baseSize)), int64(1)<<(8*baseSize-1)
	if base&sign != 0 {
		base = -(base &^ sign)
	}
	d.unpack(run, width)
	var list [31]int64
	patches := list[:header&31]
	d.unpack(patches, widths[widthCode(patchWidth+gapWidth)])
	at := uint64(0)
	for _, patch := range patches {
		if at += uint64(patch) >> patchWidth; at >= uint64(len(run)) {
			d.fail(malformed("a patch lies outside its run"))
			return
		}
		run[at] |= patch & (1<<patchWidth - 1) << width
	}
	for i := range run {
		run[i] += base
	}
}

// unpack reads unsigned values of a width, packed from each byte's top bit down.
func (s *stream) unpack(dst []int64, width int) {
	data, ok := s.take((len(dst)*width + 7) / 8)
	if !ok {
		return
	}
	data = data[:len(data)+slack]
	w, shift, bit := uint(width)&63, uint(64-width)&63, uint(0)
	mask := uint64(1)<<w - 1
	load := func() uint64 { return binary.BigEndian.Uint64(data[bit>>3:bit>>3+8]) << (bit & 7) }
	var word uint64
	next := func() int64 {
		word = bits.RotateLeft64(word, int(w))
		return int64(word & mask)
	}
	for ; width <= 8 && len(dst) >= 8; dst, bit = dst[8:], bit+8*w {
		word = load()
		dst[0], dst[1], dst[2], dst[3], dst[4], dst[5], dst[6], dst[7] = next(), next(), next(), next(), next(), next(), next(), next()
	}
	for ; width <= 16 && len(dst) >= 4; dst, bit = dst[4:], bit+4*w {
		word = load()
		dst[0], dst[1], dst[2], dst[3] = next(), next(), next(), next()
	}
	for ; width <= 32 && len(dst) >= 2; dst, bit = dst[2:], bit+2*w {
		word = load()
		dst[0], dst[1] = next(), next()
	}
	for i := range dst { // Every width above 32 is whole bytes, so a value never spans two words.
		dst[i] = int64(load() >> shift)
		bit += uint(width)
	}
}
