package text

import (
	"io"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/format"
)

// Stream reads the lines of something that is no file, such as a pipe. Closing the reader closes it.
func (f *Format) Stream(in io.ReadCloser, request format.Request) batch.Reader {
	return f.newReader(newLineReader(in), request)
}
