package cases

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/settings"
)

// A guarded is a server with authorization on, whose admin is root, and a session for each user who has come.
type guarded struct {
	*testing.T
	runtime  *driver.Runtime
	sessions map[string]*driver.Driver
	paths    *strings.Replacer
	files    string
}

func openGuarded(t *testing.T, pairs ...string) *guarded {
	var values settings.Values
	pairs = append(pairs, settings.Authorization.Name, "true", settings.Admins.Name, "root", settings.AllowUserCode.Name, "true")
	for pair := range slices.Chunk(pairs, 2) {
		var err error
		values, err = values.With(pair[0], pair[1])
		must(t, err)
	}
	files := t.TempDir()
	runtime, err := driver.Open(t.Context(), driver.Config{Config: catalog.Config{DataDir: t.TempDir(), AllowPaths: []string{files}}, Settings: values})
	must(t, err)
	g := &guarded{t, runtime, map[string]*driver.Driver{}, strings.NewReplacer("@DIR@", files, "@WAREHOUSE@", runtime.Catalog().Warehouse().Root), files}
	t.Cleanup(func() {
		for _, session := range g.sessions {
			err = errors.Join(err, session.Close())
		}
		must(t, errors.Join(err, runtime.Close()))
	})
	return g
}

func (g *guarded) ask(user, statement string) []string {
	if g.sessions[user] == nil {
		g.sessions[user] = g.runtime.NewDriver(user)
	}
	return answer(g.Context(), g.sessions[user], g.paths.Replace(statement))
}

// allows runs statements with semicolons between, and returns the answer to the last.
func (g *guarded) allows(user, script string) (lines []string) {
	g.Helper()
	for statement := range strings.SplitSeq(script, ";") {
		if lines = g.ask(user, statement); len(lines) > 0 && strings.HasPrefix(lines[0], "ERROR") {
			g.Errorf("%s: %s\n%s", user, statement, lines[0])
		}
	}
	return lines
}

func (g *guarded) denies(user string, statements ...string) {
	g.Helper()
	for _, statement := range statements {
		if got := strings.Join(g.ask(user, statement), "\n"); !strings.Contains(got, "Permission denied") {
			g.Errorf("%s: %s\nwas not denied: %s", user, statement, got)
		}
	}
}

// The answers were recorded from Hive under its SQL-standard authorizer.
func TestGrantsAnswerAsInHive(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile("testdata/grants.case")
	must(t, err)
	g, milliseconds := openGuarded(t), regexp.MustCompile(`\b\d{13}\b`)
	for _, match := range oneCase.FindAllStringSubmatch(string(content), -1) {
		user, statement, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(match[1]), "-- as "), "\n")
		lines := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }) }
		want, got := lines(match[2]), lines(milliseconds.ReplaceAllString(strings.Join(g.ask(user, statement), "\n"), "TIME"))
		if !same(statement, want, got) {
			t.Errorf("%s: %s\n%s", user, statement, difference(want, got))
		}
	}
}

const shop = `create database shop; create table shop.t (n int) partitioned by (p int); insert into shop.t values (1, 1);
	create transactional table shop.acid (n int) stored as orc; insert into shop.acid values (1); create view shop.v as select n from shop.t;
	create materialized view shop.m disable rewrite as select n from shop.acid; export table shop.t to '@DIR@/export'`

var (
	needPrivileges = strings.Split(`select * from shop.t; select nope from shop.t; select * from shop.v; explain select 1 from shop.t
		; select 1 from own where exists (select 1 from shop.t); prepare p from select * from shop.t; execute prepared using 1
		; insert into shop.t values (2, 2); from own insert into own select * insert overwrite table shop.t partition (p=1) select n
		; update shop.acid set n = 2; delete from shop.acid; merge into shop.acid a using own on a.n = own.n when matched then delete
		; load data local inpath '@DIR@/export/p=1' into table shop.t partition (p=3); export table shop.t to '@DIR@/mine'
		; import table shop.copy from '@DIR@/export'; msck repair table shop.t; analyze table shop.t compute statistics noscan
		; alter database shop set dbproperties ('a'='b'); drop database shop cascade; describe database shop; show create database shop
		; create table shop.u (n int); create table copy as select * from shop.t; create table copy like shop.t
		; create view w as select * from shop.t; create or replace view shop.v as select 1; alter view shop.v as select 1
		; create materialized view w disable rewrite as select n from shop.acid; alter materialized view shop.m rebuild
		; drop table shop.t; drop view shop.v; drop materialized view shop.m; truncate table shop.t
		; alter table shop.t add columns (m int); alter table shop.t set owner user bo; alter table shop.t rename to mine
		; alter table own rename to shop.own; alter table shop.t add partition (p=9); alter table shop.t drop partition (p=1)
		; alter table parts exchange partition (p=1) with table shop.t; alter table shop.acid compact 'major'
		; describe shop.t; show columns in shop.t; show partitions shop.t; show tblproperties shop.t; show create table shop.t
		; show table extended in shop like 't' partition (p=1); lock table shop.t shared; unlock table shop.t; lock database shop exclusive
		; show locks; show locks shop.t; show transactions; show compactions; abort compactions 1
		; create temporary macro m() 1; drop temporary macro m; create function f as 'a.B'; drop function shop.f
		; select transform(n) using 'cat' from own; select reflect('java.lang.Thread', 'activeCount')
		; create role r; drop role staff; grant staff to user bo; grant select on shop.t to user bo; show grant on shop.t
		; show roles; show role grant user ann; show principals staff`, ";")
	commandsOfAdmins = []string{"dfs -ls @DIR@", "add file @DIR@/export/_metadata", "delete files", "compile `x` as groovy named x.groovy"}
	needNone         = strings.Split(`use default; create database mine; show databases; show tables in shop; show functions; describe function abs
		; show conf 'hive.exec.parallel'; set role none; kill query 'none'; reload functions; set autocommit true`, ";")
)

func TestEveryKindOfStatementHasItsRule(t *testing.T) {
	t.Parallel()
	g := openGuarded(t)
	g.allows("ann", shop)
	g.allows("root", "set role admin; create role staff; create function shop.f as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs'")
	g.allows("ann", "grant select on shop.t to user bo")
	g.allows("bo", "create table own (n int); create table parts (n int) partitioned by (p int); prepare prepared from select ? from shop.t")
	g.allows("ann", "revoke select on shop.t from user bo")
	g.denies("bo", slices.Concat(needPrivileges, commandsOfAdmins)...)
	if shown := g.allows("bo", "show databases"); !slices.Equal(shown[1:], []string{`"default"`}) {
		t.Errorf("bo sees the databases %v", shown)
	}
	for _, listing := range []string{"show tables in shop", "show views in shop", "show materialized views in shop", "show table extended in shop like '*'"} {
		if shown := g.allows("bo", listing); len(shown) > 1 {
			t.Errorf("%s shows bo %v", listing, shown)
		}
	}
	g.allows("bo", strings.Join(needNone, ";"))

	tried := map[string]bool{}
	for _, text := range slices.Concat(needPrivileges, needNone) {
		tree, err := syntax.Parse(text, syntax.Options{})
		must(t, err)
		tried[reflect.TypeOf(tree).Elem().Name()] = true
	}
	for _, kind := range statementKinds(t) {
		if !tried[kind] {
			t.Errorf("no statement here is a %s", kind)
		}
	}
}

// statementKinds returns the names of the syntax package's statements.
func statementKinds(t *testing.T) (names []string) {
	files, err := filepath.Glob("../syntax/*.go")
	must(t, err)
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		must(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				if fields, ok := spec.Type.(*ast.StructType); ok && len(fields.Fields.List) > 0 {
					if first, ok := fields.Fields.List[0].Type.(*ast.Ident); ok && first.Name == "stmt" {
						names = append(names, spec.Name.Name)
					}
				}
			}
		}
	}
	if len(names) == 0 {
		t.Fatal("found no kinds of statement")
	}
	return names
}

func TestNobodyReachesAnothersTableByItsPath(t *testing.T) {
	t.Parallel()
	g := openGuarded(t)
	g.allows("ann", shop+"; create table plain (n int); insert into plain values (1); create external table e (n int) location '@DIR@/data/e'")
	g.allows("bo", "create table own (n int); create table parts (n int) partitioned by (p int)")
	must(t, os.Symlink(g.paths.Replace("@WAREHOUSE@/plain"), filepath.Join(g.files, "link")))
	for _, path := range []string{"@WAREHOUSE@", "@WAREHOUSE@/plain", "@WAREHOUSE@/own/../shop.db/t/p=1", "@WAREHOUSE@/shop.db/new", "@DIR@/data", "@DIR@/link"} {
		for _, statement := range []string{
			"create external table x (n int) location '@'", "create temporary external table x (n int) location '@'", "create database x location '@'",
			"alter table own set location '@'", "alter table parts add partition (p=1) location '@'", "load data inpath '@' into table own",
			"load data inpath '@/*' into table own", "insert overwrite directory '@' select 1", "export table own to '@'", "import table x from '@'",
			"import external table x from '@DIR@/export' location '@'", "create table x like file orc '@'", "select in_file('1', '@')",
		} {
			g.denies("bo", strings.ReplaceAll(strings.ReplaceAll(statement, "'@'", "'"+path+"'"), "'@/", "'"+path+"/"))
		}
	}
	g.allows("bo", "create external table mine (n int) location '@DIR@/mine'; insert overwrite directory '@DIR@/out' select 1")
}

func TestEachPrivilegeAllowsOnlyItsOwnWrites(t *testing.T) {
	t.Parallel()
	g := openGuarded(t)
	g.allows("ann", shop+"; grant insert on shop.acid to user ins; grant update on shop.acid to user upd; grant delete on shop.acid to user del")
	writes := map[string]string{"ins": "insert into shop.acid values (2)", "upd": "update shop.acid set n = 3", "del": "delete from shop.acid where n = 9"}
	for user := range writes {
		g.denies(user, "insert overwrite table shop.acid values (1)", "select * from shop.acid")
		for holder, statement := range writes {
			if holder == user {
				g.allows(user, statement)
			} else {
				g.denies(user, statement)
			}
		}
	}
}

func TestViewsReadInTheirOwnersName(t *testing.T) {
	t.Parallel()
	g := openGuarded(t)
	g.allows("ann", shop+"; grant select on shop.t to user bo with grant option")
	g.allows("bo", "create view w as select n from shop.t; grant select on w to user cy")
	if got := g.allows("cy", "select * from w"); !slices.Equal(got[1:], []string{"1"}) {
		t.Errorf("the view gives %v", got)
	}
	g.allows("ann", "revoke grant option for select on shop.t from user bo")
	g.denies("cy", "select * from w", "select * from shop.t")
}

func TestFoldersDecideUnderStorageBasedAuthorization(t *testing.T) {
	t.Parallel()
	g := openGuarded(t, settings.Authorizer.Name, settings.StorageAuthorizer)
	g.allows("skep-test-ann", "create database shop; create table shop.t (n int); insert into shop.t values (1); create view shop.v as select * from shop.t")
	chmod := func(mode os.FileMode) { must(t, os.Chmod(g.paths.Replace("@WAREHOUSE@/shop.db/t"), mode)) }
	chmod(0o700)
	g.denies("skep-test-bo", "select * from shop.t", "select * from shop.v", "create external table x (n int) location '@WAREHOUSE@/shop.db/t'")
	chmod(0o755)
	g.allows("skep-test-bo", "select * from shop.v")
	g.denies("skep-test-bo", "insert into shop.t values (2)", "drop table shop.t", "create table shop.u (n int)", "drop view shop.v")
	chmod(0o777)
	g.allows("skep-test-bo", "insert into shop.t values (2)")
}
