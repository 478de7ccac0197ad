// Package syntax reads HiveQL into a tree whose nodes know their place in the text, and prints such trees.
package syntax

import "github.com/skepdb/skep/hiveerr"

// A Span is the text that a node was read from. That of an expression leaves out parentheses around the whole of it.
type Span struct {
	Pos        hiveerr.Pos
	Start, End int // byte offsets
}

// Where returns the span, so that embedding a Span makes a Node.
func (s Span) Where() Span { return s }

// A Node is any part of the tree.
type Node interface{ Where() Span }

// A Statement is what Parse returns.
type Statement interface {
	Node
	statement()
}

// An Ident is a name without its quotes, in lower case. An absent one has an empty Name.
type Ident struct {
	Span
	Name   string
	Raw    string // Name in its written case
	Quoted bool
}

// A TableName is [database.]name.
type TableName struct {
	Span
	Database, Name Ident
}

// String returns the name as it was given, without quotes.
func (n TableName) String() string {
	if n.Database.Name == "" {
		return n.Name.Raw
	}
	return n.Database.Raw + "." + n.Name.Raw
}

// A PartitionValue is key [= value] in a PARTITION clause.
type PartitionValue struct {
	Key   Ident
	Value Expr // nil when only the key is named
}
