package main

import (
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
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

func (f *logFlags) apply() (flush func(), _ error) {
	out, options := &logQueue{lines: make(chan []byte, 4096), flushed: make(chan struct{}, 1)}, &slog.HandlerOptions{Level: f.level}
	switch f.format {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(out, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(out, options)))
	default:
		return nil, usageError{fmt.Errorf("--log-format %s is not text or json", f.format)}
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // A reader that leaves would otherwise end the process.
	go out.copyTo(os.Stderr)
	return out.flush, nil
}

// A logQueue drops lines rather than let a reader that has stopped, such as a test's pipe, stop the server.
type logQueue struct {
	lines   chan []byte // nil asks for a signal on flushed
	flushed chan struct{}
	dropped atomic.Int64
}

func (q *logQueue) Write(line []byte) (int, error) {
	select {
	case q.lines <- slices.Clone(line):
	default:
		q.dropped.Add(1)
	}
	return len(line), nil
}

func (q *logQueue) copyTo(out io.Writer) {
	for line := range q.lines {
		if line == nil {
			q.flushed <- struct{}{}
			continue
		}
		_, _ = out.Write(line) // There is nowhere to report it.
		if len(q.lines) == 0 && q.dropped.Load() > 0 {
			slog.Warn("the log was not read in time", "lines_dropped", q.dropped.Swap(0))
		}
	}
}

func (q *logQueue) flush() {
	go func() { q.lines <- nil }()
	select {
	case <-q.flushed:
	case <-time.After(time.Second):
	}
}
