// Package duckdb runs plans on an embedded DuckDB: it prints them as SQL, and serves that SQL the files and
// functions that DuckDB does not read or compute as Hive does.
package duckdb

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

// A Config is the limits of an Engine. They hold for all its queries together.
type Config struct {
	// Roots are the only folders in which DuckDB itself may open files.
	Roots []string
	// CacheDir is the one of them that holds the copies of remote files.
	CacheDir string
	// SpillDir takes what does not fit in memory. Without it, such a query fails.
	SpillDir string
	// MemoryLimit is a size such as 4GB. The default is 60% of the machine's or the container's memory.
	MemoryLimit string
	// SpillLimit is a size too. The default is 90% of the free space.
	SpillLimit string
	// Threads defaults to the number of cores.
	Threads int
}

// An Engine is an engine.Engine on one DuckDB instance, which it replaces if that breaks.
type Engine struct {
	config Config

	mu     sync.Mutex
	db     *native.Database
	closed bool

	tablesMu   sync.Mutex
	tables     map[*plan.Shared]string
	tableCount int
}

var _ engine.Engine = (*Engine)(nil)

// Open returns at once, and starts DuckDB in the background. If that fails, each query reports why.
func Open(config Config) (*Engine, error) {
	if config.Threads < 0 {
		return nil, errors.New("the number of threads is negative")
	}
	config.Threads = cmp.Or(config.Threads, runtime.GOMAXPROCS(0))
	e := &Engine{config: config, tables: map[*plan.Shared]string{}}
	go e.database() //nolint:errcheck // The first query tries again.
	return e, nil
}

// Close refuses further queries. Those that are running keep DuckDB alive until they are closed.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.db != nil {
		e.db.Close()
	}
	e.db, e.closed = nil, true
	return nil
}

func (e *Engine) database() (*native.Database, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, native.ErrClosed
	}
	if e.db != nil && e.db.Broken() {
		e.db.Close()
		e.db = nil
	}
	var err error
	if e.db == nil {
		e.db, err = native.Open(e.config.options(), e.config.setUp(), connectionSettings)
	}
	return e.db, err
}

func (c Config) options() map[string]string {
	return map[string]string{
		"threads":                      strconv.Itoa(c.Threads),
		"temp_directory":               c.SpillDir,
		"autoinstall_known_extensions": "false",
		"autoload_known_extensions":    "false",
	}
}

func (c Config) setUp() string {
	roots := make([]string, len(c.Roots))
	for i, root := range c.Roots {
		roots[i] = quote(root)
	}
	limits := "SET memory_limit = " + quote(cmp.Or(c.MemoryLimit, "60%"))
	if c.SpillLimit != "" { // DuckDB ignores it as an option.
		limits += "; SET max_temp_directory_size = " + quote(c.SpillLimit)
	}
	return limits +
		"; SET allowed_directories = [" + strings.Join(roots, ", ") + "]" +
		"; SET enable_external_access = false" +
		"; SET GLOBAL parquet_metadata_cache = true" +
		"; SET GLOBAL error_on_division_by_zero = false" +
		"; SET GLOBAL max_expression_depth = 10000"
}

const connectionSettings = "SET enable_progress_bar_print = false; SET enable_progress_bar = true; SET progress_bar_time = 0"

// SQL returns the text that Run would send for the plan.
func (e *Engine) SQL(root plan.Node) (string, error) {
	return newPrinter(e, &native.Program{}).statement(root)
}

// Run finds the partitions that the plan's joins leave, and compiles it. The first Next starts the work.
func (e *Engine) Run(ctx context.Context, root plan.Node) (engine.Rows, error) {
	return e.run(ctx, root, e.prune(ctx, root))
}

func (e *Engine) run(ctx context.Context, root plan.Node, files prunedFiles) (_ engine.Rows, err error) {
	p := newPrinter(e, newProgram(ctx))
	p.files, p.copies = files, newLocalCopies(ctx, root)
	defer func() {
		if err != nil {
			p.copies.release()
		}
	}()
	sql, err := p.statement(root)
	if err != nil {
		return nil, err
	}
	db, err := e.database()
	if err != nil {
		return nil, err
	}
	result, err := db.Query(ctx, sql, p.program, typesOf(root.Columns()))
	if err != nil {
		return nil, translate(err)
	}
	return &rows{Result: result, ctx: ctx, scanned: p.scanned, reads: p.nativeReads, copies: p.copies}, nil
}

// Materialize computes a shared subplan into a table, which spills like any other of DuckDB's memory.
func (e *Engine) Materialize(ctx context.Context, shared *plan.Shared) (release func(), err error) {
	p := newPrinter(e, newProgram(ctx))
	p.files, p.copies = e.prune(ctx, shared.Input), newLocalCopies(ctx, shared.Input)
	defer p.copies.release()
	sql, err := p.statement(shared.Input)
	if err != nil {
		return nil, err
	}
	db, err := e.database()
	if err != nil {
		return nil, err
	}
	e.tablesMu.Lock()
	e.tableCount++
	table := "materialized" + strconv.Itoa(e.tableCount)
	e.tablesMu.Unlock()
	if err := db.Exec(ctx, "CREATE TABLE "+table+" AS "+sql, p.program); err != nil {
		return nil, blame(ctx, translate(err), p.nativeReads)
	}
	e.tablesMu.Lock()
	defer e.tablesMu.Unlock()
	e.tables[shared] = table
	return func() {
		e.tablesMu.Lock()
		delete(e.tables, shared)
		e.tablesMu.Unlock()
		// This fails only if the instance is closed or broken, and then the table goes with it.
		_ = db.Exec(context.WithoutCancel(ctx), "DROP TABLE IF EXISTS "+table, native.NewProgram())
	}, nil
}

func (e *Engine) materialized(shared *plan.Shared) string {
	e.tablesMu.Lock()
	defer e.tablesMu.Unlock()
	return e.tables[shared]
}

func typesOf[E plan.Expr](exprs []E) []types.T {
	result := make([]types.T, len(exprs))
	for i, e := range exprs {
		result[i] = e.ResultType()
	}
	return result
}

type rows struct {
	*native.Result
	ctx     context.Context
	scanned *scanProgress
	reads   []nativeRead
	copies  *localCopies
}

func (r *rows) Close() error {
	defer r.copies.release()
	return r.Result.Close()
}

func (r *rows) Next() (*batch.Batch, error) {
	b, err := r.Result.Next()
	return b, blame(r.ctx, translate(err), r.reads)
}

// Progress also counts the bytes that Go readers have finished, of which DuckDB knows nothing.
func (r *rows) Progress() float64 { return max(r.Result.Progress(), r.scanned.share()) }

// translate puts DuckDB's commonest failures in a user's terms.
func translate(err error) error {
	failure, ok := errors.AsType[*native.Error](err)
	switch {
	case !ok:
		return err
	case strings.HasPrefix(failure.Message, "More than one row returned by a subquery"):
		return engine.ErrSeveralRows
	case failure.Class == "Out of Memory":
		return errors.New("the query needs more memory or spill space than the server allows: " + failure.Message)
	}
	return err
}
