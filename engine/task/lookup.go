package task

import (
	"cmp"
	"context"
	"slices"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// DatabaseOf returns the database that a name lies in.
func (s *Session) DatabaseOf(name syntax.TableName) string {
	return cmp.Or(name.Database.Name, s.Database)
}

// OptionalTable returns the table or view that a statement names, or nil if there is none.
func (s *Session) OptionalTable(ctx context.Context, name syntax.TableName) (*metastore.Table, error) {
	t, err := s.Catalog.Table(ctx, s.DatabaseOf(name), name.Name.Name)
	if hiveerr.Is(err, hiveerr.TableNotFound) {
		return nil, nil
	}
	return t, err
}

// NamedTable returns the table or view that a statement names. Clients look for the name, as they sent it, in its error.
func (s *Session) NamedTable(ctx context.Context, name syntax.TableName) (*metastore.Table, error) {
	t, err := s.OptionalTable(ctx, name)
	if t == nil && err == nil {
		return nil, hiveerr.TableNotFound.New("%s", name)
	}
	return t, err
}

// KeyIndex returns the position of a partition key that a statement names.
func KeyIndex(t *metastore.Table, key syntax.Ident) (int, error) {
	if len(t.PartitionKeys) == 0 {
		return 0, hiveerr.Semantic("%s table is not partitioned but partition spec exists", t.QualifiedName())
	}
	at := slices.Index(metastore.ColumnNames(t.PartitionKeys), key.Name)
	if at < 0 {
		return 0, hiveerr.Semantic("%s: Partition spec contains non-partition columns: %s", t.QualifiedName(), key.Name)
	}
	return at, nil
}

// PartialSpec returns what a PARTITION clause gives each of the table's keys: a value, or else "", which matches any.
func (s *Session) PartialSpec(ctx context.Context, t *metastore.Table, clause []syntax.PartitionValue) ([]string, error) {
	spec := make([]string, len(t.PartitionKeys))
	for _, given := range clause {
		at, err := KeyIndex(t, given.Key)
		if err == nil && given.Value != nil {
			spec[at], err = s.Analyzer.PartitionValue(ctx, given.Value, t.PartitionKeys[at])
		}
		if err != nil {
			return nil, err
		}
	}
	return spec, nil
}

// FullSpec is PartialSpec for a clause that must give every key a value.
func (s *Session) FullSpec(ctx context.Context, t *metastore.Table, clause []syntax.PartitionValue) ([]string, error) {
	spec, err := s.PartialSpec(ctx, t, clause)
	if at := slices.Index(spec, ""); at >= 0 {
		return nil, hiveerr.PartitionNotFound.New("because the PARTITION clause gives no value for %s", t.PartitionKeys[at].Name)
	}
	return spec, err
}

// NamedPartition returns the one partition that a PARTITION clause names.
func (s *Session) NamedPartition(ctx context.Context, t *metastore.Table, clause []syntax.PartitionValue) (*metastore.Partition, error) {
	values, err := s.FullSpec(ctx, t, clause)
	if err != nil {
		return nil, err
	}
	return s.Catalog.Partition(ctx, t, values)
}
