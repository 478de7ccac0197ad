package native

import (
	"context"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/skepdb/skep/types"
)

// A Program is the Go code that one statement's SQL calls, by number.
// The zero Program is only for showing SQL: DuckDB cannot find it.
type Program struct {
	// Report, unless nil, is given the profile of the statement once it has run to its end.
	Report func(Profile)
	// Settings are those that Set has changed.
	Settings map[string]string

	firstHandle int64
	callees     []any // *boundKernel or *boundTable
	functions   map[string]scalarFunction

	ctx      context.Context
	mu       sync.Mutex
	failures []error
}

// A handle has its program's number above these bits, and its callee's in them.
const calleeBits = 24

var (
	programCount atomic.Int64
	running      sync.Map // a program's first handle to the *Program
)

// NewProgram returns a program to run once.
func NewProgram() *Program { return &Program{firstHandle: programCount.Add(1) << calleeBits} }

// Set gives one of DuckDB's settings a value, written as SQL, for this statement alone.
func (p *Program) Set(name, value string) {
	if p.Settings == nil {
		p.Settings = map[string]string{}
	}
	p.Settings[name] = value
}

// Context returns the context of the running statement.
func (p *Program) Context() context.Context { return p.ctx }

func (p *Program) add(callee any) string {
	p.callees = append(p.callees, callee)
	return strconv.FormatInt(p.firstHandle+int64(len(p.callees)-1), 10) + "::BIGINT"
}

// lookUp returns the callee of a running program that has the handle.
func lookUp[T any](handle int64) (callee T, ok bool) {
	index := handle & (1<<calleeBits - 1)
	if p, found := running.Load(handle - index); found && int(index) < len(p.(*Program).callees) {
		callee, ok = p.(*Program).callees[index].(T)
	}
	return callee, ok
}

var failureMark = regexp.MustCompile(`Go error #(\d+)#`)

// fail keeps err, and returns a message for DuckDB from which failure finds it again.
// DuckDB ignores some errors, as when it folds a branch that never runs, so the first need not be the query's.
func (p *Program) fail(err error) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures = append(p.failures, err)
	return "Go error #" + strconv.Itoa(len(p.failures)-1) + "#"
}

// failure returns the Go error that DuckDB's message stands for, or nil.
func (p *Program) failure(message string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if mark := failureMark.FindStringSubmatch(message); mark != nil {
		if i, err := strconv.Atoi(mark[1]); err == nil && i < len(p.failures) {
			return p.failures[i]
		}
	}
	return nil
}

func fieldsOf(columns []types.T) []types.Field {
	fields := make([]types.Field, len(columns))
	for i, t := range columns {
		fields[i].Type = t
	}
	return fields
}
