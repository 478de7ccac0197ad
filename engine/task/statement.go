// Package task is the compiled form of a statement: what it reads, what it writes, and a graph of tasks that do it.
package task

import (
	"context"
	"slices"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// A Statement is what every kind of statement compiles to. Compiling changes nothing: only tasks do.
type Statement struct {
	// Operation is Hive's name for the kind of statement, such as QUERY or CREATETABLE.
	Operation string
	// Columns are those of the result set, and nil when there is none.
	Columns []types.Field
	// Reads and Writes decide the locks and privileges that the statement needs, and are shown to hooks.
	// The tables that the tasks' plans scan are read without being listed here.
	Reads, Writes []Object
	// Tasks stand in an order in which they can run.
	Tasks []*Task
	// Local keeps the tasks' plans off a cluster.
	Local bool
	// Views are those that the tasks' plans read, directly or not.
	Views []*metastore.Table
}

// An Object is a database, a table or view, one of its partitions, or a path.
type Object struct {
	Database, Table string
	Partition       string // its name, as key=value/key=value
	Path            string // set in place of the others
	// Seen, unless nil, is the table as compiling found it. If the table has changed by the time that it is
	// locked, the statement is compiled again.
	Seen *metastore.Table
	// Access says what the statement does to an object in its write set.
	Access Access
}

// An Access is a way of writing an object.
type Access uint8

// The ways of writing. Only the first keeps readers out before the commit.
const (
	Changes    Access = iota // creates, alters or drops it
	Appends                  // adds rows
	Overwrites               // replaces its rows
	Updates                  // updates or deletes some of its rows
)

// Database returns the object for a database.
func Database(name string) Object { return Object{Database: name} }

// Table returns the object for a table or view that exists.
func Table(t *metastore.Table) Object { return Object{Database: t.Database, Table: t.Name, Seen: t} }

// Partition returns the object for a partition, which need not exist, of a table that does.
func Partition(t *metastore.Table, name string) Object {
	return Object{Database: t.Database, Table: t.Name, Partition: name, Seen: t}
}

// String returns the object's name as Hive prints it for hooks and EXPLAIN.
func (o Object) String() string {
	switch {
	case o.Path != "":
		return o.Path
	case o.Table == "":
		return "database:" + o.Database
	case o.Partition == "":
		return o.Database + "@" + o.Table
	}
	return o.Database + "@" + o.Table + "@" + o.Partition
}

// A Kind is the sort of work that a task does.
type Kind string

// The kinds of task.
const (
	Query Kind = "QUERY" // runs a plan on the engine
	Move  Kind = "MOVE"  // commits files
	DDL   Kind = "DDL"   // reads or changes the catalog
	Stats Kind = "STATS" // gathers statistics
)

// A Task is one step of a statement.
type Task struct {
	Kind Kind
	// Title says what the task does, for EXPLAIN and the log: "Create table default.t".
	Title string
	// After are the tasks that must succeed first.
	After []*Task
	// Plan, unless nil, is what the task gives the engine. By the time of Run, its scans have their files.
	Plan plan.Node
	// Sink, unless nil, is where the plan's rows go.
	Sink *plan.Sink
	// Run does the work. At most one task of a statement returns a reader, which is the result set.
	Run func(ctx context.Context) (batch.Reader, error)
	// Release, unless nil, frees what Run left for later tasks. It is called once when the statement ends,
	// however it ends, if Run was.
	Release func()
}

// Do returns a statement of one DDL task that has no result set.
func Do(operation, title string, run func(context.Context) error) *Statement {
	return &Statement{Operation: operation, Tasks: []*Task{{
		Kind: DDL, Title: title,
		Run: func(ctx context.Context) (batch.Reader, error) { return nil, run(ctx) },
	}}}
}

// Show returns a statement of one DDL task whose result set is the batch that run returns, of any length.
func Show(operation, title string, columns []types.Field, run func(context.Context) (*batch.Batch, error)) *Statement {
	return &Statement{Operation: operation, Columns: columns, Tasks: []*Task{{
		Kind: DDL, Title: title,
		Run: func(ctx context.Context) (batch.Reader, error) {
			rows, err := run(ctx)
			if err != nil {
				return nil, err
			}
			return Pages(rows), nil
		},
	}}}
}

// Reading adds to the statement's read set, and returns the statement.
func (s *Statement) Reading(objects ...Object) *Statement {
	s.Reads = append(s.Reads, objects...)
	return s
}

// Writing adds to the statement's write set, and returns the statement.
func (s *Statement) Writing(objects ...Object) *Statement {
	s.Writes = append(s.Writes, objects...)
	return s
}

// Names returns the objects' names.
func Names(objects []Object) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.String()
	}
	return names
}

// Stage returns the name of one of the statement's tasks, as EXPLAIN and the log give it.
func (s *Statement) Stage(t *Task) string { return "Stage-" + strconv.Itoa(slices.Index(s.Tasks, t)) }
