package driver

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/analyzer"
	"github.com/skepdb/skep/engine/ddl"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/privilege"
	"github.com/skepdb/skep/engine/processor"
	"github.com/skepdb/skep/engine/sink"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// Options are what a client asks of one statement.
type Options struct {
	// Overlay has settings for this statement alone.
	Overlay map[string]string
	// Log, unless nil, takes the lines of the operation log, from several goroutines at once.
	Log func(line string)
	// Edit, unless nil, may change a SQL statement's tree before it is analyzed.
	Edit func(syntax.Statement)
}

// Compile checks a statement and plans its work. It changes nothing, and waits for no other statement.
func (d *Driver) Compile(ctx context.Context, text string, o Options) (*Execution, error) {
	now := time.Now()
	x := &Execution{driver: d, id: newQueryID(now), started: now, log: o.Log, state: d.snapshot(), settings: d.Settings(), text: text}
	x.engine.x = x
	for name, value := range o.Overlay {
		var err error
		if x.settings, err = processor.Apply(x.settings, name, value); err != nil {
			return nil, err
		}
	}
	x.code = d.code.Begin(x.settings)
	x.transaction = d.catalog.NewTransaction(x.kill)
	d.runtime.remember(x)
	if err := x.phase(ctx, func(ctx context.Context) error { return x.compile(ctx, o.Edit) }); err != nil {
		x.Close()
		return nil, err
	}
	x.columns = x.statement.Columns
	return x, nil
}

func (x *Execution) compile(ctx context.Context, edit func(syntax.Statement)) (err error) {
	x.quiet = processor.IsSetting(x.text)
	isCommand := processor.IsCommand(x.text)
	if !isCommand {
		text, err := x.driver.commands.Substitute(x.text, x.settings)
		if err != nil {
			return err
		}
		x.text = text
	}
	x.logf("Compiling command(queryId=%s): %.4000s", x.id, x.text)
	if err := x.fire(ctx, hook.Begin); err != nil {
		return err
	}
	if isCommand {
		x.session = x.newSession(x.text, nil)
		if x.statement, err = x.driver.commands.Compile(x.text, x.code.CompileGroovy); err != nil {
			return err
		}
		return x.checker.Check(ctx, x.session, nil, x.statement)
	}
	if err := x.timed("Parse", x.parse); err != nil {
		return err
	}
	if edit != nil {
		edit(x.tree)
	}
	return x.timed("Analyze", func() error { return x.analyze(ctx) })
}

func (x *Execution) parse() (err error) {
	x.tree, err = syntax.Parse(x.text, syntax.Options{StandardQuotes: settings.QuotedIdentifiers.Get(x.settings) == "standard"})
	return err
}

func (x *Execution) analyze(ctx context.Context) (err error) {
	x.session = x.newSession(x.text, nil)
	x.statement, err = x.compileTree(ctx, x.session, x.tree)
	return err
}

// newSession returns what compilers and tasks see of the session. parameters are the values for the text's ? marks.
func (x *Execution) newSession(text string, parameters []syntax.Expr) *task.Session {
	d := x.driver
	s := &task.Session{
		Env:  &function.Env{Settings: x.settings, Zone: x.Zone(), Now: x.started, User: d.user, Database: x.database, Host: x.code},
		Text: text, Catalog: d.catalog.With(x.settings).In(x.transaction), Engine: &x.engine,
		Macros: slices.Sorted(maps.Keys(x.macros)), Use: d.use, Log: x.logf, Commit: x.commit,
		IsOperator: func() bool { return d.runtime.isOperator(d.user) },
	}
	s.Place = func(ctx context.Context, statement *task.Statement) (engine.Engine, func(plan.Node) string, error) {
		p := &placement{x: x}
		return p, p.name, p.choose(ctx, s, statement)
	}
	s.Writer = sink.Compiler{Session: s, DirectoryStorage: func(to *syntax.Directory) (*metastore.Storage, error) { return ddl.DirectoryStorage(s, to) }}
	x.checker = privilege.NewChecker(s.Catalog)
	s.Analyzer = analyzer.New(analyzer.Context{
		Catalog: tablesAsRead{s.Catalog, s}, Env: s.Env, Engine: d.runtime.engine, Selects: x.checker.Selects, Macros: x.macros, Parameters: parameters,
	})
	return s
}

// tablesAsRead is the catalog as queries see it.
type tablesAsRead struct {
	*catalog.Catalog
	session *task.Session
}

func (c tablesAsRead) Table(ctx context.Context, database, name string) (*metastore.Table, error) {
	t, err := c.Catalog.Table(ctx, database, name)
	if err != nil {
		return nil, err
	}
	return c.session.AsRead(t)
}

// compileTree compiles a statement, or one within another, and refuses it if the user may not run it.
func (x *Execution) compileTree(ctx context.Context, s *task.Session, tree syntax.Statement) (*task.Statement, error) {
	statement, err := x.dispatch(ctx, s, tree)
	if err != nil {
		return nil, err
	}
	return statement, x.checker.Check(ctx, s, tree, statement)
}

func (x *Execution) dispatch(ctx context.Context, s *task.Session, tree syntax.Statement) (*task.Statement, error) {
	if statement, err := x.compileOwn(ctx, s, tree); statement != nil || err != nil {
		return statement, err
	}
	for _, compile := range compilers {
		if statement, err := compile(ctx, s, tree); statement != nil || err != nil {
			return statement, err
		}
	}
	span := tree.Where()
	words := strings.Fields(s.Text[span.Start:span.End])
	return nil, hiveerr.Unsupported("The statement %s", strings.Join(words[:min(len(words), 3)], " "))
}
