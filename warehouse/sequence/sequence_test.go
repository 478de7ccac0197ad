package sequence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
	"github.com/skepdb/skep/warehouse/serde"
)

func randomLayout(t testing.TB, seed int) format.Layout {
	codec := []string{"", "", "Default", "Gzip", "ZStandard", "Snappy", "Lz4"}[seed%7]
	return formattest.Layout(t, "a:string,b:map<int,array<decimal(9,2)>>,c:timestamp,d:bigint",
		"escape.delim", `\`, "set hive.io.rcfile.record.interval", []string{"7", "100", "5000"}[seed%3],
		"set hive.exec.compress.output", fmt.Sprint(codec != ""),
		"set mapreduce.output.fileoutputformat.compress.codec", "org.apache.hadoop.io.compress."+codec+"Codec")
}

// both returns a SequenceFile and an RCFile format with small blocks and splits.
func both(layout format.Layout, size int) []format.Format {
	sequence, rc := New(layout, serde.NewBinary(layout)), NewRC(layout, serde.NewBinary(layout))
	sequence.splitSize, sequence.blockSize, rc.splitSize = size, 5*size, int64(size)
	return []format.Format{sequence, rc}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range 21 {
		g, layout := formattest.NewGenerator(seed), randomLayout(t, seed)
		g.NonEmpty, layout.Columns = true, g.Columns()
		for _, f := range both(layout, 300+g.IntN(1<<(8+seed%10))) {
			formattest.RoundTrip(t, f, layout, g.Batches(layout.Columns, []int{200, 200, 3000}[seed%3])...)
		}
	}
}

func TestDelimitedRecordsAndCells(t *testing.T) {
	for seed := range 7 {
		layout := randomLayout(t, seed)
		layout.Columns = formattest.Layout(t, "a:string,b:map<int,string>,c:date").Columns
		s, err := serde.NewDelimited(layout)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range []format.Format{New(layout, s), NewRC(layout, s)} {
			formattest.RoundTrip(t, f, layout, formattest.NewGenerator(seed).Batches(layout.Columns, 100)...)
		}
	}
}

func TestAddedColumnsAreNull(t *testing.T) {
	old, grown := formattest.Layout(t, "a:int,s:struct<x:int>"), formattest.Layout(t, "a:bigint,s:struct<x:int,y:int>,b:string")
	for i, f := range both(old, 100) {
		file, err := formattest.Write(f, batch.New(old.Columns, 1))
		if err != nil {
			t.Fatal(err)
		}
		formattest.Expect(t, both(grown, 100)[i], file, formattest.All(grown), `0|{"x":0,"y":null}|null`)
		if _, err := both(old, 100)[1-i].Split(file, format.Request{}); err == nil || !strings.Contains(err.Error(), "it is not a") {
			t.Errorf("the other format took the file: %v", err)
		}
		file.Size--
		if _, err := formattest.Read(f, file, format.Request{}); err == nil {
			t.Error("a truncated file was read")
		}
	}
}

func TestAnEmptyVarcharIsNotWrittenAsNull(t *testing.T) {
	layout := formattest.Layout(t, "v:varchar(3)")
	if _, err := formattest.Write(both(layout, 100)[1], batch.New(layout.Columns, 1)); !hiveerr.Is(err, hiveerr.UnwritableValue) {
		t.Errorf("got %v", err)
	}
}

func fuzz(f *testing.F, which int) {
	for seed := range 7 {
		layout := randomLayout(f, seed)
		file, err := formattest.Write(both(layout, 40)[which], formattest.NewGenerator(seed).Batches(layout.Columns, 8)...)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(formattest.Bytes(f, file))
	}
	layout := randomLayout(f, 0)
	f.Fuzz(func(t *testing.T, data []byte) {
		formattest.Survive(t, both(layout, 100)[which], layout, formattest.File("/fuzz", data))
	})
}

func FuzzSequenceFile(f *testing.F) { fuzz(f, 0) }
func FuzzRCFile(f *testing.F)       { fuzz(f, 1) }
