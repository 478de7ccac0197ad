package settings

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// The keys that decide how files are read and written.
var (
	CheckTextValues = flag("skep.text.check.values", true,
		"Refuse to write a value that a text table would not give back, such as one that holds a delimiter. Hive writes it as it is.")
	ExtendedBooleans = flag("hive.lazysimple.extended_boolean_literal", false, "Delimited text also spells booleans as t, f, 1 and 0.")
	RecordDelimiter  = text("textinputformat.record.delimiter", "", "What ends a record when a text file is read, in place of the line ends.")

	CompressOutput = flag("hive.exec.compress.output", false, "Compress the text, SequenceFile, RCFile and Avro files that statements write.")
	OutputCodec    = text("mapreduce.output.fileoutputformat.compress.codec", "",
		"The class of the codec for hive.exec.compress.output. Empty means org.apache.hadoop.io.compress.DefaultCodec.")
	OldOutputCodec = text("mapred.output.compression.codec", "", "The older name for mapreduce.output.fileoutputformat.compress.codec.")
)

// The keys of SequenceFile, RCFile and Avro.
var (
	OutputCompressionType = choice("mapreduce.output.fileoutputformat.compress.type",
		"NONE leaves a SequenceFile uncompressed. RECORD and BLOCK both compress it in blocks.", "RECORD", "BLOCK", "NONE")
	RCFileGroupSize = number("hive.io.rcfile.record.buffer.size", 4<<20, "The bytes in a row group of a written RCFile.")
	RCFileGroupRows = number("hive.io.rcfile.record.interval", math.MaxInt32, "The most rows in a row group of a written RCFile.")

	AvroCodec = choice("avro.output.codec", "The codec of Avro files under hive.exec.compress.output.",
		"deflate", "null", "snappy", "bzip2", "xz", "zstandard")
	AvroProlepticDefault = flag("hive.avro.proleptic.gregorian.default", false,
		"An Avro file from Hive that names no calendar has Gregorian dates before 1582, not Julian ones.")
	AvroSkipConversion = flag("hive.avro.timestamp.skip.conversion", false,
		"Show the timestamps of an Avro file that names no time zone in UTC, not in the server's zone.")
	AvroLegacyConversion = flag("hive.avro.timestamp.legacy.conversion.enabled", true,
		"Shift the timestamps of an Avro file that names no time zone by the zone rules of Hive 2.")
)

// The keys of ORC. A table property of the same name overrides those that govern writing.
var (
	SchemaEvolution     = flag("hive.exec.schema.evolution", true, "Read the ORC files of every partition with the table's columns and types.")
	ORCPositional       = flag("orc.force.positional.evolution", true, "Match a table's columns with an ORC file's by position, not by name.")
	ORCPositionalLevels = number("orc.force.positional.evolution.level", 1, "How many levels of nesting are matched by position.")
	ORCProlepticDefault = flag("orc.proleptic.gregorian.default", false,
		"An ORC file from Java that names no calendar has Gregorian dates before 1582, not Julian ones.")

	ORCCompression         = choice("orc.compress", "The codec of written ORC files.", "ZLIB", "NONE", "SNAPPY", "LZO", "LZ4", "ZSTD")
	ORCChunkSize           = number("orc.compress.size", 256<<10, "The most bytes that are compressed at a time.")
	ORCStripeSize          = number("orc.stripe.size", 64<<20, "The bytes that a writer holds before it writes them as a stripe.")
	ORCStride              = number("orc.row.index.stride", 10_000, "The rows between entries of the row index.")
	ORCCreateIndex         = flag("orc.create.index", true, "Write the row index.")
	ORCVersion             = choice("orc.write.format", "The version of written ORC files.", "0.12", "0.11")
	ORCDictionaryThreshold = fraction("orc.dictionary.key.threshold", "0.8",
		"The share of distinct values above which a string column is written without a dictionary.")
	ORCBloomColumns   = text("orc.bloom.filter.columns", "", "The columns that get bloom filters, with commas between, or *.")
	ORCBloomErrorRate = fraction("orc.bloom.filter.fpp", "0.01", "The share of false matches that a bloom filter is sized for.")
)

// fraction declares a key that takes a number with or without a fraction.
func fraction(name, fallback, doc string) Key[float64] {
	return declare(name, "number", fallback, doc, func(s string) (float64, error) {
		f, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
		if err != nil || math.IsNaN(f) {
			return 0, errors.New("expected a number")
		}
		return f, nil
	})
}
