package engine

import (
	"context"
	"time"
)

// An Operator is one step of a plan as an engine ran it.
type Operator struct {
	Name    string
	Details []string // such as a join's condition
	Rows    int64    // that it gave
	Time    time.Duration
	Inputs  []*Operator
}

type profilerKey struct{}

// WithProfiler asks an engine to measure what it runs under the context, and to report each plan that runs to its end.
func WithProfiler(ctx context.Context, report func(root *Operator)) context.Context {
	return context.WithValue(ctx, profilerKey{}, report)
}

// Profiler returns the function that WithProfiler set, or nil.
func Profiler(ctx context.Context) func(root *Operator) {
	report, _ := ctx.Value(profilerKey{}).(func(*Operator))
	return report
}
