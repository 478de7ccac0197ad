package driver

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/analyzer"
	"github.com/skepdb/skep/engine/processor"
	"github.com/skepdb/skep/engine/usercode"
	"github.com/skepdb/skep/settings"
)

// A Driver holds one session's settings, variables and temporary objects. It can run several statements at once.
type Driver struct {
	runtime  *Runtime
	user     string
	catalog  *catalog.Catalog
	commands *processor.Session
	code     *usercode.Session

	mu    sync.Mutex
	state state
}

// state is what SQL statements change in a session. Its maps are replaced, never changed, so a copy is a snapshot.
type state struct {
	database string
	macros   map[string]*analyzer.Macro
	prepared map[string]*prepared
}

// NewDriver starts a session for a user.
func (r *Runtime) NewDriver(user string) *Driver {
	view := r.catalog.Session(user)
	return &Driver{
		runtime: r, user: user, catalog: view, commands: processor.NewSession(view, user, r.settings),
		code: r.code.NewSession(view), state: state{database: catalog.DefaultDatabase},
	}
}

// Close drops the session's temporary tables. Close every Execution first.
func (d *Driver) Close() error { return errors.Join(d.code.Close(), d.catalog.Close()) }

// Settings returns the session's settings as they stand.
func (d *Driver) Settings() settings.Values { return d.commands.Settings() }

// Set does what SET name=value does, without substitution.
func (d *Driver) Set(name, value string) error { return d.commands.Set(name, value) }

// Catalog returns the catalog as the session sees it.
func (d *Driver) Catalog() *catalog.Catalog { return d.catalog.With(d.Settings()) }

// Database returns the name of the current database.
func (d *Driver) Database() string { return d.snapshot().database }

// Use makes a database the current one.
func (d *Driver) Use(ctx context.Context, name string) error {
	database, err := d.catalog.Database(ctx, strings.ToLower(name))
	if err == nil {
		d.use(database.Name)
	}
	return err
}

func (d *Driver) use(database string) { d.change(func(s *state) { s.database = database }) }

func (d *Driver) snapshot() state {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.state
}

func (d *Driver) change(edit func(*state)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	edit(&d.state)
}

// with returns a copy of a map in which a name has the value, or is absent if that is nil.
func with[V any](old map[string]*V, name string, value *V) map[string]*V {
	changed := map[string]*V{}
	maps.Copy(changed, old)
	if changed[name] = value; value == nil {
		delete(changed, name)
	}
	return changed
}
