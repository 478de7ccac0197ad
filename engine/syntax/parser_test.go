package syntax_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
)

// expressions pairs texts with their printed forms, in which parentheses show how they were read.
var expressions = [][2]string{
	{"a + b * c ^ -d", "a + (b * (c ^ (-d)))"},
	{"a - b - c", "(a - b) - c"},
	{"a | b & c || d + e || f", "a | (b & (c || (d + e) || f))"},
	{"a div 2 % 3", "(a DIV 2) % 3"},
	{"a or b and ! c or d", "a OR (b AND (NOT c)) OR d"},
	{"not a == b < c is not null", "NOT ((a = (b < c)) IS NOT NULL)"},
	{"a != b is unknown", "(a <> b) IS NULL"},
	{"a is distinct from b", "NOT (a <=> b)"},
	{"a not between 1 and 2 and b", "(NOT (a BETWEEN 1 AND 2)) AND b"},
	{"(a, b) not in ((1, 2))", "NOT ((a, b) IN ((1, 2)))"},
	{"a not regexp 'x' or a like any ('y', 'z')", "(NOT (a RLIKE 'x')) OR (a LIKE ANY ('y', 'z'))"},
	{"a = some (select 1)", "a IN (SELECT 1)"},
	{"((select 1) + 2)", "(SELECT 1) + 2"},
	{"a in ((select 1) union (select 2))", "a IN ((SELECT 1) UNION (SELECT 2))"},
	{"-t.s.a[0].`b c`", "-t.s.a[0].`b c`"},
	{"1L + 1.e2BD + 2d + 1e + 1_a.3x", "(((1L + 1.e2BD) + 2d) + `1e`) + `1_a`.`3x`"},
	{`'a' "b" '\u00e9\101\0\%\q\ud83d\ude00\\'`, `'abéA\u0000\\%q😀\\'`},
	{"_UTF-8 0xE982B5 || _ISO-8859-1 0xE9", "'邵' || 'é'"},
	{"date '2020-01-01' + 1 days - (2) hour", "(DATE '2020-01-01' + (INTERVAL (1) DAY)) - (INTERVAL (2) HOUR)"},
	{"interval '1-2' year to month", "INTERVAL ('1-2') YEAR TO MONTH"},
	{"extract(week from floor(current_date to month))", "weekofyear(floor_month(current_date()))"},
	{"trim(leading 'x' from s) || trim(from s)", "ltrim(s, 'x') || trim(s)"},
	{"INT(a) + cast(b as map<string,struct<`A b`:numeric(5)>>)", "CAST(a AS int) + CAST(b AS map<string,struct<`A b`:decimal(5,0)>>)"},
	{"case a when 1 then 2 else 3 end", "CASE a WHEN 1 THEN 2 ELSE 3 END"},
	{"db.F(distinct t.*, ?)", "db.f(DISTINCT t.*, ?)"},
	{
		"last_value(a ignore nulls) over (w distribute by (b, c) sort by (d desc) rows 2 preceding)",
		"last_value(a) IGNORE NULLS OVER (w PARTITION BY b, c ORDER BY d DESC ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)",
	},
	{"a /* x /* y */ logs/* */ + -- z\n b /*+ no hint */", "a + b"},
}

var queries = [][2]string{
	{"select /*+ mapjoin(t) */ a limit, b sort from t limit 1, 2;", "SELECT /*+ mapjoin(t) */ a AS limit, b AS sort FROM t LIMIT 2 OFFSET 1"},
	{"from t select a _x cluster by a", "SELECT a AS `_x` FROM t CLUSTER BY a"},
	{"with c as (with d (x) as (values (1)) select * from d) select c.* from c", "WITH c AS (WITH d (x) AS (VALUES (1)) SELECT * FROM d) SELECT c.* FROM c"},
	{"select 1 union all select 2 minus select 3 order by 1", "SELECT 1 UNION ALL SELECT 2 EXCEPT SELECT 3 ORDER BY 1"},
	{
		"select 1 from (a, b) left anti join `d.c` tablesample (1k) x, lateral view outer explode(l) e as p, q",
		"SELECT 1 FROM a CROSS JOIN b LEFT ANTI JOIN `d`.`c` TABLESAMPLE (1024B) AS x LATERAL VIEW OUTER explode(l) e AS p, q",
	},
	{"select 1 from t group by a, b grouping sets ((a) + 1, (a, b), ())", "SELECT 1 FROM t GROUP BY a, b GROUPING SETS ((a + 1), (a, b), ())"},
	{"from t map a using 'cat' as k, v int", "SELECT TRANSFORM (a) USING 'cat' AS (k string, v int) FROM t"},
	{"insert into t (a) (select 1)", "INSERT INTO TABLE t (a) (SELECT 1)"},
	{
		"from s insert overwrite table t partition (p='1', q) if not exists select a insert overwrite local directory '/d' stored as orc select b where c",
		"FROM s INSERT OVERWRITE TABLE t PARTITION (p='1', q) IF NOT EXISTS SELECT a INSERT OVERWRITE LOCAL DIRECTORY '/d' STORED AS orc SELECT b WHERE c",
	},
}

func TestExpressions(t *testing.T) {
	for _, c := range expressions {
		x, err := syntax.ParseExpr(c[0], syntax.Options{})
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if got := syntax.Format(x); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestQueries(t *testing.T) {
	for _, c := range queries {
		if got := syntax.Format(mustParse(t, c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func mustParse(t *testing.T, text string) syntax.Statement {
	t.Helper()
	s, err := syntax.Parse(text, syntax.Options{})
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return s
}

var commands = map[string]syntax.Statement{
	"update t set a = default, b = 1 where c": &syntax.Update{},
	"delete from t where a":                   &syntax.Delete{},
	"merge into t using s on a when matched then delete when not matched then insert values (1)": &syntax.Merge{},
	"load data local inpath '/x' overwrite into table t partition (p=1)":                         &syntax.Load{},
	"export table t to '/x'":                                                             &syntax.Export{},
	"import external table t from '/x' location '/y'":                                    &syntax.Import{},
	"msck repair table t sync partitions (p > 1)":                                        &syntax.Msck{},
	"explain analyze table t compute statistics for columns":                             &syntax.Explain{},
	"prepare p from select ?":                                                            &syntax.Prepare{},
	"execute p using 1, 'a'":                                                             &syntax.Execute{},
	"create temporary macro m(x int) x + 1":                                              &syntax.CreateMacro{},
	"create function d.f as 'C' using jar '/j'":                                          &syntax.CreateFunction{},
	"lock table t partition (p=1) shared":                                                &syntax.Lock{},
	"kill query 'a' 'b'":                                                                 &syntax.KillQuery{},
	"start transaction read only, isolation level snapshot":                              &syntax.Transaction{},
	"abort compactions 1 2":                                                              &syntax.Abort{},
	"revoke grant option for select (a), insert on t from user u, role r":                &syntax.Grant{},
	"show grant user u on all":                                                           &syntax.ShowGrant{},
	"show compactions t partition (p=1) type 'major' limit 1":                            &syntax.ShowCompactions{},
	"create materialized view v disable rewrite stored as orc as select 1":               &syntax.CreateView{},
	"alter table t partition (p=1) compact 'minor' and wait":                             &syntax.AlterTable{},
	"create table t (check int check (check > 0), unique (check) disable) stored as orc": &syntax.CreateTable{},
	"desc formatted d.t partition (p=1) m.$value$.x":                                     &syntax.DescribeTable{},
}

func TestCommands(t *testing.T) {
	for text, want := range commands {
		got := mustParse(t, text)
		if span := got.Where(); reflect.TypeOf(got) != reflect.TypeOf(want) || span.End-span.Start != len(text) {
			t.Errorf("%s: read as %T over %v", text, got, span)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"select 1 as order":             "line 1:12 cannot recognize input near 'order' '<EOF>': expected a name (ORDER is a reserved word: write `order`)",
		"select 'é',\n  from t":         "line 2:2 cannot recognize input near 'from' 't' '<EOF>': expected an expression",
		"select 'é' ${hivevar:x}":       "line 1:11 the variable ${hivevar:x} is not set",
		"select 'a":                     "line 1:7 the string that starts here has no closing '",
		"select * from (select 1)":      "line 1:24 cannot recognize input near '<EOF>': expected an alias for the subquery",
		"select 1; select 2":            "line 1:10 cannot recognize input near 'select' '2' '<EOF>': expected the end of the statement",
		"insert t values (1)":           "line 1:7 cannot recognize input near 't' 'values' '(': expected INTO or OVERWRITE",
		"select cast(1 as decimal(39))": "Decimal precision out of allowed range [1,38]",
		"repl dump d":                   "Replication (REPL) is not supported",
	} {
		if _, err := syntax.Parse(text, syntax.Options{}); err == nil || err.Error() != want {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestStandardQuotes(t *testing.T) {
	x, err := syntax.ParseExpr(`"a""b" = 'c'`, syntax.Options{StandardQuotes: true})
	if err != nil || syntax.Format(x) != "`a\"b` = 'c'" {
		t.Errorf("got %v, %v", x, err)
	}
}

func TestDeepTreesAreRefused(t *testing.T) {
	for _, step := range []string{"(", "- ", "not ", "1 + ", "a.", "case when ", "f(", "a[", "(select ", "1 union select 1 except select ", "1 from t join t union select 1 intersect select "} {
		_, err := syntax.Parse("select "+strings.Repeat(step, 5*syntax.MaxDepth)+"a", syntax.Options{})
		if e, ok := errors.AsType[*hiveerr.Error](err); !ok || !strings.Contains(e.Detail, "nested more than") {
			t.Errorf("%q: %v", step, err)
		}
	}
}

func TestLongListsAreFlat(t *testing.T) {
	for _, c := range [][3]string{
		{"select a in (", "1, ", "1)"}, {"values ", "(1), ", "(1)"}, {"", "select 1 union all ", "select 1"},
		{"select ", "a or ", "a"}, {"select ", "a and ", "a"}, {"select ", "a || ", "a"},
	} {
		const items = 20_000
		leaves := 0
		syntax.Inspect(mustParse(t, c[0]+strings.Repeat(c[1], items)+c[2]), func(n syntax.Node) bool {
			switch n.(type) {
			case *syntax.Literal, *syntax.Name:
				leaves++
			}
			return true
		})
		if leaves <= items {
			t.Errorf("%q: %d leaves", c[1], leaves)
		}
	}
}

func TestSplit(t *testing.T) {
	got := syntax.Split("-- it's\nselect ';', `;` /* ; */ ;; dfs -ls logs/*; /* a */ select \"\\\";\" -- ;\n, 1; -- end")
	want := []string{"select ';', `;` /* ; */", "dfs -ls logs/*", "select \"\\\";\" -- ;\n, 1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
