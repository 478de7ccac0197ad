package orc

import (
	"encoding/binary"
	"math/bits"
)

func zigzag(i int64) uint64 { return uint64(i<<1 ^ i>>63) }

// repeats returns how many of the first values, up to the limit, are alike.
func repeats[E comparable](values []E, limit int) int {
	n := 1
	for n < min(len(values), limit) && values[n] == values[0] {
		n++
	}
	return n
}

// appendRuns encodes values as bytes and version 1 integers are: runs of one value, and lists of literals.
func appendRuns[E comparable](dst []byte, values []E, step []byte, appendValue func([]byte, E) []byte) []byte {
	for len(values) > 0 {
		n := repeats(values, maxByteRepeat)
		if n >= minRepeat {
			dst = appendValue(append(append(dst, byte(n-minRepeat)), step...), values[0])
		} else {
			for n = 1; n < min(len(values), maxLiterals) && repeats(values[n:], minRepeat) < minRepeat; {
				n++
			}
			dst = append(dst, byte(-n))
			for _, value := range values[:n] {
				dst = appendValue(dst, value)
			}
		}
		values = values[n:]
	}
	return dst
}

func appendByteRuns(dst, values []byte) []byte {
	return appendRuns(dst, values, nil, func(dst []byte, b byte) []byte { return append(dst, b) })
}

// An intEncoder writes either version of the integer encoding.
type intEncoder struct{ signed, version2 bool }

func (e intEncoder) bits(value int64) uint64 {
	if e.signed {
		return zigzag(value)
	}
	return uint64(value)
}

func (e intEncoder) append(dst []byte, values []int64) []byte {
	if !e.version2 {
		return appendRuns(dst, values, []byte{0}, func(dst []byte, value int64) []byte { return binary.AppendUvarint(dst, e.bits(value)) })
	}
	for len(values) > 0 {
		n := repeats(values, maxRun)
		if n >= longRepeat || n == len(values) && n >= minRepeat {
			dst = e.appendRepeat(dst, values[0], n)
		} else {
			n = beforeLongRepeat(values[:min(len(values), maxRun)])
			dst = e.appendVaried(dst, values[:n])
		}
		values = values[n:]
	}
	return dst
}

// longRepeat is the least repetition that is given a run of its own. The format allows three, but short runs are slow
// to read and save little once the stream is compressed.
const longRepeat = 24

func beforeLongRepeat(values []int64) int {
	start := 0
	for i, value := range values {
		if value != values[start] {
			start = i
		}
		if i-start+1 == longRepeat {
			return start
		}
	}
	return len(values)
}

func appendHeader(dst []byte, kind, code, length int) []byte {
	return append(dst, byte(kind<<6|code<<1|(length-1)>>8), byte(length-1))
}

func (e intEncoder) appendRepeat(dst []byte, value int64, n int) []byte {
	return append(binary.AppendUvarint(appendHeader(dst, deltaRun, 0, n), e.bits(value)), 0)
}

// A shape is what decides the encoding of a run.
type shape struct {
	min, max         int64
	minStep, maxStep int64 // from the second value on; they may have overflowed if the spread has
	spread           int   // the bits of max - min
}

func shapeOf(values []int64) shape {
	s := shape{min: values[0], max: values[0]}
	if len(values) > 1 {
		s.minStep, s.maxStep = values[1]-values[0], values[1]-values[0]
	}
	for i, value := range values[1:] {
		step := value - values[i]
		s.min, s.max, s.minStep, s.maxStep = min(s.min, value), max(s.max, value), min(s.minStep, step), max(s.maxStep, step)
	}
	s.spread = bits.Len64(uint64(s.max - s.min))
	return s
}

// alignedCode returns the code of a width that keeps values from straddling bytes, which a codec compresses better.
func alignedCode(width int) int {
	if width > 4 {
		return widthCode((width + 7) &^ 7)
	}
	return widthCode(1 << bits.Len(uint(max(width, 1)-1)))
}

func (e intEncoder) appendVaried(dst []byte, values []int64) []byte {
	s := shapeOf(values)
	width := bits.Len64(e.bits(s.min) | e.bits(s.max))
	if !e.signed && s.min < 0 {
		width = 64
	}
	const maxBase, fewValues = 1 << 55, 16
	switch {
	case len(values) < minRepeat || s.spread > 56:
	case s.minStep >= 0 || s.maxStep <= 0 && values[1] < values[0]: // The first step gives the sign of all.
		return e.appendDeltas(dst, values, s)
	case len(values) > fewValues && s.min > -maxBase && s.min < maxBase:
		code := alignedCode(s.spread)
		if s.spread > 8 && evenlySpread(values, s) { // No codec would gain on these, so pack them tightly.
			code = widthCode(s.spread)
		}
		if code < alignedCode(width) {
			return appendOffsets(dst, values, s.min, code)
		}
	}
	code := alignedCode(width)
	return pack(appendHeader(dst, directRun, code, len(values)), values, widths[code], e.bits)
}

// evenlySpread reports whether the values fill their range, and neither gather at its low end nor repeat.
func evenlySpread(values []int64, s shape) bool {
	var seen [4]uint64
	shift, high := s.spread-8, 0
	for _, value := range values {
		bucket := uint64(value-s.min) >> shift
		seen[bucket>>6&3] |= 1 << (bucket & 63)
		high += int(min(bucket>>6, 1))
	}
	buckets := bits.OnesCount64(seen[0]) + bits.OnesCount64(seen[1]) + bits.OnesCount64(seen[2]) + bits.OnesCount64(seen[3])
	return 3*high > len(values) && 5*buckets > len(values)
}

func (e intEncoder) appendDeltas(dst []byte, values []int64, s shape) []byte {
	code := 0
	if s.minStep != s.maxStep {
		code = alignedCode(max(2, bits.Len64(uint64(max(s.maxStep, -s.minStep))))) // The code of width 1 means 0 here.
	}
	dst = binary.AppendUvarint(appendHeader(dst, deltaRun, code, len(values)), e.bits(values[0]))
	dst = binary.AppendVarint(dst, values[1]-values[0])
	if code == 0 {
		return dst
	}
	previous := values[1]
	return pack(dst, values[2:], widths[code], func(value int64) uint64 {
		step := value - previous
		previous = value
		return uint64(max(step, -step))
	})
}

// appendOffsets writes a patched run that needs no patch. Readers demand one, so it has one that changes nothing.
func appendOffsets(dst []byte, values []int64, base int64, code int) []byte {
	magnitude := uint64(max(base, -base))
	size := bits.Len64(magnitude)/8 + 1
	if base < 0 {
		magnitude |= 1 << (8*size - 1)
	}
	dst = append(appendHeader(dst, patchedRun, code, len(values)), byte((size-1)<<5), 1)
	dst = binary.BigEndian.AppendUint64(dst, magnitude<<(64-8*size))[:len(dst)+size]
	return append(pack(dst, values, widths[code], func(value int64) uint64 { return uint64(value - base) }), 0)
}

// pack appends the low bits of a number for each value, from each byte's top bit down.
func pack(dst []byte, values []int64, width int, number func(int64) uint64) []byte {
	var word uint64
	free := 64
	for _, value := range values {
		n := number(value)
		if free -= width; free <= 0 {
			dst = binary.BigEndian.AppendUint64(dst, word|n>>-free)
			word, free = 0, free+64
		}
		word |= n << free
	}
	return binary.BigEndian.AppendUint64(dst, word)[:len(dst)+(64-free+7)/8]
}
