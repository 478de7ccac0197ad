// Package text reads and writes files of lines, each of which is a record of a SerDe.
//
// A line ends in LF, CR or CRLF. A file whose extension names a codec is compressed, and is read as one split. Any
// other is cut by size, and a split has the lines that start in it.
package text

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/charset"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/serde"
)

// A split has about splitSize bytes, or more if a file would else have more than splitsPerCore.
const splitSize, splitsPerCore = 4 << 20, 12

// Format is TextInputFormat with HiveIgnoreKeyTextOutputFormat.
type Format struct {
	layout         format.Layout
	serde          serde.SerDe
	header, footer int
	delimiter      []byte            // nil for line ends
	utf16          encoding.Encoding // nil unless the files are UTF-16, whose lines cannot be found before it is decoded
	splitSize      int64
}

// New returns the format of a layout's text files.
func New(layout format.Layout, s serde.SerDe) (*Format, error) {
	f := &Format{layout: layout, serde: s, splitSize: splitSize}
	if d := layout.Property(settings.RecordDelimiter.Name, settings.RecordDelimiter.Get(layout.Settings)); d != "" {
		f.delimiter = []byte(d)
	}
	var charsetErr, headerErr, footerErr error
	if name := serde.CharsetName(layout); strings.HasPrefix(strings.ToUpper(name), "UTF-16") {
		f.utf16, charsetErr = charset.Lookup(name)
	} else {
		f.serde, charsetErr = serde.InCharset(s, layout)
	}
	f.header, headerErr = lineCount(layout, "skip.header.line.count")
	f.footer, footerErr = lineCount(layout, "skip.footer.line.count")
	return f, cmp.Or(charsetErr, headerErr, footerErr)
}

func lineCount(layout format.Layout, property string) (int, error) {
	n, err := strconv.Atoi(layout.Property(property, "0"))
	if err != nil {
		return 0, hiveerr.Semantic("%s is not a number: %q", property, layout.Properties[property])
	}
	return max(n, 0), nil
}

// Split implements format.Format.
func (f *Format) Split(file format.File, request format.Request) ([]format.Split, error) {
	if file.Size == 0 || strings.HasSuffix(file.Path, ".lzo.index") { // Hadoop's indexer leaves those beside the data.
		return nil, nil
	}
	if codec.OfFile(file.Path) != nil || f.footer > 0 || f.delimiter != nil || f.utf16 != nil || file.Size <= f.splitSize {
		return []format.Split{file.Split(func(c format.Content) (batch.Reader, error) {
			lines, err := f.wholeFile(file, c)
			return f.newReader(lines, request), err
		})}, nil
	}
	start, err := f.headerSize(file)
	if err != nil {
		return nil, err
	}
	size := max(f.splitSize, file.Size/int64(splitsPerCore*runtime.GOMAXPROCS(0)))
	return file.Ranges(start, size, func(c format.Content, from, to int64) (batch.Reader, error) {
		// What precedes the first line end from the byte before on belongs to another split.
		before := min(from, 1)
		lines := newLineReader(io.NopCloser(io.NewSectionReader(c, from-before, file.Size-from+before)))
		lines.offset, lines.limit, lines.skip = from-before, to, int(before)
		return f.newReader(lines, request), nil
	}), nil
}

func (f *Format) wholeFile(file format.File, c format.Content) (*lineReader, error) {
	in, err := decompressed(file, c)
	if err != nil {
		return nil, err
	}
	if f.utf16 != nil {
		in = struct {
			io.Reader
			io.Closer
		}{f.utf16.NewDecoder().Reader(in), in}
	}
	lines := newLineReader(in)
	lines.skip, lines.footer, lines.delimiter = f.header, f.footer, f.delimiter
	return lines, nil
}

func decompressed(file format.File, c format.Content) (io.ReadCloser, error) {
	in := io.NewSectionReader(c, 0, file.Size)
	if compression := codec.OfFile(file.Path); compression != nil {
		return compression.NewReader(bufio.NewReaderSize(in, int(min(file.Size, 64<<10))))
	}
	return io.NopCloser(in), nil
}

// headerSize returns the offset of the first line after the header.
func (f *Format) headerSize(file format.File) (size int64, err error) {
	if f.header == 0 {
		return 0, nil
	}
	err = file.Inspect(func(c format.Content) error {
		lines, err := f.wholeFile(file, c)
		if err != nil {
			return err
		}
		size = file.Size
		if err = lines.next(); err == nil {
			size = lines.offsetOf(0)
		} else if errors.Is(err, io.EOF) {
			err = nil
		}
		return errors.Join(err, lines.close())
	})
	return size, err
}

// Check implements format.Checker. It refuses the binary formats, which is all that can be told.
func (f *Format) Check(file format.File) error {
	return file.Inspect(func(c format.Content) error {
		head := make([]byte, min(file.Size, 4))
		if _, err := io.ReadFull(io.NewSectionReader(c, 0, file.Size), head); err != nil {
			return err
		}
		for magic, name := range map[string]string{"SEQ\x06": "a SequenceFile", "RCF\x01": "an RCFile"} {
			if bytes.Equal(head, []byte(magic)) {
				return fmt.Errorf("it is %s, not text", name)
			}
		}
		return nil
	})
}

type reader struct {
	lines           *lineReader
	decode          serde.Decoder
	batch           *batch.Batch
	request         format.Request
	dropsLastBlanks bool
}

func (f *Format) newReader(lines *lineReader, request format.Request) *reader {
	r := &reader{lines: lines, batch: f.layout.NewBatch(request), request: request}
	if json, ok := f.serde.(*serde.JSON); ok {
		r.dropsLastBlanks = !json.TakesBlankLines()
	}
	if delimited, ok := f.serde.(*serde.Delimited); ok && !request.Offsets {
		r.decode = delimited.NewFilteringDecoder(request.Columns, request.Predicates)
	} else {
		r.decode = f.serde.NewDecoder(request.Columns)
	}
	return r
}

func (r *reader) Next() (*batch.Batch, error) {
	for r.batch.Len = 0; r.batch.Len == 0; {
		if err := r.lines.next(); err != nil {
			return nil, err
		}
		if r.dropsLastBlanks {
			r.lines.dropLastBlanks()
		}
		records := serde.Records{Rows: r.lines.rows, Text: r.lines.given, Starts: r.lines.starts, ValidUTF8: r.hasText() && r.lines.validUTF8()}
		if err := r.decode(records, r.batch.Columns); err != nil {
			return nil, err
		}
		if r.batch.Len = len(records.Rows); len(r.request.Columns) > 0 {
			r.batch.Len = r.batch.Columns[0].Len
		}
	}
	format.SetOffsets(r.request, r.batch, r.lines.offsetOf)
	return r.batch, nil
}

func (r *reader) hasText() bool {
	for _, column := range r.batch.Columns {
		if column.Type.IsText() || !column.Type.IsPrimitive() {
			return true
		}
	}
	return false
}

func (r *reader) Close() error { return r.lines.close() }
