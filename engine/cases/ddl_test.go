package cases

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/syntax"
)

// varying matches what differs from one run, user or warehouse to the next, with the padding after it.
var varying = regexp.MustCompile(`file:[^"']*/(d_layouts\.db)|\w{3} \w{3} \d\d [\d:]{8} UTC \d{4}|\b\d{10,13} *|(Time):0\b|\b(root|hive)"|\b(root|hive) +`)

func steady(lines []string) []string {
	var masked []string
	for _, line := range lines {
		masked = append(masked, strings.TrimRight(varying.ReplaceAllString(strings.Replace(line, "AccessTime:0", "AccessTime:", 1), "$1"), `"`))
	}
	return masked
}

// TestLayouts replays the reports that hold times and paths, and so cannot be plain cases.
func TestLayouts(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile("testdata/layouts.case")
	must(t, err)
	session := open(t, t.TempDir())
	for _, c := range oneCase.FindAllStringSubmatch(string(content), -1) {
		want := steady(strings.FieldsFunc(c[2], func(r rune) bool { return r == '\n' }))
		if got := steady(answer(t.Context(), session, c[1])); !slices.Equal(want, got) {
			t.Errorf("%s\n%s", c[1], difference(want, got))
		}
	}
}

// runScript returns the rows of a script's last statement.
func runScript(t *testing.T, session *driver.Driver, script string) (rows []string) {
	t.Helper()
	for _, statement := range syntax.Split(script) {
		if rows = answer(t.Context(), session, statement); len(rows) > 0 && strings.HasPrefix(rows[0], "ERROR") {
			t.Fatalf("%s\n%s", statement, rows[0])
		}
	}
	return rows[min(1, len(rows)):]
}

func TestShownDefinitionRunsAgain(t *testing.T) {
	t.Parallel()
	session := open(t, t.TempDir())
	runScript(t, session, "create table parent (id int, constraint k primary key (id) disable)")
	unquote := strings.NewReplacer(`\\`, `\`)
	definition := func() (script string) {
		for _, row := range runScript(t, session, "show create table t") {
			script += unquote.Replace(row[1:len(row)-1]) + "\n"
		}
		return script
	}
	for _, c := range []struct{ kind, rest string }{
		{"table", "(`a``b` struct<`select`:int> comment 'it\\'s; \\\\ \"é\"\\n') comment '\\t;' tblproperties ('k\\'ey' = 'a\\\\b')"},
		{"table", `(a int, b string) partitioned by (p date comment 'day') clustered by (a) sorted by (b desc) into 3 buckets
			skewed by (b) on ('it\'s') row format delimited fields terminated by '\001' escaped by '\\' null defined as 'é'`},
		{"table", `(a int constraint n not null, b string constraint d default 'x', constraint c check (a > 0), constraint u unique (a, b) disable,
			constraint f foreign key (a) references parent (id) disable rely)`},
		{"table", "(a int) stored as orc tblproperties ('transactional' = 'true')"},
		{"table", "(a int, b array<string>) stored as avro"},
		{"view", "partitioned on (id) as select 'a;b' s, id from parent"},
		{"materialized view", "disable rewrite comment 'c' stored as parquet as select id + 1 n from parent"},
	} {
		runScript(t, session, "create "+c.kind+" t "+c.rest)
		first := definition()
		runScript(t, session, "drop "+c.kind+" t;"+first)
		lasting := func(script string) []string {
			return slices.DeleteFunc(steady(strings.Split(script, "\n")), func(line string) bool { return strings.Contains(line, "last_modified") })
		}
		if want, got := lasting(first), lasting(definition()); !slices.Equal(want, got) {
			t.Errorf("%s\n%s", first, difference(want, got))
		}
		runScript(t, session, "drop "+c.kind+" t")
	}
}

func TestTransactionalByDeclaration(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"create transactional table t (a int) stored as orc":                        "default",
		"create transactional table t (a int)":                                      "insert_only",
		"create managed table t (a int) stored as orc":                              "default",
		"set hive.create.as.acid=true; create table t (a int) stored as orc":        "default",
		"set hive.create.as.insert.only=true; create table t (a int) stored as orc": "insert_only",
	} {
		got := runScript(t, open(t, t.TempDir()), script+"; show tblproperties t('transactional_properties')")
		if !slices.Equal(got, []string{`"transactional_properties"` + "\t" + `"` + want + `"`}) {
			t.Errorf("%s: got %v, want %s", script, got, want)
		}
	}
}

func TestRebuildDropsEmptiedPartitions(t *testing.T) {
	t.Parallel()
	got := runScript(t, open(t, t.TempDir()), `create table t (a int, p int); insert into t values (1, 1), (2, 2);
		create materialized view v disable rewrite partitioned on (p) as select p, a from t;
		insert overwrite table t values (3, 2); alter materialized view v rebuild; select * from v`)
	if !slices.Equal(got, []string{"3\t2"}) {
		t.Errorf("got %q", got)
	}
}

func TestLikeFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	session := open(t, dir)
	for _, format := range []string{"orc", "parquet"} {
		want := runScript(t, session, "create table made_"+format+" stored as "+format+" location '"+dir+"/"+format+`' as
			select 1Y a, 2L b, 1.25 c, 's' d, binary('b') e, date '2020-01-01' f, timestamp '2020-01-01 00:00:00' g,
				array(named_struct('x', 1)) h, map('k', array(1.5D)) i; describe made_`+format)
		got := runScript(t, session, "create table like_"+format+" like file "+format+" '"+dir+"/"+format+"/000000_0'; describe like_"+format)
		if !slices.EqualFunc(want, got, func(w, g string) bool { return strings.HasPrefix(g, strings.TrimSuffix(w, `"`)) }) {
			t.Errorf("%s\n%s", format, difference(want, got))
		}
	}
}
