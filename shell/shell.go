// Package shell is `skep sql` and `skep check`: it reads scripts and typed statements, and prints their answers.
package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/skepdb/skep/batch"
)

var (
	// ErrFailed is the error of a script whose failures have been printed.
	ErrFailed = errors.New("a statement failed")
	// ErrQuit is the error of a script that asked the shell to end, or whose reader has gone.
	ErrQuit = errors.New("quit")
)

// A Shell runs statements in a session.
type Shell struct {
	Session Session
	Layout
	// Out takes result sets, and Err all else.
	Out, Err io.Writer

	Force    bool // go on after a failure
	Silent   bool // print no counts and times
	Verbose  bool // print the operation log
	Progress bool // draw a bar on Err, which is a terminal

	depth  int    // of scripts that run scripts
	prompt string // empty when the current database is not known
}

// RunFile runs the script in a file.
func (s *Shell) RunFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.Run(ctx, path, file)
}

// Run runs a script up to its first failure or, with Force, to its end. Its name, unless empty, is shown in errors.
func (s *Shell) Run(ctx context.Context, name string, script io.Reader) error {
	var outcome error
	for st, err := range statements(name, script) {
		if err != nil {
			return err
		}
		switch err = s.execute(ctx, st.text); {
		case err == nil:
			continue
		case errors.Is(err, ErrQuit), errors.Is(err, syscall.EPIPE):
			return errors.Join(outcome, err, ErrQuit)
		case !errors.Is(err, ErrFailed):
			fmt.Fprint(s.Err, st.describe(err))
		}
		if outcome = ErrFailed; !s.Force || ctx.Err() != nil {
			break
		}
	}
	return outcome
}

func (s *Shell) execute(ctx context.Context, text string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	words := strings.Fields(text)
	if command, ok := commands[strings.ToLower(words[0])]; ok {
		return command(ctx, s, strings.TrimSpace(text[len(words[0]):]))
	} else if strings.HasPrefix(text, "!") {
		return fmt.Errorf("%s is not a command: !help lists them", words[0])
	}
	if strings.EqualFold(words[0], "use") {
		s.prompt = ""
	}
	return s.query(ctx, text)
}

// query sends a statement to the session, and prints its answer.
func (s *Shell) query(ctx context.Context, text string) error {
	status := &statusLine{out: s.Err, start: time.Now()}
	out := &bytes.Buffer{}
	flush := func() error {
		if out.Len() > 0 {
			status.end()
		}
		_, err := out.WriteTo(s.Out)
		return err
	}
	var result format
	var rows int64
	to := listener{begin: func(columns []column, zone *time.Location) func(*batch.Batch) error {
		result = formats[s.Format](&page{Layout: s.Layout, out: out, columns: columns, zone: zone})
		return func(b *batch.Batch) error {
			for row := range b.Len {
				result.row(b, row)
			}
			rows += int64(b.Len)
			return flush()
		}
	}}
	if s.Progress && !s.Silent {
		to.progress = status.draw
	}
	if s.Verbose {
		to.log = status.print
	}
	modified, err := s.Session.run(ctx, text, to)
	status.end()
	if result != nil && (err == nil || rows > 0) {
		result.end()
		err = cmp.Or(err, flush())
	}
	if err == nil && !s.Silent {
		fmt.Fprintf(s.Err, "%s (%.3f seconds)\n", summary(result != nil, rows+modified), time.Since(status.start).Seconds())
	}
	return err
}

func summary(selected bool, rows int64) string {
	count := fmt.Sprint(rows, " rows")
	if rows == 1 {
		count = "1 row"
	}
	switch {
	case selected:
		return count + " selected"
	case rows > 0:
		return count + " affected"
	}
	return "OK"
}

// ask returns the first column of a statement's rows.
func (s *Shell) ask(ctx context.Context, text string) (values []string, err error) {
	_, err = s.Session.run(ctx, text, listener{begin: func(_ []column, zone *time.Location) func(*batch.Batch) error {
		p := page{zone: zone}
		return func(b *batch.Batch) error {
			for row := range b.Len {
				values = append(values, strings.TrimSpace(string(p.text(b.Columns[0], row))))
			}
			return nil
		}
	}})
	return values, err
}
