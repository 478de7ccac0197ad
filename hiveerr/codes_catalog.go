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
