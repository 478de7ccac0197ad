// Package usercode runs users' own code in child processes: TRANSFORM's scripts, and Java functions.
package usercode

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/usercode/jvm"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// A Runtime is what all sessions share: the operator's rules, and the JVMs.
type Runtime struct {
	server  settings.Values
	dir     string
	workers *jvm.Pool
}

// New returns a runtime that keeps its files under a scratch folder. It starts nothing yet.
func New(server settings.Values, scratchDir string) *Runtime {
	dir := filepath.Join(scratchDir, "user-code")
	return &Runtime{server: server, dir: dir, workers: jvm.NewPool(jvm.Config{
		Java: splitCommand(settings.JavaCommand.Get(server)), ClassPath: settings.HiveClassPath.Get(server), Dir: dir,
		Heap: settings.UserCodeMemory.Get(server), Timeout: settings.UserCodeTimeout.Get(server),
	})}
}

// Close ends the JVMs. Close every Session first.
func (r *Runtime) Close() error {
	r.workers.Close()
	return os.RemoveAll(r.dir)
}

// permit refuses a feature that runs a user's code, unless the operator allows that.
func (r *Runtime) permit(feature string) error {
	if settings.AllowUserCode.Get(r.server) {
		return nil
	}
	return hiveerr.Semantic("%s runs a user's code on the server, which was not started with --allow-user-code", feature)
}

func newFolder(parent, kind string) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, kind+"-")
}

// A Session holds one session's temporary functions, and its own copies of the resources that they and its scripts use.
type Session struct {
	runtime *Runtime
	catalog *catalog.Catalog

	mu        sync.Mutex
	functions map[string]*metastore.Function // the temporary ones
	compiled  []string                       // the folders of COMPILE's classes, the latest first
	used      []metastore.Resource           // those that CREATE TEMPORARY FUNCTION has found, which stay for later ones

	copyMu sync.Mutex
	dir    string // made on first use
	copies map[resourceVersion]string
}

// NewSession returns the part of a session that has the view of the catalog.
func (r *Runtime) NewSession(view *catalog.Catalog) *Session {
	return &Session{runtime: r, catalog: view, functions: map[string]*metastore.Function{}, copies: map[resourceVersion]string{}}
}

// Close removes the session's files. Close every Statement first.
func (s *Session) Close() error { return os.RemoveAll(s.dir) }

// A Statement is the function.Host of one statement. From its first use of Java until Close it has a JVM to itself,
// so that a crash there harms no other.
type Statement struct {
	*Session
	settings settings.Values
	ctx      atomic.Pointer[context.Context]
	scripts  atomic.Int32

	javaMu sync.Mutex
	worker *jvm.Worker
	found  sync.Map // the database and name of a function to its *function.Func
}

var _ function.Host = (*Statement)(nil)

// Begin starts a statement that has the settings.
func (s *Session) Begin(values settings.Values) *Statement {
	return &Statement{Session: s, settings: values}
}

// Follow makes the statement's work from now on end with ctx. It comes before any other call.
func (s *Statement) Follow(ctx context.Context) { s.ctx.Store(&ctx) }

func (s *Statement) context() context.Context { return *s.ctx.Load() }

// Close gives back the statement's JVM.
func (s *Statement) Close() {
	s.javaMu.Lock()
	defer s.javaMu.Unlock()
	if s.worker != nil {
		s.runtime.workers.Release(s.worker)
		s.worker = nil
	}
}

// java returns the statement's JVM.
func (s *Statement) java(feature string) (_ *jvm.Worker, err error) {
	if err := s.runtime.permit(feature); err != nil {
		return nil, err
	}
	s.javaMu.Lock()
	defer s.javaMu.Unlock()
	if s.worker == nil {
		s.worker, err = s.runtime.workers.Lease(s.context())
	}
	return s.worker, err
}

// changedSettings returns the settings that a user's code may see: those that were set, and are not secret.
func (s *Statement) changedSettings() map[string]string {
	changed := map[string]string{}
	for _, name := range s.settings.Changed() {
		if value, ok := s.settings.Lookup(name); ok && !s.settings.Hidden(name) {
			changed[name] = value
		}
	}
	return changed
}
