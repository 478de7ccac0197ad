package metastore

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"sync"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const maxReaders = 8

// A Store is one catalog file, of which it must be the only writer. It keeps rows and enforces no rule of Hive's.
// Names are given in lower case. A lookup of what is absent returns nil.
type Store struct {
	readers *sql.DB
	writer  *sql.DB
	writing sync.Mutex

	databases cache[string, Database]
	tables    cache[tableKey, Table]
	storages  cache[int64, Storage]

	tableNames     cache[string, []string]
	partitionNames cache[int64, []string]
}

// Open opens a catalog file, making it or bringing its schema up to date as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	s := &Store{}
	s.databases.limit, s.tables.limit, s.storages.limit = maxCachedObjects, maxCachedObjects, maxCachedObjects
	s.tableNames.limit, s.partitionNames.limit = maxCachedLists, maxCachedLists
	var err error
	if s.writer, err = connect(path, "_journal_mode=WAL&_txlock=immediate", 1); err != nil {
		return nil, err
	}
	if s.readers, err = connect(path, "_query_only=true", maxReaders); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open catalog %s: %w", path, err), s.Close())
	}
	return s, nil
}

func connect(path, options string, connections int) (*sql.DB, error) {
	name := url.URL{Scheme: "file", Path: path, RawQuery: options + "&_busy_timeout=10000&_stmt_cache_size=64"}
	db, err := sql.Open("sqlite3", name.String())
	if err == nil {
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
	}
	return db, err
}

func (s *Store) migrate(ctx context.Context) error {
	scripts, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer, scripts)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	have, know, err := provider.GetVersions(ctx)
	if err == nil && have > know {
		return fmt.Errorf("a newer Skep wrote it: its schema is version %d, and this one knows %d", have, know)
	}
	return err
}

// Close closes the file.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }

// Backup writes a consistent copy of a catalog file, which may be in use, to a new file.
func Backup(ctx context.Context, path, to string) error {
	db, err := connect(path, "mode=ro", 1)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, to)
	return errors.Join(err, db.Close())
}

// A Durability says what a transaction must survive.
type Durability string

// The durabilities, as SQLite's synchronous pragma names them. Order is kept: what survives includes all before it.
const (
	SurvivePowerLoss Durability = "FULL"
	SurviveCrash     Durability = "NORMAL"
)

// A Tx is a transaction. Its first error sticks, makes later calls do nothing, and fails the Update.
type Tx struct {
	tx  *sql.Tx
	err error

	staleDatabases []string
	staleTables    []tableKey
	// The databases and tables that gain or lose a name.
	staleTableNames     []string
	stalePartitionNames []int64
}

// Update makes all of edit's changes or none. It cannot be cancelled, so that its outcome is never in doubt.
func (s *Store) Update(durability Durability, edit func(*Tx)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	ctx := context.Background()
	if _, err := s.writer.ExecContext(ctx, "PRAGMA synchronous="+string(durability)); err != nil {
		return fmt.Errorf("write catalog: %w", err)
	}
	inner, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("write catalog: %w", err)
	}
	defer inner.Rollback() //nolint:errcheck // It does nothing after a commit.
	tx := &Tx{tx: inner}
	if edit(tx); tx.err == nil {
		tx.err = inner.Commit()
	}
	s.databases.forget(tx.staleDatabases)
	s.tables.forget(tx.staleTables)
	s.tableNames.forget(tx.staleTableNames)
	s.partitionNames.forget(tx.stalePartitionNames)
	if tx.err != nil {
		return fmt.Errorf("write catalog: %w", tx.err)
	}
	return nil
}

func (tx *Tx) exec(query string, args ...any) {
	if tx.err == nil {
		_, tx.err = tx.tx.ExecContext(context.Background(), query, args...)
	}
}

// insert runs a statement that returns an id.
func (tx *Tx) insert(query string, args ...any) (id int64) {
	if tx.err == nil {
		tx.err = tx.tx.QueryRowContext(context.Background(), query, args...).Scan(&id)
	}
	return id
}

func (tx *Tx) encode(object any) string {
	document, err := json.Marshal(object)
	if tx.err == nil {
		tx.err = err
	}
	return string(document)
}

// query returns what scan makes of each row.
func query[T any](ctx context.Context, s *Store, scan func(*sql.Rows) (T, error), text string, args ...any) ([]T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Queries are short, and watching a context costs the driver more than reading a row.
	rows, err := s.readers.QueryContext(context.WithoutCancel(ctx), text, args...)
	if err != nil {
		return nil, fmt.Errorf("read catalog: %w", err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, fmt.Errorf("read catalog: %w", err)
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

func scanDocument[T any](rows *sql.Rows) (object T, err error) {
	document, err := scanValue[sql.RawBytes](rows)
	if err == nil {
		err = json.Unmarshal(document, &object)
	}
	return object, err
}

func first[T any](all []T, err error) (T, error) {
	if len(all) == 0 {
		var none T
		return none, err
	}
	return all[0], err
}

// jsonList returns strings as one parameter, for json_each.
func jsonList(items []string) string {
	if len(items) == 0 {
		return "[]"
	}
	list, _ := json.Marshal(items) // Strings always encode.
	return string(list)
}
