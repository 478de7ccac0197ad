package task

import (
	"context"
	"slices"
)

// RunGraph calls run for each task once those that it comes after have succeeded, with at most width calls at a time.
// The first failure cancels the others, and is returned once they have ended.
func RunGraph(ctx context.Context, cancel context.CancelCauseFunc, tasks []*Task, width int, run func(*Task) error) error {
	type outcome struct {
		task *Task
		err  error
	}
	waiting, done := slices.Clone(tasks), make(map[*Task]bool, len(tasks))
	isReady := func(t *Task) bool {
		return !slices.ContainsFunc(t.After, func(before *Task) bool { return !done[before] })
	}
	outcomes := make(chan outcome, len(tasks))
	for running := 0; ; running-- {
		for running < max(width, 1) && ctx.Err() == nil {
			next := slices.IndexFunc(waiting, isReady)
			if next < 0 {
				break
			}
			t := waiting[next]
			waiting = slices.Delete(waiting, next, next+1)
			running++
			if width > 1 {
				go func() { outcomes <- outcome{t, run(t)} }()
			} else {
				outcomes <- outcome{t, run(t)}
			}
		}
		if running == 0 {
			break
		}
		if o := <-outcomes; o.err != nil {
			cancel(o.err)
		} else {
			done[o.task] = true
		}
	}
	if len(done) == len(tasks) {
		return nil // A cancel that came too late to stop a commit must not report it as undone.
	}
	return context.Cause(ctx)
}
