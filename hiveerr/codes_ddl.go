package hiveerr

// Errors in the definition of a table or view.
var (
	ColumnInPartitioning  = Code{10035, "42000", "Column repeated in partitioning columns"}
	DuplicateColumn       = Code{10036, "42000", "Duplicate column name:"}
	BucketCount           = Code{10037, "42000", "Bucket number should be bigger than zero"}
	NoColumns             = Code{10043, "42000", "Either list of columns or a custom serializer should be specified"}
	NotInputFormat        = Code{10054, "42000", "Input format must implement InputFormat"}
	NotOutputFormat       = Code{10055, "42000", "Output Format must implement HiveOutputFormat"}
	LineDelimiter         = Code{10064, "42000", `LINES TERMINATED BY only supports newline '\n' right now`}
	QueryWithColumns      = Code{10065, "42000", "CREATE TABLE AS SELECT command cannot specify the list of columns for the target table"}
	QueryWithPartitioning = Code{10068, "42000", "CREATE-TABLE-AS-SELECT does not support partitioning in the target table"}
	QueryIntoExternal     = Code{10070, "42000", "CREATE-TABLE-AS-SELECT cannot create external table"}
	TableExists           = Code{10073, "42S02", "Table already exists:"}
	ViewColumnCount       = Code{10089, "42000", "The number of columns produced by the SELECT clause does not match the number of column names specified by CREATE VIEW"}
	ViewAllPartitioning   = Code{10092, "42000", "At least one non-partitioning column must be present in view"}
	ViewPartitionMismatch = Code{10093, "42000", "Rightmost columns in view output do not match PARTITIONED ON clause"}
	PartitionKeyType      = Code{10126, "42000", "Partition column must be of primitive type."}
	SkewColumnRepeated    = Code{10202, "42000", "Duplicate skewed column name:"}
	SkewColumnUnknown     = Code{10203, "42000", "Invalid skewed column name:"}
	SkewValueCount        = Code{10206, "42000", "The number of skewed column names and the number of skewed column values are different:"}
	ViewMissing           = Code{10216, "42000", "Cannot ALTER VIEW AS SELECT if view currently does not exist:"}
	ViewHasPartitions     = Code{10217, "42000", "Cannot replace a view that has partitions:"}
	NotView               = Code{10218, "42000", "Existing table is not a view:"}
	VoidColumn            = Code{10305, "42000", "CREATE-TABLE-AS-SELECT creates a VOID type, please use CAST to specify the type, near field:"}
	InvalidForeignKey     = Code{10325, "42000", "Invalid Foreign Key syntax"}
	InvalidConstraint     = Code{10326, "42000", "Invalid Constraint syntax"}
	InvalidColumnName     = Code{10328, "42000", "Invalid column name"}
	ReplacesMaterialized  = Code{10401, "42000", "Attempt to replace materialized view"}
	NoSchemaInFormat      = Code{10434, "42000", "CREATE TABLE LIKE FILE is not supported by the file format"}
)

// Errors in a statement that changes or reports on a table.
var (
	AnalyzeView            = Code{10091, "42000", "ANALYZE is not supported for views"}
	ArchiveDisabled        = Code{10107, "42000", "Archiving methods are currently disabled."}
	ArchiveMany            = Code{10108, "42000", "ARCHIVE can only be run on a single partition"}
	UnarchiveMany          = Code{10109, "42000", "UNARCHIVE can only be run on a single partition"}
	ArchiveTable           = Code{10110, "42000", "ARCHIVE can only be run on partitions"}
	ReservedPartitionValue = Code{10111, "42000", "Partition value contains a reserved substring"}
	PartitionNeeded        = Code{10115, "42000", "Table is partitioned and partition specification is needed"}
	PartitionExists        = Code{10118, "42000", "Partition already exists"}
	NeedsAlterView         = Code{10131, "42000", "To alter a view you need to use the ALTER VIEW command."}
	NeedsAlterTable        = Code{10132, "42000", "To alter a base table you need to use the ALTER TABLE command."}
	NotBucketed            = Code{10145, "42000", "Table is not bucketized."}
	TruncateExternal       = Code{10146, "42000", "Cannot truncate non-managed table"}
	SpecWithoutPartitions  = Code{10148, "42000", "Partition spec for non partitioned table"}
	NotSkewed              = Code{10196, "42000", "This operation is only valid on skewed table."}
	SpecNotLeadingKeys     = Code{10125, "42000", "The partition specification must give the leading partition columns, in order:"}
	InvalidPartitionSpec   = Code{10214, "42000", "Invalid partition spec specified"}
	PropertyMissing        = Code{10215, "42000", "Use UNSET TBLPROPERTIES IF EXISTS if a property may not exist."}
	PartitionSpecHasGap    = Code{10234, "42000", "Partition values specified are not continuous."}
	ExchangeSchemas        = Code{10235, "42000", "Tables have incompatible schemas and their partitions cannot be exchanged."}
	ExchangeTransactional  = Code{10236, "42000", "Exchange partition is not allowed with transactional tables."}
	TruncateColumnFormat   = Code{10237, "42000", "Only RCFileFormat supports column truncation."}
	TruncateBucketColumn   = Code{10239, "42000", "A column on which a partition/table is bucketed cannot be truncated."}
	TruncateSkewColumn     = Code{10240, "42000", "A column on which a partition/table is list bucketed cannot be truncated."}
	NotPartitioned         = Code{10241, "42000", "Table"}
	ReplaceColumnsSerDe    = Code{10243, "42000", "Replace columns is not supported for table"}
	RelativeLocation       = Code{10244, "42000", "The location is not absolute:"}
	PartialSpec            = Code{10299, "42000", "This alteration does not allow partial partition spec"}
	CascadeOnPartition     = Code{10300, "42000", "An alteration of a partition does not support cascade"}
	ChangeSerDe            = Code{10309, "42000", "Changing SerDe (from OrcSerde) is not supported for table"}
	ChangeFileFormat       = Code{10310, "42000", "Changing file format (from ORC) is not supported for table"}
	ReorderColumns         = Code{10311, "42000", "Reordering columns is not supported for table"}
	ReplaceDropsColumns    = Code{10313, "42000", "Replacing columns cannot drop columns for table"}
	CascadeUnpartitioned   = Code{10410, "42000", "Alter table with non-partitioned table does not support cascade"}
	NotMaterialized        = Code{10412, "42000", "Rebuild command only valid for materialized views"}
	AnalyzePartitionKey    = Code{30012, "42000", "Column statistics are not supported for partition columns"}
	ConcatenateFormat      = Code{30030, "42000", "Concatenate/Merge only supported for RCFile and ORCFile formats"}
	ConcatenateBucketed    = Code{30031, "42000", "Concatenate/Merge can not be performed on bucketed tables"}
	ConcatenateExternal    = Code{30034, "42000", "Concatenate/Merge can only be performed on managed tables"}
)
