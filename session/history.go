package session

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/engine/processor"
)

// How much is remembered of the statements that have ended.
const (
	historySize = 200
	maxShown    = 16 << 10 // bytes of a text, an error or a plan
)

// A Query is what operators and the user see of a statement.
type Query struct {
	Key     string // names it here, even if it did not compile
	QueryID string
	User    string
	Session string
	Text    string
	Kind    string // Hive's name, such as QUERY or CREATETABLE
	Stages  []driver.Stage
	Timings []hook.Timing
	Profile string // each operator's rows and time, under skep.query.profile
	Status

	secret bool // a SET, whose text and error may hold a password
}

// Elapsed returns how long the statement ran, or has run so far.
func (q Query) Elapsed() time.Duration {
	if q.State == Running {
		return time.Since(q.Started)
	}
	return q.Completed.Sub(q.Started)
}

// Failure returns the text of the error, or "".
func (q Query) Failure() string {
	if q.Err == nil || q.secret {
		return ""
	}
	return q.Err.Error()
}

func shorten(text string) string {
	if len(text) <= maxShown {
		return text
	}
	return strings.ToValidUTF8(text[:maxShown], "") + fmt.Sprintf("… (%d bytes in all)", len(text))
}

// describe records the statement as the client sent it, before variables are put in.
func (op *Operation) describe(text string) {
	q := &Query{
		Key: hex.EncodeToString(op.Handle.ID[:]), User: op.Session.User, Session: op.Session.name(),
		Text: shorten(text), secret: processor.IsSetting(text),
	}
	if name, _, assigns := strings.Cut(q.Text, "="); q.secret && assigns {
		q.Text = name + "=…"
	}
	op.query.Store(q)
}

// describeCompiled adds what compiling found.
func (op *Operation) describeCompiled() {
	q := *op.query.Load()
	q.QueryID = op.execution.QueryID()
	if q.Kind, q.Stages = op.execution.Outline(); q.secret {
		q.Stages = nil
	}
	for i := range q.Stages {
		q.Stages[i].Plan = shorten(q.Stages[i].Plan)
	}
	op.query.Store(&q)
}

// snapshot returns the statement as it stands.
func (op *Operation) snapshot() Query {
	q := *op.query.Load()
	q.Status = Status{State: Running, Started: op.started}
	if q.QueryID != "" { // op.execution is set.
		q.Timings, q.Progress = op.execution.Timings(), op.execution.Progress()
		q.Profile = shorten(strings.Join(op.execution.Profiles(), "\n"))
	}
	return q
}

// retire moves a statement whose work has ended to the history, the log and the metrics.
func (op *Operation) retire(err error) {
	q, m := op.snapshot(), op.Session.manager
	q.Status = op.outcome
	q.State, q.Completed = StateAfter(err), time.Now() // A streaming result ends after the client was told Finished.
	if err != nil {
		q.Err = errors.New(shorten(err.Error()))
	}
	m.mu.Lock()
	delete(m.running, op)
	m.history = append(m.history[max(len(m.history)+1-historySize, 0):], q)
	m.mu.Unlock()

	m.metrics.observe(q)
	details := []any{"query_id", q.QueryID, "user", q.User, "session", q.Session, "kind", q.Kind, "state", q.State.String(), "seconds", q.Elapsed().Seconds()}
	if failure := q.Failure(); failure != "" {
		details = append(details, "error", failure)
	}
	slog.Info("statement", details...)
}

// Queries returns the running statements and the latest that have ended, newest first.
func (m *Manager) Queries() []Query {
	m.mu.Lock()
	queries := slices.Clone(m.history)
	running := slices.Collect(maps.Keys(m.running))
	m.mu.Unlock()
	for _, op := range running {
		queries = append(queries, op.snapshot())
	}
	slices.SortFunc(queries, func(a, b Query) int { return b.Started.Compare(a.Started) })
	return queries
}

// Cancel stops the statement with a key, if it is running, and waits for that until ctx ends.
func (m *Manager) Cancel(ctx context.Context, key string) {
	m.mu.Lock()
	running := slices.Collect(maps.Keys(m.running))
	m.mu.Unlock()
	for _, op := range running {
		if op.query.Load().Key == key {
			op.cancel(ErrCanceled)
			select {
			case <-op.stopped:
			case <-ctx.Done():
			}
		}
	}
}

// An Info is what operators and the user see of a session.
type Info struct {
	Name, User, Database string
	Method               auth.Method
	Opened, Used         time.Time
	Operations           int
}

// Sessions returns the open sessions, newest first.
func (m *Manager) Sessions() (infos []Info) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		infos = append(infos, Info{s.name(), s.User, s.driver.Database(), s.owner.Method, s.opened, s.used, len(s.operations)})
	}
	slices.SortFunc(infos, func(a, b Info) int { return b.Opened.Compare(a.Opened) })
	return infos
}

func (s *Session) name() string { return hex.EncodeToString(s.Handle.ID[:4]) }
