package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/metastore"
)

func init() {
	commands["backup"] = command{summary: "Write a consistent copy of the catalog, which may be in use", run: runBackup}
}

func runBackup(ctx context.Context, args []string) error {
	flags := newFlags("backup", "[flags] FILE")
	dir := flags.String("data", defaultDataDir(), "the `DIR` of the catalog")
	if err := parseArguments(flags, args); err != nil {
		return err
	} else if flags.NArg() != 1 {
		return usageError{errors.New("name the file to write: see skep backup --help")}
	}
	from, err := filepath.Abs(filepath.Join(*dir, catalog.FileName))
	if err != nil {
		return err
	}
	to, err := filepath.Abs(flags.Arg(0))
	if err != nil {
		return err
	}
	// Making the file here keeps it private, and keeps an earlier backup.
	file, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := metastore.Backup(ctx, from, to); err != nil {
		return errors.Join(fmt.Errorf("copy %s: %w", from, err), os.Remove(to))
	}
	return file.Sync()
}
