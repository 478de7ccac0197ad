package session

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/settings"
)

// A Session is a user's settings, temporary objects and operations.
type Session struct {
	Handle   Handle
	Protocol int
	User     string // the owner, or one whom the owner acts for

	opened  time.Time
	manager *Manager
	owner   auth.Identity
	driver  *driver.Driver

	// The manager's mutex guards the rest.
	operations map[*Operation]struct{} // nil once closed
	used       time.Time               // by a client
	worked     time.Time               // when a statement was last seen running
	gone       <-chan struct{}         // closed when the socket of the last use is
}

func (s *Session) configure(ctx context.Context, o Options) error {
	for _, key := range slices.Sorted(maps.Keys(o.Settings)) {
		if err := s.driver.Set(key, o.Settings[key]); err != nil {
			return err
		}
	}
	if o.Database == "" {
		return nil
	}
	return s.driver.Use(ctx, o.Database)
}

// admits reports whether the caller opened the session. An unchecked name proves nothing, so it is not compared.
func (s *Session) admits(ctx context.Context) bool {
	caller := auth.Caller(ctx)
	return s.owner.Method == auth.Unchecked || caller.Method != auth.Unchecked && caller.User == s.owner.User
}

func (s *Session) touch(ctx context.Context) { s.used, s.gone = time.Now(), ctx.Done() }

// Settings returns the session's settings as they stand.
func (s *Session) Settings() settings.Values { return s.driver.Settings() }

// Catalog returns the catalog as the session sees it.
func (s *Session) Catalog() *catalog.Catalog { return s.driver.Catalog() }

func (s *Session) add(op *Operation) error {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	if s.operations == nil {
		return fmt.Errorf("%w: %x", ErrInvalidSession, s.Handle.ID)
	}
	if s.manager.draining {
		return ErrDraining
	}
	op.used = time.Now()
	s.operations[op], s.manager.operations[op.Handle.ID] = struct{}{}, op
	if op.query.Load() != nil {
		s.manager.running[op] = struct{}{}
	}
	return nil
}

func (s *Session) remove(op *Operation) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	delete(s.operations, op)
	delete(s.manager.operations, op.Handle.ID)
}

// Close stops the session's operations and drops its temporary objects.
func (s *Session) Close() {
	s.manager.mu.Lock()
	operations := s.operations
	s.operations = nil
	delete(s.manager.sessions, s.Handle.ID)
	s.manager.mu.Unlock()
	if operations == nil {
		return
	}
	for op := range operations {
		op.cancel(ErrCanceled) // All at once, since one may be waiting for another.
	}
	for op := range operations {
		op.Close()
	}
	if err := s.driver.Close(); err != nil {
		slog.Warn("cannot clean up after a session", "cause", err)
	}
}

// expire closes the session, or those of its operations, that have been idle for too long.
func (s *Session) expire(now time.Time) {
	expired, operations := s.idle(now, s.Settings())
	if expired {
		s.Close()
		return
	}
	for _, op := range operations {
		op.Close()
	}
}

func (s *Session) idle(now time.Time, values settings.Values) (session bool, operations []*Operation) {
	longer := func(since time.Time, timeout settings.Key[time.Duration]) bool {
		return timeout.Get(values) > 0 && now.Sub(since) > timeout.Get(values)
	}
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	for op := range s.operations {
		if !isClosed(op.done) {
			op.used, s.worked = now, now
		} else if longer(op.used, settings.IdleOperationTimeout) {
			operations = append(operations, op)
		}
	}
	abandoned := isClosed(s.gone) && longer(s.used, settings.DisconnectedSessionTimeout)
	return abandoned || longer(s.used, settings.IdleSessionTimeout) && longer(s.worked, settings.IdleSessionTimeout), operations
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
