package main

import (
	"flag"
	"fmt"
	"log/slog"
	"os"
)

// logFlags say what is written to standard error, and how.
type logFlags struct {
	level  slog.Level
	format string
}

func (f *logFlags) register(flags *flag.FlagSet) {
	flags.TextVar(&f.level, "log-level", slog.LevelInfo, "the lowest `LEVEL` to log: debug, info, warn or error")
	flags.StringVar(&f.format, "log-format", "text", "the log's `FORMAT`: text or json")
}

func (f *logFlags) apply() error {
	options := &slog.HandlerOptions{Level: f.level}
	switch f.format {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, options)))
	default:
		return usageError{fmt.Errorf("--log-format %s is not text or json", f.format)}
	}
	return nil
}
