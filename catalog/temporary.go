package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/skepdb/skep/metastore"
)

// temporaries are a session's temporary tables. They have a store of their own, made with the first of them,
// so that every rule and statement treats them as it does other tables.
type temporaries struct {
	store atomic.Pointer[metastore.Store]
	dir   string
}

// stores returns the stores that the view sees, the one that hides the other first.
func (c *Catalog) stores() []*metastore.Store {
	if c.temporary != nil {
		if store := c.temporary.store.Load(); store != nil {
			return []*metastore.Store{store, c.store}
		}
	}
	return []*metastore.Store{c.store}
}

func (c *Catalog) storeOf(t *metastore.Table) *metastore.Store {
	if t.Temporary {
		return c.temporary.store.Load()
	}
	return c.store
}

func (ch *change) openTemporaries(ctx context.Context) error {
	if ch.temporary == nil {
		return invalid("Only a session can hold temporary tables")
	}
	if ch.temporary.store.Load() != nil {
		return nil
	}
	dir, err := os.MkdirTemp(ch.scratchDir, "session-")
	if err != nil {
		return err
	}
	store, err := metastore.Open(ctx, filepath.Join(dir, FileName))
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	ch.temporary.dir = dir
	ch.temporary.store.Store(store)
	return nil
}

func (c *Catalog) temporaryPath() string { return filepath.Join(c.warehouse.Temporary, rand.Text()) }

func (c *Catalog) dropTemporaries() error {
	store := c.temporary.store.Load()
	if store == nil {
		return nil
	}
	ctx := context.Background()
	err := c.apply(ctx, func(ch *change) error {
		tables, err := store.Tables(ctx, "")
		if err != nil {
			return err
		}
		return ch.dropTables(ctx, tables, DropOptions{}, nobody)
	})
	c.temporary.store.Store(nil)
	return errors.Join(err, store.Close(), os.RemoveAll(c.temporary.dir))
}
