package sequence

import (
	"errors"
	"io"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/binio"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/serde"
)

// The classes of the values that hold a record: after its length as a VLong, and as a 32-bit number.
const (
	textClass  = "org.apache.hadoop.io.Text"
	bytesClass = "org.apache.hadoop.io.BytesWritable"
)

// Format is SequenceFileInputFormat with HiveSequenceFileOutputFormat. Keys are ignored, and a value is a record.
//
// An entry is a record: its size, its key's size, its key and its value. Or it is a block: a count of records, and
// four compressed buffers that hold their keys' sizes, keys, values' sizes and values.
type Format struct {
	layout               format.Layout
	serde                serde.SerDe
	splitSize, blockSize int
}

// New returns the format of a layout's SequenceFiles.
func New(layout format.Layout, s serde.SerDe) *Format {
	return &Format{layout: layout, serde: s, splitSize: splitSize, blockSize: 256 << 10}
}

// Extension implements format.Format.
func (*Format) Extension() string { return "" }

// Check implements format.Checker.
func (*Format) Check(file format.File) error {
	_, err := readHeader(file, false)
	return err
}

// Split implements format.Format.
func (f *Format) Split(file format.File, request format.Request) ([]format.Split, error) {
	if file.Size == 0 {
		return nil, nil
	}
	h, err := readHeader(file, false)
	if err != nil {
		return nil, err
	}
	if h.valueClass != textClass && h.valueClass != bytesClass {
		return nil, hiveerr.Unsupported("The value class %q of the SequenceFile %s", h.valueClass, file.Path)
	}
	return h.splits(file, int64(f.splitSize), func(e *entries) batch.Reader {
		return &reader{entries: e, request: request, decode: f.serde.NewDecoder(request.Columns), batch: f.layout.NewBatch(request)}
	}), nil
}

type reader struct {
	*entries
	request format.Request
	decode  serde.Decoder
	batch   *batch.Batch

	values  []byte
	sizes   []byte   // of a block's values
	records []string // in values
	offsets []int64
	given   int // how many records have been given out
}

func (r *reader) Close() error { return nil }

func (r *reader) Next() (*batch.Batch, error) {
	if r.given == len(r.records) {
		if r.load(); r.Err != nil || len(r.records) == 0 {
			return nil, r.end()
		}
	}
	first := r.given
	r.given = min(first+batch.MaxRows, len(r.records))
	r.batch.Len = r.given - first
	format.SetOffsets(r.request, r.batch, func(row int) int64 { return r.offsets[first+row] })
	return r.batch, r.decode(serde.Records{Rows: r.records[first:r.given]}, r.batch.Columns)
}

// load reads entries until they hold enough for a batch.
func (r *reader) load() {
	const enoughBytes = 256 << 10
	r.values, r.records, r.offsets, r.given = r.values[:0], r.records[:0], r.offsets[:0], 0
	for len(r.records) < batch.MaxRows && len(r.values) < enoughBytes {
		size, ok := r.next()
		if !ok {
			return
		}
		first := len(r.values)
		if r.blocks {
			r.readBlock()
			continue
		}
		keySize := r.Int32()
		r.Skip(keySize)
		r.values = r.take(r.values, size-keySize)
		r.add(format.Lend(r.values[first:]))
	}
}

func (r *reader) readBlock() {
	count, first := r.VLong(), len(r.values)
	r.Skip(r.VLong())
	r.Skip(r.VLong())
	r.sizes = r.take(r.sizes[:0], r.VLong())
	r.values = r.take(r.values, r.VLong())
	sizes, values := binio.Reader{Rest: format.Lend(r.sizes)}, binio.Reader{Rest: format.Lend(r.values[first:])}
	for ; count > 0 && r.Err == nil; count-- {
		r.add(values.Take(sizes.VLong()))
	}
}

func (r *reader) add(value string) {
	in := binio.Reader{Rest: value}
	if r.valueClass == textClass {
		value = in.Text()
	} else {
		value = in.Take(in.Int32())
	}
	if r.records, r.offsets = append(r.records, value), append(r.offsets, r.start); in.Err != nil {
		r.Fail(errors.New("a record is shorter than its stated size"))
	}
}

// NewWriter implements format.Format. A compressed file is always made of blocks, which every reader takes.
func (f *Format) NewWriter(out io.Writer) (format.Writer, error) {
	encode, err := f.serde.NewEncoder(false)
	if err != nil {
		return nil, err
	}
	compression, err := codec.ForOutput(f.layout.Settings)
	if err != nil {
		return nil, err
	}
	if settings.OutputCompressionType.Get(f.layout.Settings) == "NONE" {
		compression = nil
	}
	w, valueClass := &writer{encode: encode, blockSize: f.blockSize}, textClass
	if _, w.binary = f.serde.(*serde.Binary); w.binary {
		valueClass = bytesClass
	}
	begun := binio.AppendText(binio.AppendText(append([]byte(sequenceMagic), versionWithMetadata), bytesClass), valueClass)
	w.output = startFile(out, binio.AppendBool(binio.AppendBool(begun, compression != nil), compression != nil), compression)
	return w, nil
}

type writer struct {
	*output
	encode    serde.Encoder
	binary    bool
	blockSize int

	record, value []byte
	count         int // of the records in buffers
	buffers       [4][]byte
}

const emptyKey = "\x00\x00\x00\x00"

func (w *writer) Write(b *batch.Batch) (err error) {
	for row := 0; row < b.Len && err == nil; row++ {
		if w.record, err = w.encode(w.record[:0], b, row); err != nil {
			return err
		}
		if w.value = w.value[:0]; w.binary {
			w.value = append(binio.AppendInt32(w.value, len(w.record)), w.record...)
		} else {
			w.value = binio.AppendText(w.value, w.record)
		}
		if w.add(); w.Buffered() >= int64(w.blockSize) {
			err = w.Finish()
		}
	}
	return err
}

func (w *writer) add() {
	if w.codec != nil {
		w.buffers[0], w.buffers[1] = binio.AppendVLong(w.buffers[0], int64(len(emptyKey))), append(w.buffers[1], emptyKey...)
		w.buffers[2], w.buffers[3] = binio.AppendVLong(w.buffers[2], int64(len(w.value))), append(w.buffers[3], w.value...)
		w.count++
		return
	}
	if len(w.pending) == 0 {
		w.addSync()
	}
	w.pending = binio.AppendInt32(binio.AppendInt32(w.pending, len(emptyKey)+len(w.value)), len(emptyKey))
	w.pending = w.pack(append(w.pending, emptyKey...), w.value)
}

func (w *writer) Buffered() int64 { return int64(len(w.pending) + 6*w.count + len(w.buffers[3])) }

// Finish writes what the writer holds. The file has no footer, so more may follow.
func (w *writer) Finish() error {
	if w.count > 0 {
		w.addSync()
		w.pending, w.count = binio.AppendVLong(w.pending, int64(w.count)), 0
		for i, buffer := range w.buffers {
			w.value = w.pack(w.value[:0], buffer)
			w.pending, w.buffers[i] = binio.AppendText(w.pending, w.value), buffer[:0]
		}
	}
	return w.flush()
}
