package settings

// Settings of the catalog.
var (
	CheckColumnTypeChanges = flag("hive.metastore.disallow.incompatible.col.type.changes", true,
		"Refuse to give a column a type that cannot hold its old values.")
	GatherStatistics    = flag("hive.stats.autogather", true, "Record the number of rows that each write leaves.")
	MetadataTransformer = text("metastore.metadata.transformer.class", "org.apache.hadoop.hive.metastore.MetastoreDefaultTransformer",
		"Unless empty, a table that is not transactional is created as an external one that owns its files.")
)
