package driver

import (
	"sync"

	"github.com/skepdb/skep/engine/task"
)

// progress follows the tasks of a statement that run plans.
type progress struct {
	mu          sync.Mutex
	total, done int
	latest      func() float64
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
		done += p.latest()
	}
	if p.total > 0 {
		p.reported = max(p.reported, min(done/float64(p.total), 1))
	}
	return p.reported
}

// watch follows the query that has just started.
func (p *progress) watch(share func() float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = share
}
