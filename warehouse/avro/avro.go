// Package avro reads and writes Avro's container files as Hive's AvroSerDe does, straight to and from columns.
//
// A file is a header that holds its schema and ends in 16 random bytes, then blocks: a count of records, a size, the
// compressed records, and those bytes again. A split has the blocks that follow the markers that start in it.
package avro

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/binio"
	"github.com/skepdb/skep/warehouse/format"
)

const (
	magic      = "Obj\x01"
	markerSize = 16
	blockSize  = 64 << 10

	schemaKey, codecKey                  = "avro.schema", "avro.codec"
	zoneKey, prolepticKey, legacyZoneKey = "writer.time.zone", "writer.proleptic", "writer.zone.conversion.legacy"
)

// Format is AvroContainerInputFormat, AvroContainerOutputFormat and AvroSerDe.
type Format struct {
	layout format.Layout
	table
	splitSize int64
	blockSize int
}

// New returns the format of a layout's Avro files.
func New(layout format.Layout) (*Format, error) {
	t, err := tableOf(layout)
	return &Format{layout: layout, table: t, splitSize: 4 << 20, blockSize: blockSize}, err
}

// Extension implements format.Format.
func (*Format) Extension() string { return "" }

type header struct {
	metadata map[string]string
	marker   string
	size     int64
	schema   *schema
}

func (h *header) read(in *binio.Reader) (err error) {
	if in.Take(int64(len(magic))) != magic {
		return errors.New("it is not an Avro data file")
	}
	h.metadata = map[string]string{}
	(&decoder{Reader: in}).each(func() {
		name := strings.Clone(in.Bytes())
		h.metadata[name] = strings.Clone(in.Bytes())
	})
	if h.marker, h.size = strings.Clone(in.Take(markerSize)), in.Offset(); in.Err != nil {
		return in.Err
	}
	if _, ok := codecs[h.codec()]; !ok {
		return hiveerr.Unsupported("The Avro codec %q", h.codec())
	}
	if h.schema, err = parseSchema(h.metadata[schemaKey]); err == nil && !slices.ContainsFunc(h.schema.choices(), isRecord) {
		return errors.New("its values are not records")
	}
	return err
}

func isRecord(s *schema) bool { return s.kind == recordKind }

func (h *header) codec() string { return cmp.Or(h.metadata[codecKey], "null") }

// clock returns how the writer's dates and timestamps are to be read.
func (h *header) clock(values settings.Values) format.Clock {
	c := format.Clock{Zone: timezone.System(), OldZones: settings.AvroLegacyConversion.Get(values)}
	zone, fromHive := h.metadata[zoneKey]
	if fromHive {
		c.Zone, c.OldZones = timezone.ParseLegacy(zone), false
	} else if settings.AvroSkipConversion.Get(values) {
		c.Zone = time.UTC
	}
	if legacy, ok := h.metadata[legacyZoneKey]; ok {
		c.OldZones = legacy == "true"
	}
	_, oldSpark := h.metadata["org.apache.spark.legacyDateTime"]
	switch spark := h.metadata["org.apache.spark.version"]; {
	case h.metadata[prolepticKey] != "":
		c.OldCalendar = h.metadata[prolepticKey] == "false"
	case spark != "":
		c.OldCalendar = oldSpark || strings.HasPrefix(spark, "2.")
	case fromHive || h.schema.looksDerived():
		c.OldCalendar = !settings.AvroProlepticDefault.Get(values)
	}
	return c
}

// looksDerived reports whether a schema is as Hive derives one from columns, the only mark of Hive before 3.1.2.
func (s *schema) looksDerived() bool {
	return strings.Contains(s.name, ".") && !slices.ContainsFunc(s.fields, func(f field) bool {
		_, hasDefault := f.attributes["default"]
		return !hasDefault || f.schema.kind != unionKind || len(f.schema.parts) == 0 || f.schema.parts[0].kind != nullKind
	})
}

// Split implements format.Format.
func (f *Format) Split(file format.File, request format.Request) ([]format.Split, error) {
	if file.Size == 0 {
		return nil, nil
	}
	var h header
	if err := file.Inspect(func(c format.Content) error { return h.read(binio.Open(c, file.Size)) }); err != nil {
		return nil, err
	}
	return file.Ranges(h.size-markerSize, f.splitSize, func(c format.Content, from, to int64) (batch.Reader, error) {
		r := &reader{header: &h, file: binio.Open(c, file.Size), limit: to, request: request, batch: f.layout.NewBatch(request)}
		r.records = decoder{Reader: &binio.Reader{}, clock: h.clock(f.layout.Settings)}
		f.bind(r)
		r.file.Skip(from)
		if r.ended = !r.file.Find(h.marker, to); !r.ended {
			r.file.Skip(markerSize)
		}
		return r, r.file.Err
	}), nil
}

// bind makes the reader decode those fields of the table's schema that the request names.
func (f *Format) bind(r *reader) {
	wanted, all := &schema{kind: recordKind, name: f.record.name}, types.Struct(f.columns...)
	r.rows = batch.NewVector(types.Struct(), 0)
	for i, column := range r.request.Columns {
		at, v := all.FieldIndex(f.layout.Columns[column].Name), r.batch.Columns[i]
		if at < 0 {
			r.sources = append(r.sources, batch.NewVector(types.Void, 0))
			r.missing = append(r.missing, r.sources[i])
			continue
		}
		if !f.columns[at].Type.Equal(v.Type) {
			v = batch.NewVector(f.columns[at].Type, 0)
		}
		wanted.fields, r.rows.Children, r.sources = append(wanted.fields, f.record.fields[at]), append(r.rows.Children, v), append(r.sources, v)
	}
	r.readRecord = r.records.resolve(r.schema, wanted)
}

type reader struct {
	*header
	file    *binio.Reader
	limit   int64
	ended   bool
	request format.Request
	batch   *batch.Batch

	records    decoder
	readRecord valueReader
	rows       *batch.Vector
	sources    []*batch.Vector // for each column of the request, in the schema's type
	missing    []*batch.Vector

	block       []byte // decompressed
	left, start int64  // of the last block: the records not yet read, and its offset
}

func (r *reader) Close() error { return nil }

func (r *reader) Next() (*batch.Batch, error) {
	for r.left == 0 {
		if err := r.readBlock(); err != nil {
			return nil, err
		}
	}
	n := int(min(r.left, batch.MaxRows))
	r.left, r.batch.Len = r.left-int64(n), n
	r.rows.Reset(n)
	for row := 0; row < n && len(r.rows.Children) > 0 && r.records.Err == nil; row++ {
		r.readRecord(r.rows, row)
	}
	if err := r.records.Err; err != nil {
		return nil, err
	}
	fitTexts(r.rows)
	for _, v := range r.missing {
		v.Reset(n)
	}
	for i, v := range r.sources {
		if v != r.batch.Columns[i] {
			if err := convert.Vector(v, r.batch.Columns[i], time.UTC); err != nil {
				return nil, err
			}
		}
	}
	format.SetOffsets(r.request, r.batch, func(int) int64 { return r.start })
	return r.batch, nil
}

func (r *reader) readBlock() (err error) {
	if r.records.Rest != "" {
		return errors.New("a block holds more than its records")
	}
	if r.ended || r.file.Left() == 0 {
		return io.EOF
	}
	r.start, r.left = r.file.Offset(), r.file.Varint()
	if size := r.file.Varint(); len(r.rows.Children) == 0 {
		r.file.Skip(size)
	} else if block := r.file.Take(size); r.file.Err == nil {
		if r.block, err = codecs[r.codec()].expand(r.block[:0], block); err != nil {
			return fmt.Errorf("damaged compressed data: %w", err)
		}
		r.records.Rest, r.records.emptyValues = format.Lend(r.block), 0
	}
	r.ended = r.file.Offset() >= r.limit
	if r.file.Take(markerSize) != r.marker || r.left < 0 {
		r.file.Fail(errors.New("a block does not end in the file's marker"))
	}
	return r.file.Err
}

func fitTexts(v *batch.Vector) {
	if v.Type.IsText() {
		format.FitTexts(v, false)
	}
	for _, child := range v.Children {
		fitTexts(child)
	}
}
