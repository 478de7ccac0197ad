package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/warehouse/format"
)

// A nativeRead is files that DuckDB reads by itself, and their columns.
type nativeRead struct {
	files   []scanFile
	request format.Request
}

// readFailures are the classes of DuckDB's errors for a file that it cannot decode.
var readFailures = []string{"Invalid", "Invalid Input", "IO", "INTERNAL"}

// blame finds the damaged file behind an error, as DuckDB seldom names it. It reads the files again in Go.
func blame(ctx context.Context, err error, reads []nativeRead) error {
	failure, ok := errors.AsType[*native.Error](err)
	if !ok || !slices.Contains(readFailures, failure.Class) || len(reads) == 0 {
		return err
	}
	for _, read := range reads {
		for _, file := range read.files {
			if damage := readThrough(ctx, file, read.request); damage != nil {
				return damage
			}
		}
	}
	return fmt.Errorf("%w (in a query that reads %s)", err, reads[0].files[0].Path)
}

func readThrough(ctx context.Context, file scanFile, request format.Request) error {
	splits, err := file.group.Format.Split(file.File, request)
	for ; len(splits) > 0 && err == nil; splits = splits[1:] {
		reader, failure := splits[0]()
		if failure != nil {
			return failure
		}
		for err == nil {
			if _, err = reader.Next(); err == nil {
				err = context.Cause(ctx)
			}
		}
		if closing := reader.Close(); err == io.EOF { //nolint:errorlint // A wrapped EOF is a damaged file.
			err = closing
		}
	}
	return err
}
