package duckdb

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

func (p *printer) OwnScan(n *plan.Scan) *sqlprint.Block {
	request, names := p.request(n), p.Names(n.Columns())
	runs, rest := []*parquetRun(nil), p.files.of(n)
	if !slices.ContainsFunc(n.Output, isDeep) {
		runs, rest = p.parquetRuns(rest, request)
	}
	var branches []*sqlprint.Block
	for _, run := range runs {
		branches = append(branches, p.parquetScan(n, run, names))
		p.nativeReads = append(p.nativeReads, nativeRead{run.files, request})
	}
	if len(rest) > 0 || len(runs) == 0 {
		branches = append(branches, p.goScan(n, rest, request, names))
	}
	if len(branches) == 1 {
		return branches[0]
	}
	selects := make([]string, len(branches))
	for i, branch := range branches {
		selects[i] = branch.String()
	}
	return sqlprint.Source("("+strings.Join(selects, " UNION ALL ")+")", names)
}

func (p *printer) request(n *plan.Scan) format.Request {
	request := format.Request{Predicates: n.Predicates, Selections: map[int]types.Selection{}}
	for _, column := range n.Output {
		if column.Source == plan.FromData {
			request.Columns = append(request.Columns, column.Index)
		}
		if s := p.selection(column); s != nil {
			request.Selections[column.Index] = s
		}
		request.Offsets = request.Offsets || column.Source == plan.FromOffset
	}
	return request
}

type scanFile struct {
	plan.ScanFile
	group *plan.FileGroup
}

func sizeOf(files []scanFile) (size int64) {
	for _, file := range files {
		size += file.Size
	}
	return size
}

// minParallelBytes is the size below which one thread reads a table. Such a table's rows then reach every
// operator in the order of its files, as they do in Hive.
const minParallelBytes = 1 << 20

// goScan returns a block that reads the files through their formats, and gives the columns under the names.
func (p *printer) goScan(n *plan.Scan, files []scanFile, request format.Request, names []string) *sqlprint.Block {
	size := sizeOf(files)
	p.scanned.total += size
	table := native.Table{Columns: typesOf(n.Columns()), Rows: size, Threads: 1, Pieces: len(files)}
	if p.mayJoin {
		table.Rows = estimateRows(files, size)
	}
	if size >= minParallelBytes {
		table.Threads = p.engine.config.Threads
	}
	table.Splits = func(i int) ([]format.Split, error) { return p.scanned.splits(n, files[i], request) }
	read, items := slices.Clone(names), sqlprint.Source("", names).Items
	for i, column := range n.Output {
		if s, t := p.selection(column), column.Column.Type; s.Drops(t) {
			read[i], table.Columns[i] = p.NewName("n"), s.Narrow(t)
			items[i].SQL = p.widen(read[i], t, s)
		}
	}
	b := p.Table(p.program.AddTable(table), read)
	b.Items = items
	return b
}

// A scanProgress counts the bytes of the files that a statement reads in Go.
type scanProgress struct {
	total int64
	done  atomic.Int64
}

func (s *scanProgress) share() float64 {
	return min(float64(s.done.Load())/float64(max(s.total, 1)), 1)
}

// splits returns the parts of a file as readers of the scan's columns.
func (s *scanProgress) splits(n *plan.Scan, file scanFile, request format.Request) ([]format.Split, error) {
	parts, err := file.group.Format.Split(file.File, request)
	splits := make([]format.Split, len(parts))
	for i, open := range parts {
		splits[i] = func() (batch.Reader, error) {
			reader, err := open()
			if err != nil {
				return nil, err
			}
			done := func() { s.done.Add(file.Size / int64(len(parts))) }
			return &scanReader{Reader: reader, output: n.Output, selections: request.Selections, file: file, done: done}, nil
		}
	}
	return splits, err
}

// A scanReader adds partition values and virtual columns to the rows of a file.
type scanReader struct {
	batch.Reader
	output     []plan.ScanColumn
	selections map[int]types.Selection
	file       scanFile
	done       func()
	rows       batch.Batch
}

func (r *scanReader) Next() (*batch.Batch, error) {
	data, err := r.Reader.Next()
	if err != nil {
		return nil, err
	}
	if r.rows.Columns == nil {
		r.rows.Columns = make([]*batch.Vector, len(r.output))
	}
	r.rows.Len = data.Len
	next := 0
	for i, column := range r.output {
		switch column.Source {
		case plan.FromData:
			r.rows.Columns[i] = narrowed(data.Columns[next], column.Column.Type, r.selections[column.Index])
			next++
		case plan.FromOffset:
			r.rows.Columns[i] = data.Columns[len(data.Columns)-1]
		default:
			// The engine reads only the batch's rows, so a longer constant column serves again.
			if r.rows.Columns[i] == nil || r.rows.Columns[i].Len < data.Len {
				r.rows.Columns[i] = r.file.constant(column, data.Len)
			}
		}
	}
	return &r.rows, nil
}

func (r *scanReader) Close() error {
	r.done()
	return r.Reader.Close()
}

// constant returns n rows of a column that has one value throughout the file.
func (f scanFile) constant(column plan.ScanColumn, n int) *batch.Vector {
	v := batch.NewVector(column.Column.Type, n)
	name := cmp.Or(f.Location, "file:"+f.Path)
	for row := range n {
		switch column.Source {
		case plan.FromPartition:
			v.Set(row, f.group.PartitionValues.Columns[column.Index], f.Partition)
		case plan.FromFileName:
			v.Strings[row] = name
		default:
			v.SetNull(row)
		}
	}
	return v
}
