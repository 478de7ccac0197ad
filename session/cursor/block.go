package cursor

import (
	"slices"
	"time"

	"github.com/skepdb/skep/batch"
)

// A block is one batch as the spool holds it:
//
//	block  = size rows column...     size counts the bytes after it; every number takes eight bytes
//	column = size values size nulls  nulls is empty, or has a byte for each row
type block struct {
	rows, rowBytes int // the rows not yet taken, and their average size
	values, nulls  [][]byte
}

const numberSize = 8

func appendBlock(dst []byte, b *batch.Batch, zone *time.Location) []byte {
	return appendSized(dst, func(dst []byte) []byte {
		dst = order.AppendUint64(dst, uint64(b.Len))
		for _, v := range b.Columns {
			dst = appendSized(dst, func(dst []byte) []byte { return appendValues(dst, v, zone) })
			dst = order.AppendUint64(dst, uint64(len(v.Nulls)))
			dst = slices.Grow(dst, len(v.Nulls))[:len(dst)+len(v.Nulls)]
			putBools(dst[len(dst)-len(v.Nulls):], v.Nulls)
		}
		return dst
	})
}

func appendSized(dst []byte, appendContent func([]byte) []byte) []byte {
	start := len(dst)
	dst = appendContent(order.AppendUint64(dst, 0))
	order.PutUint64(dst[start:], uint64(len(dst)-start-numberSize))
	return dst
}

func cutSized(data []byte) (content, rest []byte) {
	size := order.Uint64(data)
	return data[numberSize:][:size], data[numberSize:][size:]
}

// parse makes b the block whose bytes after its size are data.
func (b *block) parse(data []byte) {
	b.rows = int(order.Uint64(data))
	b.rowBytes = len(data)/max(b.rows, 1) + 1
	b.values, b.nulls = b.values[:0], b.nulls[:0]
	for data = data[numberSize:]; len(data) > 0; {
		var values, nulls []byte
		values, data = cutSized(data)
		nulls, data = cutSized(data)
		b.values, b.nulls = append(b.values, values), append(b.nulls, nulls)
	}
}

// moveTo moves the block's next n rows to the end of the page.
func (b *block) moveTo(page *Page, n int) {
	for i := range page.Columns {
		column := &page.Columns[i]
		size := len(b.values[i])
		if n < b.rows {
			size = column.Encoding.Size(b.values[i], n)
		}
		column.Values, b.values[i] = append(column.Values, b.values[i][:size]...), b.values[i][size:]
		if len(b.nulls[i]) == 0 {
			continue
		}
		for row, null := range b.nulls[i][:n] {
			if null != 0 {
				column.setNull(page.Len + row)
			}
		}
		b.nulls[i] = b.nulls[i][n:]
	}
	b.rows -= n
	page.Len += n
}
