package metastore

import "strings"

// MigratedFrom is the parameter that names the metastore whose files a table uses.
const MigratedFrom = "skep.migrated.from"

// IsBorrowed reports whether the table's files belong to another metastore, so that no drop or rename may touch them.
func (t *Table) IsBorrowed() bool { return t.Parameters[MigratedFrom] != "" }

// UnhideSparkLocation gives a new table its real folder. Spark hides that of one which it does not expect Hive to read.
func (t *Table) UnhideSparkLocation() {
	if path := t.Storage.SerDeParameters["path"]; path != "" && strings.HasSuffix(t.Location, "-__PLACEHOLDER__") {
		t.Location = path
	}
}
