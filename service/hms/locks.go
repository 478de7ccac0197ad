package hms

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/service/hms/wire"
)

// The modes and states of locks, as they travel.
const (
	sharedRead, sharedWrite, exclusive, exclusiveWrite = 1, 2, 3, 4
	acquired, waiting                                  = 1, 2
)

var lockModes = map[int32]struct {
	mode lock.Mode
	need access.Need
}{
	sharedRead: {lock.Shared, access.To(access.Select)}, sharedWrite: {lock.Append, access.To(access.Insert)},
	exclusive: {lock.Exclusive, access.Ownership}, exclusiveWrite: {lock.Overwrite, access.To(access.Insert, access.Delete)},
}

// patience is how long a call waits for a lock before it answers WAITING. Clients ask again only after longer and longer pauses.
const patience = time.Second

func (c *call) owns(user string) bool { return user == c.user || c.catalog.Subject().IsAdmin() }

// checkClaim lets whoever could make a table lock it before it exists, as Iceberg does.
func (c *call) checkClaim(claim wire.Claim, need access.Need) error {
	subject := c.catalog.Subject()
	if subject.IsAdmin() {
		return nil
	}
	t, err := c.catalog.Table(c.ctx, claim.Database, claim.Table)
	switch {
	case err == nil:
		return subject.Require(c.method, need, access.Table(t))
	case !errors.Is(err, catalog.ErrNotFound):
		return err
	case claim.Table == "" && claim.Database == catalog.DefaultDatabase:
		return subject.RequireAdmin(c.method)
	}
	return c.requireOfDatabase(access.Ownership, claim.Database)
}

func takeLock(c *call) (any, error) {
	request := lock.Request{Holder: lock.Holder{User: c.user, QueryID: "metastore", Statement: c.Agent, Explicit: true}}
	for i := range c.Claims {
		claim := &c.Claims[i]
		claim.Database, claim.Table = strings.ToLower(claim.Database), strings.ToLower(claim.Table)
		kind, known := lockModes[claim.Mode]
		if !known {
			return nil, raise("Meta", "%d is not a type of lock", claim.Mode)
		} else if err := c.checkClaim(*claim, kind.need); err != nil {
			return nil, err
		}
		request.Claims = append(request.Claims, lock.Claim{Object: lock.Object{Database: claim.Database, Table: claim.Table, Partition: claim.Partition}, Mode: kind.mode})
	}
	held := c.catalog.Locks().Enqueue(request)
	wanted, withdraw := context.WithCancel(context.Background())
	l := &lease{
		user: c.user, claims: c.Claims, granted: make(chan struct{}), transaction: c.Transaction, host: c.Host, agent: c.Agent,
		release: func() { withdraw(); held.Release() },
	}
	go func() {
		if held.Wait(wanted) == nil {
			close(l.granted)
		}
	}()
	if err := c.leases.add(l); err != nil {
		return nil, err
	}
	return c.await(l), nil
}

func (c *call) await(l *lease) wire.LockState {
	select {
	case <-l.granted:
		return wire.LockState{ID: l.id, State: acquired}
	case <-time.After(min(patience, c.leases.timeout/2)):
		return wire.LockState{ID: l.id, State: waiting}
	}
}

func checkLock(c *call) (any, error) {
	l, err := c.leases.renew(c.Lock, true, c.owns)
	if err != nil {
		return nil, err
	}
	return c.await(l), nil
}

func unlock(c *call) (any, error) {
	_, err := c.leases.renew(c.Lock, true, c.owns)
	if err == nil {
		c.leases.end(c.Lock)
	}
	return nil, err
}

func heartbeat(c *call) (_ any, err error) {
	if c.Transaction != 0 {
		_, err = c.leases.renew(c.Transaction, false, c.owns)
	}
	if c.Lock != 0 && err == nil {
		_, err = c.leases.renew(c.Lock, true, c.owns)
	}
	return nil, err
}

func showLocks(c *call) (any, error) {
	var all []wire.LockStatus
	for _, l := range c.leases.list() {
		for _, claim := range l.claims {
			if !c.owns(l.user) || cmp.Or(c.Database, claim.Database) != claim.Database || cmp.Or(c.Table, claim.Table) != claim.Table ||
				cmp.Or(c.Partition, claim.Partition) != claim.Partition {
				continue
			}
			status := wire.LockStatus{
				ID: l.id, Database: claim.Database, Table: claim.Table, Partition: claim.Partition, State: waiting, Mode: claim.Mode,
				Transaction: l.transaction, Heartbeat: l.renewed.UnixMilli(), User: l.user, Host: l.host, Agent: l.agent,
			}
			if l.isGranted() {
				status.State = acquired
			}
			all = append(all, status)
		}
	}
	return all, nil
}
