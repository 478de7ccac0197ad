package native

import (
	"errors"
	"io"
	"strconv"
	"sync"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A Table is rows that Go supplies. DuckDB reads its splits in order on one thread when the order of the rows can
// be seen in the result, and otherwise on up to Threads at once.
type Table struct {
	Columns []types.T
	Rows    int64 // an estimate, for the order of joins
	Threads int
	// Splits returns the splits of one of the table's Pieces, such as its files.
	Pieces int
	Splits func(piece int) ([]format.Split, error)
}

const tableFunction = "go_table"

// AddTable returns the FROM item that reads the table. A table without columns gets one, which means nothing.
func (p *Program) AddTable(t Table) string {
	return tableFunction + "(" + p.add(&boundTable{Table: t, program: p}) + ")"
}

func registerTableFunction(conn duck.Connection) error {
	function := duck.CreateTableFunction()
	defer duck.DestroyTableFunction(&function)
	handle := logicalType(types.BigInt)
	defer duck.DestroyLogicalType(&handle)

	duck.TableFunctionSetName(function, tableFunction)
	duck.TableFunctionAddParameter(function, handle)
	duck.TableFunctionSetBind(function, onBindTable)
	duck.TableFunctionSetInit(function, onStartTable)
	duck.TableFunctionSetLocalInit(function, onStartThread)
	duck.TableFunctionSetFunction(function, onReadTable)
	if duck.RegisterTableFunction(conn, function) != duck.StateSuccess {
		return errors.New("DuckDB refused the function " + tableFunction)
	}
	return nil
}

type boundTable struct {
	Table
	program *Program
}

func bindTable(info duck.BindInfo) error {
	handle := duck.BindGetParameter(info, 0)
	defer duck.DestroyValue(&handle)
	table, ok := lookUp[*boundTable](duck.GetInt64(handle))
	if !ok {
		return errors.New("the table's statement has ended")
	}
	columns := table.Columns
	if len(columns) == 0 {
		columns = []types.T{types.Boolean}
	}
	for i, t := range columns {
		column := logicalType(t)
		duck.BindAddResultColumn(info, "f"+strconv.Itoa(i), column)
		duck.DestroyLogicalType(&column)
	}
	duck.BindSetCardinality(info, duck.IdxT(table.Rows), false)
	duck.BindSetBindData(info, box(table), onFreeBox)
	return nil
}

// A tableCursor hands out the splits of one reading of a table.
type tableCursor struct {
	*boundTable
	mu      sync.Mutex
	piece   int
	pending []format.Split
}

// next returns nil after the last split.
func (c *tableCursor) next() (format.Split, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.pending) == 0 {
		if c.piece == c.Pieces {
			return nil, nil
		}
		err := c.program.ctx.Err()
		if err == nil {
			c.pending, err = c.Splits(c.piece)
		}
		if err != nil {
			return nil, err
		}
		c.piece++
	}
	split := c.pending[0]
	c.pending = c.pending[1:]
	return split, nil
}

// A tableThread is the split that one of DuckDB's threads is reading.
type tableThread struct {
	reader batch.Reader
	writer vectorWriter
}

// read fills the chunk with the next batch. An empty chunk tells DuckDB that this thread is done.
func (t *tableThread) read(cursor *tableCursor, out duck.DataChunk) error {
	rows, err := t.nextBatch(cursor)
	if rows == nil {
		return err
	}
	if rows.Len > batch.MaxRows {
		return errors.New("internal error: a reader gave an oversized batch")
	}
	for i := range cursor.Columns {
		t.writer.write(duck.DataChunkGetVector(out, duck.IdxT(i)), rows.Columns[i], rows.Len)
	}
	if len(cursor.Columns) == 0 {
		clear(cells[bool](duck.DataChunkGetVector(out, 0), rows.Len))
	}
	duck.DataChunkSetSize(out, duck.IdxT(rows.Len))
	return nil
}

// nextBatch returns nil after the last batch.
func (t *tableThread) nextBatch(cursor *tableCursor) (*batch.Batch, error) {
	for cursor.program.ctx.Err() == nil {
		if t.reader == nil {
			split, err := cursor.next()
			if split == nil {
				return nil, err
			}
			reader, err := split()
			if err != nil {
				return nil, err
			}
			t.reader = reader
		}
		rows, err := t.reader.Next()
		if err == nil && rows.Len > 0 {
			return rows, nil
		}
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a damaged file.
			err = t.closeReader()
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, cursor.program.ctx.Err()
}

func (t *tableThread) closeReader() error {
	reader := t.reader
	if reader == nil {
		return nil
	}
	t.reader = nil
	return reader.Close()
}
