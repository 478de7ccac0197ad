package formats

import (
	"errors"
	"io"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
)

const lineitem = "orderkey:bigint,partkey:bigint,suppkey:bigint,linenumber:bigint,quantity:decimal(15,2),price:decimal(15,2)," +
	"discount:decimal(15,2),tax:decimal(15,2),returnflag:string,linestatus:string,shipdate:date,commitdate:date,receiptdate:date," +
	"shipinstruct:string,shipmode:string,comment:string"

func lineitemAs(b *testing.B, name string) (format.Layout, format.Format) {
	layout := formattest.Layout(b, lineitem)
	layout.InputFormat, layout.OutputFormat, layout.SerDe, _ = Named(name)
	f, err := For(layout)
	if err != nil {
		b.Fatal(err)
	}
	return layout, f
}

// perRow reports the processor time of some work, which a busy machine changes less than the time that passes.
func perRow(b *testing.B, rows int, work func() error) {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := used()
	for b.Loop() {
		if err := work(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(used()-start)/float64(b.N*rows), "cpu-ns/row")
}

// BenchmarkLineitem is for profiles. LINEITEM names a text file of TPC-H's lineitem from the benchmark's cache.
func BenchmarkLineitem(b *testing.B) {
	source, err := os.Open(os.Getenv("LINEITEM"))
	if err != nil {
		b.Skip(err)
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, 64<<20))
	if err != nil {
		b.Fatal(err)
	}
	layout, text := lineitemAs(b, "textfile")
	rows := batch.New(layout.Columns, 0)
	if err := formattest.Scan(text, formattest.File("lineitem", data), formattest.All(layout), func(read *batch.Batch) bool {
		for i, column := range rows.Columns {
			for row := range read.Len {
				column.Append(read.Columns[i], row)
			}
		}
		rows.Len += read.Len
		return true
	}); err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"orc", "textfile", "avro", "rcfile", "sequencefile", "jsonfile"} {
		b.Run(name, func(b *testing.B) { benchmarkFormat(b, name, rows) })
	}
}

func benchmarkFormat(b *testing.B, name string, rows *batch.Batch) {
	layout, f := lineitemAs(b, name)
	file, err := formattest.Write(f, rows)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("write", func(b *testing.B) {
		perRow(b, rows.Len, func() error {
			w, err := f.NewWriter(io.Discard)
			if err != nil {
				return err
			}
			return errors.Join(w.Write(rows), w.Finish())
		})
		b.ReportMetric(float64(file.Size)/float64(rows.Len), "bytes/row")
	})
	for _, scan := range []struct {
		name    string
		request format.Request
	}{{"q6", format.Request{Columns: []int{4, 5, 6, 10}}}, {"keys", format.Request{Columns: []int{0, 1, 2}}}, {"all", formattest.All(layout)}} {
		b.Run(scan.name, func(b *testing.B) {
			perRow(b, rows.Len, func() error { return formattest.Scan(f, file, scan.request, func(*batch.Batch) bool { return true }) })
		})
	}
}
