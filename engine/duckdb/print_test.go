package duckdb

import (
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

func sample() (rows *plan.Values, a, b *plan.Column) {
	rows = values(ints(2, 1, null, 2), ints(20, 10, 30, 40))
	return rows, rows.Output[0], rows.Output[1]
}

func TestOrderLastsThroughProjectFilterAndLimit(t *testing.T) {
	e := openEngine(t, Config{})
	rows, a, b := sample()
	other, c, _ := sample()
	matches := &plan.Aggregate{
		Input: &plan.Filter{Input: other, Condition: call(types.Boolean, "$1 = $2", a, c)},
		Calls: []plan.AggregateCall{aggregateCall(types.BigInt, "count")},
	}
	descending := &plan.Sort{Input: rows, Keys: []plan.SortKey{{Expr: number(7)}, {Expr: call(types.Int, "-$1", b)}}}
	kept := &plan.Filter{Input: &plan.Limit{Input: descending, Count: 3}, Condition: call(types.Boolean, "$1 > 5", b)}
	out := project(kept, a, a, &plan.Subquery{Input: matches})
	expect(t, e, out, "2,2,2 NULL,NULL,0 2,2,2")
	expect(t, e, &plan.Limit{Input: &plan.Limit{Input: out, Offset: 1, Count: 1<<63 - 1}, Count: 1}, "NULL,NULL,0")
	list := aggregateCall(types.Array(types.Int), "list", b)
	expect(t, e, &plan.Aggregate{Input: descending, Calls: []plan.AggregateCall{list}}, "[40,30,20,10]")
}

func TestJoins(t *testing.T) {
	e := openEngine(t, Config{})
	for kind, want := range map[plan.JoinKind]string{
		plan.InnerJoin: "2,2,7", plan.LeftJoin: "1,NULL,NULL 2,2,7", plan.RightJoin: "2,2,7 NULL,3,7",
		plan.FullJoin: "1,NULL,NULL 2,2,7 NULL,3,7", plan.SemiJoin: "2", plan.AntiJoin: "1",
	} {
		left, right := values(ints(1, 2)), values(ints(2, 3))
		on := call(types.Boolean, "$1 = $2", left.Output[0], right.Output[0])
		nested := &plan.Join{Left: right, Right: values(ints(7))}
		expect(t, e, sorted(&plan.Join{Kind: kind, Left: left, Right: nested, On: on}), want)
	}
}

func TestGroupingSets(t *testing.T) {
	rows, a, b := sample()
	n := &plan.Aggregate{
		Input: rows, Keys: assign(a, b, number(5)), Sets: [][]int{{0, 2}, {}}, GroupingID: column(types.BigInt),
		Calls: []plan.AggregateCall{aggregateCall(types.BigInt, "sum", a)},
	}
	expect(t, openEngine(t, Config{}), sorted(n), "1,NULL,5,1,2 2,NULL,5,4,2 NULL,NULL,5,NULL,2 NULL,NULL,NULL,5,7")
}

func TestNodesWithoutColumns(t *testing.T) {
	e := openEngine(t, Config{})
	count := func(n plan.Node) plan.Node {
		return &plan.Aggregate{Input: n, Calls: []plan.AggregateCall{aggregateCall(types.BigInt, "count")}}
	}
	rows, _, _ := sample()
	empty := func(n int) plan.Node { return &plan.Values{Rows: &batch.Batch{Len: n}} }
	expect(t, e, count(&plan.Aggregate{Input: rows}), "1")
	expect(t, e, count(project(count(rows))), "1")
	expect(t, e, count(&plan.SetOp{All: true, Inputs: []plan.Node{empty(0), empty(1), empty(5000), project(rows)}}), "5005")
}

func TestWindowRangeAtTheEndsOfItsType(t *testing.T) {
	rows := values(ints(-1<<31, -1<<31+1, 1<<31-1))
	n := &plan.Window{Input: rows, Calls: []plan.WindowCall{{
		AggregateCall: aggregateCall(types.Int, "count"),
		OrderBy:       []plan.SortKey{{Expr: rows.Output[0]}},
		Frame:         &plan.Frame{Range: true, Start: plan.Bound{Offset: -1}, End: plan.Bound{Offset: 1}},
	}}}
	expect(t, openEngine(t, Config{}), sorted(n), "-2147483648,2 -2147483647,2 2147483647,1")
}

func TestInOverSeveralColumns(t *testing.T) {
	left, right := values(ints(1, 3, 2, null, 2), ints(1, 1, 2, 2, 3)), values(ints(1, 2), ints(null, 2))
	a, b := left.Output[0], left.Output[1]
	in := &plan.Subquery{Kind: plan.Any, Op: "=", Left: []plan.Expr{a, b}, Input: right}
	expect(t, openEngine(t, Config{}), sorted(project(left, a, b, in)), "1,1,NULL 2,2,true 2,3,false 3,1,false NULL,2,NULL")
}

func TestUnnest(t *testing.T) {
	e := openEngine(t, Config{})
	for outer, want := range map[bool]string{false: "2,0 2,1 1,0", true: "2,0 2,1 0,NULL NULL,NULL 1,0"} {
		rows := values(ints(2, 0, null, 1))
		array := call(types.Array(types.Struct(types.Field{Name: "n", Type: types.Int})),
			"list_transform(range($1), lambda i: {f0: i})", rows.Output[0])
		expect(t, e, &plan.Unnest{Input: rows, Array: array, Outer: outer, Output: []*plan.Column{column(types.Int)}}, want)
	}
}

func TestArgumentsAreEvaluatedOnce(t *testing.T) {
	e := openEngine(t, Config{})
	rows, _, b := sample()
	random := call(types.Double, "random()")
	random.Volatile = true
	expect(t, e, project(rows, call(types.Boolean, "$1 = $1 AND '$2' = '$' || '2'", random)), "true true true true")

	var doubled plan.Expr = b
	for range 20 {
		doubled = call(types.Int, "$1 + $1", doubled)
	}
	expect(t, e, project(rows, doubled), "20971520 10485760 31457280 41943040")
	if sql, _ := e.SQL(project(rows, doubled)); len(sql) > 2000 {
		t.Errorf("20 nested calls take %d bytes", len(sql))
	}
}

func TestLargeStatements(t *testing.T) {
	e := openEngine(t, Config{})
	rows, _, b := sample()
	args := []plan.Expr{b}
	for i := range int64(50_000) {
		args = append(args, number(i*20))
	}
	expect(t, e, project(rows, call(types.Boolean, "$1 IN ($*, -1) AND $1 > 10", args...)), "true false true true")

	union := &plan.SetOp{All: true, Output: []*plan.Column{column(types.Int)}}
	for range 200 {
		union.Inputs = append(union.Inputs, values(ints(1)))
	}
	expect(t, e, union, strings.TrimSpace(strings.Repeat("1 ", 200)))
}

func TestSharedSubplansRunOnce(t *testing.T) {
	e := openEngine(t, Config{})
	var calls int64
	counter := &plan.Call{Name: "counter", Volatile: true, Binding: function.Binding{
		Result: types.Int, Kernel: func(_ []*batch.Vector, out *batch.Vector) error {
			for row := range out.Len {
				calls++
				out.Ints[row] = calls
			}
			return nil
		},
	}}
	shared := &plan.Shared{Input: project(values(ints(0, 0)), counter)}
	ref := func() plan.Node { return &plan.SharedRef{Shared: shared, Output: []*plan.Column{column(types.Int)}} }
	expect(t, e, sorted(&plan.Join{Left: ref(), Right: ref()}), "1,1 1,2 2,1 2,2")

	release, err := e.Materialize(t.Context(), shared)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, e, ref(), "3 4")
	expect(t, e, ref(), "3 4")
	release()
	expect(t, e, ref(), "5 6")
}
