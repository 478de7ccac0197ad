package shell

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/driver"
	port "github.com/skepdb/skep/service/listener"
	"github.com/skepdb/skep/service/tcli"
	"github.com/skepdb/skep/session"
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func openRuntime(t *testing.T, dir string) *driver.Runtime {
	r := must(driver.Open(t.Context(), driver.Config{Config: catalog.Config{DataDir: dir}}))
	t.Cleanup(func() { must(0, r.Close()) })
	return r
}

func newDriver(t *testing.T, r *driver.Runtime) *driver.Driver {
	d := r.NewDriver("ann")
	t.Cleanup(func() { must(0, d.Close()) })
	return d
}

func connect(t *testing.T, r *driver.Runtime, urlTail string) Session {
	slog.SetLogLoggerLevel(slog.LevelWarn)
	l, open, sessions := must(net.Listen("tcp", "127.0.0.1:0")), &auth.Authenticator{}, session.NewManager(r)
	ctx, stop := context.WithCancel(context.Background())
	var workers sync.WaitGroup
	workers.Go(func() { (&port.Server{Processor: tcli.NewProcessor(sessions, open), Auth: open}).Serve(ctx, l) })
	workers.Go(func() { sessions.Run(ctx, time.Hour) })
	c := must(client.Open(ctx, must(client.ParseURL("jdbc:hive2://"+l.Addr().String()+urlTail))))
	t.Cleanup(func() { must(0, c.Close()); stop(); workers.Wait() })
	return Remote(c)
}

// eachWay runs a test in this process, and over each transport.
func eachWay(t *testing.T, test func(*testing.T, *Shell)) {
	for _, way := range []string{"local", "", ";auth=noSasl", ";transportMode=http"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			r := openRuntime(t, t.TempDir())
			s := newShell(Local(newDriver(t, r)))
			if way != "local" {
				s.Session = connect(t, r, "/"+way)
			}
			test(t, s)
		})
	}
}

func newShell(session Session) *Shell {
	return &Shell{Session: session, Layout: Layout{Format: "csv2", Delimiter: "|"}, Silent: true}
}

// expect runs a script, and compares all that is printed.
func expect(t *testing.T, s *Shell, script, want string) error {
	t.Helper()
	var printed strings.Builder
	s.Out, s.Err = &printed, &printed
	err := s.Run(t.Context(), "a.sql", strings.NewReader(script))
	if printed.String() != want {
		t.Errorf("%s\ngot\n%s\nwant\n%s", script, &printed, want)
	}
	return err
}

func TestFormats(t *testing.T) {
	const query = `select 7Y n, 1.50 d, cast(1.1 as float) f, true b, '漢字' s, array('x') a
		union all select null, -20.25, cast('NaN' as float), false, 'a,"b"\n\033', null order by d desc`
	eachWay(t, func(t *testing.T, s *Shell) {
		s.Header = true
		for format, want := range map[string]string{
			"table": `+------+--------+-----+-------+-------------+-------+
|    n |      d |   f | b     | s           | a     |
+------+--------+-----+-------+-------------+-------+
|    7 |   1.50 | 1.1 | true  | 漢字        | ["x"] |
| NULL | -20.25 | NaN | false | a,"b"\n\x1b | NULL  |
+------+--------+-----+-------+-------------+-------+
`,
			"csv2":     "n,d,f,b,s,a\n7,1.50,1.1,true,漢字,[\"x\"]\nNULL,-20.25,NaN,false,\"a,\"\"b\"\"\n\033\",NULL\n",
			"json":     `{"resultset":[{"n":7,"d":1.50,"f":1.1,"b":true,"s":"漢字","a":["x"]},{"n":null,"d":-20.25,"f":"NaN","b":false,"s":"a,\"b\"\n\u001b","a":null}]}` + "\n",
			"vertical": "n  7\nd  1.50\nf  1.1\nb  true\ns  漢字\na  [\"x\"]\n\nn  NULL\nd  -20.25\nf  NaN\nb  false\ns  a,\"b\"\\n\\x1b\na  NULL\n\n",
		} {
			must(0, expect(t, s, "set hive.resultset.use.unique.column.names=false;\n!set outputformat "+format+"\n"+query, want))
		}
		must(0, expect(t, s, "!outputformat tsv2\n!set showheader false\n!set nullemptystring true\nselect 1, null, 'a,b'", "1\t\ta,b\n"))
		must(0, expect(t, s, "!outputformat jsonfile\nselect 1 n where false", ""))
		must(0, expect(t, s, "!outputformat table\nselect explode(split(space(24999), ' ')) n", "+---+\n"+strings.Repeat("|   |\n", 25000)+"+---+\n"))
	})
}

func TestFailuresPointAtTheirPlace(t *testing.T) {
	const script = "-- select nope\nselect 1; select '字', 1 +;\n\nselect *\n\tfrom nope;\nset hive.nope=1;\nselect 2"
	const first = "1\na.sql:2:26: cannot recognize input near '<EOF>': expected an expression\n  select '字', 1 +\n                  ^\n"
	eachWay(t, func(t *testing.T, s *Shell) {
		if err := expect(t, s, script, first); !errors.Is(err, ErrFailed) {
			t.Errorf("got %v", err)
		}
		s.Force = true
		err := expect(t, s, script, first+"a.sql:5:7: [Error 10001]: Table not found 'nope'\n      from nope\n           ^\n"+
			"a.sql:6:1: hive configuration hive.nope does not exist\n2\n")
		if !errors.Is(err, ErrFailed) {
			t.Errorf("got %v", err)
		}
	})
}

// A canceler is a user who loses patience at the sight of the progress bar.
type canceler func()

func (cancel canceler) Write(bar []byte) (int, error) {
	cancel()
	return len(bar), nil
}

func TestCancelKeepsTheSession(t *testing.T) {
	eachWay(t, func(t *testing.T, s *Shell) {
		must(0, expect(t, s, "set hivevar:kept=1; create temporary table t as select posexplode(split(space(999), ' ')) as (n, s)", ""))
		ctx, cancel := context.WithCancel(t.Context())
		watching := &Shell{Session: s.Session, Layout: s.Layout, Out: io.Discard, Err: canceler(cancel), Progress: true}
		if err := watching.query(ctx, "select sum(a.n * b.n + c.n * d.n) from t a, t b, t c, t d"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		must(0, expect(t, s, "select ${kept}", "1\n"))
	})
}

func TestURLGivesTheSessionItsStart(t *testing.T) {
	r := openRuntime(t, t.TempDir())
	must(0, expect(t, newShell(Local(newDriver(t, r))), "create database d", ""))
	s := newShell(connect(t, r, "/d;user=bob?my.key=a=b#day=3"))
	must(0, expect(t, s, "select current_database(), current_user(), '${hiveconf:my.key}', ${day}", "d,bob,a=b,3\n"))
}

func TestSource(t *testing.T) {
	dir, s := t.TempDir(), newShell(Local(newDriver(t, openRuntime(t, t.TempDir()))))
	inner, loop := filepath.Join(dir, "inner.sql"), filepath.Join(dir, "loop.sql")
	must(0, errors.Join(os.WriteFile(inner, []byte("select 1"), 0o600), os.WriteFile(loop, []byte("source "+loop), 0o600)))
	if err := expect(t, s, "set hivevar:dir="+dir+"; source ${dir}/inner.sql; !run "+inner+"\nquit; select 2", "1\n1\n"); !errors.Is(err, ErrQuit) {
		t.Errorf("got %v", err)
	}
	if err := expect(t, s, "source "+loop+"; select 2", loop+":1:1: scripts nest more than 32 deep: does one run itself?\n"); !errors.Is(err, ErrFailed) {
		t.Errorf("got %v", err)
	}
}

func texts(script io.Reader) (all []string) {
	for s, err := range statements("", script) {
		all = append(all, must(s, err).text)
	}
	return all
}

func TestScriptsAsEditorsSaveThem(t *testing.T) {
	const clean = "-- it's a; comment\nselect ';é\n!', `a;`\n/* ; */ from t;;\n!set force true\nselect 1 != 2"
	want := []string{"select ';é\n!', `a;`\n/* ; */ from t", "!set force true", "select 1 != 2"}
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for _, script := range []string{clean, clean + ";\n-- end", "\ufeff" + windows, must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows))} {
		if got := texts(strings.NewReader(script)); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", script, got)
		}
	}
}

func TestStatementsRunAsTheyArrive(t *testing.T) {
	script, feed := io.Pipe()
	go feed.Write([]byte("select 1;\n")) //nolint:errcheck // The loop below reads it.
	for s, err := range statements("", script) {
		if must(s, err).text != "select 1" {
			t.Errorf("got %q", s.text)
		}
		break
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("select ';' -- ;\n; !q\n/* a */ `b`; line 1:3 ")
	f.Fuzz(func(t *testing.T, script string) {
		isComplete(script)
		for s, err := range statements("f", strings.NewReader(script)) {
			if len(strings.Fields(must(s, err).text)) == 0 || s.pos.Line < 1 || s.describe(errors.New(script)) == "" {
				t.Errorf("got %+v", s)
			}
		}
	})
}

func TestCompletion(t *testing.T) {
	s := newShell(Local(newDriver(t, openRuntime(t, t.TempDir()))))
	must(0, expect(t, s, "create database shop; create table shop.orders (total int, placed date); create table people (name string, nation int)", ""))
	for typed, want := range map[string]string{
		"SELE^":                                  "SELECT",
		"select * from p^":                       "people",
		"select * from shop.^":                   "orders",
		"use s^":                                 "shop",
		"select nat^ from people":                "nation",
		"select o.^ from people, shop.orders o":  "placed total",
		"select 1 from people p where p.na^ = 1": "name nation",
		"select regexp_rep^":                     "regexp_replace",
	} {
		c := completer{shell: s, known: map[string][]string{}}
		if _, words := c.complete(t.Context(), strings.Replace(typed, "^", "", 1), strings.Index(typed, "^")); strings.Join(words, " ") != want {
			t.Errorf("%s: got %q", typed, words)
		}
	}
}

func TestCheckChangesNothing(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	owner := newShell(Local(newDriver(t, openRuntime(t, dir))))
	must(0, expect(t, owner, `create database d; create table d.t (n int) partitioned by (p int); insert into d.t values (1, 1);
		create view v as select n from d.t; create transactional table acid (n int) stored as orc`, ""))
	kept := filepath.Join(outside, "kept")
	must(0, os.WriteFile(kept, nil, 0o600))

	checker := Checker(must(Rehearsal(t.Context(), newDriver(t, openRuntime(t, t.TempDir())), dir)), nil)
	err := expect(t, checker, strings.ReplaceAll(`set hivevar:t=fresh; select n from v; delete from acid where n = 1;
create external table e (n int) location '@' tblproperties ('external.table.purge'='true');
load data inpath '@/later' into table e; insert overwrite directory '@' select * from e; dfs -rm @/kept; drop table e;
use d; create table ${t} as select n m, assert_true(false) is null a from (select 1 n) one;
alter table t partition (p=1) rename to partition (p=2); alter table t add columns (s string);
insert overwrite table t select m, 'a', 1 from fresh;
drop table t;
insert into fresh values (1);
select * from t;
load data inpath '@' into table nope`, "@", outside), `a.sql:8:13: [Error 10044]: Cannot insert into target table because column number/types are different 'fresh': Table fresh has 2 columns, but query has 1 columns.
  insert into fresh values (1)
              ^
a.sql:9:15: [Error 10001]: Table not found 't'
  select * from t
                ^
`)
	if _, absent := os.Stat(kept); !errors.Is(err, ErrFailed) || absent != nil {
		t.Errorf("got %v, %v", err, absent)
	}
	must(0, expect(t, owner, "show tables in d; select * from d.t", "t\n1,1\n"))
}
