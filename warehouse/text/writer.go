package text

import (
	"io"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/serde"
)

const (
	flushSize      = 64 << 10
	compressorSize = 1 << 20 // a rough figure for any codec's tables
)

// Extension implements format.Format.
func (f *Format) Extension() string {
	if compression, _ := codec.ForOutput(f.layout.Settings); compression != nil { // NewWriter reports a bad codec.
		return compression.Extension
	}
	return ""
}

// NewWriter implements format.Format.
func (f *Format) NewWriter(out io.Writer) (format.Writer, error) {
	encode, err := f.serde.NewEncoder(true)
	if err != nil {
		return nil, err
	}
	w := &writer{out: out, encode: encode}
	compression, err := codec.ForOutput(f.layout.Settings)
	if compression != nil {
		w.compressor, err = compression.NewWriter(out)
		w.out = w.compressor
	}
	if f.utf16 != nil {
		w.out = f.utf16.NewEncoder().Writer(w.out) // Whole lines leave nothing in it to flush.
	}
	return w, err
}

type writer struct {
	out        io.Writer
	compressor io.WriteCloser // nil if the file is plain
	encode     serde.Encoder
	lines      []byte
}

func (w *writer) Write(b *batch.Batch) (err error) {
	for row := range b.Len {
		if w.lines, err = w.encode(w.lines, b, row); err != nil {
			return err
		}
		if w.lines = append(w.lines, '\n'); len(w.lines) >= flushSize {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) flush() error {
	_, err := w.out.Write(w.lines)
	w.lines = w.lines[:0]
	return err
}

func (w *writer) Buffered() int64 {
	if w.compressor != nil {
		return int64(cap(w.lines)) + compressorSize
	}
	return int64(cap(w.lines))
}

func (w *writer) Finish() error {
	if err := w.flush(); err != nil || w.compressor == nil {
		return err
	}
	return w.compressor.Close()
}
