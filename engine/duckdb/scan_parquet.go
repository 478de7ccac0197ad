package duckdb

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/parquet"
)

// A parquetRun is files of one schema whose wanted columns DuckDB's own reader gets right.
// That reader is the faster one, and takes filters from the joins above it.
type parquetRun struct {
	files   []scanFile
	rows    int64
	columns []parquet.PlainColumn // for the scan's data columns
}

// maxParquetRuns bounds the branches of one scan.
const maxParquetRuns = 32

// parquetRuns returns the files that DuckDB reads, and the rest.
func (p *printer) parquetRuns(files []scanFile, request format.Request) (runs []*parquetRun, rest []scanFile) {
	type key struct {
		group *plan.FileGroup
		shape parquet.Shape
	}
	if request.Offsets {
		return nil, files
	}
	byKey := map[key]*parquetRun{}
	for i, footer := range p.readFooters(files) {
		if footer == nil {
			rest = append(rest, files[i])
			continue
		}
		k := key{files[i].group, footer.Shape}
		run, known := byKey[k]
		if !known {
			if columns, ok := k.group.Format.(*parquet.Format).Plain(k.shape, request); ok && len(runs) < maxParquetRuns {
				run = &parquetRun{columns: columns}
				runs = append(runs, run)
			}
			byKey[k] = run
		}
		if run == nil {
			rest = append(rest, files[i])
		} else {
			run.files, run.rows = append(run.files, files[i]), run.rows+footer.Rows
		}
	}
	return p.copies.pin(runs, rest)
}

// readFooters has nil for a file that is not for DuckDB. The Go reader reports what is wrong with a damaged one.
func (p *printer) readFooters(files []scanFile) []*parquet.Footer {
	footers := make([]*parquet.Footer, len(files))
	var readers errgroup.Group
	if readers.SetLimit(2 * p.engine.config.Threads); len(files) > 0 && files[0].Pin != nil {
		readers.SetLimit(warehouse.Requests)
	}
	for i, file := range files {
		if _, ok := file.group.Format.(*parquet.Format); ok && p.engine.mayOpen(file.File) {
			readers.Go(func() error {
				if footer, err := parquet.ReadFooter(file.File); err == nil {
					footers[i] = &footer
				}
				return nil
			})
		}
	}
	p.Fail(readers.Wait())
	return footers
}

// mayOpen reports whether DuckDB can read a local file, or the copy of a remote one.
func (e *Engine) mayOpen(file format.File) bool {
	if file.Pin != nil {
		return e.opensLiterally(e.config.CacheDir + "/copy")
	}
	return file.Location == "" && e.opensLiterally(file.Path)
}

// opensLiterally reports whether DuckDB may open the path, and takes it for no pattern.
func (e *Engine) opensLiterally(path string) bool {
	return quotable(path) && !strings.ContainsAny(path, `*?[\`) && slices.ContainsFunc(e.config.Roots, func(root string) bool {
		return strings.HasPrefix(path, strings.TrimSuffix(root, "/")+"/")
	})
}

// parquetScan returns a block that computes the scan's columns, under the names, from a run of files.
// The files' own column names appear nowhere: they are renamed by position.
func (p *printer) parquetScan(n *plan.Scan, run *parquetRun, names []string) *sqlprint.Block {
	paths := make([]string, len(run.files))
	for i, file := range run.files {
		paths[i] = quote(file.Path)
		// DuckDB knows a file's time to the second, so it could take a fresh file's footer for that of its successor.
		if time.Since(file.ModTime) < 2*time.Second {
			p.program.Set("parquet_metadata_cache", "false")
		}
	}
	var stored []string
	for _, column := range run.columns {
		for len(stored) <= column.Position {
			stored = append(stored, p.NewName("p"))
		}
	}
	var items []sqlprint.Item
	var where []string
	data, used := run.columns, map[int]bool{}
	for i, column := range n.Output {
		if column.Source != plan.FromData {
			items = append(items, sqlprint.Item{Name: names[i], SQL: p.fileConstant(column, run.files)})
			continue
		}
		plain, t := data[0], column.Column.Type
		first := !used[plain.Position]
		data, used[plain.Position] = data[1:], true
		switch {
		case plain.Position < 0:
			items = append(items, sqlprint.Item{Name: names[i], SQL: cast("NULL", t)})
		case first && plain.IsVerbatim(t):
			stored[plain.Position] = names[i]
			items = append(items, sqlprint.Item{Name: names[i]})
		default:
			items = append(items, sqlprint.Item{Name: names[i], SQL: p.parquetValue(stored[plain.Position], plain, t, p.selection(column))})
			where = append(where, rawTimeBounds(stored[plain.Position], plain, column.Index, n.Predicates)...)
		}
	}
	b := p.Table(fmt.Sprintf("read_parquet([%s], hive_partitioning = false, int96_as = 'struct', "+
		"utf8_validation = 'replace', can_have_nan = true, explicit_cardinality = %d)", strings.Join(paths, ", "), run.rows), stored)
	b.Items, b.Where = items, where
	return b
}

// rawTimeBounds repeats the predicates on a timestamp as bounds of the file's own INT64, by which DuckDB can skip
// row groups. They are a day wider, as reading may shift the value by a zone.
func rawTimeBounds(stored string, column parquet.PlainColumn, index int, predicates []format.Predicate) []string {
	const farthest = math.MaxInt64/1_000_000_000 - 2*secondsPerDay // what any of the units can hold
	var bounds []string
	for _, p := range predicates {
		if p.Column != index || column.PerSecond == 0 || p.Values == nil || len(p.Values.Times) == 0 {
			continue
		}
		bound := func(comparison string, seconds int64) {
			if -farthest < seconds && seconds < farthest {
				text := time.Unix(seconds, 0).UTC().Format(time.DateTime)
				bounds = append(bounds, stored+comparison+quote(text))
			}
		}
		bySeconds := func(a, b batch.Time) int { return cmp.Compare(a.Seconds, b.Seconds) }
		if p.Op == format.In || p.Op == format.Greater || p.Op == format.GreaterOrEqual {
			bound(" >= ", slices.MinFunc(p.Values.Times, bySeconds).Seconds-secondsPerDay)
		}
		if p.Op == format.In || p.Op == format.Less || p.Op == format.LessOrEqual {
			bound(" <= ", slices.MaxFunc(p.Values.Times, bySeconds).Seconds+secondsPerDay)
		}
	}
	return bounds
}

// fileConstant returns a partition value or a virtual column of the file that a row comes from.
func (p *printer) fileConstant(column plan.ScanColumn, files []scanFile) string {
	values := batch.NewVector(column.Column.Type, 0)
	same := true
	for i, file := range files {
		values.Append(file.constant(column, 1), 0)
		same = same && convert.Compare(values, 0, values, i) == 0
	}
	if same {
		return p.literal(values, 0)
	}
	lookUp := func(args []*batch.Vector, out *batch.Vector) error {
		for row, file := range args[0].Ints {
			out.Set(row, values, int(file))
		}
		return nil
	}
	return p.program.AddKernel(
		native.Kernel{Name: "a partition value", Args: []types.T{types.BigInt}, Result: values.Type, Run: lookUp},
		[]string{"file_index::BIGINT"})
}
