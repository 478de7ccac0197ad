package settings

// The keys that decide what CREATE makes.
var (
	DefaultFileFormat = choice("hive.default.fileformat", "The format of a table that has no STORED AS.",
		"TextFile", "SequenceFile", "RCfile", "ORC", "parquet")
	ManagedFileFormat = choice("hive.default.fileformat.managed", "Unless none, the format of such a table that is not declared EXTERNAL.",
		"none", "TextFile", "SequenceFile", "RCfile", "ORC", "parquet")
	MaterializedFileFormat = choice("hive.materializedview.fileformat", "The format of a materialized view that has no STORED AS.",
		"ORC", "TextFile", "SequenceFile", "RCfile", "parquet")
	DefaultSerDe = text("hive.default.serde", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
		"The SerDe of a text or SequenceFile table that names none.")
	RCFileSerDe = text("hive.default.rcfile.serde", "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe",
		"The SerDe of an RCFile table that names none.")
	DefaultTableProperties = list("hive.table.parameters.default", "", "Properties for every new table, each as key=value.")
	PurgeExternalTables    = flag("hive.external.table.purge.default", false, "A new EXTERNAL table owns its files unless it says otherwise.")
	CreateAsACID           = flag("metastore.create.as.acid", false, "A new ORC table that is not EXTERNAL is transactional.")
	OldCreateAsACID        = flag("hive.create.as.acid", false, "The older name for metastore.create.as.acid.")
	CreateAsInsertOnly     = flag("hive.create.as.insert.only", false, "A new table that is not EXTERNAL is transactional, for inserts only.")
	CreateAsExternal       = flag("hive.create.as.external.legacy", false, "A new table is EXTERNAL and owns its files, unless declared MANAGED or transactional.")
	ExternalFromQuery      = flag("hive.ctas.external.tables", true, "Allow CREATE EXTERNAL TABLE ... AS SELECT.")
	ParquetBinaryAs        = choice("hive.parquet.infer.binary.as", "The type that CREATE TABLE LIKE FILE gives a Parquet column of unmarked bytes.", "binary", "string")
	SpecialCharacters      = flag("hive.support.special.characters.tablename", true,
		"The name of a new database or table may hold more than letters, digits and underscores.")
)

// The keys that decide what ALTER, DROP and DESCRIBE do.
var (
	DropIgnoresMissing   = flag("hive.exec.drop.ignorenonexistent", true, "Dropping a table, view or partition that does not exist is no error.")
	ConcatenateExternal  = flag("hive.concatenate.external.table", false, "Allow CONCATENATE on an external table.")
	ArchiveEnabled       = flag("hive.archive.enabled", false, "Check an ARCHIVE statement before refusing it. Skep has no Hadoop archives.")
	CheckPartitionValues = flag("hive.typecheck.on.insert", true, "Convert each value in a PARTITION clause to its column's type. Otherwise it stands as written.")
	ReportFormat         = choice("hive.ddl.output.format", "With json, SHOW and DESCRIBE of databases, tables and partitions give one JSON object.", "text", "json")
	DecodePartitionNames = flag("hive.decode.partition.name", false, "SHOW PARTITIONS gives values as they are, without escapes.")
	PartitionKeysApart   = flag("hive.display.partition.cols.separately", true, "DESCRIBE repeats the partition columns under a heading.")
	SkipPartitionTotals  = flag("hive.describe.partitionedtable.ignore.stats", false, "DESCRIBE does not add up the statistics of a table's partitions.")
)
