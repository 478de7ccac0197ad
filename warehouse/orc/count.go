package orc

import "github.com/skepdb/skep/warehouse/format"

// CountRows implements format.Counter.
func (*Format) CountRows(file format.File) (int64, error) {
	tail, err := ReadTail(file)
	if err != nil {
		return 0, err
	}
	return tail.Rows, nil
}
