// Package privilege checks statements against their user's privileges, and compiles those about roles and grants.
package privilege

import (
	"strings"

	"github.com/skepdb/skep/auth/access"
)

// A rule is what one kind of statement needs, beyond SELECT on whatever its queries name.
// Making a table always needs ownership of its database. Paths are checked wherever they are resolved.
type rule struct {
	admin bool
	// selected replaces SELECT as the need of what the queries name.
	selected *access.Need
	// reads and writes are needed of the existing tables in the statement's sets.
	reads, writes access.Need
	// database is needed of the existing databases in its write set.
	database access.Need
	// rows takes the need of each written table from what is done to its rows.
	rows bool
}

var (
	selecting  = access.To(access.Select)
	passingOn  = access.Need{Privileges: []string{access.Select}, Grantable: true}
	open       = rule{}
	adminOnly  = rule{admin: true}
	describing = rule{reads: selecting}
	owning     = rule{reads: access.Ownership, writes: access.Ownership, database: access.Ownership}
	publishing = rule{selected: &passingOn, writes: access.Ownership}
)

// rules has a line for each of Hive's operations. One that has none is refused.
var rules = map[string]rule{
	"QUERY": {rows: true}, "LOAD": {rows: true},
	"IMPORT": {writes: access.To(access.Insert, access.Delete)},
	"EXPORT": {reads: passingOn},

	"CREATEDATABASE": open, "SWITCHDATABASE": open, "DROPDATABASE": owning,
	"ALTERDATABASE": adminOnly, "ALTERDATABASE_OWNER": adminOnly, "ALTERDATABASE_LOCATION": adminOnly,

	"CREATETABLE": describing, "CREATETABLE_AS_SELECT": open, "DROPTABLE": owning, "TRUNCATETABLE": owning,
	"ALTERTABLE_ADDPARTS":          {writes: access.To(access.Insert)},
	"ALTERTABLE_DROPPARTS":         {writes: access.To(access.Delete)},
	"ALTERTABLE_EXCHANGEPARTITION": {writes: access.To(access.Select, access.Insert, access.Delete)},
	"ANALYZE_TABLE":                {writes: access.To(access.Select, access.Insert)},
	"MSCK":                         {reads: selecting, writes: access.To(access.Insert, access.Delete)},

	"CREATEVIEW": publishing, "ALTERVIEW_AS": publishing, "CREATE_MATERIALIZED_VIEW": publishing,
	"ALTER_MATERIALIZED_VIEW_REBUILD": {selected: &passingOn, rows: true},
	"DROPVIEW":                        owning, "DROP_MATERIALIZED_VIEW": owning,

	"DESCTABLE": describing, "SHOWCOLUMNS": describing, "SHOWPARTITIONS": describing, "SHOW_TBLPROPERTIES": describing,
	"SHOW_CREATETABLE": {reads: passingOn},

	// These show only what the user sees.
	"SHOWDATABASES": open, "DESCDATABASE": open, "SHOW_CREATEDATABASE": open, "SHOWTABLES": open, "SHOWVIEWS": open,
	"SHOWMATERIALIZEDVIEWS": open, "SHOW_TABLESTATUS": open,

	// These concern only the session, or a statement that is checked by itself.
	"SET": open, "RESET": open, "SHOWCONF": open, "LIST": open, "SET AUTOCOMMIT": open, "RELOADFUNCTION": open,
	"SHOWFUNCTIONS": open, "DESCFUNCTION": open, "EXPLAIN": open, "PREPARE QUERY": open,

	// These refuse, as they run, what is another's.
	"KILL QUERY": open, "ABORT TRANSACTIONS": open, rolesOperation: open,

	// The targets of these are checked from the statement's tree.
	"LOCKTABLE": open, "UNLOCKTABLE": open, "LOCKDATABASE": open, "UNLOCKDATABASE": open,
	"SHOWLOCKS": open, "SHOW COMPACTIONS": open, "SHOW TRANSACTIONS": open,

	"ABORT COMPACTIONS": adminOnly, "DFS": adminOnly, "ADD": adminOnly, "DELETE": adminOnly, "COMPILE": adminOnly,
	"CREATEFUNCTION": adminOnly, "DROPFUNCTION": adminOnly, "CREATEMACRO": adminOnly, "DROPMACRO": adminOnly,
}

func ruleOf(operation string) (rule, bool) {
	r, found := rules[operation]
	if !found && strings.HasPrefix(operation, "ALTER") {
		return owning, true
	}
	return r, found
}
