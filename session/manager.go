// Package session keeps clients' sessions and the operations that they start, apart from any connection.
package session

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/settings"
)

// A handle that is another user's, or has the wrong secret, gets the same error as one that never was.
var (
	ErrInvalidSession   = errors.New("Invalid SessionHandle")
	ErrInvalidOperation = errors.New("Invalid OperationHandle")
)

// ErrDraining refuses new work on a server that is about to stop.
var ErrDraining = errors.New("The server is shutting down")

// A Handle is what a client holds of a session or an operation.
type Handle struct{ ID, Secret [16]byte }

func newHandle() (h Handle) {
	rand.Read(h.ID[:])
	rand.Read(h.Secret[:])
	return h
}

func (h Handle) matches(other Handle) bool {
	return subtle.ConstantTimeCompare(h.Secret[:], other.Secret[:]) == 1
}

// A Manager holds the open sessions of a server.
type Manager struct {
	runtime *driver.Runtime
	metrics metrics

	mu         sync.Mutex // also guards each session's operations and times of use
	sessions   map[[16]byte]*Session
	operations map[[16]byte]*Operation
	running    map[*Operation]struct{} // the statements whose work has not ended
	history    []Query
	draining   bool
}

// NewManager returns a manager with no sessions.
func NewManager(runtime *driver.Runtime) *Manager {
	return &Manager{
		runtime: runtime, metrics: newMetrics(),
		sessions: map[[16]byte]*Session{}, operations: map[[16]byte]*Operation{}, running: map[*Operation]struct{}{},
	}
}

// Options are what a client asks of a new session.
type Options struct {
	User     string
	Database string            // empty for the default
	Settings map[string]string // named as in SET
	Protocol int               // kept for the service
}

// Open starts a session that only the caller in ctx can use.
func (m *Manager) Open(ctx context.Context, o Options) (*Session, error) {
	s := &Session{
		Handle: newHandle(), Protocol: o.Protocol, User: o.User, opened: time.Now(), manager: m, owner: auth.Caller(ctx),
		driver: m.runtime.NewDriver(o.User), operations: map[*Operation]struct{}{},
	}
	err := s.configure(ctx, o)
	if err == nil {
		err = m.add(ctx, s)
	}
	if err != nil {
		return nil, errors.Join(err, s.driver.Close())
	}
	return s, nil
}

func (m *Manager) add(ctx context.Context, s *Session) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.draining {
		return ErrDraining
	}
	if limit := settings.MaxSessions.Get(s.Settings()); int64(len(m.sessions)) >= limit {
		return fmt.Errorf("%d sessions are open, which is the limit that %s sets", limit, settings.MaxSessions.Name)
	}
	m.sessions[s.Handle.ID] = s
	s.touch(ctx)
	return nil
}

// Session returns the caller's session.
func (m *Manager) Session(ctx context.Context, h Handle) (*Session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sessions[h.ID]
	if s == nil || !s.Handle.matches(h) || !s.admits(ctx) {
		return nil, fmt.Errorf("%w: %x", ErrInvalidSession, h.ID)
	}
	s.touch(ctx)
	return s, nil
}

// Operation returns the caller's operation.
func (m *Manager) Operation(ctx context.Context, h Handle) (*Operation, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	op := m.operations[h.ID]
	if op == nil || !op.Handle.matches(h) || !op.Session.admits(ctx) {
		return nil, fmt.Errorf("%w: %x", ErrInvalidOperation, h.ID)
	}
	op.Session.touch(ctx)
	op.used = op.Session.used
	return op, nil
}

// Run closes idle sessions and operations until ctx ends, and then every session.
func (m *Manager) Run(ctx context.Context, checkInterval time.Duration) {
	for checks := time.Tick(checkInterval); ; {
		select {
		case now := <-checks:
			for _, s := range m.list() {
				s.expire(now)
			}
		case <-ctx.Done():
			var closing sync.WaitGroup
			for _, s := range m.list() {
				closing.Go(s.Close)
			}
			closing.Wait()
			return
		}
	}
}

// Drain refuses new sessions and statements, and waits until ctx ends for those that are running or being fetched.
func (m *Manager) Drain(ctx context.Context) {
	m.mu.Lock()
	m.draining = true
	m.mu.Unlock()
	for checks := time.Tick(20 * time.Millisecond); m.busy(); {
		select {
		case <-checks:
		case <-ctx.Done():
			return
		}
	}
}

// Draining reports whether Drain was called.
func (m *Manager) Draining() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.draining
}

func (m *Manager) busy() bool {
	const pause = time.Second // the longest that a client at work takes between two calls
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, op := range m.operations {
		if !isClosed(op.done) {
			return true
		}
		if !isClosed(op.Session.gone) && min(time.Since(op.used), time.Since(op.outcome.Completed)) < pause {
			return true
		}
	}
	return false
}

func (m *Manager) list() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.sessions))
}
