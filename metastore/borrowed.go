package metastore

// MigratedFrom is the parameter that names the metastore whose files a table uses.
const MigratedFrom = "skep.migrated.from"

// IsBorrowed reports whether the table's files belong to another metastore, so that no drop or rename may touch them.
func (t *Table) IsBorrowed() bool { return t.Parameters[MigratedFrom] != "" }
