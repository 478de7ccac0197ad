package format

import (
	"errors"
	"fmt"
	"io"

	"github.com/skepdb/skep/batch"
)

// Inspect opens the file for the length of a call. The error names the file.
func (f File) Inspect(read func(Content) error) error {
	content, err := f.Open()
	if err != nil {
		return f.name(err)
	}
	return f.name(errors.Join(read(content), content.Close()))
}

// Split returns a split that opens the file and hands it to start. It closes the file after the reader that start
// returns, and puts the file's name in that reader's errors.
func (f File) Split(start func(Content) (batch.Reader, error)) Split {
	return func() (batch.Reader, error) {
		content, err := f.Open()
		if err != nil {
			return nil, f.name(err)
		}
		rows, err := start(content)
		if err != nil {
			return nil, f.name(errors.Join(err, content.Close()))
		}
		return &fileReader{file: f, content: content, rows: rows}, nil
	}
}

// Ranges cuts the bytes of the file from an offset on into splits of about the size.
func (f File) Ranges(from, size int64, start func(c Content, from, to int64) (batch.Reader, error)) []Split {
	var splits []Split
	for from < f.Size {
		first, end := from, from+size
		if f.Size-end < size/4 {
			end = f.Size
		}
		splits = append(splits, f.Split(func(c Content) (batch.Reader, error) { return start(c, first, end) }))
		from = end
	}
	return splits
}

func (f File) name(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", f.Name(), err)
}

type fileReader struct {
	file    File
	content Content
	rows    batch.Reader
	closed  bool
}

func (r *fileReader) Next() (*batch.Batch, error) {
	b, err := r.rows.Next()
	if err == io.EOF { //nolint:errorlint // A wrapped io.EOF is a truncated file.
		return nil, io.EOF
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return b, r.file.name(err)
}

func (r *fileReader) Close() error {
	if r.closed {
		return nil
	}
	r.closed = true
	return errors.Join(r.rows.Close(), r.content.Close())
}
