package warehouse

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

const (
	// minWindow costs less time to receive from an object store than a request does to begin.
	minWindow = 512 << 10
	maxWindow = 8 << 20
	// maxBuffered bounds the windows of one open file.
	maxBuffered = 48 << 20
)

// A readAhead turns a reader's many small reads into few requests. Each run of consecutive reads, of which a
// columnar file has one for each stream, gets windows that double in size, the next one fetched ahead of need.
type readAhead struct {
	ctx    context.Context
	source format.Content
	size   int64

	mu      sync.Mutex
	windows []*window // the one used last is last
	fetches sync.WaitGroup
}

// A window is a part of the file that has been asked for.
type window struct {
	start int64
	data  []byte
	// follows is set if a run of reads led here from another window.
	follows bool
	ready   chan struct{}
	err     error
}

func (w *window) end() int64 { return w.start + int64(len(w.data)) }

func (r *readAhead) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, fmt.Errorf("negative offset %d", offset)
	}
	wanted := p[:max(0, min(int64(len(p)), r.size-offset))]
	for len(wanted)-n >= maxWindow {
		var parts []*window
		for at := n; len(wanted)-at >= maxWindow && len(parts) < downloadsAtOnce; at += maxWindow {
			parts = append(parts, r.fetch(offset+int64(at), maxWindow, false))
		}
		for _, w := range parts {
			if err := r.wait(w); err != nil {
				return n, err
			}
			n += copy(wanted[n:], w.data)
		}
	}
	for n < len(wanted) {
		at := offset + int64(n)
		w := r.windowAt(at, int64(len(wanted)-n))
		if err := r.wait(w); err != nil {
			return n, err
		}
		n += copy(wanted[n:], w.data[at-w.start:])
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (r *readAhead) wait(w *window) error {
	select {
	case <-w.ready:
		return w.err
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	}
}

// windowAt returns a window that holds the byte at an offset, for a read of some length.
func (r *readAhead) windowAt(offset, length int64) *window {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := r.take(func(w *window) bool { return w.start <= offset && offset < w.end() })
	if w == nil {
		if before := r.find(func(w *window) bool { return w.end() == offset }); before != nil {
			w = r.fetch(offset, max(length, 2*int64(len(before.data))), true)
		} else { // A footer is read from its end.
			w = r.fetch(max(0, min(offset, r.size-minWindow)), max(length, minWindow), false)
		}
	}
	if w.follows {
		r.take(func(before *window) bool { return before.follows && before.end() == w.start })
		next, isHalfRead := w.end(), 2*(offset+length-w.start) > int64(len(w.data))
		if isHalfRead && next < r.size && r.find(func(w *window) bool { return w.start <= next && next < w.end() }) == nil {
			r.windows = append(r.windows, r.fetch(next, 2*int64(len(w.data)), true))
		}
	}
	r.windows = append(r.windows, w)
	buffered := 0
	for _, w := range r.windows {
		buffered += len(w.data)
	}
	for buffered > maxBuffered {
		buffered -= len(r.windows[0].data)
		r.windows = slices.Delete(r.windows, 0, 1)
	}
	return w
}

func (r *readAhead) find(match func(*window) bool) *window {
	if i := slices.IndexFunc(r.windows, match); i >= 0 {
		return r.windows[i]
	}
	return nil
}

func (r *readAhead) take(match func(*window) bool) *window {
	found := r.find(match)
	r.windows = slices.DeleteFunc(r.windows, func(w *window) bool { return w == found })
	return found
}

func (r *readAhead) fetch(start, length int64, follows bool) *window {
	w := &window{start: start, data: make([]byte, min(length, maxWindow, r.size-start)), follows: follows, ready: make(chan struct{})}
	r.fetches.Go(func() {
		defer close(w.ready)
		defer hiveerr.Recover(&w.err)
		_, w.err = r.source.ReadAt(w.data, start)
	})
	return w
}

// Close does not wait for windows that nobody will read.
func (r *readAhead) Close() error {
	go func() {
		r.fetches.Wait()
		_ = r.source.Close() // Nothing was written.
	}()
	return nil
}
