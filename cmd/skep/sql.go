package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/skepdb/skep/shell"
)

func init() {
	commands["sql"] = command{summary: "Run statements: typed, from -e or -f, or from standard input", run: runSQL, interactive: true}
}

// A script is statements on the command line, or the path of a file of them.
type script struct{ text, path string }

type sqlFlags struct {
	sessionFlags
	shell   shell.Shell
	setUp   []script
	scripts []script
}

func (f *sqlFlags) parse(args []string) error {
	flags := newFlags("sql", "[flags]")
	f.register(flags)
	f.registerServer(flags)
	flags.Func("e", "the `STATEMENTS` to run; repeatable", func(text string) error { f.scripts = append(f.scripts, script{text: text}); return nil })
	flags.Func("f", "a `FILE` of statements to run; repeatable", appendFile(&f.scripts))
	flags.Func("i", "a `FILE` of statements to run first; repeatable", appendFile(&f.setUp))
	s := &f.shell
	flags.StringVar(&s.Format, "outputformat", "table", "the `FORMAT` of results: "+shell.Formats())
	flags.BoolVar(&s.Header, "showHeader", true, "print the columns' names")
	flags.BoolVar(&s.NullEmpty, "nullemptystring", false, "print NULL as nothing")
	flags.StringVar(&s.Delimiter, "delimiterForDSV", "|", "the `TEXT` between the values of the dsv format")
	flags.BoolVar(&s.Silent, "silent", false, "print no row counts, times or progress")
	flags.BoolVar(&s.Silent, "S", false, "the same as --silent")
	flags.BoolVar(&s.Verbose, "verbose", false, "print each statement's log")
	flags.BoolVar(&s.Force, "force", false, "go on after a statement fails; the exit status is still 1")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if err := s.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

func appendFile(scripts *[]script) func(string) error {
	return func(path string) error {
		if path == "" {
			return errors.New("the path is empty")
		}
		*scripts = append(*scripts, script{path: path})
		return nil
	}
}

func runSQL(ctx context.Context, args []string) (err error) {
	var f sqlFlags
	if err := f.parse(args); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // A reader that leaves, as head does, is then an error, and we clean up.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	s := &f.shell
	s.Out, s.Err, s.Progress = os.Stdout, os.Stderr, isTerminal(os.Stderr)
	var release func() error
	if s.Session, release, err = f.open(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()

	interactive := len(f.scripts) == 0 && isTerminal(os.Stdin) && isTerminal(os.Stdout)
	if len(f.scripts) == 0 && !interactive {
		f.scripts = []script{{path: "-"}}
	}
	if err := runScripts(ctx, s, append(f.setUp, f.scripts...)); err != nil || !interactive {
		return err
	}
	if !s.Silent {
		fmt.Fprintf(os.Stderr, "Skep %s on %s. End a statement with ; and leave with Ctrl-D. !help says more.\n", version(), f.place)
	}
	return s.Interact(ctx, historyFile())
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// historyFile is empty for a user without a home.
func historyFile() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".skep_history")
}

func runScripts(ctx context.Context, s *shell.Shell, scripts []script) (outcome error) {
	ctx, stop := shell.Interruptible(ctx)
	defer stop()
	for _, script := range scripts {
		err := script.run(ctx, s)
		failed := errors.Is(err, shell.ErrFailed)
		if failed {
			outcome = errSilent
		}
		if errors.Is(err, shell.ErrQuit) || failed && (!s.Force || ctx.Err() != nil) {
			break
		} else if err != nil && !failed {
			return err
		}
	}
	return outcome
}

func (c script) run(ctx context.Context, s *shell.Shell) error {
	switch c.path {
	case "":
		return s.Run(ctx, "", strings.NewReader(c.text))
	case "-":
		// A read of standard input cannot be canceled, but one of a pipe can.
		input, feed := io.Pipe()
		defer context.AfterFunc(ctx, func() { feed.CloseWithError(context.Cause(ctx)) })()
		go func() {
			_, err := io.Copy(feed, os.Stdin)
			feed.CloseWithError(err)
		}()
		return s.Run(ctx, "<stdin>", input)
	}
	return s.RunFile(ctx, c.path)
}
