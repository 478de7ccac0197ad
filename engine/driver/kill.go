package driver

import (
	"context"
	"errors"
	"os/user"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// ErrKilled is the error of a statement that KILL QUERY stopped.
var ErrKilled = errors.New("Query was cancelled by KILL QUERY")

// phase does part of a statement's work under a context that KILL QUERY can end, and records its failure.
func (x *Execution) phase(ctx context.Context, work func(context.Context) error) (err error) {
	x.mu.Lock()
	if x.cancel != nil {
		x.cancel(context.Canceled)
	}
	if ctx, x.cancel = context.WithCancelCause(ctx); x.killed != nil {
		x.cancel(x.killed)
	}
	x.mu.Unlock()
	x.code.Follow(ctx)
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		x.fail(err)
	}()
	defer hiveerr.Recover(&err)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return work(ctx)
}

func (x *Execution) kill(cause error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.killed = cause; x.cancel != nil {
		x.cancel(cause)
	}
}

func (r *Runtime) remember(x *Execution) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.running[x] = struct{}{}
}

func (r *Runtime) forget(x *Execution) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.running, x)
}

// named returns the running statements that have one of the names as their ID or their tag.
func (r *Runtime) named(names []string) (found []*Execution) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for x := range r.running {
		if tag := settings.QueryTag.Get(x.settings); slices.Contains(names, x.id) || tag != "" && slices.Contains(names, tag) {
			found = append(found, x)
		}
	}
	return found
}

// killQuery, as in Hive, passes over a name that nothing has: the statement may just have ended.
func (x *Execution) killQuery(st *syntax.KillQuery) *task.Statement {
	d := x.driver
	return task.Do("KILL QUERY", "Kill "+strings.Join(st.IDs, ", "), func(context.Context) error {
		victims := slices.DeleteFunc(d.runtime.named(st.IDs), func(other *Execution) bool { return other == x })
		for _, victim := range victims {
			if victim.driver.user != d.user && !d.runtime.isOperator(d.user) {
				return hiveerr.Semantic("No privilege to kill %s, which another user runs", victim.id)
			}
		}
		for _, victim := range victims {
			victim.kill(ErrKilled)
			x.logf("Killed %s", victim.id)
		}
		return nil
	})
}

// isOperator reports whether a user is in the admin role or, without authorization, the one as whom the server runs.
func (r *Runtime) isOperator(name string) bool {
	if admin := r.catalog.IsInAdminRole(name); admin || settings.Authorization.Get(r.settings) {
		return admin
	}
	owner, err := user.Current()
	return err == nil && owner.Username == name
}
