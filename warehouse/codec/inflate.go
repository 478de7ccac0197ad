package codec

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"
	"sync"
)

// Scans of ORC spend more time on DEFLATE (RFC 1951) than on anything else. This decoder has a whole piece and all its
// output in memory, so it needs no window and can load and copy words. It takes about half the time of a streaming one.

const (
	tableBits   = 11
	tableSize   = 1 << tableBits
	longestCode = 15
	mostSymbols = 288
)

// An entry is what the next bits stand for. Its low six bits count them, and the next two count its literals, which
// fill the other bytes. Without literals it has a count of extra bits in the second byte, flags, and a value in the
// high half. The zero entry is a code longer than the table's, or none.
type entry uint32

const (
	oneLiteral  entry = 1 << 6
	anyLiterals entry = 3 << 6
	endFlag     entry = 1 << 14
	invalidFlag entry = 1 << 15
)

func (e entry) length() uint   { return uint(e) & 63 }
func (e entry) literals() uint { return uint(e) >> 6 & 3 }
func (e entry) extra() uint    { return uint(e) >> 8 & 63 }

// value adds the extra bits, with which the word starts, to a length or a distance.
func (e entry) value(word uint64) int { return int(e>>16) + int(word&(1<<e.extra()-1)) }

// A huffman decodes a canonical prefix code.
type huffman struct {
	table  [tableSize]entry
	counts [longestCode + 1]int
	sorted [mostSymbols]entry
}

var errDeflate = errors.New("invalid DEFLATE data")

// build makes the code in which each symbol has a length, and reports whether the lengths leave room for all.
func (h *huffman) build(lengths []byte, meanings []entry) bool {
	h.counts = [longestCode + 1]int{}
	for _, length := range lengths {
		h.counts[length]++
	}
	var starts [longestCode + 2]int
	for length, room := 1, 1; length <= longestCode; length++ {
		if room = 2*room - h.counts[length]; room < 0 {
			return false
		}
		starts[length+1] = starts[length] + h.counts[length]
	}
	for symbol, length := range lengths {
		if length > 0 {
			h.sorted[starts[length]] = meanings[symbol] | entry(length)
			starts[length]++
		}
	}
	h.table[0] = 0
	code, rest := uint16(0), h.sorted[:]
	for length := 1; length <= tableBits; length++ {
		copy(h.table[1<<(length-1):1<<length], h.table[:])
		for _, e := range rest[:h.counts[length]] {
			h.table[bits.Reverse16(code)>>(16-length)] = e
			code++
		}
		code, rest = code<<1, rest[h.counts[length]:]
	}
	return true
}

// joinLiterals has an entry give all the literals, up to three, whose codes its bits hold.
func (h *huffman) joinLiterals() {
	for i := uint(tableSize - 1); i < tableSize; i-- { // The entries below i still have one symbol.
		e := h.table[i]
		for e&anyLiterals != 0 && e&anyLiterals != anyLiterals {
			next := h.table[i>>e.length()%tableSize]
			if next&anyLiterals == 0 || e.length()+next.length() > tableBits {
				break
			}
			e += next&0xFF + next>>8<<(8*e.literals()+8)
		}
		h.table[i] = e
	}
}

// find decodes a bit at a time the codes that the table lacks.
func (h *huffman) find(word uint64) entry {
	if e := h.table[word%tableSize]; e != 0 {
		return e
	}
	rank, skipped := 0, 0
	for _, count := range h.counts[1:] {
		if rank, word = rank<<1|int(word&1), word>>1; rank < count {
			return h.sorted[skipped+rank]
		}
		rank, skipped = rank-count, skipped+count
	}
	return invalidFlag
}

var literalMeanings, distanceMeanings = func() (literals [mostSymbols]entry, distances [32]entry) {
	for b := range entry(256) {
		literals[b] = b<<8 | oneLiteral
	}
	literals[256], literals[285], literals[286], literals[287] = endFlag, 258<<16, invalidFlag, invalidFlag
	ranges := func(meanings []entry, base, perWidth entry) {
		for i := range meanings {
			extra := max(entry(i)/perWidth, 1) - 1
			meanings[i], base = base<<16|extra<<8, base+1<<extra
		}
	}
	ranges(literals[257:285], 3, 4)
	ranges(distances[:30], 1, 2)
	distances[30], distances[31] = invalidFlag, invalidFlag
	return literals, distances
}()

type inflater struct {
	literals, distances huffman
	src                 []byte
	bit                 uint // the place in src
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

func inflate(dst, src []byte) (size int, err error) {
	f := inflaters.Get().(*inflater)
	defer func() { f.src = nil; inflaters.Put(f) }()
	f.src, f.bit = src, 0
	const stored, fixed, dynamic = 0, 1, 2
	for last := false; !last && err == nil; {
		last = f.take(1) == 1
		switch kind := f.take(2); {
		case kind == stored:
			size, err = f.copyStored(dst, size)
		case kind == fixed && f.useFixedCodes(), kind == dynamic && f.readCodes():
			size, err = f.decode(dst, size)
		default:
			err = errDeflate
		}
		if f.bit > 8*uint(len(src)) {
			err = io.ErrUnexpectedEOF
		}
	}
	return size, err
}

// peek returns at least 57 bits from a place on. Zeros follow the end of src.
func peek(src []byte, bit uint) uint64 {
	if at := bit >> 3; at+8 <= uint(len(src)) {
		return binary.LittleEndian.Uint64(src[at:]) >> (bit & 7)
	}
	var last [8]byte
	copy(last[:], src[min(bit>>3, uint(len(src))):])
	return binary.LittleEndian.Uint64(last[:]) >> (bit & 7)
}

func (f *inflater) take(n uint) int {
	value := peek(f.src, f.bit) & (1<<n - 1)
	f.bit += n
	return int(value)
}

func (f *inflater) copyStored(dst []byte, out int) (int, error) {
	f.bit = (f.bit + 7) &^ 7
	size, inverse := f.take(16), f.take(16)
	start := int(f.bit / 8)
	switch f.bit += 8 * uint(size); {
	case size^inverse != 0xFFFF || start+size > len(f.src):
		return 0, errDeflate
	case size > len(dst)-out:
		return 0, errOverflow
	}
	return out + copy(dst[out:], f.src[start:start+size]), nil
}

func (f *inflater) useFixedCodes() bool {
	var lengths []byte
	for _, run := range [][2]int{{144, 8}, {112, 9}, {24, 7}, {8, 8}, {len(distanceMeanings), 5}} {
		for range run[0] {
			lengths = append(lengths, byte(run[1]))
		}
	}
	return f.useCodes(lengths, mostSymbols)
}

func (f *inflater) useCodes(lengths []byte, literals int) bool {
	if !f.literals.build(lengths[:literals], literalMeanings[:]) {
		return false
	}
	if slices.ContainsFunc(lengths[:256], func(length byte) bool { return length > 0 && 2*length <= tableBits }) {
		f.literals.joinLiterals()
	}
	return f.distances.build(lengths[literals:], distanceMeanings[:])
}

// readCodes reads the lengths of a block's codes, which are themselves written in a code.
func (f *inflater) readCodes() bool {
	literals, distances := f.take(5)+257, f.take(5)+1
	var first [19]byte
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:f.take(4)+4] {
		first[symbol] = byte(f.take(3))
	}
	if !f.literals.build(first[:], literalMeanings[:]) {
		return false
	}
	lengths := make([]byte, 0, 512)
	for len(lengths) < literals+distances {
		e := f.literals.table[peek(f.src, f.bit)%tableSize]
		length, times := byte(e>>8), 1
		switch f.bit += e.length(); {
		case e == 0, length == 16 && len(lengths) == 0:
			return false
		case length == 16:
			length, times = lengths[len(lengths)-1], 3+f.take(2)
		case length == 17:
			length, times = 0, 3+f.take(3)
		case length == 18:
			length, times = 0, 11+f.take(7)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	return len(lengths) == literals+distances && f.useCodes(lengths, literals)
}

// decode writes one block from a place in dst on, and returns where it ends.
func (f *inflater) decode(dst []byte, out int) (int, error) {
	for {
		out = f.decodeCommon(dst, out)
		word := peek(f.src, f.bit)
		e := f.literals.find(word)
		word, f.bit = word>>e.length(), f.bit+e.length()
		switch {
		case int(e.literals()) > len(dst)-out:
			return 0, errOverflow
		case e&anyLiterals != 0:
			literals := [...]byte{byte(e >> 8), byte(e >> 16), byte(e >> 24)}
			out += copy(dst[out:], literals[:e.literals()])
			continue
		case e&endFlag != 0:
			return out, nil
		case e&invalidFlag != 0:
			return 0, errDeflate
		}
		end := out + e.value(word)
		word, f.bit = word>>e.extra(), f.bit+e.extra()
		e = f.distances.find(word)
		from := out - e.value(word>>e.length())
		switch f.bit += e.length() + e.extra(); {
		case e&invalidFlag != 0 || from < 0:
			return 0, errDeflate
		case end > len(dst):
			return 0, errOverflow
		}
		for out < end {
			out += copy(dst[out:end], dst[from:out])
		}
	}
}

// decodeCommon decodes until a symbol needs more than a few moves of words, or either end is near. It calls nothing,
// so its state stays in registers. What it writes past a symbol is overwritten.
func (f *inflater) decodeCommon(dst []byte, out int) int {
	const shortMatch, longestBase = 32, 27 // That base and its extra bits make at most 30.
	word, bit := peek(f.src, f.bit), f.bit
	for out+shortMatch <= len(dst) && bit>>3+8 <= uint(len(f.src)) {
		// The last word has the bits of one more look-up, which therefore need not wait for the next word.
		e := f.literals.table[word%tableSize]
		word = binary.LittleEndian.Uint64(f.src[bit>>3:bit>>3+8]) >> (bit & 7) >> e.length()
		if e&anyLiterals != 0 {
			binary.LittleEndian.PutUint32(dst[out:out+4], bits.RotateLeft32(uint32(e), -8))
			out, bit = out+int(e.literals()), bit+e.length()
			continue
		}
		if e>>16-1 >= longestBase {
			break
		}
		length := e.value(word)
		word >>= e.extra()
		d := f.distances.table[word%tableSize]
		word >>= d.length()
		from := out - d.value(word)
		if from == out || from < 0 { // Only the entry of a valid distance has a value.
			break
		}
		word, bit = word>>d.extra(), bit+e.length()+e.extra()+d.length()+d.extra()
		to, earlier := (*[shortMatch]byte)(dst[out:out+shortMatch]), (*[shortMatch]byte)(dst[from:from+shortMatch])
		if out-from < length {
			for i := range to[:length] {
				to[i] = earlier[i]
			}
		} else if *(*[16]byte)(to[:]) = *(*[16]byte)(earlier[:]); length > 16 {
			*(*[16]byte)(to[16:]) = *(*[16]byte)(earlier[16:])
		}
		out += length
	}
	f.bit = bit
	return out
}
