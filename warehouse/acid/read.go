package acid

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
)

// RowID is the column ROW__ID, by which a row is deleted. Compaction does not change it.
var RowID = types.Field{Name: "row__id", Type: types.Struct(
	types.Field{Name: "writeid", Type: types.BigInt},
	types.Field{Name: "bucketid", Type: types.Int},
	types.Field{Name: "rowid", Type: types.BigInt},
)}

// A Table is the format of the files of some directories of a table whose rows can be deleted. It reads the rows
// that are left, and gives RowID as a column after the layout's. What it writes are plain ORC files.
type Table struct {
	*orc.Format
	events  *orc.Format
	layout  format.Layout
	sources map[string]source // by path
}

// A source is where a file lies.
type source struct {
	*Part
	snapshot Snapshot
	deletes  func() (deletes, error)
	// deleteParts are what deletes reads.
	deleteParts []*Part
	// firstRows gives the number at which each file of plain rows takes up its bucket's count.
	firstRows func() (map[string]int64, error)
}

// NewTable returns the format of the directories' files. Each directory's deletes are read when first needed, under ctx.
func NewTable(ctx context.Context, layout format.Layout, directories ...*Directory) *Table {
	t := &Table{Format: orc.New(layout), events: orc.NewEvents(layout), layout: layout, sources: map[string]source{}}
	for _, d := range directories {
		gone := sync.OnceValues(func() (deletes, error) { return d.readDeletes(ctx, layout) })
		for _, part := range d.Data {
			s := source{part, d.snapshot, gone, d.Deletes, sync.OnceValues(part.countRows)}
			for _, file := range part.Files {
				t.sources[file.Path] = s
			}
		}
	}
	return t
}

func (p *Part) countRows() (map[string]int64, error) {
	firstRows, counts := map[string]int64{}, map[int]int64{}
	for _, file := range p.Files {
		if file.Size == 0 {
			continue
		}
		tail, err := orc.ReadTail(file)
		if err != nil {
			return nil, err
		}
		bucket := BucketOf(file.Path)
		firstRows[file.Path], counts[bucket] = counts[bucket], counts[bucket]+tail.Rows
	}
	return firstRows, nil
}

// HoldsEvents reports whether a file was written by a transactional table, and so cannot be loaded into another.
func HoldsEvents(file format.File) bool {
	tail, err := orc.ReadTail(file)
	return err == nil && tail.HoldsEvents()
}

// Split implements format.Format.
func (t *Table) Split(file format.File, request format.Request) ([]format.Split, error) {
	if file.Size == 0 {
		return nil, nil
	}
	tail, err := orc.ReadTail(file)
	if err != nil {
		return nil, err
	}
	s := &fileScan{source: t.sources[file.Path], request: request, rowID: len(t.layout.Columns), events: tail.HoldsEvents()}
	if s.gone, err = s.deletes(); err != nil {
		return nil, err
	}
	s.keyed = slices.Contains(request.Columns, s.rowID) || s.hasLostRows()
	inner := t.Format
	if s.events {
		if hasOldEvents(tail) {
			return nil, hiveerr.Unsupported("The update and delete events of Hive 2 in %s, which a major compaction there removes,", file.Path)
		}
		inner, s.mixed = t.events, s.Kind == Delta && s.snapshot.unseen(s.Min, s.Max) > 0
		s.keyed = s.keyed || s.mixed
	} else if s.keyed {
		firstRows, err := s.firstRows()
		if err != nil {
			return nil, err
		}
		s.bucket, s.firstRow = EncodeBucket(BucketOf(file.Path), max(s.Statement, 0)), firstRows[file.Path]
	}
	splits, err := inner.Split(file, s.innerRequest())
	for i, open := range splits {
		splits[i] = func() (batch.Reader, error) {
			rows, err := open()
			if err != nil || !s.keyed {
				return rows, err
			}
			return &reader{Reader: rows, fileScan: s, ids: batch.NewVector(RowID.Type, 0)}, nil
		}
	}
	return splits, err
}

// A fileScan is a request matched with one file.
type fileScan struct {
	source
	request format.Request
	rowID   int // the index of RowID among the columns
	gone    deletes

	events bool // the file holds events, and not plain rows
	keyed  bool // the scan needs each row's ID
	mixed  bool // some of the file's rows may be of writes that the snapshot lacks

	bucket, firstRow int64 // of plain rows
}

func (s *fileScan) hasLostRows() bool {
	for key := range s.gone {
		if s.Min <= key.write && key.write <= s.Max {
			return true
		}
	}
	return false
}

// innerRequest asks the file for the table's columns, then the events' keys, then offsets, then row numbers.
func (s *fileScan) innerRequest() format.Request {
	inner, shift := format.Request{Offsets: s.request.Offsets, RowNumbers: s.keyed && !s.events}, 0
	if s.events {
		shift = orc.EventColumns
	}
	inner.Selections = map[int]types.Selection{}
	for _, column := range s.request.Columns {
		if column != s.rowID {
			inner.Columns, inner.Selections[column+shift] = append(inner.Columns, column+shift), s.request.Selections[column]
		}
	}
	for _, p := range s.request.Predicates {
		p.Column += shift
		inner.Predicates = append(inner.Predicates, p)
	}
	if s.events && s.keyed {
		inner.Columns = append(inner.Columns, orc.EventOriginalWrite, orc.EventBucket, orc.EventRowID)
	}
	return inner
}

// A reader drops the rows that are deleted, and gives the others their IDs.
type reader struct {
	batch.Reader
	*fileScan
	ids     *batch.Vector
	dropped []int
	rows    batch.Batch
}

func (r *reader) Next() (*batch.Batch, error) {
	for {
		b, err := r.Reader.Next()
		if err != nil {
			return nil, err
		}
		r.arrange(b)
		if r.findDropped(); len(r.dropped) == b.Len {
			continue
		}
		if r.rows.Len = b.Len - len(r.dropped); len(r.dropped) > 0 {
			for _, v := range r.rows.Columns {
				if v.Len > r.rows.Len { // RowID may be there twice.
					removeRows(v, r.dropped)
				}
			}
		}
		return &r.rows, nil
	}
}

// arrange sets the columns of the request, and the IDs, from those of the inner request.
func (r *reader) arrange(b *batch.Batch) {
	rest := b.Columns
	r.rows.Columns = r.rows.Columns[:0]
	for _, column := range r.request.Columns {
		if column == r.rowID {
			r.rows.Columns = append(r.rows.Columns, r.ids)
		} else {
			r.rows.Columns, rest = append(r.rows.Columns, rest[0]), rest[1:]
		}
	}
	if r.events {
		r.ids.Len, r.ids.Children, rest = b.Len, rest[:3], rest[3:]
	} else {
		r.ids.Reset(b.Len)
		fill(r.ids.Children[0].Ints, r.Max)
		fill(r.ids.Children[1].Ints, r.bucket)
		for i, number := range rest[len(rest)-1].Ints {
			r.ids.Children[2].Ints[i] = r.firstRow + number
		}
	}
	if r.request.Offsets {
		r.rows.Columns = append(r.rows.Columns, rest[0])
	}
}

func (r *reader) findDropped() {
	writes := r.ids.Children[0].Ints
	r.dropped = r.gone.appendGone(r.dropped[:0], writes, r.ids.Children[1].Ints, r.ids.Children[2].Ints)
	if !r.mixed {
		return
	}
	for i, write := range writes {
		if !r.snapshot.Sees(write) {
			r.dropped = append(r.dropped, i)
		}
	}
	slices.Sort(r.dropped)
	r.dropped = slices.Compact(r.dropped)
}

func fill(values []int64, value int64) {
	for i := range values {
		values[i] = value
	}
}

// ReadAll lends each batch of some files to use, in order.
func ReadAll(ctx context.Context, f format.Format, files []format.File, request format.Request, use func(*batch.Batch) error) error {
	for _, file := range files {
		splits, err := f.Split(file, request)
		for i := 0; i < len(splits) && err == nil; i++ {
			err = readSplit(ctx, splits[i], use)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readSplit(ctx context.Context, open format.Split, use func(*batch.Batch) error) error {
	rows, err := open()
	if err != nil {
		return err
	}
	for err == nil {
		var b *batch.Batch
		if b, err = rows.Next(); errors.Is(err, io.EOF) {
			return rows.Close()
		} else if err == nil {
			err = errors.Join(use(b), context.Cause(ctx))
		}
	}
	return errors.Join(err, rows.Close())
}

// FirstColumns returns a request for the first n columns.
func FirstColumns(n int) (request format.Request) {
	for column := range n {
		request.Columns = append(request.Columns, column)
	}
	return request
}
