package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"syscall"
)

// A sidePort is a service beside HiveServer2's.
type sidePort struct {
	flag, title string
	number      int // the default, until the flags are parsed
	// scheme starts the URL that is printed for it.
	scheme func(*server) string
	// serve answers until ctx ends, and closes the listener.
	serve func(ctx context.Context, s *server, l net.Listener)
}

// sidePorts is filled by each service's own file.
var sidePorts []*sidePort

func (p *sidePort) register(flags *flag.FlagSet) {
	flags.IntVar(&p.number, p.flag, p.number, "the `PORT` of the "+p.title+"; -1 turns it off")
}

// start opens the port. A second server on a machine does without it, unless its operator asked for it.
func (p *sidePort) start(ctx context.Context, s *server, f *serveFlags, workers *sync.WaitGroup) error {
	if p.number < 0 {
		return nil
	}
	l, err := s.listen(p.flag, p.chosen(f))
	if errors.Is(err, syscall.EADDRINUSE) && !f.given[p.flag] {
		slog.Warn("the "+p.title+" is off", "cause", err)
		return nil
	} else if err != nil {
		return err
	}
	workers.Go(func() { p.serve(ctx, s, l) })
	fmt.Printf("The %s: %s\n", p.title, p.url(s, l))
	return nil
}

func (p *sidePort) chosen(f *serveFlags) int {
	if f.port == 0 && !f.given[p.flag] {
		return 0
	}
	return p.number
}

func (p *sidePort) url(s *server, l net.Listener) string { return p.scheme(s) + "://" + s.address(l) }
