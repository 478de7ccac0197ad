package metastore

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

// PartitionNamesBetween lists in order the names from one text up to, but without, another.
func (s *Store) PartitionNamesBetween(ctx context.Context, t *Table, from, to string) ([]string, error) {
	if from == "" && to == afterAll {
		return cachedNames(&s.partitionNames, t.ID, func() ([]string, error) { return s.readPartitionNames(ctx, t, from, to) })
	}
	if all := s.partitionNames.peek(t.ID); all != nil {
		start, _ := slices.BinarySearch(*all, from)
		length, _ := slices.BinarySearch((*all)[start:], to)
		return slices.Clone((*all)[start : start+length]), nil
	}
	return s.readPartitionNames(ctx, t, from, to)
}

func (s *Store) readPartitionNames(ctx context.Context, t *Table, from, to string) ([]string, error) {
	// One row is several times as fast to fetch as a row for each name. Newlines in names are escaped.
	names, err := first(query(ctx, s, scanValue[sql.NullString], `SELECT group_concat(name, char(10)) FROM
		(SELECT name FROM partitions WHERE table_id = ? AND name >= ? AND name < ? ORDER BY name)`, t.ID, from, to))
	if !names.Valid {
		return nil, err
	}
	return strings.Split(names.String, "\n"), nil
}
