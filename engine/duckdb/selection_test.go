package duckdb

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
	"github.com/skepdb/skep/warehouse/orc"
	"github.com/skepdb/skep/warehouse/parquet"
)

// somePart reads a random way into a nested value.
func somePart(t *testing.T, random *rand.Rand, e plan.Expr) plan.Expr {
	t.Helper()
	bound := func(name string, args ...plan.Expr) plan.Expr {
		binding, err := function.Lookup(name).Bind(&function.Call{Name: name, Args: typesOf(args)})
		if err != nil {
			t.Fatal(err)
		}
		return &plan.Call{Name: name, Args: args, Binding: binding}
	}
	of, record, choice := e.ResultType(), e.ResultType(), random.IntN(8)
	if of.Kind == types.KindArray {
		record = of.Elem()
	}
	switch {
	case choice == 0 || of.Kind != types.KindStruct && of.Kind != types.KindArray:
		return e
	case of.Kind == types.KindArray && choice == 1:
		return bound("size", e)
	case of.Kind == types.KindArray && (choice < 5 || record.Kind != types.KindStruct):
		return somePart(t, random, bound("index", e, number(random.Int64N(2))))
	}
	return somePart(t, random, &plan.Call{Name: "field", Args: []plan.Expr{e}, Binding: function.Field(of, random.IntN(len(record.Fields)))})
}

// The parts of a value are the same whether a scan reads them alone, or the whole.
func TestSelectedPartsAreThoseOfTheWhole(t *testing.T) {
	dir := t.TempDir()
	inDuckDB, inGo := openEngine(t, Config{Roots: []string{dir}}), openEngine(t, Config{})
	inParquet := func(l format.Layout) format.Format { return parquet.New(l) }
	readers := []struct {
		engine *Engine
		format func(format.Layout) format.Format
	}{
		{inDuckDB, inParquet}, {inGo, inParquet}, {inGo, func(l format.Layout) format.Format { return orc.New(l) }},
		{inGo, func(l format.Layout) format.Format { return readsWhole{orc.New(l)} }},
	}
	narrowedScans := 0
	const seeds = 160
	for seed := range seeds {
		g, random := formattest.NewGenerator(seed), rand.New(rand.NewPCG(uint64(seed), 0))
		g.Without = []types.Kind{types.KindUnion, types.KindTimestampTZ}
		layout := formattest.Layout(t, "a:int")
		record := types.Struct(g.Columns()...)
		layout.Columns = []types.Field{{Name: "one", Type: record}, {Name: "many", Type: types.Array(record)}}
		reader := readers[seed%len(readers)]
		scan := scanIn(t, reader.format, filepath.Join(dir, fmt.Sprint(seed)), layout, layout, g.Batches(layout.Columns, 40)...)
		from := scan.Output[random.IntN(2)].Column
		scan.Output = slices.DeleteFunc(scan.Output, func(c plan.ScanColumn) bool { return c.Column != from })
		parts := []plan.Expr{somePart(t, random, from), somePart(t, random, from)}
		root := project(scan, parts...)
		if plan.SelectionsOf(root)[from].Drops(from.Type) {
			narrowedScans++
		}
		want, err := collect(t, inGo, project(&plan.Filter{Input: scan, Condition: call(types.Boolean, "$1 IS NULL OR true", from)}, parts...))
		if err != nil {
			t.Fatal(seed, err)
		}
		if got, err := collect(t, reader.engine, root); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d, %v: %v\n got %q\nwant %q", seed, from.Type, err, got, want)
		}
	}
	if narrowedScans < seeds/3 {
		t.Errorf("only %d of %d scans left anything out", narrowedScans, seeds)
	}
}

// readsWhole is a format that heeds no selection.
type readsWhole struct{ format.Format }

func (f readsWhole) Split(file format.File, request format.Request) ([]format.Split, error) {
	request.Selections = nil
	return f.Format.Split(file, request)
}

func TestRepeatedKeyOfParquetMapHasItsLastValue(t *testing.T) {
	dir, layout := t.TempDir(), formattest.Layout(t, "m:map<int,int>")
	maps := batch.NewVector(layout.Columns[0].Type, 2)
	maps.Spans, maps.Children = []batch.Span{{Start: 0, Len: 3}, {Start: 3, Len: 1}}, []*batch.Vector{ints(1, 2, 1, 1), ints(10, 20, 30, 40)}
	scan := scanOf(t, dir+"/file", layout, layout, &batch.Batch{Len: 2, Columns: []*batch.Vector{maps}})
	e := openEngine(t, Config{Roots: []string{dir}})
	if sql, _ := e.SQL(scan); !strings.Contains(sql, "read_parquet") {
		t.Fatal("DuckDB does not read the map:", sql)
	}
	expect(t, e, scan, "{1:30,2:20} {1:40}")
}

func TestDeepColumnIsReadWithoutLambdas(t *testing.T) {
	const levels = 22
	dir, layout := t.TempDir(), formattest.Layout(t, "a:"+strings.Repeat("array<", levels)+"struct<x:int,y:int>"+strings.Repeat(">", levels))
	scan := scanOf(t, dir+"/file", layout, layout, batch.New(layout.Columns, 1))
	e := openEngine(t, Config{Roots: []string{dir}})
	size := call(types.Int, "len($1)", scan.Output[0].Column)
	size.Selects = func(types.Selection) types.Selection { return types.Selection{} }
	for want, root := range map[string]plan.Node{"[]": scan, "0": project(scan, size)} {
		if sql, _ := e.SQL(root); strings.Contains(sql, "lambda") {
			t.Fatal(sql)
		}
		expect(t, e, root, want)
	}
}
