package syntax

import "github.com/skepdb/skep/types"

// Statements that define databases, tables and views.
type (
	// CreateDatabase is CREATE DATABASE.
	CreateDatabase struct {
		stmt
		Name                               Ident
		IfNotExists                        bool
		Comment, Location, ManagedLocation string
		Properties                         []Property
	}

	// AlterDatabase is ALTER DATABASE ... SET, with one of its parts.
	AlterDatabase struct {
		stmt
		Name                      Ident
		Properties                []Property
		Owner                     *Principal
		Location, ManagedLocation *string
	}

	// DropDatabase is DROP DATABASE.
	DropDatabase struct {
		stmt
		Name              Ident
		IfExists, Cascade bool
	}

	// Use is USE database.
	Use struct {
		stmt
		Name Ident
	}

	// CreateTable is CREATE TABLE, with columns, LIKE or AS.
	CreateTable struct {
		stmt
		Name                                        TableName
		Temporary, Transactional, External, Managed bool
		IfNotExists                                 bool
		Like                                        *TableName
		LikeFile                                    *LikeFile
		Columns                                     []ColumnDef
		Constraints                                 []Constraint // those written with a column too
		Comment                                     *string
		PartitionBy                                 []ColumnDef // of void type where only names are given
		Buckets                                     *Buckets
		Skew                                        *Skew
		Storage
		Properties []Property
		Query      *Query
	}

	// CreateView is CREATE [OR REPLACE] VIEW or CREATE MATERIALIZED VIEW.
	CreateView struct {
		stmt
		Name                   TableName
		OrReplace, IfNotExists bool
		Columns                []ColumnDef // with no types
		Comment                *string
		PartitionOn            []Ident
		Properties             []Property
		Query                  *Query

		Materialized, DisableRewrite    bool
		ClusterOn, DistributeOn, SortOn []Ident
		Storage
	}

	// DropTable is DROP TABLE, DROP VIEW or DROP MATERIALIZED VIEW.
	DropTable struct {
		stmt
		Kind            TableKind
		Name            TableName
		IfExists, Purge bool
	}

	// AlterTable is ALTER TABLE, ALTER VIEW or ALTER MATERIALIZED VIEW.
	AlterTable struct {
		stmt
		Kind      TableKind
		Name      TableName
		Partition []PartitionValue
		Action    Alteration
	}

	// Truncate is TRUNCATE TABLE.
	Truncate struct {
		stmt
		Table     TableName
		Partition []PartitionValue
		Columns   []Ident
		Force     bool
	}

	// Analyze is ANALYZE TABLE ... COMPUTE STATISTICS.
	Analyze struct {
		stmt
		Table              TableName
		Partition          []PartitionValue
		NoScan, ForColumns bool
		Columns            []Ident
	}
)

// A TableKind is what a statement calls the table that it names.
type TableKind uint8

// The kinds of table.
const (
	PlainTable TableKind = iota
	View
	MaterializedView
)

// Storage is the ROW FORMAT, STORED AS and LOCATION clauses.
type Storage struct {
	RowFormat  *RowFormat
	FileFormat *FileFormat
	Location   *string
}

// LikeFile is LIKE FILE format path.
type LikeFile struct{ Format, Path string }

// A ColumnDef declares a column.
type ColumnDef struct {
	Name    Ident
	Type    types.T
	Comment *string
}

// A Constraint limits the values of some columns.
type Constraint struct {
	Kind          ConstraintKind
	Name          Ident
	Columns       []Ident // none for a CHECK of the table
	Expr          Expr    // of CHECK and DEFAULT
	Text          string  // Expr as it was written
	Parent        TableName
	ParentColumns []Ident
	// ENABLE or ENFORCED, VALIDATE and RELY, or their opposites; nil where not stated.
	Enable, Validate, Rely *bool
}

// A ConstraintKind is the form of a Constraint.
type ConstraintKind uint8

// The forms of constraint.
const (
	PrimaryKey ConstraintKind = iota
	ForeignKey
	Unique
	NotNull
	Default
	Check
)

// Buckets is CLUSTERED BY ... [SORTED BY ...] INTO n BUCKETS.
type Buckets struct {
	Columns []Ident
	SortBy  []SortKey // each of a Name
	Count   int64
}

// Skew is SKEWED BY (columns) ON (values) [STORED AS DIRECTORIES].
type Skew struct {
	Columns     []Ident
	Values      [][]Expr
	Directories bool
}

// A SkewLocation is the folder for one frequent value.
type SkewLocation struct {
	Values []Expr
	Path   string
}

// A PartitionCondition compares a partition key with a constant.
type PartitionCondition struct {
	Key   Ident
	Op    string // = <> < <= > >= or like
	Value Expr
}

// An Alteration is what an AlterTable does.
type Alteration interface{ alteration() }

// alter makes an Alteration of the type that embeds it.
type alter struct{}

func (alter) alteration() {}

// The alterations.
type (
	// Rename is RENAME TO name.
	Rename struct {
		alter
		To TableName
	}

	// RenamePartition is RENAME TO PARTITION.
	RenamePartition struct {
		alter
		To []PartitionValue
	}

	// SetProperties is SET or UNSET, of TBLPROPERTIES or SERDEPROPERTIES.
	SetProperties struct {
		alter
		SerDe, Unset, IfExists bool
		Properties             []Property
	}

	// SetSerDe is SET SERDE.
	SetSerDe struct {
		alter
		Class      string
		Properties []Property
	}

	// SetFileFormat is SET FILEFORMAT.
	SetFileFormat struct {
		alter
		Format *FileFormat
		SerDe  string
	}

	// SetLocation is SET LOCATION.
	SetLocation struct {
		alter
		Path string
	}

	// SetOwner is SET OWNER.
	SetOwner struct {
		alter
		Owner Principal
	}

	// SetBuckets is CLUSTERED BY; INTO n BUCKETS, with no columns; or NOT CLUSTERED, with nil.
	SetBuckets struct {
		alter
		Buckets *Buckets
	}

	// NotSorted is NOT SORTED.
	NotSorted struct{ alter }

	// SetSkew is SKEWED BY, or NOT SKEWED with nil.
	SetSkew struct {
		alter
		Skew *Skew
	}

	// NotStoredAsDirectories is NOT STORED AS DIRECTORIES.
	NotStoredAsDirectories struct{ alter }

	// AddColumns is ADD COLUMNS or REPLACE COLUMNS.
	AddColumns struct {
		alter
		Replace, Cascade bool
		Columns          []ColumnDef
	}

	// ChangeColumn is CHANGE COLUMN.
	ChangeColumn struct {
		alter
		Old            Ident
		New            ColumnDef
		Constraints    []Constraint
		First, Cascade bool
		After          Ident
	}

	// UpdateColumns is UPDATE COLUMNS.
	UpdateColumns struct {
		alter
		Cascade bool
	}

	// ChangePartitionColumn is PARTITION COLUMN (name type).
	ChangePartitionColumn struct {
		alter
		Column ColumnDef
	}

	// AddConstraint is ADD CONSTRAINT.
	AddConstraint struct {
		alter
		Constraint Constraint
	}

	// DropConstraint is DROP CONSTRAINT.
	DropConstraint struct {
		alter
		Name Ident
	}

	// AddPartitions is ADD PARTITION.
	AddPartitions struct {
		alter
		IfNotExists bool
		Partitions  []NewPartition
	}

	// DropPartitions is DROP PARTITION.
	DropPartitions struct {
		alter
		IfExists, Purge bool
		Filters         [][]PartitionCondition
	}

	// ExchangePartition is EXCHANGE PARTITION ... WITH TABLE source.
	ExchangePartition struct {
		alter
		Partition []PartitionValue
		Source    TableName
	}

	// Touch is TOUCH.
	Touch struct {
		alter
		Partitions [][]PartitionValue
	}

	// Archive is ARCHIVE, or UNARCHIVE with Undo.
	Archive struct {
		alter
		Undo       bool
		Partitions [][]PartitionValue
	}

	// ConvertToACID is CONVERT TO ACID.
	ConvertToACID struct {
		alter
		Properties []Property
	}

	// SetSkewLocations is SET SKEWED LOCATION.
	SetSkewLocations struct {
		alter
		Locations []SkewLocation
	}

	// Concatenate is CONCATENATE.
	Concatenate struct{ alter }

	// UpdateStatistics is UPDATE STATISTICS [FOR COLUMN name] SET.
	UpdateStatistics struct {
		alter
		Column     Ident
		Properties []Property
	}

	// Compact is COMPACT.
	Compact struct {
		alter
		Type, Pool string
		Buckets    int64
		Wait       bool
		Properties []Property
		OrderBy    []SortKey
	}

	// Redefine is ALTER VIEW ... AS.
	Redefine struct {
		alter
		Query *Query
	}

	// Rebuild is REBUILD, of a materialized view.
	Rebuild struct{ alter }

	// SetRewrite is ENABLE REWRITE or DISABLE REWRITE.
	SetRewrite struct {
		alter
		Enable bool
	}
)

// A NewPartition is one partition of AddPartitions.
type NewPartition struct {
	Values   []PartitionValue
	Location *string
}
