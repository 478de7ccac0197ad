package cursor

import (
	"fmt"
	"os"
)

// A spool holds a stream of bytes: its head in memory, and the latest of the rest in a file used as a ring.
// One goroutine may write while another reads what it has been told is there.
type spool struct {
	head     []byte // complete before the first read
	dir      string
	capacity int64
	file     *os.File
}

func (s *spool) write(data []byte, position int64) error {
	if s.file == nil {
		file, err := os.CreateTemp(s.dir, "spool")
		if err != nil {
			return fmt.Errorf("cannot spool the result: %w", err)
		}
		s.file = file
		if err := os.Remove(file.Name()); err != nil { // With no name, it is gone however the process ends.
			return err
		}
	}
	return s.transfer(s.file.WriteAt, data, position)
}

func (s *spool) read(data []byte, position int64) error {
	if position < int64(len(s.head)) {
		copy(data, s.head[position:])
		return nil
	}
	return s.transfer(s.file.ReadAt, data, position)
}

func (s *spool) transfer(move func([]byte, int64) (int, error), data []byte, position int64) error {
	for len(data) > 0 {
		offset := (position - int64(len(s.head))) % s.capacity
		n, err := move(data[:min(int64(len(data)), s.capacity-offset)], offset)
		if err != nil {
			return fmt.Errorf("cannot spool the result: %w", err)
		}
		data, position = data[n:], position+int64(n)
	}
	return nil
}
