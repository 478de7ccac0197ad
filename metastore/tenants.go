package metastore

import (
	"context"
	"database/sql"
	"strings"
)

// A Tenant is a database, table or partition, and its location.
type Tenant struct {
	Location                   string
	Database, Table, Partition string
}

// Tenants returns the objects whose location is the given one or lies under it. Partitions that lie in their
// default places are left out when their table is strictly under the location, or is at it and has the ID skip.
func (s *Store) Tenants(ctx context.Context, location string, skip int64) ([]Tenant, error) {
	location = strings.TrimSuffix(location, "/") // Only the top of a file system ends in one.
	var enclosing []string
	for end := len(location); end > 0; end = strings.LastIndexByte(location[:end], '/') {
		enclosing = append(enclosing, location[:end], location[:end]+"/")
	}
	scan := func(rows *sql.Rows) (t Tenant, err error) {
		err = rows.Scan(&t.Location, &t.Database, &t.Table, &t.Partition)
		return t, err
	}
	// The range from ?1 to ?1 followed by '0', the character after '/', holds all that is under ?1.
	return query(ctx, s, scan, `SELECT * FROM (
			SELECT location, name, '', '' FROM databases WHERE location >= ?1 AND location < ?1 || '0'
			UNION ALL
			SELECT location, db, name, '' FROM tables WHERE location >= ?1 AND location < ?1 || '0'
			UNION ALL
			SELECT p.location, t.db, t.name, p.name FROM partitions p CROSS JOIN tables t ON t.id = p.table_id
			WHERE p.location >= ?1 AND p.location < ?1 || '0'
			UNION ALL
			SELECT rtrim(t.location, '/') || '/' || p.name, t.db, t.name, p.name FROM tables t CROSS JOIN partitions p ON p.table_id = t.id
			WHERE t.location IN (SELECT value FROM json_each(?2)) AND NOT (t.id = ?3 AND rtrim(t.location, '/') = ?1) AND p.location IS NULL
			AND p.name >= substr(?1, length(rtrim(t.location, '/')) + 2) AND p.name < substr(?1, length(rtrim(t.location, '/')) + 2) || ?4
		) WHERE location = ?1 OR substr(location, length(?1) + 1, 1) = '/'`, location, jsonList(enclosing), skip, afterAll)
}
