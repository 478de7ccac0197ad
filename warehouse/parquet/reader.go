package parquet

import (
	"errors"
	"io"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/serde"
)

// A reader gives the rows of one row group.
type reader struct {
	binder
	group     *file.RowGroupReader
	fields    []*field
	chunks    map[*leaf]*chunk
	rows      *batch.Batch
	offsets   bool
	next, end int64 // row numbers in the file
	slots     []int32
}

func newReader(
	content pq.ReaderAtSeeker, meta *metadata.FileMetaData, group int, firstRow int64, b binder, request format.Request,
) (_ batch.Reader, err error) {
	defer catch(&err)
	properties := pq.NewReaderProperties(nil)
	properties.BufferedStreamEnabled, properties.BufferSize = true, 64<<10
	source, err := file.NewParquetReader(content, file.WithMetadata(meta), file.WithReadProps(properties))
	if err != nil {
		return nil, err
	}
	r := &reader{
		binder: b, group: source.RowGroup(group), chunks: map[*leaf]*chunk{}, rows: b.layout.NewNarrowBatch(request),
		offsets: request.Offsets, next: firstRow, end: firstRow + meta.RowGroups[group].NumRows,
	}
	for _, column := range request.Columns {
		f, err := b.column(column)
		if err == nil {
			f = f.narrowed(request.Selections[column])
			err = r.openChunks(f)
		}
		if err != nil {
			return nil, err
		}
		r.fields = append(r.fields, f)
	}
	return r, nil
}

func (r *reader) openChunks(f *field) error {
	if f == nil {
		return nil
	}
	if r.chunks[f.leaf] == nil {
		column, err := r.group.Column(columnIndex(r.schema, f.leaf.node))
		if err != nil {
			return err
		}
		r.chunks[f.leaf] = newChunk(column, f.leaf)
	}
	for _, child := range f.children {
		if err := r.openChunks(child); err != nil {
			return err
		}
	}
	return nil
}

// columnIndex goes by identity, as a name with a dot in it makes paths ambiguous.
func columnIndex(s *schema.Schema, node *schema.PrimitiveNode) int {
	i := 0
	for s.Column(i).SchemaNode() != schema.Node(node) {
		i++
	}
	return i
}

func (r *reader) Next() (_ *batch.Batch, err error) {
	defer catch(&err)
	n := int(min(r.end-r.next, batch.MaxRows))
	if n <= 0 {
		return nil, io.EOF
	}
	for _, c := range r.chunks {
		if err := c.advance(n); err != nil {
			return nil, err
		}
	}
	r.rows.Reset(n)
	for i, f := range r.fields {
		if err := r.fill(r.rows.Columns[i], f); err != nil {
			return nil, err
		}
	}
	for row := 0; r.offsets && row < n; row++ {
		r.rows.Columns[len(r.fields)].Ints[row] = r.next + int64(row)
	}
	r.next += int64(n)
	return r.rows, nil
}

// fill sets the rows that v already has from the current levels and values of a field's leaves.
func (r *reader) fill(v *batch.Vector, f *field) error {
	if f == nil {
		for row := range v.Len {
			v.SetNull(row)
		}
		return nil
	}
	c := r.chunks[f.leaf]
	if f.Type.IsPrimitive() {
		return r.fillPrimitive(v, f, c)
	}
	if err := r.findRows(v, f.place, c); err != nil {
		return err
	}
	if f.Type.Kind != types.KindStruct {
		countEntries(v, f.place, c)
	}
	for i, child := range f.children {
		if err := r.fill(v.Children[i], child); err != nil {
			return err
		}
	}
	if f.Type.Kind == types.KindMap {
		serde.KeepLastKeys(v)
	}
	return nil
}

// findRows marks v's NULLs, and lists its other rows in r.slots.
func (r *reader) findRows(v *batch.Vector, at place, c *chunk) error {
	r.slots = r.slots[:0]
	row := 0
	for i, definition := range c.definitions[:c.levels] {
		if definition < at.exists || c.repetitions[i] > at.depth {
			continue
		}
		if definition >= at.present {
			r.slots = append(r.slots, int32(row))
		} else if row < v.Len {
			v.SetNull(row)
		}
		row++
	}
	if row != v.Len {
		return errDamaged
	}
	return nil
}

// countEntries sets the spans of an array or map, and makes room in its children.
func countEntries(v *batch.Vector, at place, c *chunk) {
	entry, row, total := at.entries(), -1, 0
	for i, definition := range c.definitions[:c.levels] {
		if definition >= at.exists && c.repetitions[i] <= at.depth {
			row++
		}
		if definition >= entry.exists && c.repetitions[i] <= entry.depth {
			span := &v.Spans[row]
			*span = batch.Span{Start: total - span.Len, Len: span.Len + 1}
			total++
		}
	}
	for _, child := range v.Children {
		child.Grow(total)
	}
}

func (r *reader) fillPrimitive(v *batch.Vector, f *field, c *chunk) error {
	stored := v
	direct := f.leaf.stored.Equal(v.Type) || v.Type.IsText() && f.leaf.stored.IsText()
	if !direct {
		stored = c.stored
		stored.Reset(v.Len)
	}
	if err := r.findRows(stored, f.place, c); err != nil {
		return err
	}
	c.values.decode(stored, r.slots)
	if stored.Type.IsText() {
		format.FitTexts(stored, false)
	}
	if direct {
		return nil
	}
	return evolve(stored, v, r.layout.Zone)
}

func (r *reader) Close() (err error) {
	defer catch(&err)
	for _, c := range r.chunks {
		err = errors.Join(err, c.column.Close())
	}
	return err
}
