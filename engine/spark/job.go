package spark

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/client"
)

// A query is a statement for Spark, and what its session must have first.
type query struct {
	sql      string
	views    []view
	settings map[string]string
	// removals delete the scratch files that it reads or writes.
	removals []func()
}

func (q *query) release() {
	for _, remove := range q.removals {
		remove()
	}
	q.removals = nil
}

// A job is a query that Spark has been sent. It holds its session until close.
type job struct {
	cluster  *Cluster
	session  *session
	op       *client.Operation
	ctx      context.Context
	finished bool
	progress atomic.Uint64 // the bits of a float
}

func (j *job) wait() error {
	for !j.finished {
		status, err := j.op.Poll()
		if err != nil {
			return j.failure(err)
		}
		j.finished = status.Finished
		j.progress.Store(math.Float64bits(status.Progress))
	}
	return nil
}

func (j *job) share() float64 { return min(max(math.Float64frombits(j.progress.Load()), 0), 1) }

// fetch returns the result's next rows, which are none at its end.
func (j *job) fetch() (*batch.Batch, error) {
	b, err := j.op.FetchBatch()
	if err != nil {
		return nil, j.failure(err)
	}
	return b, nil
}

func (j *job) failure(err error) error {
	j.session.note(err)
	return translate(j.ctx, err)
}

// close stops the work if it has not ended, and may be called again.
func (j *job) close() {
	if j.session != nil {
		err := j.op.Close()
		j.session.broken = j.session.broken || err != nil
		j.cluster.put(j.session)
		j.session = nil
	}
}
