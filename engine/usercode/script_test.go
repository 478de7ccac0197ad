package usercode_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/settings"
)

// What scripts are given and how their rows are read is checked against Hive's answers in testdata/cases/usercode.

const (
	allowed = "skep.user.code.allowed=true"
	// manyRows are more than a pipe holds.
	manyRows = "(SELECT posexplode(split(space(199999), ' ')) AS (i, s)) t"
)

type session struct {
	*testing.T
	*driver.Driver
	files string
}

func start(t *testing.T, pairs ...string) session {
	t.Helper()
	s := session{T: t, files: t.TempDir()}
	var values settings.Values
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		var err error
		values, err = values.With(key, value)
		s.check(err)
	}
	runtime, err := driver.Open(t.Context(), driver.Config{Config: catalog.Config{DataDir: t.TempDir(), AllowPaths: []string{s.files}}, Settings: values})
	s.check(err)
	s.Driver = runtime.NewDriver("ann")
	t.Cleanup(func() { s.check(errors.Join(s.Close(), runtime.Close())) })
	return s
}

func (s session) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// try returns the first column of a statement's rows, with spaces between.
func (s session) try(ctx context.Context, statement string) (string, error) {
	x, err := s.Compile(ctx, statement, driver.Options{})
	if err != nil {
		return "", err
	}
	defer x.Close()
	rows, err := x.Run(ctx)
	if rows == nil {
		return "", err
	}
	var text []byte
	err = task.Drain(rows, func(b *batch.Batch) error {
		for row := range b.Len {
			text = append(convert.AppendText(text, b.Columns[0], row, time.UTC), ' ')
		}
		return nil
	})
	return strings.TrimSpace(string(text)), err
}

func (s session) gives(statement, want string) {
	s.Helper()
	if got, err := s.try(s.Context(), statement); err != nil || got != want {
		s.Errorf("%s gives %q, %v; want %q", statement, got, err, want)
	}
}

func (s session) fails(statement, want string) {
	s.Helper()
	if got, err := s.try(s.Context(), statement); err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("%s gives %q, %v; want an error with %q", statement, got, err, want)
	}
}

func (s session) add(kind, name, content string) {
	s.Helper()
	path := filepath.Join(s.files, name)
	s.check(os.WriteFile(path, []byte(content), 0o600))
	s.gives("ADD "+kind+" "+path, "")
}

func through(command string) string { return "SELECT TRANSFORM (1) USING '" + command + "' AS (a)" }

func TestCodeNeedsTheOperatorsLeave(t *testing.T) {
	s := start(t)
	for _, statement := range []string{
		through("cat"), "CREATE TEMPORARY FUNCTION f AS 'my.F'", "CREATE FUNCTION f AS 'my.F'",
		"COMPILE `class A {}` AS GROOVY NAMED A.groovy", "SELECT reflect('java.lang.System', 'lineSeparator')", "SELECT reflect2('a', 'intern')",
	} {
		s.fails(statement, "--allow-user-code")
	}
	s.fails("SET "+allowed, "skep.user.code.allowed")
	s.gives("SELECT reflect('java.lang.Math', 'max', 2, 3)", "3")
	s.gives("CREATE TEMPORARY FUNCTION f AS 'org.apache.hadoop.hive.ql.udf.UDFAscii'", "")
	s.gives("SELECT f('a')", "97")
}

func TestJavaNeedsHivesJars(t *testing.T) {
	start(t, allowed).fails("CREATE TEMPORARY FUNCTION f AS 'my.F'", settings.HiveClassPath.Name)
}

func TestRowsStreamBothWays(t *testing.T) {
	s := start(t, allowed)
	s.gives("SELECT sum(a) FROM (SELECT TRANSFORM (a) USING 'cat' AS (a int) FROM (SELECT TRANSFORM (i) USING 'cat' AS a FROM "+manyRows+") x) y", "19999900000")
	s.gives("SELECT TRANSFORM (i) USING 'yes' AS (a) FROM "+manyRows+" LIMIT 2", "y y")
	s.gives("SELECT TRANSFORM (k) USING 'uniq' AS (a) FROM (SELECT i % 3 k FROM "+manyRows+" DISTRIBUTE BY k SORT BY k DESC) x", "2 1 0")
	head := "SELECT TRANSFORM (i) USING 'head -n 1' AS (a) FROM " + manyRows
	s.fails(head, settings.PartialConsumption.Name)
	s.gives("SET "+settings.PartialConsumption.Name+"=true", "")
	s.gives(head, "0")
	s.fails("SELECT 1 FROM (SELECT 1 k) o WHERE EXISTS (SELECT TRANSFORM (i) USING 'cat' FROM "+manyRows+" WHERE i = o.k)", "correlated subquery is not supported")
	s.fails("SELECT TRANSFORM (assert_true(i < 150000)) USING 'cat' AS (a) FROM "+manyRows, "assertion failed")
}

func TestAScriptHasItsOwnEnvironmentAndFiles(t *testing.T) {
	t.Setenv("SERVER_ONLY", "seen")
	s := start(t, allowed, "skep.user.code.memory=300MB")
	s.gives("SET my.word=set", "")
	s.add("FILE", "look.sh", "echo ${SERVER_ONLY-unseen} $my_word $(ulimit -d) $(ls); touch left")
	for range 2 {
		s.gives(through("look.sh"), "unseen set 307200 look.sh")
	}
	s.add("FILE", "look.sh", "echo changed")
	s.gives(through("look.sh"), "changed")

	s.add("ARCHIVE", "a.zip", s.archive("in/word", zipWriter))
	s.add("ARCHIVE", "b.tar.gz", s.archive("in/word", tarWriter))
	s.gives(through("cat a.zip/in/word b.tar.gz/in/word"), "packed packed")
	s.add("ARCHIVE", "c.tgz", s.archive("../word", tarWriter))
	s.fails(through("cat"), "c.tgz cannot be used")
}

const packed = "packed\n"

func (s session) archive(name string, write func(out io.Writer, name string) error) string {
	var data bytes.Buffer
	s.check(write(&data, name))
	return data.String()
}

func zipWriter(out io.Writer, name string) error {
	archive := zip.NewWriter(out)
	entry, err := archive.Create(name)
	if err == nil {
		_, err = io.WriteString(entry, packed)
	}
	return errors.Join(err, archive.Close())
}

func tarWriter(out io.Writer, name string) error {
	zipped := gzip.NewWriter(out)
	archive := tar.NewWriter(zipped)
	headerErr := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(packed))})
	_, err := io.WriteString(archive, packed)
	return errors.Join(headerErr, err, archive.Close(), zipped.Close())
}

func TestAScriptThatCrashesOrHangsFailsItsStatement(t *testing.T) {
	s := start(t, allowed, "skep.user.code.timeout=1s")
	s.add("FILE", "crash.sh", "echo row; seq 100000 >&2; echo last words >&2; exit 7")
	s.fails(through("crash.sh"), "exit status 7")
	s.fails(through("crash.sh"), "100000\nlast words")
	s.add("FILE", "hang.sh", "echo stuck >&2; sleep 1000")
	s.fails(through("hang.sh"), "was silent for 1s (skep.user.code.timeout). Its standard error ends: stuck")
	s.fails(through("missing"), "not found")
	s.gives(through("cat"), "1")
}

func TestCancelEndsAllThatAScriptStarted(t *testing.T) {
	s := start(t, allowed)
	alive := filepath.Join(s.files, "alive")
	s.check(syscall.Mkfifo(alive, 0o600))
	s.add("FILE", "spawn.sh", "sleep 1000 > "+alive+" & wait")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		_, err := s.try(ctx, through("spawn.sh"))
		ended <- err
	}()
	held, err := os.Open(alive) // This waits for the script's child, and a read of it for that child's end.
	s.check(err)
	defer held.Close()
	cancel()
	_, err = io.ReadAll(held)
	s.check(err)
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the statement ended with %v", err)
	}
}
