package driver

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/settings"
)

// A tester is a session of a new warehouse. In its statements @DIR@ is a folder that they may use.
type tester struct {
	*Driver
	t         testing.TB
	data, dir string
}

// open takes settings as key=value.
func open(t testing.TB, pairs ...string) *tester {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	s := &tester{t: t, data: t.TempDir(), dir: t.TempDir()}
	var values settings.Values
	for _, pair := range pairs {
		key, value, _ := strings.Cut(strings.ReplaceAll(pair, "@DIR@", s.dir), "=")
		var err error
		values, err = values.With(key, value)
		s.check(err)
	}
	r, err := Open(t.Context(), Config{Config: catalog.Config{DataDir: s.data, AllowPaths: []string{s.dir}}, Settings: values})
	s.check(err)
	t.Cleanup(func() {
		if locks := r.catalog.Locks().List(); len(r.running) > 0 || len(locks) > 0 || r.admitted.Load() > 0 {
			t.Errorf("left behind: %d statements, %d slots and the locks %v", len(r.running), r.admitted.Load(), locks)
		}
		s.check(r.Close())
	})
	s.Driver = &Driver{runtime: r}
	return s.as("ann")
}

// as opens another session of the same warehouse.
func (s *tester) as(user string) *tester {
	other := *s
	other.Driver = s.runtime.NewDriver(user)
	s.t.Cleanup(func() { s.check(other.Close()) })
	return &other
}

func (s *tester) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *tester) compile(text string) *Execution {
	s.t.Helper()
	x, err := s.Compile(s.t.Context(), text, Options{})
	s.check(err)
	return x
}

// try returns a statement's rows, with commas between values and | between rows.
func (s *tester) try(ctx context.Context, text string) (string, error) {
	x, err := s.Compile(ctx, strings.ReplaceAll(text, "@DIR@", s.dir), Options{})
	if err != nil {
		return "", err
	}
	rows, err := finish(ctx, x)
	return strings.ReplaceAll(rows, s.dir, "@DIR@"), err
}

func finish(ctx context.Context, x *Execution) (string, error) {
	defer x.Close()
	rows, err := x.Run(ctx)
	if rows == nil {
		return "", err
	}
	var text []byte
	err = task.Drain(rows, func(b *batch.Batch) error {
		for row := range b.Len {
			for i, v := range b.Columns {
				if text = append(text, "|,"[min(i, 1)]); v.IsNull(row) {
					text = append(text, "NULL"...)
				} else {
					text = convert.AppendText(text, v, row, time.UTC)
				}
			}
		}
		return nil
	})
	return strings.TrimPrefix(string(text), "|"), err
}

// do returns the rows of the last statement.
func (s *tester) do(statements ...string) (rows string) {
	s.t.Helper()
	for _, text := range statements {
		var err error
		if rows, err = s.try(s.t.Context(), text); err != nil {
			s.t.Fatalf("%s: %v", text, err)
		}
	}
	return rows
}

func (s *tester) expect(text, want string) {
	s.t.Helper()
	if got := s.do(text); got != want {
		s.t.Errorf("%s\n got %s\nwant %s", text, got, want)
	}
}

func (s *tester) expectPart(text string, parts ...string) {
	s.t.Helper()
	got := s.do(text)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			s.t.Errorf("%s\n got %s\nwant in it: %s", text, got, part)
		}
	}
}

func (s *tester) refuse(text, cause string) {
	s.t.Helper()
	if _, err := s.try(s.t.Context(), text); err == nil || !strings.Contains(err.Error(), cause) {
		s.t.Errorf("%s\n got %v\nwant an error with: %s", text, err, cause)
	}
}

// start runs a statement beside the test. The channel gives its error.
func (s *tester) start(ctx context.Context, text string) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := s.try(ctx, text)
		done <- err
	}()
	return done
}

// await returns once a condition holds. If it never does, the test's own deadline ends it.
func await(condition func() bool) {
	for !condition() {
		runtime.Gosched()
		time.Sleep(time.Millisecond)
	}
}

func (s *tester) awaitWaitingLock() {
	await(func() bool { return strings.Contains(s.do("show locks"), "WAITING") })
}

// files lists all that lies under a folder of the warehouse, hidden files too.
func (s *tester) files(folder string) string {
	root := filepath.Join(s.data, "warehouse", folder)
	var names []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (!entry.IsDir() || entry.Name()[0] == '.') {
			names = append(names, strings.TrimPrefix(path, root+"/"))
		}
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		s.check(err)
	}
	return strings.Join(names, " ")
}

func (s *tester) expectFiles(folder, want string) {
	s.t.Helper()
	if got := s.files(folder); got != want {
		s.t.Errorf("files of %s\n got %s\nwant %s", folder, got, want)
	}
}

// numbers is a relation whose column n counts from 0 to below a bound.
func numbers(bound string) string {
	return "(select n from (select posexplode(split(space(" + bound + " - 1), ' ')) as (n, blank)) p)"
}

// endless is a query that reads the table named thousand, and does not finish.
const endless = "select sum(a.n * b.n + c.n * d.n) from thousand a, thousand b, thousand c, thousand d"

var createThousand = "create table thousand as select n from " + numbers("1000") + " t"
