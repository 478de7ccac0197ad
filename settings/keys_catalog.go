package settings

// Settings of the catalog.
var (
	CheckColumnTypeChanges = flag("hive.metastore.disallow.incompatible.col.type.changes", true,
		"Refuse to give a column a type that cannot hold its old values.")
	GatherStatistics    = flag("hive.stats.autogather", true, "Record the number of rows that each write leaves.")
	MetadataTransformer = text("metastore.metadata.transformer.class", "org.apache.hadoop.hive.metastore.MetastoreDefaultTransformer",
		"Unless empty, a table that is not transactional is created as an external one that owns its files.")
)

// Settings of LOAD DATA and MSCK.
var (
	CheckFileFormat = flag("hive.fileformat.check", true, "Refuse to load a file that is plainly not of its table's format.")
	StrictBucketing = flag("hive.strict.checks.bucketing", true,
		"Have LOAD DATA sort the rows of a bucketed table into buckets, and not trust its files' names.")
	RepairValidation = choice("hive.msck.path.validation",
		"With throw, MSCK fails at a folder or file that is no partition. Otherwise it passes over it.", "throw", "skip", "ignore")
)
