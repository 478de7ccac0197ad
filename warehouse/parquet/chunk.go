package parquet

import (
	"cmp"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/skepdb/skep/batch"
)

// A chunk reads one leaf of a row group, a whole number of rows at a time.
type chunk struct {
	column file.ColumnChunkReader
	values valueBuffer
	stored *batch.Vector // for values that must then be converted

	// The current rows have the first levels of these. Any more were read to find where those rows end.
	definitions, repetitions []int16
	levels                   int
}

func newChunk(column file.ColumnChunkReader, l *leaf) *chunk {
	return &chunk{column: column, values: newValueBuffer(column, l), stored: batch.NewVector(l.stored, 0)}
}

// advance makes the next rows the current ones.
func (c *chunk) advance(rows int) error {
	c.dropCurrent()
	if c.column.Descriptor().MaxRepetitionLevel() == 0 {
		c.levels = rows
		if n, err := c.read(rows); n < rows {
			return cmp.Or(err, errDamaged)
		}
		return nil
	}
	for started := 0; ; c.levels++ {
		if c.levels == len(c.repetitions) {
			if n, err := c.read(batch.MaxRows); n == 0 {
				return err
			}
		}
		if c.repetitions[c.levels] == 0 {
			if started++; started > rows {
				return nil
			}
		}
	}
}

func (c *chunk) dropCurrent() {
	values, defined := 0, c.column.Descriptor().MaxDefinitionLevel()
	for _, definition := range c.definitions[:c.levels] {
		if definition == defined {
			values++
		}
	}
	c.values.drop(values)
	c.definitions, c.repetitions = slices.Delete(c.definitions, 0, c.levels), slices.Delete(c.repetitions, 0, c.levels)
	c.levels = 0
}

// read appends up to n levels and their values, and returns how many. With an error that is none.
func (c *chunk) read(n int) (int, error) {
	old := len(c.definitions)
	c.definitions, c.repetitions = append(c.definitions, make([]int16, n)...), append(c.repetitions, make([]int16, n)...)
	read, err := c.values.read(c.definitions[old:], c.repetitions[old:])
	if err = cmp.Or(err, c.column.Err()); err != nil {
		return 0, err
	}
	c.definitions, c.repetitions = c.definitions[:old+read], c.repetitions[:old+read]
	return read, nil
}

// A valueBuffer holds the values of a chunk that are not NULL.
type valueBuffer interface {
	read(definitions, repetitions []int16) (levels int, err error)
	drop(n int)
	// decode puts the first values into those rows of v.
	decode(v *batch.Vector, rows []int32)
}

type typedColumn[E any] interface {
	ReadBatch(size int64, values []E, definitions, repetitions []int16) (levels int64, valueCount int, err error)
}

type typedBuffer[E any] struct {
	column  typedColumn[E]
	values  []E
	decoder func(v *batch.Vector, rows []int32, values []E)
}

func buffered[E any](column typedColumn[E], decoder func(*batch.Vector, []int32, []E)) valueBuffer {
	return &typedBuffer[E]{column: column, decoder: decoder}
}

func (b *typedBuffer[E]) read(definitions, repetitions []int16) (int, error) {
	old, n := len(b.values), len(definitions)
	b.values = append(b.values, make([]E, n)...)
	levels, count, err := b.column.ReadBatch(int64(n), b.values[old:], definitions, repetitions)
	b.values = b.values[:old+count]
	return int(levels), err
}

func (b *typedBuffer[E]) drop(n int) { b.values = slices.Delete(b.values, 0, n) }

func (b *typedBuffer[E]) decode(v *batch.Vector, rows []int32) {
	b.decoder(v, rows, b.values[:len(rows):len(b.values)])
}
