package spark

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formats"
	"github.com/skepdb/skep/warehouse/serde"
	"github.com/skepdb/skep/warehouse/text"
)

// textReader reads lines, and cuts them by LazySimpleSerDe's rules. Spark's CSV reader has other rules.
func (p *printer) textReader(n *plan.Scan, layout format.Layout) fileReader {
	wanted := layout.Columns
	if layout.Stored != nil {
		layout.Columns, layout.Stored = layout.Stored, nil
	}
	f, _ := formats.For(layout) // One that fails is no text format.
	lines, ok := f.(*text.Format)
	if !ok {
		return cannotRead("the format " + layout.InputFormat)
	}
	delimited, header, ok := lines.Plain()
	if !ok {
		return cannotRead("text with the SerDe " + layout.SerDe + " and this table's properties")
	}
	rules, obstacle := delimited.Rules(types.String)
	width := 0
	for _, column := range n.Output {
		if column.Source != plan.FromData || column.Index >= len(layout.Columns) || obstacle != "" {
			continue
		}
		_, obstacle = delimited.Rules(layout.Columns[column.Index].Type)
		width = max(width, column.Index+1)
	}
	if obstacle != "" {
		return cannotRead(obstacle)
	}
	r := &reading{provider: "text", fields: []string{lineColumn + " STRING"}}
	if header > 0 { // With these, no task reads more than one split.
		r.settings = map[string]string{"spark.sql.files.openCostInBytes": "1t", "spark.sql.files.maxPartitionNum": "2147483647"}
	}
	r.print = func(from string) (string, func(plan.ScanColumn) string) {
		from = p.cutLines(from, header, rules, width, len(layout.Columns))
		return from, func(column plan.ScanColumn) string {
			to := wanted[column.Index].Type
			if column.Index >= len(layout.Columns) {
				return p.exprs.Cast("NULL", types.Void, to)
			}
			stored := layout.Columns[column.Index].Type
			return p.exprs.Cast(p.exprs.FromCell(cellsColumn, column.Index, stored, rules), stored, to)
		}
	}
	return func(file format.File) (*reading, error) {
		if c := codec.OfFile(file.Path); c != nil && !slices.Contains(javaCodecs, c.Extension) || filepath.Ext(file.Path) == ".index" {
			return &reading{obstacle: "text in " + filepath.Ext(file.Path) + " files"}, nil
		}
		return r, nil
	}
}

// javaCodecs are those for which Hadoop needs no native library.
var javaCodecs = []string{".gz", ".bz2", ".deflate", ".snappy", ".lz4"}

// No column of a table can have these names.
const lineColumn, cellsColumn, isDataColumn = "`line, as text`", "`cells, as text`", "`line, if data`"

// cutLines returns a FROM item that has the first cells of each line after the header.
func (p *printer) cutLines(from string, header int, rules serde.Rules, width, columns int) string {
	if header > 0 {
		const rowBits = 33 // of monotonically_increasing_id, which count a task's rows
		from = fmt.Sprintf("(SELECT * FROM (SELECT *, input_file_block_start() > 0 OR monotonically_increasing_id() %% %dL >= %d AS %s FROM %s) WHERE %[3]s)",
			int64(1)<<rowBits, header, isDataColumn, from)
	}
	if width == 0 {
		return from
	}
	// Through a generator, a line is cut once, however many conditions read it.
	return from + " LATERAL VIEW explode(array(" + lower.Cut(lineColumn, rules, 0, width, width == columns) + ")) " + p.NewName("t") + " AS " + cellsColumn
}
