package hiveerr

// Errors of the catalog, its locks and its files.
var (
	CatalogRefused   = Code{Num: 40000, SQLState: "08S01"}
	AlterRefused     = Code{40013, "08S01", "Unable to alter table."}
	DatabaseExists   = Code{Num: 10242, SQLState: "08S01"}
	LockNotAcquired  = Code{10104, "42000", "Locks on the underlying objects cannot be acquired, retry after some time."}
	LocationNotEmpty = Code{10304, "42000", "CREATE-TABLE-AS-SELECT cannot create table with location to a non-empty directory."}
	PathNotAllowed   = Code{40000, "42000", "Path not allowed:"}
)

// Errors of LOAD DATA, EXPORT and IMPORT.
var (
	InvalidPath         = Code{10027, "42000", "Invalid path"}
	LoadIntoForeign     = Code{10101, "42000", "A non-native table cannot be used as target for LOAD"}
	InvalidExport       = Code{10116, "42000", "The metadata file could not be parsed"}
	ImportOverPartition = Code{10118, "42000", "Partition already exists"}
	ImportOverData      = Code{10119, "42000", "Table exists and contains data files"}
	ImportMismatch      = Code{10120, "42000", "The existing table is not compatible with the Export/Import spec."}
	ExportOfForeign     = Code{10121, "42000", "Export/Import cannot be done for a non-native table."}
	LoadIntoSkewFolders = Code{10195, "42000", "A stored-as-directories table cannot be used as target for LOAD"}
	LoadOfEvents        = Code{Num: 10413, SQLState: "42000"}
	WrongFileFormat     = Code{20013, "64000", "Wrong file format. Please check the file's format."}
)

// Errors of transactions and compactions.
var (
	TransactionAborted   = Code{10263, "42000", "Transaction manager has aborted the transaction"}
	CompactionType       = Code{10282, "42000", "Invalid compaction type, supported values are 'major' and 'minor'"}
	CompactionPartitions = Code{10284, "42000", "Compaction can only be requested on one partition at a time."}
	CompactionOfPlain    = Code{10286, "42000", "Compaction is not allowed on non-ACID table"}
)
