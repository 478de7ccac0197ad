package hiveerr

// Errors in a query.
var (
	InvalidName           = Code{10004, "42000", "Invalid table alias or column reference"}
	AmbiguousColumn       = Code{10007, "42000", "Ambiguous column reference"}
	AmbiguousAlias        = Code{10008, "42000", "Ambiguous table alias"}
	InvalidAlias          = Code{10009, "42000", "Invalid table alias"}
	NotInGroupBy          = Code{10025, "42000", "Expression not in GROUP BY key"}
	InvalidNumber         = Code{10029, "42000", "Invalid numerical constant"}
	MapKeyType            = Code{10032, "42000", "MAP key type does not match index expression type"}
	NotCollection         = Code{10033, "42000", "[] not valid on non-collection types"}
	NotStruct             = Code{10042, "42000", ". Operator is only supported on struct or list of struct types"}
	ClusterAndDistribute  = Code{10046, "42000", "Cannot have both CLUSTER BY and DISTRIBUTE BY clauses"}
	OrderAndDistribute    = Code{10047, "42000", "Cannot have both ORDER BY and DISTRIBUTE BY clauses"}
	ClusterAndSort        = Code{10048, "42000", "Cannot have both CLUSTER BY and SORT BY clauses"}
	OrderAndSort          = Code{10049, "42000", "Cannot have both ORDER BY and SORT BY clauses"}
	ClusterAndOrder       = Code{10050, "42000", "Cannot have both CLUSTER BY and ORDER BY clauses"}
	NoPartitionFilter     = Code{10056, "42000", "Queries against partitioned tables without a partition filter are disabled for safety reasons."}
	SampleNeedsExpression = Code{10060, "42000", "Sampling expression needed for non-bucketed table"}
	SampleNumerator       = Code{10061, "42000", "Numerator should not be bigger than denominator in sample clause for table"}
	AliasRepeated         = Code{10074, "42000", "Column alias already exists:"}
	UDTFNotAlone          = Code{10075, "42000", "Only a single expression in the SELECT clause is supported with UDTF's"}
	UDTFWithGroupBy       = Code{10077, "42000", "GROUP BY is not supported with a UDTF in the SELECT clause"}
	UDTFWithSortBy        = Code{10078, "42000", "SORT BY is not supported with a UDTF in the SELECT clause"}
	UDTFWithClusterBy     = Code{10079, "42000", "CLUSTER BY is not supported with a UDTF in the SELECT clause"}
	UDTFWithDistributeBy  = Code{10080, "42000", "DISTRIBUTE BY is not supported with a UDTF in the SELECT clause"}
	UDTFMisplaced         = Code{10081, "42000", "UDTF's are not supported outside the SELECT clause, nor nested in expressions"}
	UDTFAliasCount        = Code{10083, "42000", "The number of aliases supplied in the AS clause does not match the number of columns output by the UDTF"}
	AliasCount            = Code{10088, "42000", "AS clause has an invalid number of aliases"}
	AggregateMisplaced    = Code{10128, "42000", "Not yet supported place for UDAF"}
	EmptyGroupingSets     = Code{10211, "42000", "Empty grouping sets not allowed"}
	SetNotInGroupBy       = Code{10213, "42000", "Grouping sets expression is not in GROUP BY key"}
	GroupByPosition       = Code{10220, "42000", "Invalid position alias in Group By"}
	OrderByPosition       = Code{10221, "42000", "Invalid position alias in Order By"}
	MissingOver           = Code{10247, "42000", "Missing over clause for function :"}
	SubqueryMisplaced     = Code{10249, "42000", "Unsupported SubQuery Expression"}
	InvalidSubquery       = Code{10250, "42000", "Invalid SubQuery expression"}
	GroupingNotKey        = Code{10409, "42000", "Expression in GROUPING function not present in GROUP BY"}
	TooManyGroupingKeys   = Code{10411, "42000", "Grouping sets size cannot be greater than 64"}
	IncompatibleStructs   = Code{10419, "42000", "Incompatible structs."}
	NotOrderedSet         = Code{10421, "42000", "Not an ordered-set aggregate function:"}
	TooManyColumnLabels   = Code{10425, "42000", "WITH-clause query"}
	NoNullTreatment       = Code{10426, "42000", "Function"}
)

// Errors in the target of an INSERT.
var (
	InsertColumnCount    = Code{10044, "42000", "Cannot insert into target table because column number/types are different"}
	InsertTargetRepeated = Code{10087, "42000", "The same output cannot be present multiple times:"}
	InsertIntoExternal   = Code{10071, "42000", "Inserting into a external table is not allowed"}
	InsertIntoView       = Code{10090, "42000", "A view cannot be used as target table for LOAD or INSERT"}
	DynamicBeforeStatic  = Code{10094, "42000", "Dynamic partition cannot be the parent of a static partition"}
	DynamicDisabled      = Code{10095, "42000", "Dynamic partition is disabled."}
	DynamicStrict        = Code{10096, "42000", "Dynamic partition strict mode requires at least one static partition column."}
	ConstraintBroken     = Code{Num: 40000, SQLState: "23000"}
	DynamicIfNotExists   = Code{10127, "42000", "Dynamic partitions do not support IF NOT EXISTS."}
	PartitionValueType   = Code{10248, "42000", "Cannot add partition column"}
)

// Errors in an UPDATE, DELETE or MERGE.
var (
	UpdatePartitionKey     = Code{10292, "42000", "Updating values of partition columns is not supported"}
	ModifyNotTransactional = Code{10297, "42000", "Attempt to do update or delete on table"}
	UpdateBucketKey        = Code{10302, "42000", "Updating values of bucketing columns is not supported. "}
	ModifyView             = Code{10402, "42000", "You cannot update or delete records in a view"}
	MergeNeedsCondition    = Code{10404, "42000", `MERGE statement with both UPDATE and DELETE clauses requires "AND <boolean>" on the 1st WHEN MATCHED clause`}
	MergeDeletesTwice      = Code{10405, "42000", "MERGE statement can have at most 1 WHEN MATCHED ... DELETE clause"}
	MergeUpdatesTwice      = Code{10406, "42000", "MERGE statement can have at most 1 WHEN MATCHED ... UPDATE clause"}
	UpdateUnknownColumn    = Code{10408, "42000", "Target column"}
	ModifyInsertOnly       = Code{10414, "42000", "Attempt to do update or delete on table"}
	MergeCardinality       = Code{2, "08S01", "Cardinality Violation in Merge statement:"}
)
