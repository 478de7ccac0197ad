package hms

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/service/hms/wire"
)

// maxLeases bounds the locks and transactions that one user's clients have at a time.
const maxLeases = 10_000

// A lease is a client's lock or transaction, which ends unless the client keeps speaking of it.
type lease struct {
	id      int64
	user    string
	release func()
	beat    func() // a transaction's
	timer   *time.Timer
	renewed time.Time

	// These are a lock's.
	claims      []wire.Claim
	granted     chan struct{}
	transaction int64
	host, agent string
}

func (l *lease) isLock() bool { return l.granted != nil }

func (l *lease) isGranted() bool {
	select {
	case <-l.granted:
		return true
	default:
		return false
	}
}

// leases are kept in memory, so a restart ends them all.
type leases struct {
	timeout  time.Duration
	mu       sync.Mutex
	byID     map[int64]*lease
	counts   map[string]int
	lastLock int64
}

func (ls *leases) start(timeout time.Duration) {
	// Locks' IDs are far above transactions', and those from before a restart are not given again.
	ls.timeout, ls.byID, ls.counts, ls.lastLock = timeout, map[int64]*lease{}, map[string]int{}, time.Now().UnixMicro()
}

// add keeps a lease, or releases it at once if it cannot.
func (ls *leases) add(l *lease) (err error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.counts[l.user] >= maxLeases {
		err = fmt.Errorf("%s has %d locks and transactions, which is the limit", l.user, maxLeases)
	} else if l.transaction != 0 {
		_, err = ls.renewLocked(l.transaction, false, func(user string) bool { return user == l.user })
	}
	if err != nil {
		l.release()
		return err
	}
	if l.isLock() {
		ls.lastLock++
		l.id = ls.lastLock
	}
	if l.renewed = time.Now(); l.transaction == 0 { // A transaction's locks last as long as it does.
		l.timer = time.AfterFunc(ls.timeout, func() { ls.end(l.id) })
	}
	ls.byID[l.id] = l
	ls.counts[l.user]++
	return nil
}

// renew returns a lock or transaction of a user for whom mine is true, and gives it more time.
func (ls *leases) renew(id int64, isLock bool, mine func(user string) bool) (*lease, error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return ls.renewLocked(id, isLock, mine)
}

func (ls *leases) renewLocked(id int64, isLock bool, mine func(user string) bool) (*lease, error) {
	l := ls.byID[id]
	if l != nil && l.isLock() == isLock && mine(l.user) {
		if timed := ls.byID[l.transaction]; timed != nil {
			timed.timer.Reset(ls.timeout)
		} else {
			l.timer.Reset(ls.timeout)
		}
		if l.renewed = time.Now(); l.beat != nil {
			l.beat()
		}
		return l, nil
	} else if isLock {
		return nil, raise("NoSuchLock", "No such lock lockid:%d", id)
	}
	return nil, raise("NoSuchTxn", "No such transaction txnid:%d", id)
}

// end releases a lock, or a transaction and its locks.
func (ls *leases) end(id int64) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, l := range ls.byID {
		if l.id != id && l.transaction != id {
			continue
		}
		delete(ls.byID, l.id)
		if ls.counts[l.user]--; ls.counts[l.user] == 0 {
			delete(ls.counts, l.user)
		}
		if l.release(); l.timer != nil {
			l.timer.Stop()
		}
	}
}

// list returns copies of the leases, oldest first.
func (ls *leases) list() (all []lease) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, l := range ls.byID {
		all = append(all, *l)
	}
	slices.SortFunc(all, func(a, b lease) int { return int(a.id - b.id) })
	return all
}

// withoutHeld drops the claims on tables that the user has been granted a lock for writing on.
func (ls *leases) withoutHeld(user string, claims []lock.Claim) []lock.Claim {
	for _, l := range ls.list() {
		for _, held := range l.claims {
			if l.user == user && l.isGranted() && held.Mode != sharedRead {
				claims = slices.DeleteFunc(claims, func(c lock.Claim) bool {
					return c.Database == held.Database && (held.Table == "" || c.Table == held.Table)
				})
			}
		}
	}
	return claims
}
