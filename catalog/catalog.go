// Package catalog is what DDL means, for SQL and the Metastore API alike: Hive's rules for databases, tables and
// partitions, and the commit that changes their rows and their files together or not at all.
//
// Calls take no locks; callers hold them, through Locks. Changes are planned one at a time.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
)

// FileName is the name of the catalog's file in the data directory.
const FileName = "catalog.db"

// A Config says where a catalog and its files are.
type Config struct {
	DataDir string
	// WarehouseDir defaults to the folder named warehouse in DataDir.
	WarehouseDir string
	// AllowPaths are the folders, beside the warehouse, that statements may name.
	AllowPaths []string
	// Listeners hear of each change before it is made.
	Listeners []Listener
	Policy    Policy
	// FS defaults to warehouse.Local.
	FS warehouse.FS
	// Remote is needed if the warehouse or an allowed folder is on S3 or HDFS.
	Remote warehouse.Remote
}

// A Listener vetoes a change by returning an error. It must not change the catalog.
type Listener func(context.Context, metastore.Event) error

// A Catalog is one user's view of the databases, under some settings. It is safe for concurrent use.
type Catalog struct {
	*shared
	user      string
	role      *atomic.Pointer[string] // the one that SET ROLE chose; nil without a user
	warehouse *warehouse.Warehouse
	settings  settings.Values
	temporary *temporaries // nil outside a session
	verbatim  bool

	transaction *Transaction
}

// shared is what all views of a catalog have in common.
type shared struct {
	store      *metastore.Store
	policy     Policy
	roles      atomic.Pointer[access.Roles]
	listeners  []Listener
	scratchDir string
	claim      *os.File // holds the data directory's flock

	changing sync.Mutex
	claims   []*claim // of the changes that wait for a remote store; guarded by changing
	// unsettled is a failed change whose files could not be put back yet. Nothing is served until they are.
	unsettled atomic.Pointer[change]
	backlog   backlog

	locks    lock.Manager
	explicit explicitLocks

	transactions transactions
	upkeep       *upkeep
}

// Open claims a data directory, making it if need be, and undoes whatever a crash left half done.
func Open(ctx context.Context, config Config) (*Catalog, error) {
	dataDir, err := filepath.Abs(config.DataDir)
	if err != nil {
		return nil, err
	}
	c := &Catalog{shared: &shared{policy: config.Policy, listeners: config.Listeners, scratchDir: filepath.Join(dataDir, "scratch"), upkeep: newUpkeep()}}
	c.backlog.closing = make(chan struct{})
	if c.claim, err = claimDirectory(dataDir); err != nil {
		return nil, err
	}
	if c.store, err = metastore.Open(ctx, filepath.Join(dataDir, FileName)); err != nil {
		return nil, errors.Join(err, c.claim.Close())
	}
	if err := c.start(ctx, dataDir, config); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func claimDirectory(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = fmt.Errorf("the data directory %s is %w", dir, ErrInUse)
	}
	if err == nil {
		err = f.Chmod(0o700)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (c *Catalog) start(ctx context.Context, dataDir string, config Config) (err error) {
	fsys := cmp.Or(config.FS, warehouse.Local)
	layout := warehouse.Layout{
		Root: cmp.Or(config.WarehouseDir, filepath.Join(dataDir, "warehouse")), Allowed: config.AllowPaths,
		Private: dataDir, Temporary: filepath.Join(c.scratchDir, "tables"), Remote: config.Remote,
	}
	if c.warehouse, err = warehouse.New(fsys, layout); err != nil {
		return err
	}
	c.warehouse.Settle = c.settlePath
	if err := c.recover(ctx); err != nil {
		return fmt.Errorf("recover from an earlier crash: %w", err)
	}
	if !warehouse.IsRemote(c.warehouse.Root) { // A store need not be up for the server to start.
		err = warehouse.MkdirAll(fsys, c.warehouse.Root)
	}
	if err := errors.Join(err, os.RemoveAll(c.scratchDir), os.MkdirAll(layout.Temporary, 0o700)); err != nil {
		return err
	}
	return errors.Join(c.loadRoles(ctx), c.ensureDefaultDatabase(ctx), c.restoreLocks(ctx), c.restoreTransactions(ctx), c.requeueCompactions(ctx))
}

// Close ends a session's view, dropping its temporary tables, or else closes the whole catalog.
func (c *Catalog) Close() error {
	if c.temporary != nil {
		return c.dropTemporaries()
	}
	return errors.Join(c.closeStores(), c.store.Close(), c.claim.Close())
}

// Session returns a view for a user that can hold temporary tables, which hide others of the same name.
func (c *Catalog) Session(user string) *Catalog {
	view := c.asUser(user)
	view.temporary = &temporaries{}
	return view
}

// Client returns a view for a user of the Metastore API, which stores statistics only as they are given.
func (c *Catalog) Client(user string) *Catalog {
	view := c.asUser(user)
	view.verbatim = true
	return view
}

// With returns the same view under other settings.
func (c *Catalog) With(values settings.Values) *Catalog {
	view := *c
	view.settings = values
	return &view
}

// Warehouse returns the catalog's files.
func (c *Catalog) Warehouse() *warehouse.Warehouse { return c.warehouse }

// Locks returns the manager that all users of the catalog share.
func (c *Catalog) Locks() *lock.Manager { return &c.locks }

// ScratchDir returns a private folder that is emptied at each start.
func (c *Catalog) ScratchDir() string { return c.scratchDir }

// ReadablePaths returns the local folders in which a table's files, or copies of them, can lie.
func (c *Catalog) ReadablePaths() []string {
	paths := append(slices.DeleteFunc(c.warehouse.Roots(), warehouse.IsRemote), c.warehouse.Temporary)
	if dir := c.warehouse.CacheDir(); dir != "" {
		paths = append(paths, dir)
	}
	return paths
}

// Events returns up to limit entries of the notification log that follow the one with an ID.
func (c *Catalog) Events(ctx context.Context, after int64, limit int) ([]metastore.Event, error) {
	return c.store.Events(ctx, after, limit)
}

// LastEventID returns the ID of the newest entry of the notification log.
func (c *Catalog) LastEventID(ctx context.Context) (int64, error) { return c.store.LastEventID(ctx) }
