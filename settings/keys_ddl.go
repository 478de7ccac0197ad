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
	CreateAsACID           = flag("hive.create.as.acid", false, "A new ORC table that is not EXTERNAL is transactional.")
	CreateAsInsertOnly     = flag("hive.create.as.insert.only", false, "A new table that is not EXTERNAL is transactional, for inserts only.")
	CreateAsExternal       = flag("hive.create.as.external.legacy", false, "A new table is EXTERNAL and owns its files, unless declared MANAGED or transactional.")
	ExternalFromQuery      = flag("hive.ctas.external.tables", true, "Allow CREATE EXTERNAL TABLE ... AS SELECT.")
	SpecialCharacters      = flag("hive.support.special.characters.tablename", true,
		"The name of a new database or table may hold more than letters, digits and underscores.")
)

// The keys that decide what ALTER, DROP and DESCRIBE do.
var (
	DropIgnoresMissing  = flag("hive.exec.drop.ignorenonexistent", true, "Dropping a table, view or partition that does not exist is no error.")
	ConcatenateExternal = flag("hive.concatenate.external.table", false, "Allow CONCATENATE on an external table.")
	PartitionKeysApart  = flag("hive.display.partition.cols.separately", true, "DESCRIBE repeats the partition columns under a heading.")
	SkipPartitionTotals = flag("hive.describe.partitionedtable.ignore.stats", false, "DESCRIBE does not add up the statistics of a table's partitions.")
)
