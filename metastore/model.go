// Package metastore keeps the catalog's rows in SQLite.
package metastore

// Objects are never changed once the store has handed them out: an alteration stores a changed copy.

// A Column is a column or partition key. Type is kept as it was given; types.Parse reads it.
type Column struct {
	Name, Type, Comment string
}

// A Database is a named group of tables.
type Database struct {
	Name, Comment             string
	Location, ManagedLocation string
	Owner, OwnerType          string
	CreateTime                int64   // seconds since 1970
	Grants                    []Grant `json:",omitempty"`
	Parameters                map[string]string
}

// A TableType is Hive's name for a kind of table.
type TableType string

// The kinds of table.
const (
	ManagedTable     TableType = "MANAGED_TABLE"
	ExternalTable    TableType = "EXTERNAL_TABLE"
	View             TableType = "VIRTUAL_VIEW"
	MaterializedView TableType = "MATERIALIZED_VIEW"
)

// A Table is a table or a view.
type Table struct {
	ID, Version                int64 // the version rises with every alteration
	Database, Name             string
	Type                       TableType
	Temporary                  bool
	Owner, OwnerType           string
	CreateTime, LastAccessTime int64
	Retention                  int32
	Location                   string // a URI, such as file:/data/sales
	Storage                    *Storage
	PartitionKeys              []Column
	Parameters                 map[string]string
	Constraints                []Constraint
	Grants                     []Grant `json:",omitempty"`

	ViewOriginalText, ViewExpandedText string
	RewriteEnabled                     bool
	Sources                            []string // the tables that a materialized view reads, as database.name
}

// QualifiedName returns database.name.
func (t *Table) QualifiedName() string { return t.Database + "." + t.Name }

// A Partition is the part of a table that has one value for each partition key.
type Partition struct {
	Name                       string   // key=value/key=value, escaped as in a path
	Values                     []string // in the order of the table's keys
	CreateTime, LastAccessTime int64
	Location                   string
	Storage                    *Storage
	Parameters                 map[string]string
}

// A Storage says how rows are laid out in files. Partitions share one wherever they agree.
type Storage struct {
	Columns                   []Column
	InputFormat, OutputFormat string
	SerDeName, SerDe          string
	SerDeParameters           map[string]string
	Compressed                bool
	Buckets                   int32 // -1 when not bucketed
	BucketColumns             []string
	SortColumns               []SortColumn
	Skew                      *Skew
	StoredAsSubDirectories    bool
	Parameters                map[string]string
}

// A SortColumn is one key of a bucket's order.
type SortColumn struct {
	Name       string
	Descending bool
}

// A Skew lists the values that a table declares to be frequent.
type Skew struct {
	Columns   []string
	Values    [][]string
	Locations []SkewLocation
}

// A SkewLocation is the folder that holds the rows of one frequent value.
type SkewLocation struct {
	Values   []string
	Location string
}

// A ConstraintKind is a kind of constraint.
type ConstraintKind string

// The kinds of constraint. Only the last three are enforced.
const (
	PrimaryKey ConstraintKind = "PRIMARY KEY"
	ForeignKey ConstraintKind = "FOREIGN KEY"
	Unique     ConstraintKind = "UNIQUE"
	NotNull    ConstraintKind = "NOT NULL"
	Default    ConstraintKind = "DEFAULT"
	Check      ConstraintKind = "CHECK"
)

// A Constraint is a rule on some of a table's columns.
type Constraint struct {
	Name                   string
	Kind                   ConstraintKind
	Columns                []string
	Expression             string // HiveQL, for Default and Check
	Enable, Validate, Rely bool

	// What a foreign key refers to.
	ParentDatabase, ParentTable, ParentKey string
	ParentColumns                          []string
}

// ColumnStatistics describe the values of one column in a table or partition.
type ColumnStatistics struct {
	Column, Type    string
	Min, Max        string // as HiveServer2 shows them; empty when unknown or not of the type
	Nulls, Distinct int64
	AverageLength   float64 // text and binary
	MaxLength       int64
	Trues, Falses   int64
	BitVector       []byte // a client's sketch of the distinct values, kept as given
	LastAnalyzed    int64
}

// A Function is a permanent function that a Java class implements.
type Function struct {
	Database, Name, Class string
	Owner, OwnerType      string
	CreateTime            int64
	Resources             []Resource
}

// A Resource is a JAR, FILE or ARCHIVE that a function needs.
type Resource struct{ Type, URI string }

// An Event is one entry of the notification log.
type Event struct {
	ID, Time        int64
	Type            string // Hive's name, such as ADD_PARTITION
	User            string
	Database, Table string
	Partitions      []string // by name
}
