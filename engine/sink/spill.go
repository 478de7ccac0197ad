package sink

import (
	"bytes"
	"encoding/gob"
	"io"
	"os"

	"github.com/skepdb/skep/batch"
)

// A spill is a nameless scratch file of batches that wait to be written. One goroutine adds them; any may read.
type spill struct {
	folder  string
	file    *os.File
	size    int64
	encoded bytes.Buffer
}

// An extent is the place of one batch in a spill.
type extent struct{ start, length, rawSize int64 }

func (s *spill) write(rows *batch.Batch, rawSize int64) (e extent, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.folder, "rows-"); err != nil {
			return e, err
		}
		if err := os.Remove(s.file.Name()); err != nil {
			return e, err
		}
	}
	if err := gob.NewEncoder(&s.encoded).Encode(rows); err != nil {
		return e, err
	}
	e = extent{start: s.size, rawSize: rawSize}
	e.length, err = s.encoded.WriteTo(s.file)
	s.size += e.length
	return e, err
}

func (s *spill) read(e extent) (*batch.Batch, error) {
	var rows batch.Batch
	return &rows, gob.NewDecoder(io.NewSectionReader(s.file, e.start, e.length)).Decode(&rows)
}

func (s *spill) close() {
	if s.file != nil {
		s.file.Close()
	}
}
