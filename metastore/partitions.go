package metastore

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"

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

func (s *Store) partitions(ctx context.Context, t *Table, condition string, args ...any) ([]*Partition, error) {
	var storageIDs []int64
	var lastText string // Partitions that were added together often have the same parameters.
	var last map[string]string
	scan := func(rows *sql.Rows) (*Partition, error) {
		p := &Partition{}
		var storageID int64
		var location sql.NullString
		var parameters sql.RawBytes
		if err := rows.Scan(&p.Name, &storageID, &location, &p.CreateTime, &p.LastAccessTime, &parameters); err != nil {
			return nil, err
		}
		p.Values, p.Location = warehouse.PartitionValues(p.Name), location.String
		if !location.Valid {
			p.Location = t.PartitionLocation(p.Name)
		}
		storageIDs = append(storageIDs, storageID)
		if string(parameters) == lastText {
			p.Parameters = maps.Clone(last)
			return p, nil
		}
		err := json.Unmarshal(parameters, &p.Parameters)
		lastText, last = string(parameters), p.Parameters
		return p, err
	}
	partitions, err := query(ctx, s, scan, `SELECT name, storage_id, location, create_time, access_time, parameters
		FROM partitions WHERE table_id = ? AND `+condition+` ORDER BY name`, append([]any{t.ID}, args...)...)
	if err != nil {
		return nil, err
	}
	for i, p := range partitions {
		p.Storage, err = s.storages.get(storageIDs[i], func() (*Storage, error) {
			return first(query(ctx, s, scanDocument[*Storage], `SELECT document FROM storages WHERE id = ?`, storageIDs[i]))
		})
		if err != nil {
			return nil, err
		}
		if p.Storage == nil {
			return nil, fmt.Errorf("table %s was dropped while its partitions were read", t.QualifiedName())
		}
	}
	return partitions, nil
}

// PutPartitions adds or replaces partitions.
func (tx *Tx) PutPartitions(t *Table, partitions []*Partition) {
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
	list := jsonList(names)
	tx.exec(`DELETE FROM column_statistics WHERE table_id = ? AND part IN (SELECT value FROM json_each(?))`, t.ID, list)
	tx.exec(`DELETE FROM compactions WHERE table_id = ? AND part IN (SELECT value FROM json_each(?))`, t.ID, list)
	tx.exec(`DELETE FROM partitions WHERE table_id = ? AND name IN (SELECT value FROM json_each(?))`, t.ID, list)
}

// MovePartitionStatistics gives a partition's column statistics to another.
func (tx *Tx) MovePartitionStatistics(from *Table, fromName string, to *Table, toName string) {
	tx.exec(`UPDATE OR REPLACE column_statistics SET table_id = ?, part = ? WHERE table_id = ? AND part = ?`, to.ID, toName, from.ID, fromName)
}
