package driver

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/explain"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/engine/task"
)

// A Stage is a task in words, which keep none of its plan or files alive.
type Stage struct {
	Name, Title string
	Kind        task.Kind
	After       []int // positions among the statement's stages
	Plan        string
}

// Outline returns Hive's name for the kind of statement, and its stages. Call it before Run, which changes the plans.
func (x *Execution) Outline() (operation string, stages []Stage) {
	tasks := x.statement.Tasks
	for _, t := range tasks {
		stage := Stage{Name: x.statement.Stage(t), Title: t.Title, Kind: t.Kind}
		for _, earlier := range t.After {
			stage.After = append(stage.After, slices.Index(tasks, earlier))
		}
		if t.Plan != nil {
			stage.Plan = strings.Join(explain.Outline(t.Plan, x.Zone()), "\n")
		}
		stages = append(stages, stage)
	}
	return x.statement.Operation, stages
}

// Timings returns the phases and stages that have ended. Any goroutine may call it.
func (x *Execution) Timings() []hook.Timing {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Clone(x.timings)
}

// IsOperator reports whether a user may see and stop everyone's statements.
func (r *Runtime) IsOperator(user string) bool { return r.isOperator(user) }

// Slots counts statements that may use the engine at once, that do, and that wait to.
type Slots struct{ Total, Used, Queued int64 }

// Slots returns the counts as they stand.
func (r *Runtime) Slots() Slots { return Slots{r.slotCount, r.admitted.Load(), r.queued.Load()} }
