package orc

import (
	"encoding/binary"
	"iter"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. ORC's are few and flat enough to be read and built in place.
type message []byte

// A field is a number, or the bytes of a string or message.
type field struct {
	number uint64
	bytes  message
}

// fields yields the fields in order. It stops at damage, which it reports in *err.
func (m message) fields(err *error) iter.Seq2[protowire.Number, field] {
	return func(yield func(protowire.Number, field) bool) {
		for rest := m; len(rest) > 0; {
			id, wire, n := protowire.ConsumeTag(rest)
			var f field
			if n > 0 {
				rest = rest[n:]
				f, n = consumeField(wire, rest)
			}
			if n < 0 {
				*err = malformed("damaged metadata")
				return
			}
			if rest = rest[n:]; !yield(id, f) {
				return
			}
		}
	}
}

func consumeField(wire protowire.Type, data []byte) (f field, n int) {
	switch wire {
	case protowire.VarintType:
		f.number, n = protowire.ConsumeVarint(data)
	case protowire.Fixed64Type:
		f.number, n = protowire.ConsumeFixed64(data)
	case protowire.BytesType:
		f.bytes, n = protowire.ConsumeBytes(data)
	case protowire.Fixed32Type:
		_, n = protowire.ConsumeFixed32(data)
	default:
		n = -1
	}
	return f, n
}

// repeated returns the messages of a repeated field.
func (m message) repeated(id protowire.Number, err *error) (all []message) {
	for found, f := range m.fields(err) {
		if found == id {
			all = append(all, f.bytes)
		}
	}
	return all
}

// maxCount bounds every size and count that metadata states, so that sums of a few cannot overflow.
const maxCount = 1 << 56

func (f field) count() int64    { return int64(min(f.number, maxCount)) }
func (f field) signed() int64   { return protowire.DecodeZigZag(f.number) }
func (f field) double() float64 { return math.Float64frombits(f.number) }

// appendCounts appends the values of a repeated field, packed or not.
func (f field) appendCounts(dst []int64) []int64 {
	if f.bytes == nil {
		return append(dst, f.count())
	}
	for rest := f.bytes; ; {
		value, n := binary.Uvarint(rest)
		if n <= 0 {
			return dst
		}
		dst, rest = append(dst, field{number: value}.count()), rest[n:]
	}
}

func (m message) count(id protowire.Number, value int64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, id, protowire.VarintType), uint64(value))
}

func (m message) signed(id protowire.Number, value int64) message {
	return m.count(id, int64(protowire.EncodeZigZag(value)))
}

func (m message) double(id protowire.Number, value float64) message {
	return protowire.AppendFixed64(protowire.AppendTag(m, id, protowire.Fixed64Type), math.Float64bits(value))
}

func (m message) bytes(id protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, id, protowire.BytesType), value)
}

func (m message) text(id protowire.Number, value string) message { return m.bytes(id, []byte(value)) }

func (m message) counts(id protowire.Number, values ...int64) message {
	if len(values) == 0 {
		return m
	}
	var packed []byte
	for _, value := range values {
		packed = binary.AppendUvarint(packed, uint64(value))
	}
	return m.bytes(id, packed)
}

// The numbers of the fields of ORC's messages.
const (
	postscriptFooterSize, postscriptCompression, postscriptChunkSize   = 1, 2, 3
	postscriptVersion, postscriptMetadataSize, postscriptWriterVersion = 4, 5, 6
	postscriptMagic                                                    = 8000

	footerHeaderSize, footerContentSize, footerStripes, footerTypes = 1, 2, 3, 4
	footerMetadata, footerRows, footerStatistics, footerStride      = 5, 6, 7, 8
	footerWriter, footerEncryption, footerCalendar, footerSoftware  = 9, 10, 11, 12

	stripeOffset, stripeIndexSize, stripeDataSize, stripeFooterSize, stripeRows = 1, 2, 3, 4, 5
	stripeStreams, stripeEncodings, stripeZone                                  = 1, 2, 3

	typeKind, typeChildren, typeNames, typeLength, typePrecision, typeScale = 1, 2, 3, 4, 5, 6

	streamKindField, streamColumn, streamSize                = 1, 2, 3
	encodingKind, encodingDictionarySize, encodingBloomStyle = 1, 2, 3
	entryPositions, entryStatistics                          = 1, 2
	itemName, itemValue                                      = 1, 2
	bloomHashes, bloomBits                                   = 1, 3

	statsCount, statsIntegers, statsDoubles, statsStrings, statsBooleans = 1, 2, 3, 4, 5
	statsDecimals, statsDates, statsBinary, statsTimes, statsHasNull     = 6, 7, 8, 9, 10
	statsMin, statsMax, statsSum, statsLowerBound, statsUpperBound       = 1, 2, 3, 4, 5
	statsMinUTC, statsMaxUTC, statsMinNanos, statsMaxNanos               = 3, 4, 5, 6

	onlyField = 1 // of the messages that are a list, or one number
)

// The kinds of stream.
type streamKind int64

const (
	presentStream    streamKind = 0
	dataStream       streamKind = 1
	lengthStream     streamKind = 2
	dictionaryStream streamKind = 3
	secondaryStream  streamKind = 5
	indexStream      streamKind = 6
	bloomStream      streamKind = 8
)

// An encoding's kind is made of these bits.
const (
	encodedByDictionary = 1
	encodedInVersion2   = 2
)

// The values of Footer.calendar.
const (
	hybridCalendar    = 1
	prolepticCalendar = 2
)

// The writer versions from which Java's statistics can be trusted.
const (
	versionWithStringStatistics = 1
	versionWithTimeStatistics   = 6
	versionWithWrongDecimals    = 6 // the only one
	currentWriterVersion        = 9
)
