package settings

// The keys that decide what an INSERT may do.
var (
	DynamicPartition     = flag("hive.exec.dynamic.partition", true, "Let an INSERT take partition values from its rows.")
	DynamicPartitionMode = choice("hive.exec.dynamic.partition.mode",
		"With strict, an INSERT must fix the value of at least one partition key.", "nonstrict", "strict")
	EnforceConstraints = flag("hive.constraint.notnull.enforce", true, "Fail a write that breaks a NOT NULL or CHECK constraint.")
)
