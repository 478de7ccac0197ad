package metastore

import (
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/warehouse"
)

// Clone returns a copy that shares nothing, and whose Parameters are not nil.
func (d *Database) Clone() *Database {
	c := *d
	c.Parameters = cloneParameters(d.Parameters)
	return &c
}

// Clone returns a copy that shares nothing, and whose Storage and maps are not nil.
func (t *Table) Clone() *Table {
	c := *t
	c.Storage = t.Storage.Clone()
	c.PartitionKeys, c.Sources = slices.Clone(t.PartitionKeys), slices.Clone(t.Sources)
	c.Parameters = cloneParameters(t.Parameters)
	c.Constraints = slices.Clone(t.Constraints)
	for i, k := range c.Constraints {
		c.Constraints[i].Columns, c.Constraints[i].ParentColumns = slices.Clone(k.Columns), slices.Clone(k.ParentColumns)
	}
	return &c
}

// Clone returns a copy that shares nothing, and whose Storage and maps are not nil.
func (p *Partition) Clone() *Partition {
	c := p.WithOwnParameters()
	c.Values, c.Storage = slices.Clone(p.Values), p.Storage.Clone()
	return c
}

// WithOwnParameters returns a copy that shares all but its Parameters, which are not nil.
func (p *Partition) WithOwnParameters() *Partition {
	c := *p
	c.Parameters = cloneParameters(p.Parameters)
	return &c
}

// Clone returns a copy that shares nothing, and whose maps are not nil. A copy of nil is empty.
func (s *Storage) Clone() *Storage {
	c := Storage{Buckets: -1}
	if s != nil {
		c = *s
	}
	c.Columns, c.BucketColumns, c.SortColumns = slices.Clone(c.Columns), slices.Clone(c.BucketColumns), slices.Clone(c.SortColumns)
	c.SerDeParameters, c.Parameters = cloneParameters(c.SerDeParameters), cloneParameters(c.Parameters)
	if c.Skew != nil {
		c.Skew = &Skew{slices.Clone(c.Skew.Columns), slices.Clone(c.Skew.Values), slices.Clone(c.Skew.Locations)}
	}
	return &c
}

func cloneParameters(parameters map[string]string) map[string]string {
	c := make(map[string]string, len(parameters))
	maps.Copy(c, parameters)
	return c
}

// Is reports whether a parameter of the table is "true", in any case.
func (t *Table) Is(parameter string) bool { return strings.EqualFold(t.Parameters[parameter], "true") }

// The parameters that make a table transactional, and say whether it is "insert_only".
const (
	Transactional           = "transactional"
	TransactionalProperties = "transactional_properties"
)

// IsTransactional reports whether the table keeps its files in base and delta folders.
func (t *Table) IsTransactional() bool { return t.Is(Transactional) }

// IsUpdatable reports whether the table is transactional, and its rows can be updated and deleted.
func (t *Table) IsUpdatable() bool {
	return t.IsTransactional() && !strings.EqualFold(t.Parameters[TransactionalProperties], "insert_only")
}

// OwnsData reports whether dropping the table deletes its files.
func (t *Table) OwnsData() bool {
	return !t.IsBorrowed() && (t.Type == ManagedTable || t.Type == MaterializedView || t.Type == ExternalTable && t.Is("external.table.purge"))
}

// AsPartition returns a table without partition keys as its own one partition, whose name is empty.
func (t *Table) AsPartition() *Partition {
	return &Partition{Location: t.Location, Storage: t.Storage, Parameters: t.Parameters}
}

// PartitionName returns the name for the values of the table's keys, or of its leading keys.
func (t *Table) PartitionName(values []string) string {
	return warehouse.PartitionName(ColumnNames(t.PartitionKeys), values)
}

// PartitionLocation returns where the table keeps a partition that is given no location.
func (t *Table) PartitionLocation(name string) string {
	if t.Location == "" {
		return ""
	}
	return strings.TrimSuffix(t.Location, "/") + "/" + name
}

// ColumnNames returns the name of each column.
func ColumnNames(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}
