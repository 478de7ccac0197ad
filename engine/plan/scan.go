package plan

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse/format"
)

// Scan reads a table. The analyzer says what to read; pruning then sets Partitions, and listing sets Groups.
type Scan struct {
	Table  *metastore.Table
	Output []ScanColumn
	// Views are the views through which the statement reaches the table, outermost first.
	Views []*metastore.Table

	// PartitionFilter, unless nil, is true for every partition that matters. It reads only PartitionKeys,
	// which has a column for each of the table's keys, whether or not Output does.
	PartitionFilter Expr
	PartitionKeys   []*Column
	// Predicates let a reader skip rows. Like PartitionFilter, they repeat what a node above checks.
	Predicates []format.Predicate

	Partitions []*metastore.Partition
	Groups     []FileGroup
}

// A ScanColumn says where a column of a Scan comes from.
type ScanColumn struct {
	Column *Column
	Source Source
	Index  int // among the table's data columns, or among its partition keys
}

// A Source is the origin of a ScanColumn.
type Source uint8

// The origins of a column.
const (
	FromData      Source = iota
	FromPartition        // the file's partition value
	FromFileName         // INPUT__FILE__NAME
	FromOffset           // BLOCK__OFFSET__INSIDE__FILE
	FromRowID            // ROW__ID
)

// A FileGroup is the files of a scan that have one layout.
type FileGroup struct {
	Layout format.Layout // its columns are the table's
	Format format.Format
	Files  []ScanFile
	// PartitionValues has a column for each partition key, and a row for each partition in the group.
	PartitionValues *batch.Batch
}

// A ScanFile is a file and its row in the group's PartitionValues.
type ScanFile struct {
	format.File
	Partition int
}

// Columns returns the node's columns in order.
func (n *Scan) Columns() []*Column {
	columns := make([]*Column, len(n.Output))
	for i, c := range n.Output {
		columns[i] = c.Column
	}
	return columns
}
