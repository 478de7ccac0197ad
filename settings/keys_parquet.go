package settings

// The keys of the Parquet format. Those that start with parquet. may also be table properties, which then win.
var (
	ParquetCompression = text("parquet.compression", "uncompressed",
		"The codec of written Parquet files: uncompressed, snappy, gzip, zstd, brotli or lz4_raw.")
	ParquetBlockSize   = number("parquet.block.size", 128<<20, "The most bytes in a written row group.")
	ParquetDictionary  = flag("parquet.enable.dictionary", true, "Write columns of few distinct values with a dictionary.")
	ParquetIndexAccess = flag("parquet.column.index.access", false, "Match a Parquet file's columns by position, not by name.")

	ParquetWriteInt64Timestamp = flag("hive.parquet.write.int64.timestamp", false,
		"Write Parquet timestamps as INT64 of hive.parquet.timestamp.time.unit, not as INT96.")
	ParquetTimestampUnit = choice("hive.parquet.timestamp.time.unit", "The unit of written INT64 timestamps.",
		"micros", "millis", "nanos")
	ParquetSkipConversion = flag("hive.parquet.timestamp.skip.conversion", true,
		"Read INT96 timestamps as they stand, not as UTC instants, in files that no Java library wrote.")
	ParquetLegacyConversion = flag("hive.parquet.timestamp.legacy.conversion.enabled", true,
		"Shift INT96 timestamps by Hive 2's zone rules in files that do not say which rules wrote them.")
	ParquetProlepticDefault = flag("hive.parquet.date.proleptic.gregorian.default", false,
		"Take dates as proleptic Gregorian in Parquet files whose writer's calendar is unknown.")
)
