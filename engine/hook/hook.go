// Package hook tells the operator's programs about statements: before and after they run, and when they fail.
package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// A Phase is a point in a statement's life at which hooks are called.
type Phase string

// The phases. An error from a hook of the first two stops the statement.
const (
	Begin   Phase = "begin"   // before it is compiled
	Pre     Phase = "pre"     // once it holds its locks, before its tasks
	Post    Phase = "post"    // after it has succeeded
	Failure Phase = "failure" // after it has failed
	End     Phase = "end"     // last, whatever happened
)

// An Event is what a hook is told. An executable gets it as JSON on its standard input.
type Event struct {
	Phase        Phase     `json:"phase"`
	Time         time.Time `json:"time"`
	QueryID      string    `json:"queryId"`
	User         string    `json:"user"`
	Database     string    `json:"database"`
	Text         string    `json:"text"`
	Operation    string    `json:"operation,omitempty"`
	Inputs       []string  `json:"inputs,omitempty"`
	Outputs      []string  `json:"outputs,omitempty"`
	Timings      []Timing  `json:"timings,omitempty"`
	RowsModified int64     `json:"rowsModified,omitempty"`
	Error        string    `json:"error,omitempty"`

	// Statement is nil until the statement has compiled.
	Statement *task.Statement `json:"-"`
}

// A Timing is how long one step of a statement took.
type Timing struct {
	Step    string  `json:"step"`
	Seconds float64 `json:"seconds"`
}

// A Hook is called with events, from several goroutines at once.
type Hook func(ctx context.Context, event *Event) error

// A Factory makes a hook for a server with the settings and the data directory.
type Factory func(values settings.Values, dataDir string) Hook

var registry = map[string]Factory{"audit": newAudit, "lineage": newLineage}

// Register adds a hook that settings can name. Call it from init.
func Register(name string, factory Factory) { registry[name] = factory }

type namedHook struct {
	name string
	call Hook
}

// Hooks are those that a server is configured with.
type Hooks struct {
	byPhase map[Phase][]namedHook
	timeout time.Duration
}

// New finds the hooks that the settings name.
func New(values settings.Values, dataDir string) (*Hooks, error) {
	h := &Hooks{byPhase: map[Phase][]namedHook{}, timeout: settings.HookTimeout.Get(values)}
	made := map[string]Hook{}
	for phase, key := range map[Phase]settings.Key[[]string]{
		Begin: settings.RunHooks, Pre: settings.PreHooks, Post: settings.PostHooks, Failure: settings.FailureHooks, End: settings.RunHooks,
	} {
		for _, name := range key.Get(values) {
			if factory := registry[name]; made[name] == nil && factory != nil {
				made[name] = factory(values, dataDir)
			} else if made[name] == nil {
				if _, err := exec.LookPath(name); err != nil || !filepath.IsAbs(name) {
					return nil, fmt.Errorf("%s: %s is neither a built-in hook nor the absolute path of an executable", key.Name, name)
				}
				made[name] = executable(name)
			}
			h.byPhase[phase] = append(h.byPhase[phase], namedHook{name, made[name]})
		}
	}
	return h, nil
}

// Fire calls a phase's hooks in order. It makes the event only if there are any.
// Once a statement has ended nothing can stop it, so the errors of the later phases are only logged.
func (h *Hooks) Fire(ctx context.Context, phase Phase, makeEvent func() *Event) error {
	if len(h.byPhase[phase]) == 0 {
		return nil
	}
	event := makeEvent()
	event.Phase, event.Time = phase, time.Now()
	for _, hook := range h.byPhase[phase] {
		switch err := h.call(ctx, hook.call, event); {
		case err == nil:
		case phase != Begin && phase != Pre:
			slog.Error("a hook failed", "hook", hook.name, "phase", phase, "query", event.QueryID, "error", err)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		default:
			return hiveerr.HookFailed.New("%s: %v", filepath.Base(hook.name), err)
		}
	}
	return nil
}

func (h *Hooks) call(ctx context.Context, hook Hook, event *Event) (err error) {
	defer hiveerr.Recover(&err)
	ctx, cancel := context.WithTimeout(ctx, h.timeout)
	defer cancel()
	if err = hook(ctx, event); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %s (%s)", h.timeout, settings.HookTimeout.Name)
	}
	return err
}

// executable returns a hook that runs a program, and fails with what that wrote to its standard error.
func executable(path string) Hook {
	return func(ctx context.Context, event *Event) error {
		input, err := json.Marshal(event)
		if err != nil {
			return err
		}
		command := exec.CommandContext(ctx, path)
		command.Stdin = bytes.NewReader(append(input, '\n'))
		command.WaitDelay = 200 * time.Millisecond // for children that it leaves holding its pipes
		_, err = command.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
			return fmt.Errorf("%.1000s", strings.TrimSpace(string(exit.Stderr)))
		} else if errors.Is(err, exec.ErrWaitDelay) {
			return nil
		}
		return err
	}
}
