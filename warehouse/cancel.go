package warehouse

import (
	"context"

	"github.com/skepdb/skep/hiveerr"
)

// Until returns a view whose remote listings and reads, those of the files that it lists too, fail as soon as a
// context ends, even if the store hangs.
func (w *Warehouse) Until(ctx context.Context) *Warehouse {
	if len(w.mounts.stores) == 0 {
		return w
	}
	view, m := *w, *w.mounts
	m.ctx = ctx
	view.FS, view.mounts = &m, &m
	return &view
}

// await leaves a request that only reads to end by itself if the context does first.
func await[T any](ctx context.Context, request func() (T, error)) (none T, _ error) {
	if ctx.Done() == nil {
		return request()
	}
	var answer T
	var err error
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		defer hiveerr.Recover(&err)
		answer, err = request()
	}()
	select {
	case <-answered:
		return answer, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
