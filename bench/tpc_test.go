package main

import (
	"errors"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/task"
)

// A driverClient is Skep in this process.
type driverClient struct {
	t       *testing.T
	runtime *driver.Runtime
	session *driver.Driver
}

func (c driverClient) query(sql string) (rows [][]string, err error) {
	x, err := c.session.Compile(c.t.Context(), sql, driver.Options{})
	if err != nil {
		return nil, err
	}
	defer x.Close()
	result, err := x.Run(c.t.Context())
	if err != nil || result == nil {
		return nil, err
	}
	err = task.Drain(result, func(b *batch.Batch) error {
		for row := range b.Len {
			cells := slices.Repeat([]string{null}, len(b.Columns))
			for i, column := range b.Columns {
				if !column.IsNull(row) {
					cells[i] = string(convert.AppendText(nil, column, row, time.UTC))
				}
			}
			rows = append(rows, cells)
		}
		return nil
	})
	return rows, err
}

func (c driverClient) close() { must(c.t, errors.Join(c.session.Close(), c.runtime.Close())) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTPCAnswersAreDuckDBs(t *testing.T) {
	for _, c := range []struct {
		tpc
		formats []string
		queries int
	}{{tpcH, []string{parquet, textFile}, 22}, {tpcDS, []string{parquet}, 99}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l, err := openLab(t.Context(), options{cache: t.TempDir(), scale: 0.02, runs: 1, patience: time.Hour, only: regexp.MustCompile("")})
			must(t, err)
			runtime, err := driver.Open(t.Context(), driver.Config{Config: catalog.Config{DataDir: t.TempDir(), AllowPaths: []string{l.cache}}})
			must(t, err)
			ours, theirs := &peer{lab: l, name: skep, client: driverClient{t, runtime, runtime.NewDriver("test")}}, &peer{lab: l, name: duckDB}
			defer ours.stop()
			must(t, theirs.ready())
			defer theirs.stop()
			for _, format := range c.formats {
				must(t, errors.Join(c.overFiles(format)(ours, smallSize), c.overFiles(format)(theirs, smallSize)))
			}
			l.report.check()
			for _, note := range l.report.notes {
				t.Error(note)
			}
			for _, line := range l.report.rows {
				if _, _, finished := line.sums(duckDB); finished != c.queries {
					t.Errorf("%s: %d queries ran on both, want %d", line.title, finished, c.queries)
				}
			}
		})
	}
}

func TestAnswersMayDifferOnlyByRounding(t *testing.T) {
	want := [][]string{{"a", "0.3333333333"}, {null, "100.50"}}
	for _, c := range []struct {
		got  [][]string
		same bool
	}{
		{[][]string{{"a", "0.333333"}, {null, "100.5"}}, true},
		{[][]string{{"a", "0.3333"}, {null, "100.5"}}, false},
		{[][]string{want[1], want[0]}, false},
		{[][]string{want[0], {"", "100.5"}}, false},
		{want[:1], false},
	} {
		if text := difference(c.got, want, 0); (text == "") != c.same {
			t.Errorf("%v: %q", c.got, text)
		}
	}
}
