package cases

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A queryMaker draws queries whose columns are all (a int, s string, p int). @0 to @2 stand for tables.
type queryMaker struct{ *rand.Rand }

func (m queryMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m queryMaker) condition(aliases []string, depth int) string {
	if depth > 0 && m.IntN(2) == 0 {
		return fmt.Sprintf("%s(%s %s %s)", m.pick("", "", "not "), m.condition(aliases, depth-1), m.pick("and", "or"), m.condition(aliases, depth-1))
	}
	column := func() string { return m.pick(aliases...) + "." + m.pick("a", "p", "p") }
	switch n := m.IntN(4); m.IntN(8) {
	case 0:
		return column() + m.pick(" is null", " is not null")
	case 1:
		return fmt.Sprintf("%s in (%d, %s)", column(), n, m.pick("0", "null"))
	case 2:
		return fmt.Sprintf("%s between %d and 2", column(), n)
	case 3:
		return fmt.Sprintf("coalesce(%s, 1) = %d", column(), n)
	case 4:
		return column() + m.pick(" = ", " <=> ", " < ") + column()
	case 5:
		return fmt.Sprintf("%s.s %s '%d'", m.pick(aliases...), m.pick("=", ">=", "<"), n)
	default:
		return fmt.Sprintf("%s %s %d", column(), m.pick("=", "<>", "<", ">=", "<=>"), n)
	}
}

func (m queryMaker) query(depth int) string {
	if depth == 0 {
		return "select * from " + m.pick("@0", "@1", "@2") + " t"
	}
	x, y := "("+m.query(depth-1)+") x", "("+m.query(m.IntN(depth))+") y"
	where, onBoth := " where "+m.condition([]string{"x"}, 1), m.condition([]string{"x", "y"}, 1)
	switch m.IntN(9) {
	case 0:
		return "select * from " + x + where + m.pick(" union all ", " union ", " except ", " intersect all ") + "select * from " + y
	case 1:
		return "select a, max(s) s, p from " + x + where + " group by a, p" + m.pick("", " with rollup")
	case 2:
		return "select cast(count(a) over (partition by " + m.pick("p", "s") + ") as int) a, s, p from " + x
	case 3:
		return "select x.* from " + x + " left semi join " + y + " on x.p = y.p and " + onBoth + where
	case 4:
		return "select * from " + x + where + m.pick(" and", " or", " and not") + " exists (select 1 from " + y + " where x.p = y.p)"
	case 5:
		return "with c as (select distinct * from " + x + ") select * from c x" + where + " union all select * from c x where " + m.condition([]string{"x"}, 0)
	case 6:
		return "select p a, s, a + 1 p from " + x + where
	}
	return fmt.Sprintf("select x.a, y.s, %s.p from %s %s join %s on x.p = y.%s and %s where %s", m.pick("x", "y"),
		x, m.pick("inner", "left", "right", "full"), y, m.pick("p", "a"), onBoth, m.condition([]string{"x", "y"}, 1))
}

// No condition passes a LIMIT, so the same query over limited subqueries skips no partition and no row.
func TestSkippingChangesNoAnswer(t *testing.T) {
	session, m := open(t, t.TempDir()), queryMaker{rand.New(rand.NewPCG(1, 2))}
	run := func(statement string) []string {
		lines := answer(t.Context(), session, statement)
		if len(lines) > 0 && strings.HasPrefix(lines[0], "ERROR") {
			t.Fatalf("%s\n%s", statement, lines[0])
		}
		return slices.Sorted(slices.Values(lines))
	}
	var direct, limited []string
	for i, format := range []string{"orc", "parquet", "textfile"} {
		name := "t_" + format
		run("create table " + name + " (a int, s string) partitioned by (p int) stored as " + format)
		for range 4 {
			value := func() string { return m.pick("0", "1", "2", "3", "null") }
			run(fmt.Sprintf("insert into %s values (%s, %s, %s), (%s, %s, %s)", name, value(), value(), value(), value(), value(), value()))
		}
		direct = append(direct, fmt.Sprint("@", i), name)
		limited = append(limited, fmt.Sprint("@", i), "(select * from "+name+" limit 100)")
	}
	for range 150 {
		query := "select * from (" + m.query(2) + ") x where " + m.condition([]string{"x"}, 1)
		got, want := run(strings.NewReplacer(direct...).Replace(query)), run(strings.NewReplacer(limited...).Replace(query))
		if !slices.Equal(got, want) {
			t.Errorf("%s\n%s", query, difference(want, got))
		}
	}
}
