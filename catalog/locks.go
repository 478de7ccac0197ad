package catalog

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// A keptLock is an explicit lock, which is taken again after a restart.
type keptLock struct {
	Key     string
	Request lock.Request
	held    *lock.Lock
}

const keptLocks metastore.NoteKind[keptLock] = "lock"

type explicitLocks struct {
	mu   sync.Mutex
	held []keptLock
}

func (c *Catalog) restoreLocks(ctx context.Context) (err error) {
	c.explicit.held, err = keptLocks.All(ctx, c.store)
	for i, k := range c.explicit.held {
		c.explicit.held[i].held = c.locks.Enqueue(k.Request)
	}
	return err
}

// Lock waits for a lock that lasts, across sessions and restarts, until Unlock.
func (c *Catalog) Lock(ctx context.Context, request lock.Request) error {
	request.Holder.Explicit = true
	held, err := c.locks.Acquire(ctx, request)
	if err != nil {
		return err
	}
	k := keptLock{Key: rand.Text(), Request: request, held: held}
	c.explicit.mu.Lock()
	defer c.explicit.mu.Unlock()
	if err := c.store.Update(metastore.SurvivePowerLoss, func(tx *metastore.Tx) { keptLocks.Put(tx, k.Key, k) }); err != nil {
		held.Release()
		return err
	}
	c.explicit.held = append(c.explicit.held, k)
	return nil
}

// Unlock releases every explicit lock on an object, whoever took it. It is ErrNotFound if there is none.
func (c *Catalog) Unlock(_ context.Context, object lock.Object) error {
	c.explicit.mu.Lock()
	defer c.explicit.mu.Unlock()
	var released, kept []keptLock
	for _, k := range c.explicit.held {
		if slices.ContainsFunc(k.Request.Claims, func(claim lock.Claim) bool { return claim.Object == object }) {
			released = append(released, k)
		} else {
			kept = append(kept, k)
		}
	}
	if released == nil {
		return refuse(ErrNotFound, hiveerr.CatalogRefused, "%s is not locked", object)
	}
	err := c.store.Update(metastore.SurvivePowerLoss, func(tx *metastore.Tx) {
		for _, k := range released {
			keptLocks.Delete(tx, k.Key)
		}
	})
	if err != nil {
		return err
	}
	for _, k := range released {
		k.held.Release()
	}
	c.explicit.held = kept
	return nil
}
