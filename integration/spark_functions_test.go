//go:build integration

package integration

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	hiveclient "github.com/skepdb/skep/client"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/engine/spark/sparktest"
	"github.com/skepdb/skep/engine/syntax"
)

var onlyCalls = flag.String("calls", "", "compare on Spark only the lines of calls.txt that this pattern matches")

// A callLine is a line of calls.txt.
type callLine struct {
	text, kind string
	forms      []string
}

var (
	callKind     = regexp.MustCompile(`^(?:(set) |(near|group|rows|where|fails|refused): )?(.*)`)
	alternatives = regexp.MustCompile(`@\{([^}]*)\}`)
)

func dataLines(t *testing.T, name string) []string {
	lines := strings.Split(string(must(os.ReadFile("testdata/spark/"+name))(t)), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || line[0] == '#' })
}

func callLines(t *testing.T) (lines []callLine) {
	for _, text := range dataLines(t, "calls.txt") {
		m := callKind.FindStringSubmatch(text)
		lines = append(lines, callLine{text, m[1] + m[2], formsOf(m[3])})
	}
	return lines
}

func formsOf(template string) (forms []string) {
	at := alternatives.FindStringSubmatchIndex(template)
	if at == nil {
		return []string{template}
	}
	for word := range strings.FieldsSeq(template[at[2]:at[3]]) {
		for _, rest := range formsOf(template[at[1]:]) {
			forms = append(forms, template[:at[0]]+word+rest)
		}
	}
	return forms
}

func TestEverySparkLoweringIsCompared(t *testing.T) {
	called := map[string]bool{"grouping": true} // It needs grouping sets, which the recorded cases have.
	for _, line := range callLines(t) {
		for _, form := range line.forms {
			expr, err := syntax.ParseExpr(form, syntax.Options{})
			if err != nil || !slices.Contains([]string{"", "near", "group", "rows"}, line.kind) {
				continue
			}
			syntax.Inspect(expr, func(node syntax.Node) bool {
				if call, ok := node.(*syntax.Call); ok && function.Lookup(call.Name) != nil {
					called[function.Lookup(call.Name).Name] = true
				}
				return true
			})
		}
	}
	for _, name := range lower.Names() {
		if !called[name] {
			t.Errorf("calls.txt has no call of %s", name)
		}
	}
}

// edgesTable returns the statement that makes the table of edges.txt. It has every pair of a column's values, or
// as many as it has room for.
func edgesTable(t *testing.T) string {
	const rows = 132
	columns := []string{"id"}
	for _, line := range dataLines(t, "edges.txt") {
		head, list, _ := strings.Cut(line, ": ")
		name, kind, _ := strings.Cut(head, " ")
		values := strings.Split(list, " | ")
		for i, value := range values {
			if !strings.Contains(kind, "<") {
				values[i] = "cast(" + value + " as " + kind + ")"
			}
		}
		array, n := "array("+strings.Join(values, ", ")+")", len(values)+1
		columns = append(columns, fmt.Sprintf("%s[id %% %d] %s, %[1]s[cast((id + id div %[2]d + %[4]d) %% %[2]d as int)] %[3]s2", array, n, name, len(columns)))
	}
	return fmt.Sprintf("create table edges stored as orc as select %s from (select posexplode(split(space(%d), ' ')) as (id, blank)) ids", strings.Join(columns, ", "), rows-1)
}

// An enginePair is two sessions on one warehouse.
type enginePair struct {
	*testing.T
	local, spark *hiveclient.Session
	mayRefuse    bool
}

// columnsOf runs a statement, and returns the text of each column's values.
func (e enginePair) columnsOf(session *hiveclient.Session, statement string) (columns [][]string, err error) {
	op, err := session.Execute(e.Context(), statement)
	if err != nil {
		return nil, err
	}
	defer op.Close()
	for status := (hiveclient.Status{}); !status.Finished; {
		if status, err = op.Poll(); err != nil {
			return nil, err
		}
	}
	columns = make([][]string, len(must(op.Columns())(e)))
	for len(columns) > 0 {
		fetched, err := op.Fetch()
		if err != nil {
			return nil, err
		}
		rows := must(hiveclient.Batch(fetched))(e)
		if rows.Len == 0 {
			break
		}
		for i, column := range rows.Columns {
			for row := range rows.Len {
				columns[i] = append(columns[i], fmt.Sprintf("%q", convert.AppendJSON(nil, column, row, nil)))
			}
		}
	}
	return columns, nil
}

func queryOf(kind string, forms ...string) string {
	items := strings.Join(forms, ", ")
	switch kind {
	case "group":
		return "select g, " + items + " from (select *, if(id < 3, id, 3 + id % 4) g from edges) e group by g order by g"
	case "where":
		return "select id, id from edges where " + items + " order by id"
	case "rows":
		return "select id, r.* from edges lateral view outer " + items + " r order by id"
	}
	return "select id, " + items + " from edges order by id"
}

const formsPerQuery = 24

// A comparedForm is an expression, with the columns that the local engine gives for it after the key.
type comparedForm struct {
	text string
	near bool
	want [][]string
}

// compare runs forms in one query, and in halves if that fails.
func (e enginePair) compare(kind string, forms []comparedForm) {
	var texts []string
	for _, form := range forms {
		texts = append(texts, form.text)
	}
	got, err := e.columnsOf(e.spark, queryOf(kind, texts...))
	switch {
	case len(forms) == 1 && e.mayRefuse && isRefusal(err):
		e.Logf("%s: %v", forms[0].text, err)
		return
	case err != nil && len(forms) == 1:
		e.Errorf("%s: %.400v", forms[0].text, err)
		return
	case err != nil:
		e.compare(kind, forms[:len(forms)/2])
		e.compare(kind, forms[len(forms)/2:])
		return
	}
	keys, got := got[0], got[1:]
	for _, form := range forms {
		for _, want := range form.want {
			e.compareColumn(form, keys, want, got[0])
			got = got[1:]
		}
	}
}

func (e enginePair) compareColumn(form comparedForm, keys, want, got []string) {
	if len(want) != len(got) {
		e.Errorf("%s: %d rows here, %d on Spark", form.text, len(want), len(got))
		return
	}
	var differences []string
	for row := range want {
		if want[row] != got[row] && (!form.near || !nearlyEqual(want[row], got[row])) {
			differences = append(differences, fmt.Sprintf("row %s: %.100s here, %.100s on Spark", keys[row], want[row], got[row]))
		}
	}
	if len(differences) > 0 {
		e.Errorf("%s differs in %d rows: %s", form.text, len(differences), strings.Join(differences[:min(len(differences), 3)], "; "))
	}
}

func nearlyEqual(a, b string) bool {
	x, xOK := convert.ParseFloat(strings.Trim(a, `"`), 64)
	y, yOK := convert.ParseFloat(strings.Trim(b, `"`), 64)
	return xOK && yOK && math.Abs(x-y) <= 1e-12*max(math.Abs(x), math.Abs(y)) && !math.IsInf(x-y, 0)
}

func isRefusal(err error) bool {
	failure, ok := errors.AsType[*hiveclient.Error](err)
	return ok && failure.SQLState == "0A000"
}

func (e enginePair) expectFailure(line callLine) {
	_, here := e.columnsOf(e.local, queryOf("", line.forms...))
	_, there := e.columnsOf(e.spark, queryOf("", line.forms...))
	if refused := line.kind == "refused"; (here == nil) != refused || there == nil || isRefusal(there) != refused {
		e.Errorf("%s\nhere: %v\non Spark: %.400v", line.text, here, there)
	}
}

// validForms returns those that the local engine compiles, with its answers.
func (e enginePair) validForms(line callLine) (forms []comparedForm) {
	var last error
	for _, text := range line.forms {
		want, err := e.columnsOf(e.local, queryOf(line.kind, text))
		if last = err; err == nil {
			forms = append(forms, comparedForm{text, line.kind == "near" || line.kind == "group", want[1:]})
		} else if !strings.Contains(err.Error(), "Error while compiling") {
			e.Errorf("%s fails here: %v", text, err)
		}
	}
	if len(forms) == 0 {
		e.Errorf("%s has no valid form: %v", line.text, last)
	}
	return forms
}

func openOnEdges(t *testing.T) enginePair {
	config := must(hiveclient.ParseURL(startServer(t, "--spark-url", "jdbc:hive2://"+sparktest.Address(t)).jdbc))(t)
	e := enginePair{T: t, local: must(hiveclient.Open(t.Context(), config))(t), spark: must(hiveclient.Open(t.Context(), config))(t)}
	t.Cleanup(func() { check(t, errors.Join(e.local.Close(), e.spark.Close())) })
	must(e.columnsOf(e.local, edgesTable(t)))(t)
	must(e.columnsOf(e.spark, "set hive.execution.engine=spark"))(t)
	return e
}

func TestSparkComputesASampleOfCallsAlike(t *testing.T) { compareFunctions(t, 0.03) }

func TestSparkReadsCellsOfTextAlike(t *testing.T) {
	e := openOnEdges(t)
	columns, cells, names := []string{"id int"}, []string{"id"}, []string{}
	for kind, source := range map[string]string{
		"boolean": "num", "tinyint": "num", "bigint": "num", "float": "num", "double": "num", "decimal(12,2)": "num", "binary": "s", "date": "txt", "timestamp": "txt",
	} {
		name, _, _ := strings.Cut("as_"+kind, "(")
		columns, cells, names = append(columns, name+" "+kind), append(cells, "translate("+source+`, '\n', '')`), append(names, name)
	}
	for _, statement := range []string{
		"create table cells stored as textfile as select " + strings.Join(cells, ", ") + " from edges",
		"set hive.metastore.disallow.incompatible.col.type.changes=false",
		"alter table cells replace columns (" + strings.Join(columns, ", ") + ")",
		"drop table edges", "alter table cells rename to edges",
	} {
		must(e.columnsOf(e.local, statement))(t)
	}
	e.compare("", e.validForms(callLine{forms: names}))
}

// compareFunctions runs calls.txt on both engines. It takes each form with the given chance.
func compareFunctions(t *testing.T, chance float64) {
	e := openOnEdges(t)
	waiting := map[string][]comparedForm{}
	flush := func() {
		for kind, size := range map[string]int{"": formsPerQuery, "group": formsPerQuery, "rows": 1, "where": 1} {
			for forms := range slices.Chunk(waiting[kind], size) {
				e.compare(kind, forms)
			}
		}
		clear(waiting)
	}
	random, wanted := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(*onlyCalls)
	skipped := func(comparedForm) bool { return random.Float64() >= chance }
	for _, line := range callLines(t) {
		switch {
		case line.kind == "set":
			flush()
			must(e.columnsOf(e.local, line.text))(t)
			must(e.columnsOf(e.spark, line.text))(t)
		case !wanted.MatchString(line.text):
		case line.kind == "fails" || line.kind == "refused":
			if !skipped(comparedForm{}) {
				e.expectFailure(line)
			}
		default:
			kind := strings.TrimPrefix(line.kind, "near")
			waiting[kind] = append(waiting[kind], slices.DeleteFunc(e.validForms(line), skipped)...)
		}
	}
	flush()
}

// Spark 4.3.0 makes several groups of a NULL timestamp, unless it is given their counts of nanoseconds.
func TestSparkGroupsTimestampsAlike(t *testing.T) {
	e := openOnEdges(t)
	for _, query := range []string{
		"select ts, s, count(*) from (select ts, if(ts is null, null, s) s from edges) e group by ts, s",
		"select distinct struct(b, ts), map(1, ts) from edges",
		"select count(*), count(distinct ts), count(distinct s), count(distinct struct(b, ts)) from edges",
		"select ts, count(*) from edges group by ts with rollup",
		"select ts from (select ts from edges union select ts2 from edges union all select ts from edges where id = 0) u",
		"select ts, b from edges intersect all select ts2, b from edges",
		"select ts, map(1, b) from edges except select ts2, map(1, b) from edges where id < 40",
		"select id, count(*) over (partition by b, ts) from edges",
		"select count(*) from edges x join edges y on struct(x.b, x.ts) = struct(y.b, y.ts2)",
		"select id, (select count(*) from edges y where y.ts < x.ts) from edges x",
	} {
		rows := func(session *hiveclient.Session) []string {
			columns := must(e.columnsOf(session, query))(t)
			rows := columns[0]
			for _, column := range columns[1:] {
				for i := range rows {
					rows[i] += column[i]
				}
			}
			return slices.Sorted(slices.Values(rows))
		}
		if want, got := rows(e.local), rows(e.spark); !slices.Equal(want, got) {
			t.Errorf("%s\nhere:     %.300v\non Spark: %.300v", query, want, got)
		}
	}
	if _, err := e.columnsOf(e.spark, "select (select count(*) from edges y where y.ts < x.ts or x.ts is null) from edges x"); !isRefusal(err) {
		t.Errorf("a subquery in which a NULL timestamp counts is not refused: %v", err)
	}
}
