package syntax

// Statements that report. A nil Pattern matches everything.
type (
	// ShowDatabases is SHOW DATABASES.
	ShowDatabases struct {
		stmt
		Pattern *string
	}

	// ShowTables is SHOW [EXTENDED] TABLES, SHOW VIEWS or SHOW MATERIALIZED VIEWS.
	ShowTables struct {
		stmt
		Kind     TableKind
		Extended bool
		Database Ident
		Pattern  *string
		Type     *string // of WHERE table_type = type
	}

	// ShowTableStatus is SHOW TABLE EXTENDED.
	ShowTableStatus struct {
		stmt
		Database  Ident
		Pattern   string
		Partition []PartitionValue
	}

	// ShowColumns is SHOW [SORTED] COLUMNS.
	ShowColumns struct {
		stmt
		Sorted   bool
		Table    TableName
		Database Ident
		Pattern  *string
	}

	// ShowPartitions is SHOW PARTITIONS.
	ShowPartitions struct {
		stmt
		Table     TableName
		Partition []PartitionValue
		Filter    Expr // WHERE
		OrderBy   []SortKey
		Limit     *Limit
	}

	// ShowProperties is SHOW TBLPROPERTIES.
	ShowProperties struct {
		stmt
		Table TableName
		Key   *string
	}

	// ShowCreate is SHOW CREATE DATABASE or SHOW CREATE TABLE.
	ShowCreate struct {
		stmt
		Target
	}

	// ShowFunctions is SHOW FUNCTIONS.
	ShowFunctions struct {
		stmt
		Pattern *string
	}

	// ShowConf is SHOW CONF.
	ShowConf struct {
		stmt
		Key string
	}

	// ShowLocks is SHOW LOCKS.
	ShowLocks struct {
		stmt
		Target
		Extended bool
	}

	// ShowTransactions is SHOW TRANSACTIONS.
	ShowTransactions struct{ stmt }

	// ShowCompactions is SHOW COMPACTIONS.
	ShowCompactions struct {
		stmt
		Target
		ID                 int64
		Pool, Type, Status string
		OrderBy            []SortKey
		Limit              *Limit
	}

	// DescribeDatabase is DESCRIBE DATABASE.
	DescribeDatabase struct {
		stmt
		Name     Ident
		Extended bool
	}

	// DescribeFunction is DESCRIBE FUNCTION.
	DescribeFunction struct {
		stmt
		Name     string
		Extended bool
	}

	// DescribeTable is DESCRIBE of a table, a partition or a column.
	DescribeTable struct {
		stmt
		Table               TableName
		Partition           []PartitionValue
		Column              []Ident // a column, then its fields, $elem$, $key$ or $value$
		Extended, Formatted bool
	}
)
