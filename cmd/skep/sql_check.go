package main

import (
	"context"
	"errors"
	"os"

	"github.com/skepdb/skep/shell"
)

func init() {
	commands["check"] = command{summary: "Compile scripts against the catalog, change nothing, and report what would fail", run: runCheck, interactive: true}
}

func runCheck(ctx context.Context, args []string) (err error) {
	var f sessionFlags
	flags := newFlags("check", "[flags] FILE...")
	f.register(flags)
	if err := parseArguments(flags, args); err != nil {
		return err
	}
	var scripts []script
	for _, path := range flags.Args() {
		scripts = append(scripts, script{path: path})
	}
	if len(scripts) == 0 {
		return usageError{errors.New("check takes the FILEs to check, or - for standard input")}
	}
	values, err := f.data.settings()
	if err != nil {
		return err
	}
	scratch, release, err := f.start(ctx, dataFlags{dir: throwaway})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	session, err := shell.Rehearsal(ctx, scratch, f.data.dir)
	if err == nil && f.database != "" {
		err = scratch.Use(ctx, f.database)
	}
	if err != nil {
		return err
	}
	for _, name := range values.Changed() {
		value, _ := values.Lookup(name)
		_ = scratch.Set(name, value) // Those that only an operator may set, such as hooks, have no part in a check.
	}
	return runScripts(ctx, shell.Checker(session, os.Stdout), scripts)
}
