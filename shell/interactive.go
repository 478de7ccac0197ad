package shell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"

	"github.com/reeflective/readline"
	"golang.org/x/term"
)

// bareWord matches the commands that a newcomer types without a semicolon.
var bareWord = regexp.MustCompile(`(?i)^\s*(quit|exit|help)\s*$`)

// Interact reads statements from the terminal until the user leaves. They are kept in the history file, if one is named.
func (s *Shell) Interact(ctx context.Context, history string) error {
	editor := readline.NewShell()
	if history != "" {
		editor.History.AddFromFile("history", history)
	}
	// Tabs and line ends that are pasted are text, and bytes above 127 are parts of characters.
	for option, value := range map[string]bool{
		"enable-bracketed-paste": true, "completion-ignore-case": true, "convert-meta": false, "input-meta": true, "output-meta": true,
	} {
		if err := editor.Config.Set(option, value); err != nil {
			return err
		}
	}
	var names *completer
	editor.Prompt.Primary(func() string { return s.prompt })
	editor.AcceptMultiline = func(line []rune) bool { return isComplete(string(line)+"\n") || bareWord.MatchString(string(line)) }
	editor.Completer = func(line []rune, cursor int) readline.Completions {
		prefix, words := names.complete(ctx, string(line), len(string(line[:cursor])))
		completions := readline.CompleteValues(words...)
		completions.PREFIX = prefix
		return completions
	}
	for ctx.Err() == nil {
		if s.prompt == "" {
			database, _ := s.ask(ctx, "SELECT current_database()") // The user's next statement will show what is wrong.
			s.prompt = printable(strings.Join(database, "")) + "> "
		}
		names = &completer{shell: s, known: map[string][]string{}}
		switch text, err := readTyped(ctx, editor); {
		case errors.Is(err, readline.ErrInterrupt):
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case errors.Is(s.runTyped(ctx, text), ErrQuit):
			return nil
		}
	}
	return nil
}

// readTyped is the editor's Readline, except that the end of ctx is the end of the input.
func readTyped(ctx context.Context, editor *readline.Shell) (string, error) {
	terminal := int(os.Stdin.Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = editor.Readline()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", cmp.Or(term.Restore(terminal, before), io.EOF)
	}
}

func (s *Shell) runTyped(ctx context.Context, text string) error {
	ctx, stop := Interruptible(ctx)
	defer stop()
	return s.Run(ctx, "", strings.NewReader(text))
}

// Interruptible returns a context that Ctrl-C ends. A second Ctrl-C ends the process.
func Interruptible(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		defer signal.Stop(interrupts)
		select {
		case <-interrupts:
			cancel(errors.New("Cancelled"))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
