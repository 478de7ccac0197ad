package shell

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// commands are those that the shell carries out itself, by their first word.
var commands map[string]func(ctx context.Context, s *Shell, rest string) error

func init() {
	commands = map[string]func(context.Context, *Shell, string) error{
		"source": source, "!run": source, "!set": setOption, "help": help, "!help": help,
		"quit": quit, "exit": quit, "!quit": quit, "!exit": quit, "!q": quit,
		"!outputformat": func(ctx context.Context, s *Shell, name string) error { return setOption(ctx, s, "outputformat "+name) },
		"!tables":       func(ctx context.Context, s *Shell, _ string) error { return s.query(ctx, "SHOW TABLES") },
	}
}

func quit(context.Context, *Shell, string) error { return ErrQuit }

func help(_ context.Context, s *Shell, _ string) error {
	_, err := fmt.Fprint(s.Out, `A statement ends with a semicolon. Tab completes a word, and Ctrl-C cancels.
  source FILE;           run a script (also !run FILE)
  !set outputformat F    `+Formats()+`
  !set OPTION true|false showheader, nullemptystring, silent, verbose, force
  !tables                list the current database's tables
  !quit                  leave (also quit; exit; and Ctrl-D)
`)
	return err
}

const maxScriptDepth = 32

func source(ctx context.Context, s *Shell, path string) error {
	if s.depth == maxScriptDepth {
		return fmt.Errorf("scripts nest more than %d deep: does one run itself?", maxScriptDepth)
	}
	s.depth++
	defer func() { s.depth-- }()
	path = strings.Trim(path, `'"`)
	if strings.Contains(path, "${") { // Only the session knows its variables.
		const scratch = "hivevar:skep.source"
		if _, err := s.ask(ctx, "SET "+scratch+"="+path); err != nil {
			return err
		}
		shown, err := s.ask(ctx, "SET "+scratch)
		if err != nil {
			return err
		}
		path = strings.TrimPrefix(strings.Join(shown, ""), scratch+"=")
	}
	return s.RunFile(ctx, path)
}

func setOption(_ context.Context, s *Shell, rest string) error {
	words := strings.Fields(strings.ToLower(rest))
	if len(words) != 2 {
		return errors.New("!set takes an option and its value: !help lists them")
	}
	if words[0] == "outputformat" {
		err := Layout{Format: words[1]}.Validate()
		if err == nil {
			s.Format = words[1]
		}
		return err
	}
	option := map[string]*bool{
		"showheader": &s.Header, "nullemptystring": &s.NullEmpty, "silent": &s.Silent, "verbose": &s.Verbose, "force": &s.Force,
	}[words[0]]
	value, err := strconv.ParseBool(words[1])
	if option == nil || err != nil {
		return fmt.Errorf("cannot set %s to %s: !help lists the options", words[0], words[1])
	}
	*option = value
	return nil
}
