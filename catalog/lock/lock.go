// Package lock keeps statements that touch the same databases, tables and partitions out of each other's way.
//
// A request is granted whole or not at all, and never ahead of an earlier one that it conflicts with,
// so nobody starves and requests cannot deadlock. A writer shares its table with readers until it commits.
package lock

import (
	"slices"
	"strings"
	"time"
)

// An Object is a database, a table, or the partitions whose names are or begin with the parts in Partition.
type Object struct{ Database, Table, Partition string }

// String returns the object's name as Hive prints it.
func (o Object) String() string {
	return strings.Join(slices.DeleteFunc([]string{o.Database, o.Table, o.Partition}, func(s string) bool { return s == "" }), "@")
}

// A Mode is what a holder does with an object.
type Mode uint8

// The modes. Any claim on a table or partition also keeps its database from being claimed Exclusive.
const (
	Shared    Mode = iota // reads it
	Append                // adds rows to it
	Update                // updates or deletes some of its rows
	Overwrite             // replaces its rows
	Exclusive             // changes or drops it
	commit                // what Append and Overwrite add in order to publish their files
)

func (m Mode) String() string {
	return [...]string{"SHARED", "APPEND", "UPDATE", "OVERWRITE", "EXCLUSIVE", "COMMIT"}[m]
}

var conflicts = [...][6]bool{
	Shared:    {Exclusive: true, commit: true},
	Append:    {Overwrite: true, Exclusive: true},
	Update:    {Update: true, Overwrite: true, Exclusive: true},
	Overwrite: {Append: true, Update: true, Overwrite: true, Exclusive: true},
	Exclusive: {true, true, true, true, true, true},
	commit:    {Shared: true, Exclusive: true},
}

// A Claim is one object in one mode.
type Claim struct {
	Object
	Mode Mode
	// Versioned marks a table whose readers have snapshots, so that they and a commit never wait for each other.
	Versioned bool
}

func (c Claim) conflictsWith(d Claim) bool {
	switch {
	case c.Database != d.Database || !conflicts[c.Mode][d.Mode]:
		return false
	case c.Table == "" || d.Table == "":
		return c.Table == "" && c.Mode == Exclusive || d.Table == "" && d.Mode == Exclusive
	}
	return c.Table == d.Table && (covers(c.Partition, d.Partition) || covers(d.Partition, c.Partition))
}

func covers(outer, inner string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && (outer == "" || rest == "" || rest[0] == '/')
}

// A Holder says who has or wants a lock.
type Holder struct {
	User, QueryID, Statement string
	// Explicit marks a lock that a client asked for by name, and that outlasts statements.
	Explicit bool
}

// A Request asks for all of its claims at once.
type Request struct {
	Claims []Claim
	Holder Holder
	// Timeout bounds each wait. Zero is no bound.
	Timeout time.Duration
}

// maxPartitionClaims is how many partitions of one table a request claims before it claims the table instead.
const maxPartitionClaims = 100

// simplify drops repeated claims and escalates those on many partitions.
func simplify(claims []Claim) []Claim {
	whole := func(c Claim) Claim { c.Partition = ""; return c }
	counts := map[Claim]int{}
	for _, c := range claims {
		counts[whole(c)]++
	}
	var simple []Claim
	seen := map[Claim]bool{}
	for _, c := range claims {
		if counts[whole(c)] > maxPartitionClaims {
			c = whole(c)
		}
		if !seen[c] {
			seen[c], simple = true, append(simple, c)
		}
	}
	return simple
}
