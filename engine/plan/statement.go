package plan

import (
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// A Query is a plan whose rows go to the client or into a new table.
type Query struct {
	Root Node
	// Fields are Root's columns under their plain names, as a table or view made from the query has them.
	Fields []types.Field
	// Labels are the names that a client sees.
	Labels []string
	// Views are all the views that the query reads, directly or not.
	Views []*metastore.Table
}

// A Write is an INSERT, UPDATE, DELETE or MERGE: sinks that are committed together.
type Write struct {
	// Source, unless nil, is the rows that several sinks share.
	Source *Shared
	Sinks  []*Sink
	Views  []*metastore.Table
}

// A Sink is rows and the table or directory that takes them.
type Sink struct {
	// Input has the table's data columns in order, already cast and checked, then its dynamic partition keys,
	// cast to their types. For a directory it has the query's columns.
	Input     Node
	Fields    []types.Field // Input's columns
	Overwrite bool
	// Delete removes rows in place of adding them: Input has their ROW__ID, then all the table's partition keys.
	Delete bool
	// Update marks both halves of an update, which deletes each row and inserts it anew.
	Update bool

	Table *metastore.Table
	// StaticPartition holds the values of the leading partition keys that the statement fixes.
	StaticPartition []string
	IfNotExists     bool

	Directory *syntax.Directory // set in place of Table
}
