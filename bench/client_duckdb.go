package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/types"
)

// A duckClient is bare DuckDB with its default settings, in this process. One goroutine uses it, so all its
// statements get the same connection.
type duckClient struct {
	ctx context.Context
	db  *native.Database
	// schema is set again after a failure, which ends the connection.
	schema string
}

func openDuckDB(ctx context.Context, scratch string) (client, error) {
	options := map[string]string{"temp_directory": filepath.Join(scratch, "spill"), "autoinstall_known_extensions": "false"}
	db, err := native.Open(options, "", "")
	if err != nil {
		return nil, err
	}
	return &duckClient{ctx: ctx, db: db, schema: "USE main"}, nil
}

func (c *duckClient) query(sql string) (rows [][]string, err error) {
	switch keyword := strings.ToUpper(strings.Fields(sql)[0]); {
	case keyword == "SELECT" || keyword == "WITH" || keyword[0] == '(':
		rows, err = c.rows(sql)
	case keyword == "USE":
		c.schema = sql
		fallthrough
	default:
		err = c.db.Exec(c.ctx, sql, native.NewProgram())
	}
	if err != nil {
		_ = c.db.Exec(c.ctx, c.schema, native.NewProgram()) // The first error is the one to report.
	}
	return rows, err
}

func (c *duckClient) rows(sql string) (rows [][]string, err error) {
	sql = "SELECT list_value(*COLUMNS(*)) FROM (SELECT COLUMNS(*)::VARCHAR FROM (" + sql + "\n))"
	result, err := c.db.Query(c.ctx, sql, native.NewProgram(), []types.T{types.Array(types.String)})
	if err != nil {
		return nil, err
	}
	defer result.Close()
	for {
		b, err := result.Next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		values := b.Columns[0].Children[0]
		for _, span := range b.Columns[0].Spans {
			row := make([]string, span.Len)
			for i := range row {
				if row[i] = null; !values.IsNull(span.Start + i) {
					row[i] = strings.Clone(values.Strings[span.Start+i])
				}
			}
			rows = append(rows, row)
		}
	}
}

func (c *duckClient) close() { c.db.Close() }
