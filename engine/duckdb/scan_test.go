package duckdb

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
	"github.com/skepdb/skep/warehouse/parquet"
)

// scanOf stores the batches in a Parquet file, and returns a scan of it under another layout.
func scanOf(t *testing.T, path string, written, read format.Layout, batches ...*batch.Batch) *plan.Scan {
	t.Helper()
	return scanIn(t, func(l format.Layout) format.Format { return parquet.New(l) }, path, written, read, batches...)
}

func scanIn(t *testing.T, of func(format.Layout) format.Format, path string, written, read format.Layout, batches ...*batch.Batch) *plan.Scan {
	t.Helper()
	file, err := formattest.Write(of(written), batches...)
	if file.Path, file.ModTime = path, time.Now(); err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil || os.WriteFile(path, formattest.Bytes(t, file), 0o666) != nil {
		t.Fatal(err)
	}
	scan := &plan.Scan{Groups: []plan.FileGroup{{Layout: read, Format: of(read), Files: []plan.ScanFile{{File: file}}}}}
	for i, field := range read.Columns {
		scan.Output = append(scan.Output, plan.ScanColumn{Column: column(field.Type), Index: i})
	}
	return scan
}

// An engine without roots leaves every file to the Go reader.
func TestBothParquetReadersAgree(t *testing.T) {
	dir := t.TempDir()
	inDuckDB, inGo := openEngine(t, Config{Roots: []string{dir}}), openEngine(t, Config{})
	nativeScans := 0
	const seeds = 150
	for seed := range seeds {
		g := formattest.NewGenerator(seed)
		g.Without = []types.Kind{types.KindUnion, types.KindTimestampTZ}
		written := formattest.Layout(t, "a:int", "set hive.parquet.write.int64.timestamp", fmt.Sprint(seed%2 == 0))
		written.Columns = g.Columns()
		read := written
		read.Columns = slices.Concat(written.Columns, []types.Field{{Name: "absent", Type: types.Date}})
		for i, other := range g.Columns() {
			if from := read.Columns[i%len(written.Columns)].Type; from.IsPrimitive() && other.Type.IsPrimitive() && convert.Castable(from, other.Type) && (!from.IsNumeric() || !other.Type.IsDateTime()) {
				read.Columns = append(read.Columns, types.Field{Name: written.Columns[i%len(written.Columns)].Name, Type: other.Type})
			}
		}
		scan := scanOf(t, filepath.Join(dir, "c0=5", fmt.Sprint(seed)), written, read, g.Batches(written.Columns, 60)...)
		if sql, _ := inDuckDB.SQL(scan); strings.Contains(sql, "read_parquet") {
			nativeScans++
		}
		want, err := collect(t, inGo, scan)
		if err != nil {
			t.Fatal(seed, err)
		}
		got, err := collect(t, inDuckDB, scan)
		if err != nil || len(got) != len(want) {
			t.Fatal(seed, err, len(got), len(want))
		}
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("seed %d, %v\n got %q\nwant %q", seed, read.Columns, got[i], want[i])
			}
		}
	}
	if nativeScans < seeds/2 {
		t.Errorf("DuckDB read only %d of %d files", nativeScans, seeds)
	}
}

func TestFileNamesAreNoPatterns(t *testing.T) {
	dir := t.TempDir()
	e, layout := openEngine(t, Config{Roots: []string{dir}}), formattest.Layout(t, "n:int")
	for i, name := range []string{"g1", "g[1]", "g*", "g?", "it's"} {
		rows := &batch.Batch{Len: 1, Columns: []*batch.Vector{ints(int64(i))}}
		expect(t, e, scanOf(t, filepath.Join(dir, name), layout, layout, rows), fmt.Sprint(i))
	}
}

func TestDamagedFileIsNamed(t *testing.T) {
	dir := t.TempDir()
	layout, rows := formattest.Layout(t, "n:int"), &batch.Batch{Len: 2, Columns: []*batch.Vector{ints(1, 2)}}
	scan, bad := scanOf(t, dir+"/good", layout, layout, rows), scanOf(t, dir+"/bad", layout, layout, rows).Groups[0].Files[0]
	data := formattest.Bytes(t, bad.File)
	copy(data[4:], strings.Repeat("\xfe", 10))
	if err := os.WriteFile(bad.Path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	scan.Groups[0].Files = append(scan.Groups[0].Files, plan.ScanFile{File: formattest.File(bad.Path, data)})
	if _, err := collect(t, openEngine(t, Config{Roots: []string{dir}}), scan); err == nil || !strings.Contains(err.Error(), "cannot read "+bad.Path) {
		t.Error(err)
	}
}

// DuckDB keeps footers, and must not take one for that of a later file of the same name, size and time.
func TestReplacedFileIsReadAnew(t *testing.T) {
	dir := t.TempDir()
	e, layout := openEngine(t, Config{Roots: []string{dir}}), formattest.Layout(t, "n:int")
	for n := range int64(4) {
		scan := scanOf(t, dir+"/file", layout, layout, &batch.Batch{Len: 1, Columns: []*batch.Vector{ints(n)}})
		expect(t, e, &plan.Filter{Input: scan, Condition: call(types.Boolean, "$1 = $2", scan.Output[0].Column, number(n))}, fmt.Sprint(n))
	}
}

func TestLongInList(t *testing.T) {
	input := values(ints(-1, 0, 3, 4, null, 3*minLongList, 3*minLongList+3))
	in := &plan.Call{Name: "in", Args: []plan.Expr{input.Output[0]}}
	in.Result = types.Boolean
	for i := range int64(minLongList + 1) {
		in.Args = append(in.Args, number(3*i))
	}
	expect(t, openEngine(t, Config{}), project(input, in), "false true true false NULL true false")
}

func TestOnlyWorkOnLargeTablesGivesUpTheOrderOfRows(t *testing.T) {
	e := openEngine(t, Config{})
	scan := func(size int64) *plan.Scan {
		files := []plan.ScanFile{{File: format.File{Size: size}}}
		return &plan.Scan{Output: []plan.ScanColumn{{Column: column(types.Boolean)}}, Groups: []plan.FileGroup{{Files: files}}}
	}
	filter := func(n plan.Node) plan.Node { return &plan.Filter{Input: n, Condition: n.Columns()[0]} }
	large := scan(minShuffledBytes)
	for i, root := range []plan.Node{filter(large), filter(scan(1000)), plan.Keep(large, large.Columns()), &plan.Limit{Input: filter(large)}} {
		program := native.NewProgram()
		if _, err := newPrinter(e, program).statement(root); err != nil || (program.Settings["preserve_insertion_order"] == "false") != (i == 0) {
			t.Errorf("plan %d: %v, %v", i, program.Settings, err)
		}
	}
}
