package metastore

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/skepdb/skep/warehouse"
)

// afterAll sorts after any text, since no UTF-8 holds this byte.
const afterAll = "\xff"

// PartitionNames lists in order the names that begin with a prefix.
func (s *Store) PartitionNames(ctx context.Context, t *Table, prefix string) ([]string, error) {
	return s.PartitionNamesBetween(ctx, t, prefix, prefix+afterAll)
}

// ExistingPartitions returns in order those of the names that the table has.
func (s *Store) ExistingPartitions(ctx context.Context, t *Table, names []string) ([]string, error) {
	return query(ctx, s, scanValue[string], `SELECT name FROM partitions
		WHERE table_id = ? AND name IN (SELECT value FROM json_each(?)) ORDER BY name`, t.ID, jsonList(names))
}

// Partitions returns in order of name those of the named partitions that the table has.
func (s *Store) Partitions(ctx context.Context, t *Table, names []string) ([]*Partition, error) {
	return s.partitions(ctx, t, `name IN (SELECT value FROM json_each(?))`, jsonList(names))
}

// RelocatedPartitions returns the partitions that were given a location of their own.
func (s *Store) RelocatedPartitions(ctx context.Context, t *Table) ([]*Partition, error) {
	return s.partitions(ctx, t, `location IS NOT NULL`)
}

// partitions fetches them as one text, which is several times as fast as a row for each. Tabs and newlines are
// escaped in names and in JSON.
func (s *Store) partitions(ctx context.Context, t *Table, condition string, args ...any) (partitions []*Partition, err error) {
	lines, err := first(query(ctx, s, scanValue[sql.NullString], `SELECT group_concat(line, char(10)) FROM (
		SELECT concat_ws(char(9), name, storage_id, create_time, access_time, parameters, json_quote(location)) AS line
		FROM partitions WHERE table_id = ? AND `+condition+` ORDER BY name)`, append([]any{t.ID}, args...)...))
	if !lines.Valid {
		return nil, err
	}
	var last *Partition // Partitions that were added together often have the same storage and parameters.
	var lastStorage, lastParameters string
	for line := range strings.SplitSeq(lines.String, "\n") {
		cells := strings.Split(line, "\t")
		storage, parameters, location := cells[1], cells[4], cells[5]
		p := &Partition{Name: cells[0], Values: warehouse.PartitionValues(cells[0])}
		p.CreateTime, _ = strconv.ParseInt(cells[2], 10, 64) // The columns hold only integers.
		p.LastAccessTime, _ = strconv.ParseInt(cells[3], 10, 64)
		if location == "null" {
			p.Location = t.PartitionLocation(p.Name)
		} else if err := json.Unmarshal([]byte(location), &p.Location); err != nil {
			return nil, err
		}
		if parameters == lastParameters {
			p.Parameters = maps.Clone(last.Parameters)
		} else if err := json.Unmarshal([]byte(parameters), &p.Parameters); err != nil {
			return nil, err
		}
		if storage == lastStorage {
			p.Storage = last.Storage
		} else if p.Storage, err = s.storage(ctx, t, storage); err != nil {
			return nil, err
		}
		partitions, last, lastStorage, lastParameters = append(partitions, p), p, storage, parameters
	}
	return partitions, nil
}

func (s *Store) storage(ctx context.Context, t *Table, digits string) (*Storage, error) {
	id, _ := strconv.ParseInt(digits, 10, 64)
	storage, err := s.storages.get(id, func() (*Storage, error) {
		return first(query(ctx, s, scanDocument[*Storage], `SELECT document FROM storages WHERE id = ?`, id))
	})
	if storage == nil && err == nil {
		err = fmt.Errorf("table %s was dropped while its partitions were read", t.QualifiedName())
	}
	return storage, err
}

// PutPartitions adds or replaces partitions.
func (tx *Tx) PutPartitions(t *Table, partitions []*Partition) {
	tx.stalePartitionNames = append(tx.stalePartitionNames, t.ID)
	storageIDs := map[*Storage]int64{}
	digestIDs := map[[sha256.Size]byte]int64{}
	for _, p := range partitions {
		if storageIDs[p.Storage] == 0 {
			document := tx.encode(p.Storage)
			digest := sha256.Sum256([]byte(document))
			if digestIDs[digest] == 0 {
				digestIDs[digest] = tx.insert(`INSERT INTO storages VALUES (NULL, ?, ?, ?)
					ON CONFLICT DO UPDATE SET table_id = table_id RETURNING id`, t.ID, digest[:], document)
			}
			storageIDs[p.Storage] = digestIDs[digest]
		}
		location := sql.NullString{String: p.Location, Valid: p.Location != t.PartitionLocation(p.Name)}
		tx.exec(`REPLACE INTO partitions VALUES (?, ?, ?, ?, ?, ?, ?)`,
			t.ID, p.Name, storageIDs[p.Storage], location, p.CreateTime, p.LastAccessTime, tx.encode(p.Parameters))
	}
}

// DeletePartitions removes partitions and their statistics.
func (tx *Tx) DeletePartitions(t *Table, names []string) {
	tx.stalePartitionNames = append(tx.stalePartitionNames, t.ID)
	list := jsonList(names)
	tx.exec(`DELETE FROM column_statistics WHERE table_id = ? AND part IN (SELECT value FROM json_each(?))`, t.ID, list)
	tx.exec(`DELETE FROM compactions WHERE table_id = ? AND part IN (SELECT value FROM json_each(?))`, t.ID, list)
	tx.exec(`DELETE FROM partitions WHERE table_id = ? AND name IN (SELECT value FROM json_each(?))`, t.ID, list)
}

// MovePartitionStatistics gives a partition's column statistics to another.
func (tx *Tx) MovePartitionStatistics(from *Table, fromName string, to *Table, toName string) {
	tx.exec(`UPDATE OR REPLACE column_statistics SET table_id = ?, part = ? WHERE table_id = ? AND part = ?`, to.ID, toName, from.ID, fromName)
}
