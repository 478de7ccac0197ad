package wire

// Catalog is the name of the one catalog.
const Catalog = "hive"

// The numbers of principals' kinds, and of a function's resources, are their places in these.
var (
	PrincipalKinds = Enum{1: "USER", 2: "ROLE", 3: "GROUP"}
	resourceKinds  = Enum{1: "JAR", 2: "FILE", 3: "ARCHIVE"}
)

// A Database is a group of tables.
type Database struct {
	Name            string
	Comment         string `wire:"optional"`
	Location        string
	Parameters      map[string]string
	Owner           string `wire:"6 optional"`
	OwnerKind       int32  `wire:"optional"`
	Catalog         string
	CreateTime      int32
	ManagedLocation string `wire:"optional"`
}

// A Column is a column or a partition key.
type Column struct {
	Name, Type string
	Comment    string `wire:"optional"`
}

// A Table is a table or a view.
type Table struct {
	Name, Database                        string
	Owner                                 string `wire:"optional"`
	CreateTime, LastAccessTime, Retention int32
	Storage                               Storage
	PartitionKeys                         []Column
	Parameters                            map[string]string
	ViewOriginalText, ViewExpandedText    string `wire:"optional"`
	Type                                  string
	RewriteEnabled                        bool `wire:"15"`
	Creation                              *Creation
	Catalog                               string
	OwnerKind                             int32 `wire:"optional"`
	ID                                    int64 `wire:"25"`
}

// A Creation says what a materialized view is made of.
type Creation struct {
	Catalog, Database, Table string
	Sources                  Set[string]
}

// A TableSummary is a table in a listing.
type TableSummary struct {
	Database, Name, Type string
	Comment              string `wire:"optional"`
	Catalog, Owner       string
	OwnerKind            int32 `wire:"optional"`
}

// A Storage says where files are and how they hold rows.
type Storage struct {
	Columns                             []Column
	Location, InputFormat, OutputFormat string `wire:"optional"`
	Compressed                          bool
	Buckets                             int32
	SerDe                               SerDe
	BucketColumns                       []string
	SortColumns                         []Order
	Parameters                          map[string]string
	Skew                                Skew
	StoredAsSubDirectories              bool
}

// A SerDe is a class that reads rows, and its properties.
type SerDe struct {
	Name, Class string `wire:"optional"`
	Parameters  map[string]string
}

// An Order is one key of a bucket's order.
type Order struct {
	Column    string
	Ascending int32
}

// A Skew lists frequent values.
type Skew struct {
	Columns   []string
	Values    [][]string
	Locations Pairs[[]string, string]
}

// A Partition is a part of a table.
type Partition struct {
	Values                     []string
	Database, Table            string
	CreateTime, LastAccessTime int32
	Storage                    *Storage
	Parameters                 map[string]string
	Catalog                    string `wire:"9"`
}

// A PartitionGroup is some partitions of a table.
type PartitionGroup struct {
	Database, Table, Location string
	Partitions                Box `wire:"5"`
	Catalog                   string
}

// A Function is a permanent function.
type Function struct {
	Name, Database, Class, Owner    string
	OwnerKind, CreateTime, Language int32
	Resources                       []Resource
	Catalog                         string
}

// A Resource is a file that a function needs.
type Resource struct {
	Kind int32
	URI  string
}

// An Event is an entry of the notification log.
type Event struct {
	ID                       int64
	Time                     int32
	Type                     string
	Database, Table          string `wire:"optional"`
	Message, Format, Catalog string
}

// An Environment holds a call's options.
type Environment struct{ Properties map[string]string }

// A Failure is any of the API's exceptions.
type Failure struct{ Message string }

// A Role is a role.
type Role struct {
	Name       string
	CreateTime int32
	Owner      string
}

// A Membership is the grant of a role.
type Membership struct {
	Role, Principal string
	PrincipalKind   int32
	Grantable       bool
	Time            int32
	Grantor         string
	GrantorKind     int32
}

// A Securable is what privileges are held on.
type Securable struct {
	Kind            int32
	Database, Table string `wire:"optional"`
}

// The kinds of securable that privileges can be held on.
const (
	OnDatabase = 2
	OnTable    = 3
)

// A Privilege is a grant on a securable.
type Privilege struct {
	On            Securable
	Principal     string
	PrincipalKind int32
	Grant         struct {
		Privilege   string
		Time        int32
		Grantor     string
		GrantorKind int32
		Grantable   bool
	}
}

// A Claim is one object of a lock.
type Claim struct {
	Mode, Level                int32
	Database, Table, Partition string
}

// A LockState answers a request for a lock.
type LockState struct {
	ID    int64
	State int32
}

// A LockStatus describes one claim of a lock.
type LockStatus struct {
	ID               int64
	Database         string
	Table, Partition string `wire:"optional"`
	State, Mode      int32
	Transaction      int64 `wire:"optional"`
	Heartbeat        int64
	User             string `wire:"10"`
	Host             string
	Agent            string `wire:"13"`
}

// OpenTransactions are those that a reader must not see. Aborted has a bit for each.
type OpenTransactions struct {
	Last    int64
	Open    []int64
	Oldest  int64 `wire:"optional"`
	Aborted []byte
}

// ValidWrites say which of a table's writes a reader sees. Aborted has a bit for each of Invalid.
type ValidWrites struct {
	Table      string
	Last       int64
	Invalid    []int64
	OldestOpen int64 `wire:"optional"`
	Aborted    []byte
}
