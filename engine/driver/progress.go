package driver

import (
	"context"
	"sync"

	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
)

// progress follows the tasks of a statement that run plans.
type progress struct {
	mu          sync.Mutex
	total, done int
	latest      engine.Rows
	reported    float64
}

func (p *progress) start(statement *task.Statement) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = nil // Pruning may have used the engine.
	for _, t := range statement.Tasks {
		if t.Plan != nil {
			p.total++
		}
	}
}

func (p *progress) finish(t *task.Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.Plan != nil {
		p.done, p.latest = p.done+1, nil
	}
}

// share never falls.
func (p *progress) share() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	done := float64(p.done)
	if p.latest != nil {
		done += p.latest.Progress()
	}
	if p.total > 0 {
		p.reported = max(p.reported, min(done/float64(p.total), 1))
	}
	return p.reported
}

// A watchedEngine tells a statement's progress of each query that it starts.
type watchedEngine struct {
	engine.Engine
	progress *progress
}

func (e watchedEngine) Run(ctx context.Context, root plan.Node) (engine.Rows, error) {
	rows, err := e.Engine.Run(ctx, root)
	if err == nil {
		e.progress.mu.Lock()
		defer e.progress.mu.Unlock()
		e.progress.latest = rows
	}
	return rows, err
}
