package sequence

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/binio"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/serde"
)

const columnCountKey = "hive.io.rcfile.column.number"

// RCFormat is RCFileInputFormat with RCFileOutputFormat.
//
// An entry is a group of rows: its size, its key's plain and stored sizes, the key, and the cells of each column,
// compressed apart. The key is the count of rows, and for each column its stored and plain sizes and its cells'
// lengths, among which a negative number repeats the length before.
type RCFormat struct {
	layout    format.Layout
	serde     serde.Columnar
	splitSize int64
}

// NewRC returns the format of a layout's RCFiles.
func NewRC(layout format.Layout, s serde.Columnar) *RCFormat {
	return &RCFormat{layout: layout, serde: s, splitSize: splitSize}
}

// Extension implements format.Format.
func (*RCFormat) Extension() string { return "" }

// Check implements format.Checker.
func (*RCFormat) Check(file format.File) error {
	_, err := readHeader(file, true)
	return err
}

// Split implements format.Format.
func (f *RCFormat) Split(file format.File, request format.Request) ([]format.Split, error) {
	if file.Size == 0 {
		return nil, nil
	}
	h, err := readHeader(file, true)
	if err != nil {
		return nil, err
	}
	width, err := strconv.Atoi(h.metadata[columnCountKey])
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: its header does not count its columns", file.Path)
	}
	return h.splits(file, f.splitSize, func(e *entries) batch.Reader {
		r := &rcReader{entries: e, request: request, width: width, batch: f.layout.NewBatch(request)}
		for _, column := range request.Columns {
			r.columns = append(r.columns, rcColumn{decode: f.serde.NewCellDecoder(column)})
		}
		return r
	}), nil
}

type rcReader struct {
	*entries
	request format.Request
	width   int // the file's count of columns
	batch   *batch.Batch

	columns []rcColumn // those of the request
	key     []byte
	rows    int64 // left in the group
	cells   []string
}

type rcColumn struct {
	decode          serde.CellDecoder
	buffer          []byte
	data, lengths   binio.Reader
	length, repeats int64
}

func (r *rcReader) Close() error { return nil }

var errDamagedGroup = errors.New("a row group's key does not match its data")

func (r *rcReader) Next() (*batch.Batch, error) {
	for r.rows <= 0 && r.Err == nil {
		if _, ok := r.next(); !ok {
			return nil, r.end()
		}
		r.readGroup()
	}
	r.batch.Len = int(min(r.rows, batch.MaxRows))
	r.rows -= int64(r.batch.Len)
	for i := 0; i < len(r.columns) && r.Err == nil; i++ {
		c, out := &r.columns[i], r.batch.Columns[i]
		if r.request.Columns[i] >= r.width {
			format.SetMissing(out, r.batch.Len)
		} else if r.cells = c.cut(r.cells[:0], r.batch.Len); c.data.Err != nil || c.lengths.Err != nil {
			r.Fail(errDamagedGroup)
		} else {
			r.Fail(c.decode(r.cells, out))
		}
	}
	if r.Err != nil {
		return nil, r.Err
	}
	format.SetOffsets(r.request, r.batch, func(int) int64 { return r.start })
	return r.batch, nil
}

func (r *rcReader) readGroup() {
	r.Int32()
	r.key = r.take(r.key[:0], r.Int32())
	key := binio.Reader{Rest: format.Lend(r.key)}
	r.rows = int64(int32(key.VLong()))
	for column := 0; column < r.width && key.Err == nil; column++ {
		size, _, lengths := key.VLong(), key.VLong(), key.Text()
		i := slices.Index(r.request.Columns, column)
		if i < 0 {
			r.Skip(size)
			continue
		}
		c := &r.columns[i]
		c.buffer = r.take(c.buffer[:0], size)
		c.data.Rest, c.lengths.Rest, c.repeats = format.Lend(c.buffer), lengths, 0
	}
	if key.Err != nil {
		r.Fail(errDamagedGroup)
	}
}

func (c *rcColumn) cut(cells []string, n int) []string {
	for range n {
		if c.repeats > 0 {
			c.repeats--
		} else if next := c.lengths.VLong(); next < 0 {
			c.repeats = ^next - 1
		} else {
			c.length = next
		}
		cells = append(cells, c.data.Take(c.length))
	}
	return cells
}

// NewWriter implements format.Format.
func (f *RCFormat) NewWriter(out io.Writer) (format.Writer, error) {
	compression, err := codec.ForOutput(f.layout.Settings)
	if err != nil {
		return nil, err
	}
	const mostRows = 1 << 20 // Rows of NULLs fill no buffer.
	w := &rcWriter{
		output:    startFile(out, binio.AppendBool([]byte(rcMagic+"\x01"), compression != nil), compression, columnCountKey, strconv.Itoa(len(f.layout.Columns))),
		groupSize: min(settings.RCFileGroupSize.Get(f.layout.Settings), codec.MaxBlock/4),
		groupRows: int(max(1, min(settings.RCFileGroupRows.Get(f.layout.Settings), mostRows))),
	}
	for i := range f.layout.Columns {
		w.columns = append(w.columns, rcBuffer{encode: f.serde.NewCellEncoder(i), length: -1})
	}
	return w, nil
}

type rcWriter struct {
	*output
	columns         []rcBuffer
	groupSize       int64
	rows, groupRows int
	key, values     []byte
}

type rcBuffer struct {
	encode          serde.CellEncoder
	data, lengths   []byte
	length, repeats int
}

func (w *rcWriter) Write(b *batch.Batch) error {
	const step = 256 // rows between checks of the size
	for done := 0; done < b.Len; {
		n := min(b.Len-done, w.groupRows-w.rows, step)
		for i := range w.columns {
			if err := w.columns[i].add(b.Columns[i], done, done+n); err != nil {
				return err
			}
		}
		if done, w.rows = done+n, w.rows+n; w.rows == w.groupRows || w.Buffered() > w.groupSize {
			if err := w.Finish(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *rcBuffer) add(v *batch.Vector, from, to int) (err error) {
	for row := from; row < to; row++ {
		start := len(c.data)
		if c.data, err = c.encode(c.data, v, row); err != nil {
			return err
		}
		if len(c.data)-start == c.length {
			c.repeats++
			continue
		}
		c.endRun()
		c.length = len(c.data) - start
		c.lengths = binio.AppendVLong(c.lengths, int64(c.length))
	}
	return nil
}

func (c *rcBuffer) endRun() {
	if c.repeats > 0 {
		c.lengths = binio.AppendVLong(c.lengths, int64(^c.repeats))
	}
	c.length, c.repeats = -1, 0
}

func (w *rcWriter) Buffered() (size int64) {
	for i := range w.columns {
		size += int64(len(w.columns[i].data) + len(w.columns[i].lengths))
	}
	return size
}

// Finish writes the group that the writer holds. The file has no footer, so more may follow.
func (w *rcWriter) Finish() error {
	if w.rows == 0 {
		return w.flush()
	}
	w.key, w.values, w.rows = binio.AppendVLong(w.key[:0], int64(w.rows)), w.values[:0], 0
	for i := range w.columns {
		c, start := &w.columns[i], len(w.values)
		c.endRun()
		w.values = w.pack(w.values, c.data)
		w.key = binio.AppendText(binio.AppendVLong(binio.AppendVLong(w.key, int64(len(w.values)-start)), int64(len(c.data))), c.lengths)
		c.data, c.lengths = c.data[:0], c.lengths[:0]
	}
	if len(w.pending) == 0 {
		w.addSync()
	}
	stored := w.pack(nil, w.key)
	for _, size := range []int{len(w.key) + len(w.values), len(w.key), len(stored)} {
		w.pending = binio.AppendInt32(w.pending, size)
	}
	w.pending = append(append(w.pending, stored...), w.values...)
	return w.flush()
}
