package orc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
)

// randomFormat returns a format with small chunks, row groups, stripes and splits.
func randomFormat(t testing.TB, g *formattest.Generator) *Format {
	pick := func(choices ...string) string { return choices[g.IntN(len(choices))] }
	layout := formattest.Layout(t, "",
		"orc.compress", pick("NONE", "ZLIB", "SNAPPY", "LZ4", "ZSTD"), "orc.compress.size", pick("100", "4096", "262144"),
		"orc.row.index.stride", pick("0", "37", "100", "10000"), "orc.stripe.size", pick("20000", "67108864"),
		"orc.write.format", pick("0.11", "0.12", "0.12"), "orc.bloom.filter.columns", pick("", "*"))
	layout.Columns = g.Columns()
	f := New(layout)
	f.minSplitRows = 50
	return f
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range 80 {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			g := formattest.NewGenerator(seed)
			f := randomFormat(t, g)
			formattest.RoundTrip(t, f, f.layout, g.Batches(f.layout.Columns, 1500)...)
		})
	}
}

func holds(p format.Predicate, v *batch.Vector, row int) bool {
	if p.Op == format.IsNull || p.Op == format.IsNotNull || v.IsNull(row) {
		return p.Op == format.IsNull && v.IsNull(row) || p.Op == format.IsNotNull && !v.IsNull(row)
	}
	order := convert.Compare(v, row, p.Values, 0)
	return map[format.Op]bool{
		format.In: order == 0, format.Less: order < 0, format.LessOrEqual: order <= 0, format.Greater: order > 0, format.GreaterOrEqual: order >= 0,
	}[p.Op]
}

func TestSkippingLosesNoMatchingRow(t *testing.T) {
	skipped := 0
	for seed := range 40 {
		g := formattest.NewGenerator(seed)
		f := randomFormat(t, g)
		b := g.Batches(f.layout.Columns, 1500)[0]
		file, err := formattest.Write(f, b)
		if err != nil {
			t.Fatal(err)
		}
		all := formattest.Rows(b)
		for column, v := range b.Columns {
			example := g.IntN(b.Len + 1)
			if !v.Type.IsPrimitive() || example == b.Len || v.IsNull(example) {
				continue
			}
			p := format.Predicate{Column: column, Op: format.Op(g.IntN(7)), Values: batch.NewVector(v.Type, 0)}
			p.Values.Append(v, example)
			request := formattest.All(f.layout)
			request.Predicates, request.RowNumbers = []format.Predicate{p}, true
			rows, err := formattest.Read(f, file, request)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			for row, text := range all {
				if len(rows) > 0 && rows[0] == fmt.Sprint(text, "|", row) {
					rows = rows[1:]
				} else if skipped++; holds(p, v, row) {
					t.Fatalf("seed %d: row %d is missing, though %s meets comparison %d with row %d", seed, row, v.Type, p.Op, example)
				}
			}
			if len(rows) > 0 {
				t.Fatalf("seed %d: a row that was not written: %q", seed, rows[0])
			}
		}
	}
	if skipped == 0 {
		t.Error("no row was ever skipped")
	}
}

func TestEvents(t *testing.T) {
	f := NewEvents(formattest.Layout(t, "a:int,s:string", "orc.stripe.size", "1"))
	event := func(operation, rowID, a int64) *batch.Batch {
		b := batch.New(f.layout.Columns, 1)
		for i, value := range []int64{operation, 7, 536870912, rowID, 8, a} {
			b.Columns[i].Ints[0] = value
		}
		return b
	}
	file, err := formattest.Write(f, event(Insert, 0, 10), event(Delete, 1, 0), event(Insert, 2, 12))
	if err != nil {
		t.Fatal(err)
	}
	formattest.Expect(t, f, file, format.Request{Columns: []int{EventRowID, EventColumns}, RowNumbers: true}, "0|10|0", "1|null|1", "2|12|2")
	tail, err := ReadTail(file)
	if err != nil {
		t.Fatal(err)
	}
	got := []string{tail.Type().Fields[EventColumns].Type.String(), string(tail.Metadata["hive.acid.stats"]), string(tail.Metadata["hive.acid.key.index"])}
	if want := []string{"struct<a:int,s:string>", "2,0,1", "7,536870912,0;7,536870912,1;7,536870912,2;"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := New(formattest.Layout(t, "a:int,s:string")).Split(file, format.Request{}); err == nil || !strings.Contains(err.Error(), "transactional") {
		t.Errorf("a plain table read the events: %v", err)
	}
}

func TestTheLastSecondBefore1970(t *testing.T) {
	layout := formattest.Layout(t, "t:timestamp")
	b := batch.New(layout.Columns, 3)
	copy(b.Columns[0].Times, []batch.Time{{Seconds: -1, Nanos: 5e8}, {Seconds: 0, Nanos: 5e8}, {Seconds: -2, Nanos: 999_999_999}})
	formattest.RoundTrip(t, New(layout), layout, b)
}

// smallFile returns a file that is mostly not compressed, so that damage reaches its decoders.
func smallFile(t testing.TB, seed int) []byte {
	g := formattest.NewGenerator(seed)
	f := randomFormat(t, g)
	f.layout.Properties["orc.compress"] = []string{"NONE", "NONE", "NONE", "SNAPPY"}[seed%4]
	file, err := formattest.Write(f, g.Batches(f.layout.Columns, 60)...)
	if err != nil {
		t.Fatal(err)
	}
	return formattest.Bytes(t, file)
}

func survive(t *testing.T, data []byte) {
	file, layout := formattest.File("/damaged.orc", data), formattest.Layout(t, "a:int")
	if tail, err := ReadTail(file); err == nil && tail.Type().Kind == types.KindStruct {
		layout.Columns = tail.Type().Fields
	}
	f := New(layout)
	f.minSplitRows = 20
	formattest.Survive(t, f, layout, file)
}

func TestDamageGivesRowsOrAnError(t *testing.T) {
	for seed := range 20 {
		g, whole := formattest.NewGenerator(seed), smallFile(t, seed)
		for range 100 {
			data := slices.Clone(whole)
			for range 1 + g.IntN(4) {
				data[g.IntN(len(data))] ^= byte(1 + g.IntN(1<<g.IntN(8)*2-1))
			}
			survive(t, data)
		}
	}
}

func FuzzRead(f *testing.F) {
	for seed := range 8 {
		f.Add(smallFile(f, seed))
	}
	f.Fuzz(survive)
}
