package duckdb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/formattest"
)

func identity(args []*batch.Vector, out *batch.Vector) error {
	for row := range out.Len {
		out.Set(row, args[0], row)
	}
	return nil
}

// A single row travels as literals, and more as a table.
func TestEveryTypeCrossesToDuckDBAndBack(t *testing.T) {
	e := openEngine(t, Config{})
	for seed := range 80 {
		g := formattest.NewGenerator(seed)
		rows := g.Batches(g.Columns(), []int{1, 50, 50, 2500}[seed%4])[0]
		input := values(rows.Columns...)
		var calls []plan.Expr
		for _, c := range input.Output {
			calls = append(calls, kernelCall(c.Type, identity, c))
		}
		if got, err := collect(t, e, project(input, calls...)); err != nil || !slices.Equal(got, show(rows)) {
			t.Fatalf("seed %d: %v\n got %.500q\nwant %.500q", seed, err, strings.Join(got, " "), strings.Join(show(rows), " "))
		}
	}
}

func TestKernelsFailureEndsOnlyItsQuery(t *testing.T) {
	e, input, refusal := openEngine(t, Config{}), values(ints(1, 2)), errors.New("refused")
	run := func(kernel func([]*batch.Vector, *batch.Vector) error) error {
		_, err := collect(t, e, project(input, kernelCall(types.Int, kernel, input.Output[0])))
		return err
	}
	if err := run(func([]*batch.Vector, *batch.Vector) error { return refusal }); !errors.Is(err, refusal) {
		t.Error(err)
	}
	if err := run(func([]*batch.Vector, *batch.Vector) error { panic("a bug") }); err == nil || !strings.Contains(err.Error(), "a bug") {
		t.Error(err)
	}
	expect(t, e, input, "1 2")
}

func TestCancelStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	many := func() *plan.Values { return values(ints(make([]int64, 20_000)...)) }
	a, b, c := many(), many(), many()
	cancelling := func(args []*batch.Vector, out *batch.Vector) error { cancel(); return identity(args, out) }
	endless := &plan.Aggregate{
		Input: &plan.Join{Left: &plan.Join{Left: a, Right: b}, Right: c},
		Calls: []plan.AggregateCall{aggregateCall(types.Int, "max", kernelCall(types.Int, cancelling, a.Output[0], b.Output[0], c.Output[0]))},
	}
	rows, err := openEngine(t, Config{}).Run(ctx, endless)
	if err == nil {
		_, err = rows.Next()
	}
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestKernelBesideAnUnnestSeesEachKeptRowOnce(t *testing.T) {
	for outer, want := range map[bool][2]string{false: {"[2 1]", "20 20 10"}, true: {"[2 0 1]", "20 20 0 10"}} {
		var seen []int64
		tenfold := func(args []*batch.Vector, out *batch.Vector) error {
			seen = append(seen, args[0].Ints...)
			for row, n := range args[0].Ints {
				out.Ints[row] = 10 * n
			}
			return nil
		}
		input := values(ints(2, 0, 1))
		entries := call(types.Array(types.Struct(types.Field{Name: "n", Type: types.Int})), "list_transform(range($1), lambda i: {f0: i})", input.Output[0])
		unnest := &plan.Unnest{Input: input, Array: entries, Outer: outer, Output: []*plan.Column{column(types.Int)}}
		expect(t, openEngine(t, Config{}), project(unnest, kernelCall(types.Int, tenfold, input.Output[0])), want[1])
		if fmt.Sprint(seen) != want[0] {
			t.Errorf("outer %v: the kernel saw %v", outer, seen)
		}
	}
}
