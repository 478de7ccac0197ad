// Package bucket computes the hash by which Hive assigns a row to a bucket.
package bucket

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// Hash returns the hash of a row's columns under a table's bucketing_version.
// Version 2 is built on Murmur3; any other is version 1, which is built on Java's hashCode.
func Hash(version int, columns []*batch.Vector, row int) int32 {
	var h int32
	for _, column := range columns {
		h = 31*h + hashValue(version, column, row)
	}
	return h
}

// Number returns which of count buckets holds a row with the hash.
func Number(hash int32, count int) int { return int(hash&math.MaxInt32) % count }

func hashValue(version int, v *batch.Vector, row int) int32 {
	var h int32
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
	case kind == types.KindArray:
		for i := v.Spans[row].Start; i < v.Spans[row].End(); i++ {
			h = 31*h + hashValue(version, v.Children[0], i)
		}
	case kind == types.KindMap:
		for i := v.Spans[row].Start; i < v.Spans[row].End(); i++ {
			// Hive hashes a map's values by version 1 in both versions.
			h += hashValue(version, v.Children[0], i) ^ hashValue(1, v.Children[1], i)
		}
	case kind == types.KindStruct:
		h = Hash(version, v.Children, row)
	case kind == types.KindUnion:
		h = hashValue(version, v.Children[v.Ints[row]], row)
	case version == 2:
		h = murmurPrimitive(v, row)
	default:
		h = javaPrimitive(v, row)
	}
	return h
}

func javaPrimitive(v *batch.Vector, row int) int32 {
	switch v.Type.Kind {
	case types.KindBoolean:
		if v.Bools[row] {
			return 1
		}
		return 0
	case types.KindBigInt:
		return fold(v.Ints[row])
	case types.KindFloat:
		return floatBits(v.Floats[row])
	case types.KindDouble:
		return fold(doubleBits(v.Floats[row]))
	case types.KindString:
		return polynomial(0, v.Strings[row])
	case types.KindChar, types.KindVarchar, types.KindBinary:
		return polynomial(1, v.Strings[row])
	case types.KindDecimal:
		return hashBigDecimal(convert.TrimZeros(v.Decimals[row], v.Type.Scale))
	case types.KindTimestamp:
		return fold(convert.RebaseSeconds(v.Times[row].Seconds, convert.ProlepticToHybrid)<<30 | v.Times[row].Nanos)
	case types.KindTimestampTZ:
		return fold(v.Times[row].Seconds) + 51*int32(v.Times[row].Nanos)
	case types.KindIntervalDayTime:
		seconds, nanos := v.Times[row].Seconds, v.Times[row].Nanos
		if seconds < 0 && nanos > 0 { // Hive gives both parts one sign.
			seconds, nanos = seconds+1, nanos-1e9
		}
		return (17*37+fold(seconds))*37 + int32(nanos)
	default:
		return int32(v.Ints[row])
	}
}

func murmurPrimitive(v *batch.Vector, row int) int32 {
	var scratch [24]byte
	data := scratch[:0]
	switch v.Type.Kind {
	case types.KindBoolean, types.KindTinyInt:
		return javaPrimitive(v, row)
	case types.KindString, types.KindChar, types.KindVarchar, types.KindBinary:
		return murmur3(v.Strings[row])
	case types.KindSmallInt:
		data = binary.BigEndian.AppendUint16(data, uint16(v.Ints[row]))
	case types.KindBigInt:
		data = binary.BigEndian.AppendUint64(data, uint64(v.Ints[row]))
	case types.KindFloat: // Hive converts the bits to a float again.
		data = binary.BigEndian.AppendUint32(data, math.Float32bits(float32(floatBits(v.Floats[row]))))
	case types.KindDouble:
		data = binary.BigEndian.AppendUint64(data, math.Float64bits(float64(doubleBits(v.Floats[row]))))
	case types.KindDecimal:
		unscaled, _ := convert.TrimZeros(v.Decimals[row], v.Type.Scale)
		data = convert.AppendInt128Bytes(data, unscaled)
	case types.KindTimestamp, types.KindTimestampTZ:
		data = appendTimestamp(data, v.Times[row])
	default:
		data = binary.BigEndian.AppendUint32(data, uint32(javaPrimitive(v, row)))
	}
	return murmur3(data)
}

func fold(n int64) int32 { return int32(n>>32 ^ n) }

// floatBits and doubleBits give every NaN the same bits, as Java does.
func floatBits(f float64) int32 {
	if math.IsNaN(f) {
		return 0x7fc00000
	}
	return int32(math.Float32bits(float32(f)))
}

func doubleBits(f float64) int64 {
	if math.IsNaN(f) {
		return 0x7ff8 << 48
	}
	return int64(math.Float64bits(f))
}

func polynomial(h int32, s string) int32 {
	for i := range len(s) {
		h = 31*h + int32(int8(s[i]))
	}
	return h
}

func hashBigDecimal(unscaled batch.Int128, scale int) int32 {
	magnitude := convert.Abs(unscaled)
	var h int32
	for _, word := range [...]int32{int32(magnitude.Hi >> 32), int32(magnitude.Hi), int32(magnitude.Lo >> 32), int32(magnitude.Lo)} {
		h = 31*h + word
	}
	if unscaled.Hi < 0 {
		h = -h
	}
	return 31*h + int32(scale)
}

// appendTimestamp adds a time in the form of Hive's TimestampWritable.
func appendTimestamp(dst []byte, t batch.Time) []byte {
	var reversed int64
	for digit, nanos := 0, t.Nanos; digit < 9; digit, nanos = digit+1, nanos/10 {
		reversed = reversed*10 + nanos%10
	}
	wide := t.Seconds < 0 || t.Seconds > math.MaxInt32
	if !wide && reversed == 0 {
		return binary.BigEndian.AppendUint32(dst, uint32(t.Seconds))
	}
	dst = binary.BigEndian.AppendUint32(dst, uint32(t.Seconds)|1<<31)
	if !wide {
		return appendVLong(dst, reversed)
	}
	return appendVLong(appendVLong(dst, ^reversed), t.Seconds>>31)
}

// appendVLong adds n in Hadoop's variable-length form.
func appendVLong(dst []byte, n int64) []byte {
	if n >= -112 && n <= 127 {
		return append(dst, byte(n))
	}
	marker := -112
	if n < 0 {
		n, marker = ^n, -120
	}
	size := (bits.Len64(uint64(n)) + 7) / 8
	dst = append(dst, byte(marker-size))
	for i := size - 1; i >= 0; i-- {
		dst = append(dst, byte(n>>(8*i)))
	}
	return dst
}

// murmur3 is 32-bit Murmur3 with Hive's seed and Hive's slip: the last bytes are read as signed.
func murmur3[S string | []byte](data S) int32 {
	scramble := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	h, size := uint32(104729), uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		k := uint32(data[0]) | uint32(data[1])<<8 | uint32(data[2])<<16 | uint32(data[3])<<24
		h = bits.RotateLeft32(h^scramble(k), 13)*5 + 0xe6546b64
	}
	var tail uint32
	for i := range len(data) {
		tail ^= uint32(int8(data[i])) << (8 * i)
	}
	h ^= scramble(tail) ^ size
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int32(h ^ h>>16)
}
