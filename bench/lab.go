package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A lab is one run of the benchmark.
type lab struct {
	options
	ctx     context.Context
	scratch string // removed after the run
	report  report
}

func openLab(ctx context.Context, o options) (*lab, error) {
	if err := os.MkdirAll(o.cache, 0o777); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(o.cache, "run-")
	return &lab{options: o, ctx: ctx, scratch: scratch}, err
}

func (l *lab) close() {
	if err := os.RemoveAll(l.scratch); err != nil {
		log.Print(err)
	}
}

// skepBinary builds Skep when it is first needed.
func (l *lab) skepBinary() (string, error) {
	if l.binary == "" {
		binary := filepath.Join(l.scratch, "skep")
		build := exec.CommandContext(l.ctx, "go", "build", "-o", binary, "./cmd/skep")
		build.Stderr = os.Stderr
		if err := build.Run(); err != nil {
			return "", err
		}
		if err := forgetPages(binary); err != nil {
			return "", err
		}
		l.binary = binary
	}
	return l.binary, nil
}

// forgetPages makes a new binary like an installed one. Linux caches a file that was just written in large blocks,
// and counts a whole block as resident once a process touches any of it.
func forgetPages(path string) error {
	return exec.Command("dd", "of="+path, "oflag=nocache", "conv=notrunc,fdatasync", "count=0").Run()
}

// measure runs the chosen suites on one peer, while no other is running.
func (l *lab) measure(name string) {
	p := &peer{lab: l, name: name}
	defer p.stop()
	for _, s := range suites {
		if !l.wants(name, s) || l.ctx.Err() != nil {
			continue
		}
		start := time.Now()
		err := p.ready()
		if err == nil {
			err = s.run(p)
		}
		if err != nil {
			l.report.fail(name, s.name, err)
		}
		log.Printf("%s: %s took %s", name, s.name, time.Since(start).Round(100*time.Millisecond))
	}
}
