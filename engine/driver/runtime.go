// Package driver takes a statement from its text to its result: it substitutes variables, compiles, locks, lists
// files, runs the tasks and calls the hooks.
package driver

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/duckdb"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/engine/spark"
	"github.com/skepdb/skep/engine/transaction"
	"github.com/skepdb/skep/engine/usercode"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/stores"
)

// A Config says where a Runtime keeps its data, and with which settings its sessions start.
type Config struct {
	catalog.Config
	Settings settings.Values
	// Spark, unless nil, is the Spark Thrift Server or Kyuubi on which statements may run.
	Spark *client.Config
}

// A Runtime is what all the sessions of a process share.
type Runtime struct {
	settings settings.Values
	catalog  *catalog.Catalog
	engine   *duckdb.Engine
	cluster  *spark.Cluster // nil for none
	hooks    *hook.Hooks
	code     *usercode.Runtime

	stopCompactor func()

	slots            *semaphore.Weighted
	slotCount        int64
	admitted, queued atomic.Int64

	mu      sync.Mutex
	running map[*Execution]struct{}
}

// Open claims the data directory and starts the engine.
func Open(ctx context.Context, config Config) (*Runtime, error) {
	values := config.Settings
	hooks, err := hook.New(values, config.DataDir)
	if err != nil {
		return nil, err
	}
	config.WarehouseDir = cmp.Or(config.WarehouseDir, settings.WarehouseDir.Get(values))
	listener, err := hook.NewListener(values, config.DataDir)
	if err != nil {
		return nil, err
	}
	config.Policy, config.Listeners = catalog.PolicyOf(values), append(config.Listeners, listener)
	roots := append([]string{config.WarehouseDir}, config.AllowPaths...)
	if config.Remote, err = stores.For(roots, values); err != nil {
		return nil, err
	}
	config.WarehouseDir, config.AllowPaths = roots[0], roots[1:]
	c, err := catalog.Open(ctx, config.Config)
	if err != nil {
		return nil, err
	}
	values, _ = values.With(settings.WarehouseDir.Name, c.Warehouse().RootLocation("")) // Any text is valid.
	engine, err := duckdb.Open(duckdb.Config{
		Roots: c.ReadablePaths(), CacheDir: c.Warehouse().CacheDir(),
		SpillDir: filepath.Join(c.ScratchDir(), "spill"), Threads: int(settings.Threads.Get(values)),
		MemoryLimit: engineSize(settings.MemoryLimit.Get(values)), SpillLimit: engineSize(settings.SpillLimit.Get(values)),
	})
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	slots := cmp.Or(max(settings.QuerySlots.Get(values), 0), 2*int64(runtime.GOMAXPROCS(0)))
	return &Runtime{
		settings: values, catalog: c.With(values), engine: engine, hooks: hooks, code: usercode.New(values, c.ScratchDir()),
		slots: semaphore.NewWeighted(slots), slotCount: slots, running: map[*Execution]struct{}{},
		stopCompactor: transaction.StartCompactor(c, values), cluster: newCluster(config.Spark, values, c, engine),
	}, nil
}

func newCluster(server *client.Config, values settings.Values, c *catalog.Catalog, local *duckdb.Engine) *spark.Cluster {
	if server == nil {
		return nil
	}
	config := spark.Config{Server: *server, Sessions: settings.SparkSessions.Get(values), Local: local, Warehouse: c.Warehouse(), Scratch: c.NewScratch}
	config.Server.Silence = settings.SparkSilence.Get(values)
	return spark.NewCluster(config)
}

// engineSize spells a limit for the engine, to which an empty one means its default.
func engineSize(bytes int64) string {
	if bytes <= 0 {
		return ""
	}
	return strconv.FormatInt(bytes, 10) + "B"
}

// Close frees the data directory. Close every Driver first.
func (r *Runtime) Close() error {
	r.stopCompactor()
	if r.cluster != nil {
		r.cluster.Close()
	}
	return errors.Join(r.engine.Close(), r.code.Close(), r.catalog.Close())
}

// Catalog returns the catalog as no session sees it.
func (r *Runtime) Catalog() *catalog.Catalog { return r.catalog }

// Settings returns the server's settings.
func (r *Runtime) Settings() settings.Values { return r.settings }
