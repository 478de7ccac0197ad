package orc

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A bloomFilter tells that a value is not in a row group.
type bloomFilter struct {
	hashes int32
	bits   []byte
}

const maxBloomHashes = 64

// hasBloomHash reports whether Skep makes and uses bloom filters of a kind: those that all readers hash alike.
func hasBloomHash(kind types.Kind) bool {
	return kind >= types.KindTinyInt && kind <= types.KindBigInt || kind == types.KindString || kind == types.KindVarchar
}

func newBloomFilter(entries int64, falsePositives float64) *bloomFilter {
	words := int(-float64(entries)*math.Log(falsePositives)/(math.Ln2*math.Ln2))/64 + 1
	hashes := math.Round(float64(64*words) / float64(entries) * math.Ln2)
	return &bloomFilter{hashes: int32(max(1, min(hashes, maxBloomHashes))), bits: make([]byte, 8*words)}
}

func (f *bloomFilter) bit(hash uint64, round int32) (index int, mask byte) {
	combined := int32(hash) + round*int32(hash>>32)
	position := int(combined^combined>>31) % (8 * len(f.bits))
	return position / 8, 1 << (position % 8)
}

func (f *bloomFilter) add(hash uint64) {
	for round := range f.hashes {
		index, mask := f.bit(hash, round+1)
		f.bits[index] |= mask
	}
}

func (f *bloomFilter) mayHold(hash uint64) bool {
	for round := range f.hashes {
		if index, mask := f.bit(hash, round+1); f.bits[index]&mask == 0 {
			return false
		}
	}
	return true
}

// bloomTest returns a test of whether a group may meet the condition, or nil if no filter can tell.
// The filters of other writers than Java's are not used, since some releases hashed wrongly.
func (r *stripeReader) bloomTest(c condition) func(group int64) bool {
	if c.Op != format.In || !r.byJava || !hasBloomHash(c.column.Kind) {
		return nil
	}
	filters := r.groupEntries(c.column.id, bloomStream)
	if filters == nil {
		return nil
	}
	return func(group int64) bool {
		var filter bloomFilter
		for id, f := range filters[group].fields(&r.fault) {
			switch id {
			case bloomHashes:
				filter.hashes = int32(min(f.number, maxBloomHashes))
			case bloomBits:
				filter.bits = f.bytes
			}
		}
		for row := range c.Values.Len {
			if len(filter.bits) == 0 || filter.mayHold(bloomHash(c.Values, row)) {
				return true
			}
		}
		return false
	}
}

func bloomHash(v *batch.Vector, row int) uint64 {
	if v.Type.IsText() {
		return murmur64(v.Strings[row])
	}
	key := ^v.Ints[row] + v.Ints[row]<<21 // Thomas Wang's hash, with Java's signed shifts.
	key = (key ^ key>>24) * 265
	key = (key ^ key>>14) * 21
	key ^= key >> 28
	return uint64(key + key<<31)
}

// murmur64 is the variant of MurmurHash3 that ORC has: one of the two lanes of the 128-bit hash.
func murmur64(s string) uint64 {
	mix := func(part string) uint64 {
		var word [8]byte
		copy(word[:], part)
		return bits.RotateLeft64(binary.LittleEndian.Uint64(word[:])*0x87C37B91114253D5, 31) * 0x4CF5AD432745937F
	}
	hash, rest := uint64(104729), s
	for ; len(rest) >= 8; rest = rest[8:] {
		hash = bits.RotateLeft64(hash^mix(rest), 27)*5 + 0x52DCE729
	}
	hash ^= mix(rest) ^ uint64(len(s))
	hash = (hash ^ hash>>33) * 0xFF51AFD7ED558CCD
	hash = (hash ^ hash>>33) * 0xC4CEB9FE1A85EC53
	return hash ^ hash>>33
}
