package parquet

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
)

const (
	allTypes = "id:int,ok:boolean,ti:tinyint,si:smallint,bi:bigint,f:float,d:double,price:decimal(10,2),wide:decimal(38,10)," +
		"s:string,vc:varchar(8),ch:char(5),bin:binary,dt:date,ts:timestamp"
	nestedTypes = "id:int,nums:array<int>,attrs:map<string,double>,who:struct<name:string,born:date,pay:decimal(6,2)>," +
		"deep:array<struct<k:string,v:map<int,array<string>>>>"
)

// hiveFile returns a file that Hive 4.0.1 wrote.
func hiveFile(t testing.TB, name string) format.File {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return formattest.File("/"+name, data)
}

func expect(t *testing.T, file format.File, layout format.Layout, want ...string) {
	t.Helper()
	formattest.Expect(t, New(layout), file, formattest.All(layout), want...)
}

func TestWrittenRowsAreReadBack(t *testing.T) {
	codecNames := []string{"uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw"}
	for seed := range 120 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := formattest.NewGenerator(seed)
			g.Without, g.Millis = []types.Kind{types.KindUnion, types.KindTimestampTZ}, seed%4 == 0
			layout := formattest.Layout(t, "a:int", "parquet.compression", codecNames[seed%len(codecNames)],
				"parquet.enable.dictionary", fmt.Sprint(seed%5 > 0), "parquet.block.size", []string{"1", "0"}[seed%2],
				"set hive.parquet.write.int64.timestamp", fmt.Sprint(g.Millis))
			layout.Columns = g.Columns()
			formattest.RoundTrip(t, New(layout), layout, g.Batches(layout.Columns, []int{40, 40, 3000}[seed%3])...)
		})
	}
}

func TestHivesFiles(t *testing.T) {
	expect(t, hiveFile(t, "hive_types"), formattest.Layout(t, "TS:timestamp,dt:date,ch:char(5),price:decimal(10,2),absent:int"),
		`"2021-03-04 05:06:07.123456789"|"2021-03-04"|"ab   "|12345678.9|null`,
		`"1969-12-31 23:59:58.5"|"1969-12-31"|"五个汉字啊"|-0.01|null`,
		`"1500-06-15 12:00:00"|"1500-06-15"|"     "|0|null`,
		`null|null|null|null|null`,
		`"9999-12-31 23:59:59.999999999"|"9999-12-31"|"  y  "|100|null`)
	expect(t, hiveFile(t, "hive_nested"), formattest.Layout(t, nestedTypes),
		`1|[3,null,1]|{"w":1.5,"h":null}|{"name":"Ann","born":"1990-02-03","pay":10.5}|[{"k":"a","v":{1:["x","y"],2:["z\"q"]}}]`,
		`2|[7]|{"深":-2.0}|{"name":null,"born":null,"pay":null}|[{"k":"b","v":{9:null}},{"k":"c","v":{0:[""]}}]`,
		`3|null|null|null|null`)
}

func TestTimestampsAreThoseOfTheWritersClock(t *testing.T) {
	layout := formattest.Layout(t, "wrote:string,ts:timestamp")
	rows, err := formattest.Read(New(layout), hiveFile(t, "hive_shanghai"), formattest.All(layout))
	if err != nil || len(rows) != 5 {
		t.Fatal(rows, err)
	}
	for _, row := range rows {
		if wrote, read, _ := strings.Cut(row, "|"); wrote != read {
			t.Errorf("wrote %s, read %s", wrote, read)
		}
	}
}

func TestChangedColumns(t *testing.T) {
	expect(t, hiveFile(t, "hive_types"), formattest.Layout(t, "bi:int,si:tinyint,ti:double,price:decimal(4,1),s:varchar(2),id:string"),
		`null|null|127.0|null|"pl"|"1"`, `null|null|-128.0|0|"数据"|"2"`, `0|0|0.0|0|""|"3"`,
		`null|null|null|null|null|"4"`, `null|-7|7.0|100|" p"|"5"`)
	expect(t, hiveFile(t, "hive_types"), formattest.Layout(t, "price:string"), `"12345678.9"`, `"-0.01"`, `"0"`, "null", `"100"`)
	expect(t, hiveFile(t, "hive_nested"), formattest.Layout(t, "who:struct<added:int,NAME:string>,nums:array<double>"),
		`{"added":null,"name":"Ann"}|[3.0,null,1.0]`, `{"added":null,"name":null}|[7.0]`, `null|null`)
	expect(t, hiveFile(t, "hive_nested"), formattest.Layout(t, "renamed:int", "parquet.column.index.access", "true"), "1", "2", "3")
}

func TestUnreadableColumnIsNamed(t *testing.T) {
	for _, column := range []string{"id:array<int>", "nums:int", "id:timestamp", "who:map<string,int>"} {
		layout := formattest.Layout(t, column)
		_, err := formattest.Read(New(layout), hiveFile(t, "hive_nested"), formattest.All(layout))
		if err == nil || !strings.Contains(err.Error(), "/hive_nested: column "+layout.Columns[0].Name) {
			t.Errorf("%s: %v", column, err)
		}
	}
}

// oneLeaf returns a file of a column whose only leaf is an INT32.
func oneLeaf(t *testing.T, column schema.Node, values []int32, definitions, repetitions []int16) format.File {
	t.Helper()
	var out bytes.Buffer
	w := file.NewParquetWriter(&out, schema.MustGroup(schema.NewGroupNode("root", pq.Repetitions.Required, schema.FieldList{column}, noFieldID)))
	rows, err := w.AppendRowGroupChecked()
	if err != nil {
		t.Fatal(err)
	}
	chunk, err := rows.NextColumn()
	if err == nil {
		_, err = chunk.(*file.Int32ColumnChunkWriter).WriteBatch(values, definitions, repetitions)
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return formattest.File("/legacy", out.Bytes())
}

// The shapes are those of the backward-compatibility rules in Parquet's LogicalTypes.md.
func TestOlderWritersLists(t *testing.T) {
	const required, repeated = pq.Repetition(0), pq.Repetition(2)
	number := func(name string, r pq.Repetition) schema.Node { return schema.NewInt32Node(name, r, noFieldID) }
	record := func(name string, r pq.Repetition, child schema.Node) schema.Node {
		return schema.MustGroup(schema.NewGroupNode(name, r, schema.FieldList{child}, noFieldID))
	}
	list := func(child schema.Node) schema.Node {
		return schema.MustGroup(schema.NewGroupNodeLogical("l", required, schema.FieldList{child}, schema.NewListLogicalType(), noFieldID))
	}
	numbers, records := []string{"[1,2]", "[]", "[3]"}, []string{`[{"n":1},{"n":2}]`, "[]", `[{"n":3}]`}
	for _, c := range []struct {
		node    schema.Node
		element string
		want    []string
	}{
		{number("l", repeated), "int", numbers},
		{list(number("element", repeated)), "int", numbers},
		{list(record("list", repeated, number("item", required))), "int", numbers},
		{record("l", repeated, number("n", required)), "struct<n:int>", records},
		{list(record("array", repeated, number("n", required))), "struct<n:int>", records},
		{list(record("l_tuple", repeated, number("n", required))), "struct<n:int>", records},
		{list(record("list", repeated, record("element", required, number("n", required)))), "struct<n:int>", records},
	} {
		file := oneLeaf(t, c.node, []int32{1, 2, 3}, []int16{1, 1, 0, 1}, []int16{0, 1, 0, 0})
		expect(t, file, formattest.Layout(t, "l:array<"+c.element+">"), c.want...)
	}
}

func TestUnsignedIntegers(t *testing.T) {
	node := schema.MustPrimitive(schema.NewPrimitiveNodeLogical("u", pq.Repetitions.Required, schema.NewIntLogicalType(32, false), pq.Types.Int32, -1, noFieldID))
	file := oneLeaf(t, node, []int32{-1, 5}, nil, nil)
	expect(t, file, formattest.Layout(t, "u:bigint"), "4294967295", "5")
	expect(t, file, formattest.Layout(t, "u:int"), "null", "5")
}

func TestRepeatedMapKeyHasItsLastValue(t *testing.T) {
	layout := formattest.Layout(t, "m:map<int,int>")
	b := batch.New(layout.Columns, 1)
	m := b.Columns[0]
	m.AddEntries(0, 3)
	m.Children[0].Ints, m.Children[1].Ints = []int64{1, 2, 1}, []int64{10, 20, 30}
	file, err := formattest.Write(New(layout), b)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, file, layout, "{1:30,2:20}")
}

func TestHalfFloats(t *testing.T) {
	for bits, want := range map[uint16]float64{0x3C00: 1, 0xC000: -2, 0x7BFF: 65504, 0x0001: 0x1p-24, 0xFC00: math.Inf(-1)} {
		if got := halfFloat(bits); got != want {
			t.Errorf("%#x is %g, want %g", bits, got, want)
		}
	}
}

func TestUnknownLogicalTypeIsReadAsItsPhysicalType(t *testing.T) {
	node := schema.MustPrimitive(schema.NewPrimitiveNodeLogical("n", pq.Repetitions.Required, schema.DateLogicalType{}, pq.Types.Int32, -1, noFieldID))
	data := formattest.Bytes(t, oneLeaf(t, node, []int32{7}, nil, nil))
	// In Thrift's compact form: the converted type DATE, then member 6 of the logical type's union. Member 9 is reserved.
	newer := bytes.Replace(data, []byte{0x25, 0x0c, 0x4c, 0x6c}, []byte{0x25, 0x22, 0x4c, 0x9c}, 1)
	expect(t, formattest.File("/date", data), formattest.Layout(t, "n:string"), `"1970-01-08"`)
	expect(t, formattest.File("/newer", newer), formattest.Layout(t, "n:string"), `"7"`)
}

func TestRowGroupsAreSkippedByTheirStatistics(t *testing.T) {
	layout := formattest.Layout(t, "n:int", "parquet.block.size", "1")
	numbers := func(values ...int64) *batch.Vector {
		return &batch.Vector{Type: types.Int, Len: len(values), Ints: values}
	}
	group := func(values ...int64) *batch.Batch {
		return &batch.Batch{Len: len(values), Columns: []*batch.Vector{numbers(values...)}}
	}
	file := formattest.RoundTrip(t, New(layout), layout, group(-5, 1), group(2, 4), group(7))
	for op, want := range map[format.Op][]string{
		format.In: {"2", "4"}, format.Less: {"-5", "1", "2", "4"}, format.Greater: {"7"}, format.GreaterOrEqual: {"2", "4", "7"},
	} {
		request := format.Request{Columns: []int{0}, Predicates: []format.Predicate{{Op: op, Values: numbers(4)}}}
		formattest.Expect(t, New(layout), file, request, want...)
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	for _, c := range []struct {
		layout format.Layout
		fill   func(*batch.Vector)
		want   string
	}{
		{formattest.Layout(t, "u:uniontype<int>"), func(*batch.Vector) {}, "uniontype"},
		{formattest.Layout(t, "n:int", "parquet.compression", "lzo"), func(*batch.Vector) {}, "lzo"},
		{formattest.Layout(t, "m:map<int,int>"), func(v *batch.Vector) { v.AddEntries(0, 1); v.Children[0].SetNull(0) }, "NULL key"},
		{formattest.Layout(t, "ts:timestamp"), func(v *batch.Vector) { v.Times[0].Seconds = convert.Days(1582, 10, 10) * convert.SecondsPerDay }, "1582-10-10"},
	} {
		b := batch.New(c.layout.Columns, 1)
		c.fill(b.Columns[0])
		if _, err := formattest.Write(New(c.layout), b); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error about %s", err, c.want)
		}
	}
}

func TestCutFileIsAnError(t *testing.T) {
	layout := formattest.Layout(t, allTypes)
	data := formattest.Bytes(t, hiveFile(t, "hive_types"))
	for _, cut := range [][]byte{data[:3], data[:len(data)/2], data[:len(data)-1], slices.Concat(data[:4], data[400:])} {
		if _, err := formattest.Read(New(layout), formattest.File("/cut", cut), formattest.All(layout)); err == nil || !strings.Contains(err.Error(), "/cut") {
			t.Errorf("%d bytes: %v", len(cut), err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"hive_types", "hive_nested", "hive_shanghai"} {
		f.Add(formattest.Bytes(f, hiveFile(f, name)))
	}
	layout := formattest.Layout(f, allTypes+strings.TrimPrefix(nestedTypes, "id:int"))
	f.Fuzz(func(t *testing.T, data []byte) {
		formattest.Survive(t, New(layout), layout, formattest.File("/fuzz", data))
	})
}

func TestDamageCostsLittleMemory(t *testing.T) {
	layout := formattest.Layout(t, nestedTypes)
	data := formattest.Bytes(t, hiveFile(t, "hive_nested"))
	allocated := func() uint64 {
		samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(samples)
		return samples[0].Value.Uint64()
	}
	for at := 0; at < len(data); at += 3 {
		for _, damage := range [][]byte{{data[at] ^ 0x10}, {0xfe, 0xff, 0xff, 0xff, 0x03}} {
			damaged := slices.Clone(data)
			copy(damaged[at:], damage)
			before := allocated()
			formattest.Survive(t, New(layout), layout, formattest.File("/damaged", damaged))
			if took := allocated() - before; took > 300<<20 {
				t.Errorf("%x at %d took %d bytes", damage, at, took)
			}
		}
	}
}
