package driver

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/spark"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// A placement is the engine of one statement. It sends the plans of the statement's tasks to Spark, if that has been
// chosen, and all others, such as those that prune partitions, to the local engine.
type placement struct {
	x     *Execution
	spark *spark.Engine // nil for none
	plans []plan.Node
	// byThreshold lets a plan that Spark refuses run here, until Spark has computed a source that plans share.
	byThreshold atomic.Bool
	refused     atomic.Bool
}

var _ engine.Exporter = (*placement)(nil)

// choose decides where a statement's tasks run. Its scans must be pruned.
func (p *placement) choose(ctx context.Context, s *task.Session, statement *task.Statement) error {
	cluster, threshold := p.x.driver.runtime.cluster, settings.SparkThreshold.Get(s.Settings)
	asked := settings.ExecutionEngine.Get(s.Settings) == "spark"
	if cluster == nil || statement.Local || !asked && threshold <= 0 {
		return nil
	}
	for _, t := range statement.Tasks {
		if t.Plan != nil {
			p.plans = append(p.plans, t.Plan)
		}
	}
	for _, n := range plan.Scans(p.plans...) {
		if err := scan.List(ctx, s, n); err != nil {
			return err
		}
	}
	remote := cluster.Engine(s.Env)
	if !asked {
		if plan.ScannedBytes(p.plans...) < threshold {
			return nil
		}
		p.byThreshold.Store(true)
		for _, root := range p.plans {
			if _, err := remote.SQL(root); p.staysHere(err) || err != nil {
				return nil // The local engine reports a damaged file itself.
			}
		}
	}
	p.spark = remote
	return nil
}

// staysHere reports whether a failure is a refusal after which the statement runs on the local engine.
func (p *placement) staysHere(err error) bool {
	if !p.byThreshold.Load() || !hiveerr.Is(err, hiveerr.NotSupported) {
		return false
	}
	p.x.logf("Running locally: %v", err)
	p.refused.Store(true)
	return true
}

func (p *placement) onSpark(root plan.Node) bool {
	return p.spark != nil && !p.refused.Load() && slices.Contains(p.plans, root)
}

// name returns that of the engine that runs a plan, as EXPLAIN and the log give it.
func (p *placement) name(root plan.Node) string {
	if p.onSpark(root) {
		return "spark"
	}
	return "local"
}

func (p *placement) SQL(root plan.Node) (string, error) {
	if p.onSpark(root) {
		return p.spark.SQL(root)
	}
	return p.x.driver.runtime.engine.SQL(root)
}

func (p *placement) Run(ctx context.Context, root plan.Node) (rows engine.Rows, err error) {
	if !p.onSpark(root) {
		rows, err = p.x.driver.runtime.engine.Run(ctx, root)
	} else if rows, err = p.spark.Run(ctx, root); p.staysHere(err) {
		return p.Run(ctx, root)
	}
	if err != nil {
		return nil, err
	}
	p.x.progress.watch(rows.Progress)
	if !p.onSpark(root) || !p.byThreshold.Load() {
		return rows, nil
	}
	// Spark has done all its work by the time of the first rows, so a refusal comes no later.
	first, err := rows.Next()
	if p.staysHere(err) {
		_ = rows.Close() // It has read nothing.
		return p.Run(ctx, root)
	}
	return &peeked{Rows: rows, first: first, err: err}, nil
}

// peeked is rows whose first Next has been called.
type peeked struct {
	engine.Rows
	first *batch.Batch
	err   error
}

func (r *peeked) Next() (*batch.Batch, error) {
	if first := r.first; first != nil || r.err != nil {
		r.first = nil
		return first, r.err
	}
	return r.Rows.Next()
}

func (p *placement) Materialize(ctx context.Context, shared *plan.Shared) (release func(), err error) {
	if p.onSpark(shared.Input) {
		if release, err = p.spark.Materialize(ctx, shared); !p.staysHere(err) {
			p.byThreshold.Store(false)
			return release, err
		}
	}
	return p.x.driver.runtime.engine.Materialize(ctx, shared)
}

func (p *placement) Export(ctx context.Context, x engine.Export) ([]engine.ExportedFile, error) {
	if !p.onSpark(x.Input) {
		return nil, engine.ErrCannotExport
	}
	x.Started = p.x.progress.watch
	return p.spark.Export(ctx, x)
}
