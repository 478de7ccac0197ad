package duckdb

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

func openEngine(t *testing.T, config Config) *Engine {
	t.Helper()
	e, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e
}

var lastColumn plan.ColumnID

func column(t types.T) *plan.Column {
	lastColumn++
	return &plan.Column{ID: lastColumn, Type: t}
}

// null stands for NULL among the values of ints.
const null = -999

func ints(values ...int64) *batch.Vector {
	v := batch.NewVector(types.Int, len(values))
	for row, value := range values {
		if v.Ints[row] = value; value == null {
			v.SetNull(row)
		}
	}
	return v
}

func values(columns ...*batch.Vector) *plan.Values {
	n := &plan.Values{Rows: &batch.Batch{Len: columns[0].Len, Columns: columns}}
	for _, v := range columns {
		n.Output = append(n.Output, column(v.Type))
	}
	return n
}

func number(n int64) plan.Expr { return &plan.Literal{Value: ints(n)} }

func call(result types.T, sql string, args ...plan.Expr) *plan.Call {
	return &plan.Call{Name: sql, Args: args, Binding: function.Binding{Result: result, DuckDB: sql}}
}

func kernelCall(result types.T, kernel function.Kernel, args ...plan.Expr) *plan.Call {
	return &plan.Call{Name: "kernel", Args: args, Binding: function.Binding{Result: result, Kernel: kernel}}
}

func aggregateCall(result types.T, name string, args ...plan.Expr) plan.AggregateCall {
	c := call(result, "", args...)
	c.Parts = []function.Part{{Func: name, Args: "$*", Type: result}}
	return plan.AggregateCall{Column: column(result), Call: c}
}

func assign(exprs ...plan.Expr) (assignments []plan.Assignment) {
	for _, e := range exprs {
		assignments = append(assignments, plan.Assignment{Column: column(e.ResultType()), Expr: e})
	}
	return assignments
}

func project(input plan.Node, exprs ...plan.Expr) *plan.Project {
	return &plan.Project{Input: input, Assignments: assign(exprs...)}
}

// sorted orders the rows by all their columns.
func sorted(input plan.Node) *plan.Sort {
	n := &plan.Sort{Input: input}
	for _, c := range input.Columns() {
		n.Keys = append(n.Keys, plan.SortKey{Expr: c})
	}
	return n
}

func show(b *batch.Batch) (rows []string) {
	for row := range b.Len {
		cells := make([]string, len(b.Columns))
		for i, v := range b.Columns {
			switch {
			case v.IsNull(row):
				cells[i] = "NULL"
			case v.Type.IsPrimitive():
				cells[i] = string(convert.AppendText(nil, v, row, time.UTC))
			default:
				cells[i] = string(convert.AppendJSON(nil, v, row, time.UTC))
			}
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return rows
}

func collect(t *testing.T, e *Engine, root plan.Node) ([]string, error) {
	t.Helper()
	result, err := e.Run(t.Context(), root)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	var rows []string
	for {
		b, err := result.Next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, show(b)...)
	}
}

// expect compares the plan's rows with want, which has spaces between rows and commas between values.
func expect(t *testing.T, e *Engine, root plan.Node, want string) {
	t.Helper()
	rows, err := collect(t, e, root)
	if got := strings.Join(rows, " "); err != nil || got != want {
		sql, _ := e.SQL(root)
		t.Errorf("got %.300q, %v\nwant %.300q\n%.2000s", got, err, want, sql)
	}
}
