package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

// A file ends with its footer, the footer's length and a magic word.
const trailerSize = 8

func readFooter(content io.ReaderAt, size int64) (*metadata.FileMetaData, error) {
	var trailer [trailerSize]byte
	if size >= trailerSize {
		if _, err := content.ReadAt(trailer[:], size-trailerSize); err != nil {
			return nil, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch magic := string(trailer[4:]); {
	case magic == "PARE":
		return nil, hiveerr.Unsupported("Parquet encryption")
	case magic != "PAR1" || length > size-trailerSize:
		return nil, errors.New("it is not a Parquet file, or its end is missing")
	}
	footer := make([]byte, length)
	if _, err := content.ReadAt(footer, size-trailerSize-length); err != nil {
		return nil, err
	}
	meta, err := parseFooter(footer)
	if err != nil {
		if meta, _ = parseFooter(withoutNewTypes(footer)); meta == nil {
			return nil, err
		}
	}
	meta.SetSourceFileSize(size)
	return meta, nil
}

func parseFooter(footer []byte) (meta *metadata.FileMetaData, err error) {
	defer catch(&err)
	if meta, err = metadata.NewFileMetaData(footer, nil); err != nil {
		err = fmt.Errorf("%w: %w", errDamaged, err)
	}
	return meta, err
}

// withoutNewTypes drops the logical types that are newer than the Parquet library, which refuses the whole file for
// one. The format asks that such a column be read as its physical type. It returns nil for a damaged footer.
func withoutNewTypes(footer []byte) []byte {
	ctx, buffer := context.Background(), &thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(footer)}
	protocol := thrift.NewTCompactProtocolConf(buffer, &thrift.TConfiguration{MaxContainerSize: int32(min(len(footer), math.MaxInt32))})
	raw := newLike(metadata.FileMetaData{}.FileMetaData)
	if raw.Read(ctx, protocol) != nil {
		return nil
	}
	for _, element := range raw.Schema {
		if element.LogicalType != nil && element.LogicalType.CountSetFieldsLogicalType() == 0 {
			element.LogicalType = nil
		}
	}
	if buffer.Buffer = new(bytes.Buffer); raw.Write(ctx, protocol) != nil {
		return nil
	}
	return buffer.Bytes()
}

// newLike makes a value of a type whose package is internal to the library.
func newLike[T any](*T) *T { return new(T) }

// A summary is what a scan must know of a footer to plan. It is small, and comparable.
type summary struct {
	shape
	rows int64
}

// A shape is the part of a summary that decides how columns are read. Most tables' files have one.
type shape struct {
	schema    *schema.Schema // shared by the files that have an equal one
	writer    writerFacts
	oldDates  bool // a date may lie before the Gregorian calendar began
	rareCodec bool // one that only this package's reader has
}

func summarize(meta *metadata.FileMetaData) summary {
	s := summary{shape: shape{schema: meta.Schema, writer: writerOf(meta)}}
	for _, group := range meta.RowGroups {
		s.rows += group.NumRows
		for i, chunk := range group.Columns {
			codec := compress.Compression(chunk.MetaData.Codec)
			s.rareCodec = s.rareCodec || codec == compress.Codecs.Lz4 || codec == compress.Codecs.Lzo
			if _, date := meta.Schema.Column(i).LogicalType().(schema.DateLogicalType); !date {
				continue
			}
			stats := chunk.MetaData.Statistics
			allNull := stats != nil && stats.GetNullCount() == chunk.MetaData.NumValues
			s.oldDates = s.oldDates || !allNull && (stats == nil || !isGregorian(stats.MinValue) && !isGregorian(stats.Min))
		}
	}
	return s
}

func isGregorian(date []byte) bool {
	return len(date) == 4 && int32(binary.LittleEndian.Uint32(date)) >= format.FirstGregorianDay
}

type fileKey struct {
	path          string
	size, modTime int64
	inode         uint64
}

// The cache starts again when it is full: a footer costs little more to read than a file does to open.
const (
	maxCachedFiles   = 200_000
	maxCachedSchemas = 2_000
)

var cache struct {
	sync.Mutex
	files   map[fileKey]summary
	schemas map[string]*schema.Schema
}

func cachedSummary(file format.File) (summary, error) {
	key := fileKey{file.Path, file.Size, file.ModTime.UnixNano(), file.Inode}
	cache.Lock()
	s, ok := cache.files[key]
	cache.Unlock()
	if ok {
		return s, nil
	}
	var text strings.Builder
	err := file.Inspect(func(content format.Content) (err error) {
		defer catch(&err)
		meta, err := readFooter(content, file.Size)
		if err == nil {
			s = summarize(meta)
			describe(&text, s.schema.Root())
		}
		return err
	})
	if err != nil {
		return s, err
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.files == nil || len(cache.files) >= maxCachedFiles || len(cache.schemas) >= maxCachedSchemas {
		cache.files, cache.schemas = map[fileKey]summary{}, map[string]*schema.Schema{}
	}
	if known := cache.schemas[text.String()]; known != nil {
		s.schema = known
	}
	cache.files[key], cache.schemas[text.String()] = s, s.schema
	return s, nil
}

// describe writes a text that only equal schemas share.
func describe(text *strings.Builder, node schema.Node) {
	text.WriteString(strconv.Quote(node.Name()) + node.RepetitionType().String() + node.LogicalType().String() + "(")
	switch node := node.(type) {
	case *schema.PrimitiveNode:
		text.WriteString(node.PhysicalType().String() + strconv.Itoa(node.TypeLength()))
	case *schema.GroupNode:
		for i := range node.NumFields() {
			describe(text, node.Field(i))
		}
	}
	text.WriteString(")")
}
