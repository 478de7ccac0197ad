// Package format is the contract between the engine and the file formats, each of which is a package beside this one.
package format

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// A Layout is what the catalog and the session say about the files of a table or partition.
type Layout struct {
	InputFormat, OutputFormat, SerDe string            // Hive's class names
	Columns                          []types.Field     // without the partition keys
	Stored                           []types.Field     // the partition's own columns; nil if they are the table's
	Properties                       map[string]string // the table's and the SerDe's
	Settings                         settings.Values
	Zone                             *time.Location // the session's
	// ReadURL returns a small file that a property names, such as avro.schema.url, if the user may read it.
	ReadURL func(url string) ([]byte, error)
}

// A Format reads and writes the files of one Layout. It is safe for concurrent use.
type Format interface {
	// Split cuts a file into parts that can be read at the same time, in the file's order.
	// It may leave out a part in which no row meets the request's predicates.
	Split(file File, request Request) ([]Split, error)
	// NewWriter starts a file whose batches have the layout's columns.
	NewWriter(out io.Writer) (Writer, error)
	// Extension is what a written file's name must end in for readers to find its codec, such as ".gz".
	Extension() string
}

// A File is one data file.
type File struct {
	Path     string // absolute
	Location string // the URI of a file on S3 or HDFS; empty for a local one
	Size     int64
	ModTime  time.Time
	Inode    uint64 // of a remote file, the hash of its version
	Open     func() (Content, error)
	// Pin, unless nil, returns the path of a local copy of a remote file, which stays until it is released. The path
	// is empty if there is no copy and fetch is not set, or if none can be made now.
	Pin func(ctx context.Context, fetch bool) (path string, release func())
}

// Name returns the file's path or URI, as messages show it.
func (f File) Name() string { return cmp.Or(f.Location, f.Path) }

// Content is an open file.
type Content interface {
	io.ReaderAt
	io.Closer
}

// A Request says which columns a scan needs and which rows it can do without.
type Request struct {
	// Columns are indexes into Layout.Columns. Batches have these columns, in this order and of the layout's types.
	Columns []int
	// Selections has, by index into Layout.Columns, what matters of some nested columns. A reader may give such a
	// column in its narrowed type.
	Selections map[int]types.Selection
	// Predicates all hold for every row that matters. A reader may use them to skip rows, or ignore them.
	Predicates []Predicate
	// Offsets adds a last bigint column: BLOCK__OFFSET__INSIDE__FILE.
	Offsets bool
	// RowNumbers adds a bigint column after that: the row's place in its file, from 0. Only ORC can give it.
	RowNumbers bool
}

// A Predicate compares a column with constants of the column's type.
type Predicate struct {
	Column int // an index into Layout.Columns
	Op     Op
	Values *batch.Vector // none for IsNull and IsNotNull, any number for In, else one; never NULL
}

// An Op is the comparison of a Predicate.
type Op uint8

// The comparisons. Equality is In with one value.
const (
	In Op = iota
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	IsNull
	IsNotNull
)

// A Split opens a reader of one part of a file. Its errors name the file.
type Split func() (batch.Reader, error)

// A Writer adds rows to one file. It never closes or syncs its output: a commit does.
type Writer interface {
	// Write takes a batch of any length, and keeps none of its memory.
	Write(*batch.Batch) error
	// Buffered estimates the memory that the writer holds, in bytes.
	Buffered() int64
	// Finish writes what is left, and the footer.
	Finish() error
}
