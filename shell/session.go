package shell

import (
	"context"
	"errors"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/types"
)

// A Session runs statements, in this process or on a server.
type Session interface {
	// run returns how many rows the statement modified. Ending ctx cancels it.
	run(ctx context.Context, statement string, to listener) (int64, error)
}

// A listener hears of one statement. progress and log may be nil, and may be called beside the others.
type listener struct {
	progress func(share float64)
	log      func(line string)
	// begin starts a result set, and returns what takes its batches.
	begin func(columns []column, zone *time.Location) func(*batch.Batch) error
}

// A column is as much as the output formats need to know of a type.
type column struct {
	name   string
	number bool
	nested bool // its text is Hive's JSON
}

const progressInterval = 100 * time.Millisecond

type local struct{ driver *driver.Driver }

// Local returns a session that runs statements in this process.
func Local(d *driver.Driver) Session { return local{d} }

func (s local) run(ctx context.Context, statement string, to listener) (int64, error) {
	x, err := s.driver.Compile(ctx, statement, driver.Options{Log: to.log})
	if err != nil {
		return 0, err
	}
	defer x.Close()
	if to.progress != nil {
		defer every(progressInterval, func() { to.progress(x.Progress()) })()
	}
	rows, err := x.Run(ctx)
	if err != nil || rows == nil {
		return x.RowsModified(), err
	}
	var columns []column
	for _, c := range x.Columns() {
		columns = append(columns, column{name: c.Name, number: c.Type.IsNumeric(), nested: c.Type.Kind >= types.KindArray})
	}
	return 0, task.Drain(rows, to.begin(columns, x.Zone()))
}

// every calls f at intervals until stop returns.
func every(interval time.Duration, f func()) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				f()
			case <-stopped:
				return
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

type remote struct{ session *client.Session }

// Remote returns a session that runs statements on a server.
func Remote(s *client.Session) Session { return remote{s} }

func (s remote) run(ctx context.Context, statement string, to listener) (_ int64, err error) {
	op, err := s.session.Execute(ctx, statement)
	if err != nil {
		return 0, err
	}
	defer func() {
		if closing := op.Close(); err == nil {
			err = closing
		}
	}()
	status, err := await(op, to)
	if err != nil {
		return 0, err
	}
	descriptions, err := op.Columns()
	if err != nil || descriptions == nil {
		return status.RowsModified, err
	}
	return 0, fetchAll(op, len(descriptions), to.begin(remoteColumns(descriptions), time.UTC))
}

func await(op *client.Operation, to listener) (client.Status, error) {
	for {
		asked := time.Now()
		status, err := op.Poll()
		if to.log != nil {
			lines, _ := op.Log() // A server may keep no logs.
			for _, line := range lines {
				to.log(line)
			}
		}
		if err != nil || status.Finished {
			return status, err
		}
		if to.progress != nil {
			to.progress(status.Progress)
		}
		time.Sleep(20*time.Millisecond - time.Since(asked)) // for a server that answers a poll at once
	}
}

func fetchAll(op *client.Operation, width int, use func(*batch.Batch) error) error {
	for {
		columns, err := op.Fetch()
		if err != nil {
			return err
		}
		b, err := client.Batch(columns)
		if err != nil || b.Len == 0 {
			return err
		}
		if len(b.Columns) != width {
			return errors.New("the server sent rows that do not fit the result's columns")
		}
		if err := use(b); err != nil {
			return err
		}
	}
}

func remoteColumns(descriptions []*hs2.TColumnDesc) []column {
	columns := make([]column, len(descriptions))
	for i, d := range descriptions {
		columns[i].name = d.ColumnName
		if entries := d.TypeDesc.Types; len(entries) > 0 && entries[0].PrimitiveEntry != nil {
			id := entries[0].PrimitiveEntry.Type
			columns[i].number = id >= hs2.TTypeId_TINYINT_TYPE && id <= hs2.TTypeId_DOUBLE_TYPE || id == hs2.TTypeId_DECIMAL_TYPE
			columns[i].nested = id >= hs2.TTypeId_ARRAY_TYPE && id <= hs2.TTypeId_UNION_TYPE
		}
	}
	return columns
}
