package parquet

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/format"
)

// maxGroupRows keeps a file's row groups many enough for all cores to read it.
const maxGroupRows = 1 << 18

var codecs = map[string]compress.Compression{
	"uncompressed": compress.Codecs.Uncompressed, "none": compress.Codecs.Uncompressed,
	"snappy": compress.Codecs.Snappy, "gzip": compress.Codecs.Gzip, "zstd": compress.Codecs.Zstd,
	"brotli": compress.Codecs.Brotli, "lz4_raw": compress.Codecs.Lz4Raw,
}

type writer struct {
	file      *file.Writer
	columns   []*shredder
	blockSize int64

	group     file.BufferedRowGroupWriter // nil between row groups
	groupRows int
}

// NewWriter starts a file with Hive's schema and footer keys. Its times are in UTC and its dates proleptic,
// which loses no value to a change of clocks or of calendars.
func (f *Format) NewWriter(out io.Writer) (format.Writer, error) {
	layout := f.layout
	name := layout.Property("parquet.compression", settings.ParquetCompression.Get(layout.Settings))
	codec, ok := codecs[strings.ToLower(name)]
	if !ok {
		return nil, hiveerr.Unsupported("Writing Parquet with the codec %s", name)
	}
	w := &writer{}
	w.blockSize, _ = strconv.ParseInt(layout.Properties["parquet.block.size"], 10, 64)
	w.blockSize = cmp.Or(w.blockSize, settings.ParquetBlockSize.Get(layout.Settings))
	root, err := w.declare(layout)
	if err != nil {
		return nil, err
	}
	properties := pq.NewWriterProperties(
		pq.WithVersion(pq.V1_0), pq.WithRootName(root.Name()), pq.WithCompression(codec), pq.WithBatchSize(batch.MaxRows),
		pq.WithDictionaryDefault(layout.Flag("parquet.enable.dictionary", settings.ParquetDictionary.Get(layout.Settings))),
	)
	// The library closes an output that can be closed.
	if w.file, err = file.NewParquetWriterWithError(struct{ io.Writer }{out}, root, file.WithWriterProps(properties)); err != nil {
		return nil, err
	}
	for _, pair := range [][2]string{{zoneKey, "UTC"}, {prolepticKey, "true"}, {legacyZoneKey, "false"}} {
		if err := w.file.AppendKeyValueMetadata(pair[0], pair[1]); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// minParallelValues is the size of batch from which its columns are encoded on several cores.
const minParallelValues = 4096

func (w *writer) Write(b *batch.Batch) (err error) {
	defer catchWrite(&err)
	if b.Len == 0 {
		return nil
	}
	if w.group == nil {
		if w.group, err = w.file.AppendBufferedRowGroupChecked(); err != nil {
			return err
		}
	}
	var workers errgroup.Group
	workers.SetLimit(1)
	if b.Len*len(b.Columns) >= minParallelValues {
		workers.SetLimit(runtime.GOMAXPROCS(0))
	}
	for i, column := range w.columns {
		workers.Go(func() (err error) {
			defer catchWrite(&err)
			if err := column.writeColumn(w.group, b.Columns[i], b.Len); err != nil {
				return fmt.Errorf("column %s: %w", column.name, err)
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	if w.groupRows < trialRows && w.groupRows+b.Len >= trialRows {
		w.judgeDictionaries()
	}
	if w.groupRows += b.Len; w.groupRows >= maxGroupRows || w.Buffered() >= w.blockSize {
		return w.endGroup()
	}
	return nil
}

// trialRows is how many rows of a group Java's writer takes before it gives up a dictionary that saves nothing.
// For a compressed column the library would go on to a megabyte of entries, at most of the cost of the write.
const trialRows = 20_000

type dictionaryEncoder interface {
	DictEncodedSize() int
	EstimatedDataEncodedSize() int64
	ObservedRawSize() int64
}

func (w *writer) judgeDictionaries() {
	for i := range w.group.NumColumns() {
		column, err := w.group.Column(i)
		if err != nil || column.TotalCompressedBytes() > 0 { // After a page, the raw size starts again.
			continue
		}
		if d, ok := column.CurrentEncoder().(dictionaryEncoder); ok && int64(d.DictEncodedSize())+d.EstimatedDataEncodedSize() >= d.ObservedRawSize() {
			column.FallbackToPlain()
		}
	}
}

func (w *writer) endGroup() error {
	group := w.group
	w.group, w.groupRows = nil, 0
	return group.Close()
}

func (w *writer) Buffered() int64 {
	if w.group == nil {
		return 0
	}
	size := w.group.TotalCompressedBytes() + w.group.TotalBytesWritten()
	for i := range w.group.NumColumns() {
		if column, err := w.group.Column(i); err == nil {
			size += columnOverhead + column.CurrentEncoder().EstimatedDataEncodedSize()
		}
	}
	return size
}

// columnOverhead is about what the library allocates for a column that has no values yet.
const columnOverhead = 16 << 10

func (w *writer) Finish() (err error) {
	defer catchWrite(&err)
	return w.file.Close()
}

// catchWrite turns a panic into an error, as that is how the Parquet library reports some failures of its output.
func catchWrite(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("writing Parquet: %w", cause)
	default:
		*err = fmt.Errorf("writing Parquet: %v", cause)
	}
}
