package settings

// The keys that restrict what the catalog may hold.
var (
	StrictManagedTables    = flag("metastore.strict.managed.tables", false, "Refuse a managed table that is not transactional.")
	OldStrictManagedTables = flag("hive.strict.managed.tables", false, "The older name for metastore.strict.managed.tables.")
	PartitionWhitelist     = text("metastore.partition.name.whitelist.pattern", "", "Unless empty, a regular expression that each value of a new partition must match.")
	OldPartitionWhitelist  = text("hive.metastore.partition.name.whitelist.pattern", "", "The older name for metastore.partition.name.whitelist.pattern.")
)
