package duckdb

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
)

// estimateRows guides the order of joins, and nothing else. It takes the largest file as a sample of all.
func estimateRows(files []scanFile, size int64) int64 {
	if size == 0 {
		return 0
	}
	largest := slices.MaxFunc(files, func(a, b scanFile) int { return cmp.Compare(a.Size, b.Size) })
	rows, bytes := sampleRows(largest.group.Format, largest.File)
	if rows == 0 || bytes == 0 {
		const bytesPerValue = 8
		rows, bytes = 1, int64(bytesPerValue*max(len(largest.group.Layout.Columns), 1))
	}
	return int64(float64(size)*float64(rows)/float64(bytes)) + 1
}

// sampleRows returns how many rows some bytes of a file hold. The scan itself reports a file that cannot be read.
func sampleRows(f format.Format, file format.File) (rows, bytes int64) {
	if counter, ok := f.(format.Counter); ok {
		rows, _ = counter.CountRows(file)
		return rows, file.Size
	}
	splits, err := f.Split(file, format.Request{Offsets: true})
	if err != nil || len(splits) == 0 {
		return 0, 0
	}
	reader, err := splits[0]()
	if err != nil {
		return 0, 0
	}
	defer reader.Close()
	b, err := reader.Next()
	if err != nil || b.Len == 0 {
		return 0, 0
	}
	offsets := b.Columns[0].Ints
	rows, bytes = int64(b.Len-1), offsets[b.Len-1]-offsets[0]
	if codec.OfFile(file.Path) != nil { // The offsets count expanded bytes.
		const usualCompression = 4
		rows *= usualCompression
	}
	return rows, bytes
}
