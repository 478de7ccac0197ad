package metastore

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
)

type tableKey struct{ database, name string }

func scanTable(rows *sql.Rows) (*Table, error) {
	var id int64
	var document sql.RawBytes
	if err := rows.Scan(&id, &document); err != nil {
		return nil, err
	}
	t := &Table{}
	err := json.Unmarshal(document, t)
	t.ID = id
	return t, err
}

// Table looks up a table or view.
func (s *Store) Table(ctx context.Context, database, name string) (*Table, error) {
	return s.tables.get(tableKey{database, name}, func() (*Table, error) {
		return first(query(ctx, s, scanTable, `SELECT id, document FROM tables WHERE db = ? AND name = ?`, database, name))
	})
}

// TableNames lists a database's tables and views in order.
func (s *Store) TableNames(ctx context.Context, database string) ([]string, error) {
	return cachedNames(&s.tableNames, database, func() ([]string, error) {
		return query(ctx, s, scanValue[string], `SELECT name FROM tables WHERE db = ? ORDER BY name`, database)
	})
}

// Tables returns in order the tables and views of a database, or of all if its name is empty.
func (s *Store) Tables(ctx context.Context, database string) ([]*Table, error) {
	if database == "" {
		return query(ctx, s, scanTable, `SELECT id, document FROM tables ORDER BY db, name`)
	}
	return query(ctx, s, scanTable, `SELECT id, document FROM tables WHERE db = ? ORDER BY name`, database)
}

// DependentTables returns every table that has a foreign key, or sources.
func (s *Store) DependentTables(ctx context.Context) ([]*Table, error) {
	return query(ctx, s, scanTable, `SELECT id, document FROM tables WHERE has_parents`)
}

func (t *Table) hasParents() bool {
	return len(t.Sources) > 0 || slices.ContainsFunc(t.Constraints, func(c Constraint) bool { return c.Kind == ForeignKey })
}

// InsertTable adds a table, and sets its ID to one that was never used.
func (tx *Tx) InsertTable(t *Table) {
	tx.staleTableNames = append(tx.staleTableNames, t.Database)
	t.ID = tx.insert(`INSERT INTO tables VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id`,
		t.Database, t.Name, t.Location, t.hasParents(), tx.encode(t))
}

// UpdateTable replaces a table. Its partitions stay where they are, unless moved says that
// everything under the old location is now under the new.
func (tx *Tx) UpdateTable(old, t *Table, moved bool) {
	tx.staleTables = append(tx.staleTables, tableKey{old.Database, old.Name})
	if old.Database != t.Database || old.Name != t.Name {
		tx.staleTableNames = append(tx.staleTableNames, old.Database, t.Database)
	}
	tx.exec(`UPDATE tables SET db = ?, name = ?, location = ?, has_parents = ?, document = ? WHERE id = ?`,
		t.Database, t.Name, t.Location, t.hasParents(), tx.encode(t), old.ID)
	switch {
	case moved:
		tx.exec(`UPDATE partitions SET location = ?3 || substr(location, length(?2) + 1)
			WHERE table_id = ?1 AND (location = ?2 OR location >= ?2 || '/' AND location < ?2 || '0')`, old.ID, old.Location, t.Location)
	case old.Location != t.Location:
		tx.exec(`UPDATE partitions SET location = ? || '/' || name WHERE table_id = ? AND location IS NULL`, old.Location, old.ID)
	}
}

// DeleteTable removes a table with its partitions and statistics.
func (tx *Tx) DeleteTable(t *Table) {
	tx.staleTables = append(tx.staleTables, tableKey{t.Database, t.Name})
	tx.staleTableNames, tx.stalePartitionNames = append(tx.staleTableNames, t.Database), append(tx.stalePartitionNames, t.ID)
	tx.exec(`DELETE FROM column_statistics WHERE table_id = ?`, t.ID)
	tx.exec(`DELETE FROM partitions WHERE table_id = ?`, t.ID)
	tx.exec(`DELETE FROM storages WHERE table_id = ?`, t.ID)
	tx.exec(`DELETE FROM writes WHERE table_id = ?`, t.ID)
	tx.exec(`DELETE FROM compactions WHERE table_id = ?`, t.ID)
	tx.exec(`DELETE FROM tables WHERE id = ?`, t.ID)
}

// ColumnStatistics returns what is known of the columns of a partition, or of the table if that name is empty.
func (s *Store) ColumnStatistics(ctx context.Context, t *Table, partition string) ([]ColumnStatistics, error) {
	return query(ctx, s, scanDocument[ColumnStatistics],
		`SELECT document FROM column_statistics WHERE table_id = ? AND part = ?`, t.ID, partition)
}

// PutColumnStatistics adds or replaces statistics of a partition, or of the table if that name is empty.
func (tx *Tx) PutColumnStatistics(t *Table, partition string, columns []ColumnStatistics) {
	for _, c := range columns {
		tx.exec(`REPLACE INTO column_statistics VALUES (?, ?, ?, ?)`, t.ID, partition, c.Column, tx.encode(c))
	}
}

// DeleteColumnStatistics removes the statistics of some columns of some partitions; the empty name is the table.
func (tx *Tx) DeleteColumnStatistics(t *Table, partitions, columns []string) {
	tx.exec(`DELETE FROM column_statistics WHERE table_id = ? AND part IN (SELECT value FROM json_each(?))
		AND name IN (SELECT value FROM json_each(?))`, t.ID, jsonList(partitions), jsonList(columns))
}
