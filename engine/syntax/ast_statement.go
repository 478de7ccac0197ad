package syntax

import "github.com/skepdb/skep/types"

// stmt makes a Statement of the type that embeds it.
type stmt struct{ Span }

func (*stmt) statement() {}

func (s *Span) setSpan(to Span) { *s = to }

// Statements that change rows or move files.
type (
	// Update is UPDATE ... SET.
	Update struct {
		stmt
		Table  TableName
		Set    []Assignment
		Filter Expr // WHERE
	}

	// Delete is DELETE FROM.
	Delete struct {
		stmt
		Table  TableName
		Filter Expr // WHERE
	}

	// Merge is MERGE INTO.
	Merge struct {
		stmt
		Table   TableName
		Alias   Ident
		Source  Relation
		On      Expr
		Clauses []MergeClause
	}

	// Load is LOAD DATA.
	Load struct {
		stmt
		Local, Overwrite   bool
		Path               string
		Table              TableName
		Partition          []PartitionValue
		InputFormat, SerDe string
	}

	// Export is EXPORT TABLE.
	Export struct {
		stmt
		Table     TableName
		Partition []PartitionValue
		Path      string
	}

	// Import is IMPORT. Its Table may be absent.
	Import struct {
		stmt
		External       bool
		Table          TableName
		Partition      []PartitionValue
		Path, Location string
	}

	// Msck is MSCK [REPAIR] TABLE. SYNC PARTITIONS sets both Add and Drop; no option at all sets Add.
	Msck struct {
		stmt
		Repair, Add, Drop bool
		Table             TableName
		Filter            []PartitionCondition
	}
)

// An Assignment is column = value. Here and in VALUES, DEFAULT is a Name that is not Quoted.
type Assignment struct {
	Column Ident
	Value  Expr
}

// A MergeClause is one WHEN [NOT] MATCHED.
type MergeClause struct {
	Action    MergeAction
	Condition Expr
	Set       []Assignment
	Columns   []Ident
	Values    []Expr
}

// A MergeAction is what a MergeClause does.
type MergeAction uint8

// The actions of MERGE.
const (
	MergeUpdate MergeAction = iota
	MergeDelete
	MergeInsert
)

// Statements about the session, other statements, locks and transactions.
type (
	// Explain is EXPLAIN [options] statement.
	Explain struct {
		stmt
		Options   []string // the words in lower case, such as extended, or vectorization and detail
		Statement Statement
	}

	// Prepare is PREPARE name FROM statement.
	Prepare struct {
		stmt
		Name      Ident
		Statement Statement
	}

	// Execute is EXECUTE name USING constants.
	Execute struct {
		stmt
		Name Ident
		Args []Expr
	}

	// CreateMacro is CREATE TEMPORARY MACRO.
	CreateMacro struct {
		stmt
		Name       Ident
		Parameters []types.Field
		Body       Expr
	}

	// DropMacro is DROP TEMPORARY MACRO.
	DropMacro struct {
		stmt
		Name     Ident
		IfExists bool
	}

	// CreateFunction is CREATE [TEMPORARY] FUNCTION name AS class.
	CreateFunction struct {
		stmt
		Temporary bool
		Name      TableName
		Class     string
		Resources []Property // jar, file or archive, and its path
	}

	// DropFunction is DROP [TEMPORARY] FUNCTION.
	DropFunction struct {
		stmt
		Temporary, IfExists bool
		Name                TableName
	}

	// ReloadFunctions is RELOAD FUNCTIONS.
	ReloadFunctions struct{ stmt }

	// Lock is LOCK or UNLOCK, of a database or else of a table or partition.
	Lock struct {
		stmt
		Unlock, Exclusive bool
		Target
	}

	// KillQuery is KILL QUERY.
	KillQuery struct {
		stmt
		IDs []string
	}

	// Transaction is START TRANSACTION, COMMIT, ROLLBACK or SET AUTOCOMMIT.
	Transaction struct {
		stmt
		Verb       string // start, commit, rollback or autocommit
		Autocommit bool
	}

	// Abort is ABORT TRANSACTIONS or ABORT COMPACTIONS.
	Abort struct {
		stmt
		Compactions bool
		IDs         []int64
	}
)

// A Target is a database, a table or a partition, or nothing.
type Target struct {
	Database  Ident
	Table     TableName
	Partition []PartitionValue
}

// Statements about roles and privileges.
type (
	// CreateRole is CREATE ROLE.
	CreateRole struct {
		stmt
		Name Ident
	}

	// DropRole is DROP ROLE.
	DropRole struct {
		stmt
		Name Ident
	}

	// SetRole is SET ROLE. Its Name may be all or none.
	SetRole struct {
		stmt
		Name Ident
	}

	// Grant is GRANT or REVOKE, of privileges or else of roles.
	Grant struct {
		stmt
		Revoke     bool
		Privileges []Privilege
		On         Target
		Roles      []Ident
		Principals []Principal
		Option     bool // WITH GRANT|ADMIN OPTION, or GRANT|ADMIN OPTION FOR
	}

	// ShowGrant is SHOW GRANT [principal] [ON ALL | object].
	ShowGrant struct {
		stmt
		Principal *Principal
		All       bool
		On        Target
		Columns   []Ident
	}

	// ShowRoles is SHOW ROLES, SHOW CURRENT ROLES, or SHOW ROLE GRANT principal.
	ShowRoles struct {
		stmt
		Current   bool
		GrantedTo *Principal
	}

	// ShowPrincipals is SHOW PRINCIPALS role.
	ShowPrincipals struct {
		stmt
		Role Ident
	}
)

// A Privilege is the name of one, in lower case, and the columns to which it is limited.
type Privilege struct {
	Name    string
	Columns []Ident
}

// A Principal is a user, group or role.
type Principal struct {
	Kind string // USER, GROUP or ROLE
	Name string // in its written case
}
