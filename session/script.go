package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/settings"
)

// RunScript runs statements in a session of their own, up to the first that fails, and drops their results.
func (m *Manager) RunScript(ctx context.Context, user, script string) (err error) {
	d := m.runtime.NewDriver(user)
	defer func() { err = errors.Join(err, d.Close()) }()
	for i, text := range syntax.Split(strings.TrimPrefix(script, "\ufeff")) {
		if err := runDirectly(ctx, d, text, func(*driver.Execution, *batch.Batch) {}); err != nil {
			return fmt.Errorf("statement %d (%.60s): %w", i+1, strings.Join(strings.Fields(text), " "), err)
		}
	}
	return nil
}

// A Table is a small result as text. NULL is empty.
type Table struct {
	Columns []string
	Rows    [][]string
}

// Ask runs one statement for a user, with that user's privileges, outside any session and the history.
func (m *Manager) Ask(ctx context.Context, user, text string) (table Table, err error) {
	d := m.runtime.NewDriver(user)
	_ = d.Set(settings.LockQueriesOnly.Name, "true") // If the operator forbids that, a locked table makes it wait.
	err = runDirectly(ctx, d, text, func(x *driver.Execution, b *batch.Batch) {
		for _, column := range x.Columns()[len(table.Columns):] {
			table.Columns = append(table.Columns, column.Name)
		}
		for row := range b.Len {
			cells := make([]string, len(b.Columns))
			for i, column := range b.Columns {
				if !column.IsNull(row) {
					cells[i] = string(convert.AppendText(nil, column, row, x.Zone()))
				}
			}
			table.Rows = append(table.Rows, cells)
		}
	})
	return table, errors.Join(err, d.Close())
}

func runDirectly(ctx context.Context, d *driver.Driver, text string, visit func(*driver.Execution, *batch.Batch)) error {
	x, err := d.Compile(ctx, text, driver.Options{})
	if err != nil {
		return err
	}
	defer x.Close()
	rows, err := x.Run(ctx)
	if err != nil || rows == nil {
		return err
	}
	for {
		b, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return rows.Close()
		} else if err != nil {
			return errors.Join(err, rows.Close())
		}
		visit(x, b)
	}
}
