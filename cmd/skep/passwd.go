package main

import (
	"bufio"
	"context"
	"errors"
	"os"

	"golang.org/x/term"

	"github.com/skepdb/skep/auth"
)

func init() {
	commands["passwd"] = command{summary: "Add a user to a password file, or change a password", run: runPasswd}
}

func runPasswd(ctx context.Context, args []string) error {
	flags := newFlags("passwd", "FILE USER")
	if err := parseArguments(flags, args); err != nil {
		return err
	}
	if flags.NArg() != 2 {
		return usageError{errors.New("passwd takes a FILE and a USER, and reads the password from standard input")}
	}
	password, err := readPassword(ctx)
	if err != nil {
		return err
	}
	return auth.PasswordFile(flags.Arg(0)).SetPassword(flags.Arg(1), password)
}

func readPassword(ctx context.Context) (string, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		defer context.AfterFunc(ctx, func() { os.Exit(1) })()
		lines := bufio.NewScanner(os.Stdin)
		lines.Scan()
		return lines.Text(), lines.Err()
	}
	before, err := term.MakeRaw(input) // Ctrl-C is then a key, and cannot leave the terminal without its echo.
	if err != nil {
		return "", err
	}
	defer term.Restore(input, before) //nolint:errcheck // There is nothing else to try.
	terminal := term.NewTerminal(os.Stdin, "")
	password, err := terminal.ReadPassword("Password: ")
	if err != nil {
		return "", err
	}
	if again, err := terminal.ReadPassword("Again: "); err != nil || again != password {
		return "", errors.New("the passwords differ, so nothing was changed")
	}
	return password, nil
}
