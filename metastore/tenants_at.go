package metastore

import (
	"context"
	"database/sql"
)

// TenantsAt returns the objects that were given exactly the location.
func (s *Store) TenantsAt(ctx context.Context, location string) ([]Tenant, error) {
	scan := func(rows *sql.Rows) (t Tenant, err error) {
		t.Location = location
		err = rows.Scan(&t.Database, &t.Table, &t.Partition)
		return t, err
	}
	return query(ctx, s, scan, `SELECT name, '', '' FROM databases WHERE location = ?1
		UNION ALL SELECT db, name, '' FROM tables WHERE location = ?1
		UNION ALL SELECT t.db, t.name, p.name FROM partitions p CROSS JOIN tables t ON t.id = p.table_id WHERE p.location = ?1`, location)
}
