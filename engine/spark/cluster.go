// Package spark runs plans on a Spark cluster, through Spark Thrift Server or Kyuubi. It prints them as Spark SQL over
// temporary views of the files that a statement has pinned. Spark uses no catalog of its own, and commits nothing.
package spark

import (
	"context"
	"maps"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/warehouse"
)

// A Config says where a cluster is, and what it shares with this process.
type Config struct {
	Server client.Config
	// Sessions is how many queries may run at once.
	Sessions int64
	// Local computes constants, and reads the files that Spark cannot.
	Local     engine.Engine
	Warehouse *warehouse.Warehouse
	// Scratch returns the path of a folder to be, which the cluster can reach too.
	Scratch func() (path string, remove func(), err error)
}

// A Cluster is a pool of sessions on one server. It connects when it is first used.
type Cluster struct {
	config Config
	tuning map[string]string
	slots  *semaphore.Weighted

	mu      sync.Mutex
	idle    []*session
	closed  bool
	closing sync.WaitGroup
}

// NewCluster returns a pool that has no sessions yet.
func NewCluster(config Config) *Cluster {
	c := &Cluster{config: config, tuning: maps.Clone(tuning), slots: semaphore.NewWeighted(max(config.Sessions, 1))}
	for name := range config.Server.Settings {
		delete(c.tuning, name)
	}
	return c
}

// Close ends the idle sessions, and the others as they come free.
func (c *Cluster) Close() {
	c.mu.Lock()
	c.closed = true
	for _, s := range c.idle {
		c.discard(s)
	}
	c.idle = nil
	c.mu.Unlock()
	c.closing.Wait()
}

// take returns a session that the server knows, for put to take back.
func (c *Cluster) take(ctx context.Context) (*session, error) {
	if c.slots.Acquire(ctx, 1) != nil {
		return nil, context.Cause(ctx)
	}
	if s := c.latestIdle(); s != nil {
		if s.Ping(ctx) == nil {
			return s, nil
		}
		c.discard(s)
	}
	s, err := openSession(ctx, c.config.Server, c.tuning)
	if err != nil {
		c.slots.Release(1)
	}
	return s, err
}

// latestIdle prefers the session that is likeliest to have the views that a query needs.
func (c *Cluster) latestIdle() (s *session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		s, c.idle = c.idle[last], c.idle[:last]
	}
	return s
}

func (c *Cluster) put(s *session) {
	defer c.slots.Release(1)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || !s.reusable() {
		c.discard(s)
	} else {
		c.idle = append(c.idle, s)
	}
}

// discard waits for no server, and fails no statement: a server frees a session whose connection has ended.
func (c *Cluster) discard(s *session) { c.closing.Go(func() { _ = s.Close() }) }

// start sends a query, after what it needs of its session.
func (c *Cluster) start(ctx context.Context, q *query) (*job, error) {
	s, err := c.take(ctx)
	if err != nil {
		return nil, translate(ctx, err)
	}
	var op *client.Operation
	if err = s.prepare(ctx, q); err == nil {
		op, err = s.Execute(ctx, q.sql)
	}
	if err != nil {
		s.note(err)
		c.put(s)
		return nil, translate(ctx, err)
	}
	return &job{cluster: c, session: s, op: op, ctx: ctx}, nil
}

// run sends a query that gives no rows, and waits for its end. started, unless nil, is told how to see its progress.
func (c *Cluster) run(ctx context.Context, q *query, started func(progress func() float64)) error {
	j, err := c.start(ctx, q)
	if err != nil {
		return err
	}
	defer j.close()
	if started != nil {
		started(j.share)
	}
	return j.wait()
}
