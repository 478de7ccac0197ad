package metastore

import "context"

// Database looks up a database.
func (s *Store) Database(ctx context.Context, name string) (*Database, error) {
	return s.databases.get(name, func() (*Database, error) {
		return first(query(ctx, s, scanDocument[*Database], `SELECT document FROM databases WHERE name = ?`, name))
	})
}

// DatabaseNames lists the databases in order.
func (s *Store) DatabaseNames(ctx context.Context) ([]string, error) {
	return query(ctx, s, scanValue[string], `SELECT name FROM databases ORDER BY name`)
}

// PutDatabase adds or replaces a database.
func (tx *Tx) PutDatabase(d *Database) {
	tx.staleDatabases = append(tx.staleDatabases, d.Name)
	tx.exec(`REPLACE INTO databases VALUES (?, ?, ?)`, d.Name, d.Location, tx.encode(d))
}

// DeleteDatabase removes a database and its functions, but not its tables.
func (tx *Tx) DeleteDatabase(name string) {
	tx.staleDatabases = append(tx.staleDatabases, name)
	tx.exec(`DELETE FROM functions WHERE db = ?`, name)
	tx.exec(`DELETE FROM databases WHERE name = ?`, name)
}

// Function looks up a function.
func (s *Store) Function(ctx context.Context, database, name string) (*Function, error) {
	return first(query(ctx, s, scanDocument[*Function], `SELECT document FROM functions WHERE db = ? AND name = ?`, database, name))
}

// Functions lists in order the functions of a database, or of all if its name is empty.
func (s *Store) Functions(ctx context.Context, database string) ([]*Function, error) {
	return query(ctx, s, scanDocument[*Function], `SELECT document FROM functions WHERE ? IN ('', db) ORDER BY db, name`, database)
}

// PutFunction adds or replaces a function.
func (tx *Tx) PutFunction(f *Function) {
	tx.exec(`REPLACE INTO functions VALUES (?, ?, ?)`, f.Database, f.Name, tx.encode(f))
}

// DeleteFunction removes a function.
func (tx *Tx) DeleteFunction(database, name string) {
	tx.exec(`DELETE FROM functions WHERE db = ? AND name = ?`, database, name)
}
