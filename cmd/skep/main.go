// Skep is Apache Hive in one binary: HiveServer2 and the Metastore API, with no JVM.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// A command is a word after skep. Its context ends at the first SIGTERM or SIGINT, and a second ends the process.
type command struct {
	summary     string
	run         func(ctx context.Context, args []string) error
	interactive bool // it handles SIGINT itself
}

// commands is filled by each command's own file.
var commands = map[string]command{}

// errSilent is the failure of a command that has already said why.
var errSilent = errors.New("failed")

// A usageError is a mistake on the command line.
type usageError struct{ error }

func main() {
	err := dispatch(os.Args[1:])
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return
	}
	if !errors.Is(err, errSilent) {
		fmt.Fprintln(os.Stderr, "skep:", err)
	}
	if _, misused := errors.AsType[usageError](err); misused {
		os.Exit(2)
	}
	os.Exit(1)
}

func dispatch(args []string) error {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		fmt.Print("Skep is Apache Hive in one binary.\n\nUsage: skep COMMAND [flags]\n\n")
		for _, name := range slices.Sorted(maps.Keys(commands)) {
			fmt.Printf("  %-8s %s\n", name, commands[name].summary)
		}
		fmt.Println("\nskep COMMAND --help lists a command's flags.")
		return nil
	}
	name := args[0]
	if name == "--version" {
		name = "version"
	}
	c, known := commands[name]
	if !known {
		return usageError{fmt.Errorf("%q is not a command: see skep help", name)}
	}
	signals := []os.Signal{syscall.SIGTERM}
	if !c.interactive {
		signals = append(signals, os.Interrupt)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop)
	return c.run(ctx, args[1:])
}

// newFlags returns the flags of a command, whose help shows the synopsis after its name.
func newFlags(name, synopsis string) *flag.FlagSet {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() {
		out := flags.Output()
		fmt.Fprintf(out, "Usage: skep %s %s\n\n%s.\n\n", name, synopsis, commands[name].summary)
		flags.VisitAll(func(f *flag.Flag) {
			value, help := flag.UnquoteUsage(f)
			if !slices.Contains([]string{"", "false"}, f.DefValue) {
				help += " (default " + f.DefValue + ")"
			}
			dashes := "--"[:min(len(f.Name), 2)]
			fmt.Fprintf(out, "  %s\n        %s\n", strings.TrimSpace(dashes+f.Name+" "+value), help)
		})
	}
	return flags
}

// parseFlags reads a command line that has nothing but flags.
func parseFlags(flags *flag.FlagSet, args []string) error {
	err := parseArguments(flags, args)
	if err == nil && flags.NArg() > 0 {
		return usageError{fmt.Errorf("unexpected argument %q: see skep %s --help", flags.Arg(0), flags.Name())}
	}
	return err
}

// parseArguments reads flags, and leaves what follows them in flags.Args.
func parseArguments(flags *flag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		flags.SetOutput(os.Stdout)
		flags.Usage()
	} else if err != nil {
		return usageError{fmt.Errorf("%w: see skep %s --help", err, flags.Name())}
	}
	return err
}

// A list is a flag that may be repeated.
type list []string

func (l *list) String() string { return strings.Join(*l, ", ") }

func (l *list) Set(value string) error {
	*l = append(*l, value)
	return nil
}
