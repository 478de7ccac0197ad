package wire

import (
	"slices"

	"github.com/skepdb/skep/metastore"
)

// An Enum has the name of each number. Zero stands for the empty name.
type Enum []string

// Number returns a name's number, or zero.
func (e Enum) Number(name string) int32 { return int32(max(slices.Index(e, name), 0)) }

// Name returns a number's name, or the empty one.
func (e Enum) Name(number int32) string {
	if number < 0 || int(number) >= len(e) {
		return ""
	}
	return e[number]
}

// Map returns what convert makes of each item, or nil if there are none.
func Map[A, B any](items []A, convert func(A) B) (all []B) {
	all = slices.Grow(all, len(items))
	for _, item := range items {
		all = append(all, convert(item))
	}
	return all
}

// DatabaseOf returns a database as it travels.
func DatabaseOf(d *metastore.Database) Database {
	return Database{d.Name, d.Comment, d.Location, d.Parameters, d.Owner, PrincipalKinds.Number(d.OwnerType), Catalog, int32(d.CreateTime), d.ManagedLocation}
}

// Stored returns the database as the catalog keeps it.
func (d Database) Stored() *metastore.Database {
	return &metastore.Database{
		Name: d.Name, Comment: d.Comment, Location: d.Location, ManagedLocation: d.ManagedLocation,
		Owner: d.Owner, OwnerType: PrincipalKinds.Name(d.OwnerKind), CreateTime: int64(d.CreateTime), Parameters: d.Parameters,
	}
}

// ColumnsOf returns columns as they travel.
func ColumnsOf(columns []metastore.Column) []Column {
	return Map(columns, func(c metastore.Column) Column { return Column(c) })
}

func storedColumns(columns []Column) []metastore.Column {
	return Map(columns, func(c Column) metastore.Column { return metastore.Column(c) })
}

// TableOf returns a table as it travels.
func TableOf(t *metastore.Table) Table {
	table := Table{
		Name: t.Name, Database: t.Database, Owner: t.Owner, OwnerKind: PrincipalKinds.Number(t.OwnerType), Catalog: Catalog, ID: t.ID,
		CreateTime: int32(t.CreateTime), LastAccessTime: int32(t.LastAccessTime), Retention: t.Retention,
		Storage: storageOf(t.Storage), PartitionKeys: ColumnsOf(t.PartitionKeys), Parameters: t.Parameters, Type: string(t.Type),
		ViewOriginalText: t.ViewOriginalText, ViewExpandedText: t.ViewExpandedText, RewriteEnabled: t.RewriteEnabled,
	}
	if table.Storage.Location = t.Location; t.Type == metastore.MaterializedView {
		table.Creation = &Creation{Catalog, t.Database, t.Name, t.Sources}
	}
	return table
}

// Stored returns the table as the catalog keeps it.
func (t Table) Stored() *metastore.Table {
	table := &metastore.Table{
		Database: t.Database, Name: t.Name, Type: metastore.TableType(t.Type), Owner: t.Owner, OwnerType: PrincipalKinds.Name(t.OwnerKind),
		CreateTime: int64(t.CreateTime), LastAccessTime: int64(t.LastAccessTime), Retention: t.Retention,
		Location: t.Storage.Location, Storage: t.Storage.stored(), PartitionKeys: storedColumns(t.PartitionKeys), Parameters: t.Parameters,
		ViewOriginalText: t.ViewOriginalText, ViewExpandedText: t.ViewExpandedText, RewriteEnabled: t.RewriteEnabled,
	}
	if t.Creation != nil {
		table.Sources = t.Creation.Sources
	}
	return table
}

func storageOf(s *metastore.Storage) Storage {
	storage := Storage{
		Columns: ColumnsOf(s.Columns), InputFormat: s.InputFormat, OutputFormat: s.OutputFormat, Compressed: s.Compressed,
		Buckets: s.Buckets, BucketColumns: s.BucketColumns, SerDe: SerDe{s.SerDeName, s.SerDe, s.SerDeParameters},
		Parameters: s.Parameters, StoredAsSubDirectories: s.StoredAsSubDirectories,
		SortColumns: Map(s.SortColumns, func(c metastore.SortColumn) Order {
			if c.Descending {
				return Order{c.Name, 0}
			}
			return Order{c.Name, 1}
		}),
	}
	if s.Skew != nil {
		storage.Skew = Skew{s.Skew.Columns, s.Skew.Values, make(Pairs[[]string, string], len(s.Skew.Locations))}
		for i, l := range s.Skew.Locations {
			storage.Skew.Locations[i].Key, storage.Skew.Locations[i].Value = l.Values, l.Location
		}
	}
	return storage
}

func (s *Storage) stored() *metastore.Storage {
	storage := &metastore.Storage{
		Columns: storedColumns(s.Columns), InputFormat: s.InputFormat, OutputFormat: s.OutputFormat, Compressed: s.Compressed,
		Buckets: s.Buckets, BucketColumns: s.BucketColumns, SerDeName: s.SerDe.Name, SerDe: s.SerDe.Class, SerDeParameters: s.SerDe.Parameters,
		Parameters: s.Parameters, StoredAsSubDirectories: s.StoredAsSubDirectories,
		SortColumns: Map(s.SortColumns, func(o Order) metastore.SortColumn {
			return metastore.SortColumn{Name: o.Column, Descending: o.Ascending == 0}
		}),
	}
	if len(s.Skew.Columns) > 0 {
		storage.Skew = &metastore.Skew{Columns: s.Skew.Columns, Values: s.Skew.Values}
		for _, l := range s.Skew.Locations {
			storage.Skew.Locations = append(storage.Skew.Locations, metastore.SkewLocation{Values: l.Key, Location: l.Value})
		}
	}
	return storage
}

// PartitionsOf returns a table's partitions as they travel.
func PartitionsOf(t *metastore.Table, partitions []*metastore.Partition) []Partition {
	storages := map[*metastore.Storage]Storage{}
	return Map(partitions, func(p *metastore.Partition) Partition {
		storage, known := storages[p.Storage] // A copy, which gets its own location.
		if !known {
			storage = storageOf(p.Storage)
			storages[p.Storage] = storage
		}
		storage.Location = p.Location
		return Partition{p.Values, t.Database, t.Name, int32(p.CreateTime), int32(p.LastAccessTime), &storage, p.Parameters, Catalog}
	})
}

// Stored returns the partition as the catalog keeps it, but for its name.
func (p Partition) Stored() *metastore.Partition {
	partition := &metastore.Partition{Values: p.Values, CreateTime: int64(p.CreateTime), LastAccessTime: int64(p.LastAccessTime), Parameters: p.Parameters}
	if p.Storage != nil {
		partition.Location, partition.Storage = p.Storage.Location, p.Storage.stored()
	}
	return partition
}

// FunctionOf returns a function as it travels.
func FunctionOf(f *metastore.Function) Function {
	const java = 1
	resources := Map(f.Resources, func(r metastore.Resource) Resource { return Resource{resourceKinds.Number(r.Type), r.URI} })
	return Function{f.Name, f.Database, f.Class, f.Owner, max(PrincipalKinds.Number(f.OwnerType), 1), int32(f.CreateTime), java, resources, Catalog}
}

// Stored returns the function as the catalog keeps it.
func (f Function) Stored() *metastore.Function {
	return &metastore.Function{
		Database: f.Database, Name: f.Name, Class: f.Class, Owner: f.Owner, OwnerType: PrincipalKinds.Name(f.OwnerKind), CreateTime: int64(f.CreateTime),
		Resources: Map(f.Resources, func(r Resource) metastore.Resource {
			return metastore.Resource{Type: resourceKinds.Name(r.Kind), URI: r.URI}
		}),
	}
}
