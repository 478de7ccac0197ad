package spark

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/warehouse/format"
)

// absentColumn is that of a view of files that have none of their table's.
const absentColumn = "`no column of the table`"

// columnarReader reads Parquet or ORC with Spark's own reader.
func (p *printer) columnarReader(provider string, f format.Describer, n *plan.Scan, layout format.Layout) fileReader {
	return func(file format.File) (*reading, error) {
		d, err := f.Describe(file)
		if err != nil {
			return nil, err
		}
		return p.columnarReading(provider, d, n, layout, ""), nil
	}
}

// columnarReading declares all of a file's columns, in the types that the file has. By those that a query leaves
// out, Spark judges how many of the file's bytes it reads. parent, unless empty, is the struct that has the columns.
func (p *printer) columnarReading(provider string, d format.Description, n *plan.Scan, layout format.Layout, parent string) *reading {
	r := &reading{provider: provider, options: d.Options}
	for i, stored := range d.Columns {
		if stored == nil {
			continue
		}
		name := "STRING"
		if lower.Obstacle(stored, layout.Columns[i].Type) == "" {
			name = lower.StoredTypeName(stored)
		}
		r.fields = append(r.fields, lower.Name(stored.Name)+" "+name)
	}
	if r.fields == nil {
		r.fields = []string{absentColumn + " STRING"}
	}
	var key strings.Builder
	fmt.Fprint(&key, r.fields, r.options)
	for _, column := range n.Output {
		if column.Source != plan.FromData || column.Index >= len(d.Columns) {
			continue
		}
		stored := d.Columns[column.Index]
		if obstacle := lower.Obstacle(stored, layout.Columns[column.Index].Type); obstacle != "" {
			return &reading{obstacle: obstacle}
		}
		stored.Visit(func(s *format.Stored) {
			if s == nil {
				key.WriteString("-")
				return
			}
			fmt.Fprint(&key, s.Type, s.Spelling, s.Clock.Zone, s.Clock.OldZones, s.Clock.OldCalendar)
			// Of Spark's two ORC readers, one can give entries for a NULL one of these, and the other sorts a map's keys.
			if provider == "orc" && isCollection(s) && slices.ContainsFunc(s.Parts, isCollection) {
				r.obstacle = "an array or map of arrays or maps in ORC"
			}
			if s.Spelling == format.AsInt96 { // The faster reader gives it only without its nanoseconds.
				r.settings = map[string]string{"spark.sql.parquet.enableVectorizedReader": "false"}
			}
		})
	}
	r.key = key.String()
	r.print = func(view string) (string, func(plan.ScanColumn) string) {
		return view, func(column plan.ScanColumn) string {
			return p.exprs.FromStored(parent, d.Columns[column.Index], layout.Columns[column.Index].Type)
		}
	}
	return r
}

func isCollection(s *format.Stored) bool {
	return s != nil && batch.StorageOf(s.Type.Kind) == batch.InSpans
}
