package lock

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/skepdb/skep/hiveerr"
)

// A Manager grants locks. The zero Manager has none.
type Manager struct {
	mu      sync.Mutex
	held    []*Lock
	waiting []*Lock // in the order of their turns
	lastID  int64
}

// A Lock is a request that is granted or waits its turn.
type Lock struct {
	manager *Manager
	id      int64
	request Request
	since   time.Time
	granted chan struct{}
	wanted  chan struct{}
	commit  *Lock // set by ExcludeReaders
}

// Acquire waits until it holds all of a request's claims.
func (m *Manager) Acquire(ctx context.Context, request Request) (*Lock, error) {
	l := m.Enqueue(request)
	if err := l.Wait(ctx); err != nil {
		return nil, err
	}
	return l, nil
}

// Enqueue gives a request its turn, without waiting for it.
func (m *Manager) Enqueue(request Request) *Lock {
	request.Claims = simplify(request.Claims)
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.newLock(request)
	if m.isBlocked(l, m.waiting) {
		m.waiting = append(m.waiting, l)
	} else {
		m.grant(l)
	}
	return l
}

func (m *Manager) newLock(request Request) *Lock {
	m.lastID++
	return &Lock{manager: m, id: m.lastID, request: request, since: time.Now(), granted: make(chan struct{}), wanted: make(chan struct{})}
}

func (m *Manager) grant(l *Lock) {
	m.held = append(m.held, l)
	close(l.granted)
}

// isBlocked reports whether l must wait for a holder or for a request ahead of it, and tells those holders.
func (m *Manager) isBlocked(l *Lock, ahead []*Lock) bool {
	blocked := false
	for _, holder := range m.held {
		if _, found := l.conflict(holder); found {
			blocked = true
			if !isClosed(holder.wanted) {
				close(holder.wanted)
			}
		}
	}
	return blocked || slices.ContainsFunc(ahead, func(other *Lock) bool { _, found := l.conflict(other); return found })
}

// advance grants each waiting request that nothing blocks any more.
func (m *Manager) advance() {
	var still []*Lock
	for _, l := range m.waiting {
		if m.isBlocked(l, still) {
			still = append(still, l)
		} else {
			m.grant(l)
		}
	}
	m.waiting = still
}

// conflict returns a claim of the other lock that stands in l's way.
func (l *Lock) conflict(other *Lock) (Claim, bool) {
	if other.commit == l {
		return Claim{}, false
	}
	for _, theirs := range other.request.Claims {
		if slices.ContainsFunc(l.request.Claims, theirs.conflictsWith) {
			return theirs, true
		}
	}
	return Claim{}, false
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// Granted reports whether the lock's turn has come.
func (l *Lock) Granted() bool { return isClosed(l.granted) }

// Wanted is closed once another request has had to wait for this lock: an idle cursor should then drain and release.
func (l *Lock) Wanted() <-chan struct{} { return l.wanted }

// Wait waits for the lock's turn. If it fails, the request is withdrawn.
func (l *Lock) Wait(ctx context.Context) error {
	if l.Granted() {
		return nil
	}
	var timeout <-chan time.Time
	if l.request.Timeout > 0 {
		timeout = time.After(l.request.Timeout)
	}
	var err error
	select {
	case <-l.granted:
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-timeout:
		err = l.timedOut()
	}
	if err != nil {
		l.Release()
	}
	return err
}

// timedOut returns the error that names who is in the way, or nil if the lock was granted just in time.
func (l *Lock) timedOut() error {
	m := l.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	if l.Granted() {
		return nil
	}
	for _, other := range slices.Concat(m.held, m.waiting) {
		if claim, found := l.conflict(other); found && other != l {
			h := other.request.Holder
			return hiveerr.LockNotAcquired.New("After %s, %s is still locked %s by %s (%s: %.200s)",
				l.request.Timeout, claim.Object, claim.Mode, h.User, h.QueryID, h.Statement)
		}
	}
	return hiveerr.LockNotAcquired.New("The request was withdrawn")
}

// ExcludeReaders readies a writer, which has read all that it will, to commit. It gives up the lock's Shared
// claims, so that two writers never wait for each other, and then waits ahead of everyone for the readers
// of what it writes.
func (l *Lock) ExcludeReaders(ctx context.Context) error {
	m := l.manager
	m.mu.Lock()
	if l.commit == nil {
		l.request.Claims = slices.DeleteFunc(l.request.Claims, func(c Claim) bool { return c.Mode == Shared && c.Table != "" })
		request := Request{Holder: l.request.Holder, Timeout: l.request.Timeout}
		for _, c := range l.request.Claims {
			if (c.Mode == Append || c.Mode == Overwrite) && !c.Versioned {
				request.Claims = append(request.Claims, Claim{Object: c.Object, Mode: commit})
			}
		}
		l.commit = m.newLock(request)
		m.waiting = slices.Insert(m.waiting, 0, l.commit)
		m.advance()
	}
	pending := l.commit
	m.mu.Unlock()
	return pending.Wait(ctx)
}

// Release gives up the lock, or its turn. It may be called more than once.
func (l *Lock) Release() {
	m := l.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	mine := func(other *Lock) bool { return other == l || other == l.commit }
	m.held, m.waiting = slices.DeleteFunc(m.held, mine), slices.DeleteFunc(m.waiting, mine)
	m.advance()
}

// A Status describes one claim of a lock.
type Status struct {
	Claim
	Holder
	ID      int64 // the same for all of a lock's claims
	Since   time.Time
	Waiting bool
}

// List returns the claims that are held, and then those that wait.
func (m *Manager) List() []Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	var all []Status
	for _, l := range slices.Concat(m.held, m.waiting) {
		for _, c := range l.request.Claims {
			all = append(all, Status{Claim: c, Holder: l.request.Holder, ID: l.id, Since: l.since, Waiting: !l.Granted()})
		}
	}
	return all
}
