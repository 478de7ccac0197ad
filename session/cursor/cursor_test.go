package cursor

import (
	"context"
	"errors"
	"flag"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

var fields = []types.Field{{Name: "n", Type: types.BigInt}, {Name: "s", Type: types.String}}

// numbers gives the rows (n, n padded with dots), with a NULL string for every seventh n.
type numbers struct {
	next                      atomic.Int64
	count, batchRows, padding int
	failure                   error
}

func (r *numbers) text(n int64) string {
	return strconv.FormatInt(n, 10) + strings.Repeat(".", r.padding)
}

func (r *numbers) Next() (*batch.Batch, error) {
	b := batch.New(fields, min(r.batchRows, r.count-int(r.next.Load())))
	if b.Len == 0 && r.failure != nil {
		return nil, r.failure
	} else if b.Len == 0 {
		return nil, io.EOF
	}
	for row := range b.Len {
		n := r.next.Add(1) - 1
		b.Columns[0].Ints[row], b.Columns[1].Strings[row] = n, r.text(n)
		if n%7 == 0 {
			b.Columns[1].SetNull(row)
		}
	}
	return b, nil
}

func (r *numbers) Close() error { return nil }

type tester interface {
	Fatalf(string, ...any)
	Cleanup(func())
}

// start fills a cursor from the rows, and returns once it can be fetched from.
func start(t tester, rows *numbers, dir string, spoolBytes int64, hurry <-chan struct{}) *Cursor {
	ctx, cancel := context.WithCancel(context.Background())
	c, ready, stopped := New(fields, dir, spoolBytes), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		c.End(c.Fill(ctx, rows, time.UTC, hurry, func() { close(ready) }))
	}()
	t.Cleanup(func() { cancel(); <-stopped; c.Close() })
	select {
	case <-ready:
	case <-stopped:
	}
	return c
}

// fetch checks that the next page continues from row number first, and returns its length.
func fetch(t tester, c *Cursor, rows *numbers, first int, rewind bool, maxRows int) (int, error) {
	var page Page
	if err := c.Fetch(context.Background(), &page, rewind, maxRows); err != nil {
		return 0, err
	}
	texts := page.Columns[1].Values
	for row := range page.Len {
		n, size := int64(order.Uint64(page.Columns[0].Values[8*row:])), Text.Size(texts, 1)
		want, null := rows.text(n), n%7 == 0
		if null {
			want = ""
		}
		if n != int64(first+row) || page.Columns[1].IsNull(row) != null || string(texts[lengthSize:size]) != want {
			t.Fatalf("row %d is %d, %.20q, NULL %t", first+row, n, texts[lengthSize:size], page.Columns[1].IsNull(row))
		}
		texts = texts[size:]
	}
	if page.First != int64(first) || len(texts) > 0 || len(page.Columns[1].Nulls) > (page.Len+7)/8 {
		t.Fatalf("the page at %d says that it is at %d, or has more than its rows", first, page.First)
	}
	return page.Len, nil
}

func fetchAll(t tester, c *Cursor, rows *numbers) (total int, err error) {
	for n := 1; n > 0; total += n {
		if n, err = fetch(t, c, rows, total, false, 10000); err != nil {
			break
		}
	}
	return total, err
}

func TestAnyPagingGivesTheRowsInOrder(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		rows := &numbers{
			count:     rapid.IntRange(0, 3000).Draw(t, "count"),
			batchRows: rapid.IntRange(1, batch.MaxRows).Draw(t, "batchRows"),
			padding:   rapid.SampledFrom([]int{0, 500}).Draw(t, "padding"),
		}
		c, position := start(t, rows, dir, 1<<30, nil), 0
		for range 8 {
			maxRows, rewind := rapid.IntRange(1, 2500).Draw(t, "maxRows"), rapid.IntRange(0, 4).Draw(t, "rewind") == 4
			if rewind {
				position = 0
			}
			n, err := fetch(t, c, rows, position, rewind, maxRows)
			if err != nil || n != min(maxRows, rows.count-position) {
				t.Fatalf("got %d rows at %d: %v", n, position, err)
			}
			position += n
		}
	})
}

func TestReadAheadIsBoundedUntilSomeoneWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows, hurry := &numbers{count: 5000, batchRows: 100, padding: 10000}, make(chan struct{})
		c := start(t, rows, t.TempDir(), 1<<30, hurry)
		synctest.Wait()
		if read := rows.next.Load(); read == int64(rows.count) {
			t.Fatalf("read all %d rows for a client that asked for none", read)
		}
		close(hurry)
		synctest.Wait()
		if read := rows.next.Load(); read != int64(rows.count) {
			t.Fatalf("drained only %d rows", read)
		}
		if n, err := fetch(t, c, rows, 0, false, 10000); err != nil || n == 0 || n*rows.padding > 2*pageBytes {
			t.Fatalf("a page of wide rows has %d: %v", n, err)
		}
	})
}

func TestAResultOverTheSpoolStreamsButDoesNotRewind(t *testing.T) {
	rows := &numbers{count: 20000, batchRows: 100, padding: 100}
	c := start(t, rows, t.TempDir(), 50001, nil)
	if total, err := fetchAll(t, c, rows); err != nil || total != rows.count {
		t.Fatalf("got %d rows: %v", total, err)
	}
	if _, err := fetch(t, c, rows, 0, true, 1); err == nil {
		t.Fatal("rewound to rows that were overwritten")
	}
}

func TestDrainingPastTheSpoolFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows, hurry := &numbers{count: 20000, batchRows: 100, padding: 100}, make(chan struct{})
		close(hurry)
		c := start(t, rows, t.TempDir(), 50001, hurry)
		synctest.Wait()
		if _, err := fetchAll(t, c, rows); err == nil || !strings.Contains(err.Error(), "spool's limit") {
			t.Fatalf("got %v", err)
		}
	})
}

func TestALateErrorFollowsTheRowsBeforeIt(t *testing.T) {
	rows := &numbers{count: 15000, batchRows: 1000, padding: 100, failure: errors.New("late")}
	total, err := fetchAll(t, start(t, rows, t.TempDir(), 1<<30, nil), rows)
	if total != rows.count || !errors.Is(err, rows.failure) {
		t.Fatalf("got %d rows, then %v", total, err)
	}
}

// TestMain fixes the seed of the property tests. -rapid.seed=0 draws a new one.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
