// Package transaction keeps transactional tables in shape. It has the compactor, and compiles the statements that
// ask for, show and abort compactions and transactions.
package transaction

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// Compile returns the tasks of a statement, or nil if it is not one of this package's.
func Compile(ctx context.Context, s *task.Session, statement syntax.Statement) (*task.Statement, error) {
	switch st := statement.(type) {
	case *syntax.AlterTable:
		switch action := st.Action.(type) {
		case *syntax.Compact:
			return compileCompact(ctx, s, st, action)
		case *syntax.Concatenate:
			return compileCompact(ctx, s, st, &syntax.Compact{Type: "major", Wait: true})
		}
	case *syntax.ShowCompactions:
		return showCompactions(ctx, s, st)
	case *syntax.ShowTransactions:
		return showTransactions(s), nil
	case *syntax.Abort:
		if st.Compactions {
			return abortCompactions(s, st.IDs), nil
		}
		return abortTransactions(s, st.IDs), nil
	case *syntax.Transaction:
		if st.Verb == "autocommit" && st.Autocommit {
			return task.Do("SET AUTOCOMMIT", "Commit each statement", func(context.Context) error { return nil }), nil
		}
		return nil, hiveerr.Unsupported("A transaction of several statements")
	}
	return nil, nil
}

func compileCompact(ctx context.Context, s *task.Session, st *syntax.AlterTable, action *syntax.Compact) (*task.Statement, error) {
	t, err := s.NamedTable(ctx, st.Name)
	kind := strings.ToLower(action.Type)
	switch {
	case err != nil:
		return nil, err
	case kind == "rebalance":
		return nil, hiveerr.Unsupported("A rebalancing compaction")
	case kind != "major" && kind != "minor":
		return nil, hiveerr.CompactionType.New("")
	case !t.IsTransactional():
		return nil, hiveerr.CompactionOfPlain.New("%s", t.QualifiedName())
	case action.Buckets > 0 || action.OrderBy != nil:
		return nil, hiveerr.Semantic("Only a rebalancing compaction takes a number of buckets or an order")
	}
	spec, err := s.PartialSpec(ctx, t, st.Partition)
	if err != nil {
		return nil, err
	}
	request := metastore.Compaction{Major: kind == "major", Manual: true, Pool: action.Pool, Properties: map[string]string{}}
	for _, p := range action.Properties {
		request.Properties[p.Key] = p.Value
	}
	return task.Do("ALTERTABLE_COMPACT", fmt.Sprintf("Compact %s (%s)", t.QualifiedName(), kind), func(ctx context.Context) (err error) {
		names := []string{""}
		if len(spec) > 0 {
			names, err = s.Catalog.PartitionNames(ctx, t, spec)
		}
		switch {
		case err == nil && st.Partition != nil && len(names) == 0:
			return hiveerr.InvalidPartitionSpec.New("")
		case st.Partition != nil && len(names) > 1:
			return hiveerr.CompactionPartitions.New("")
		}
		for i := 0; i < len(names) && err == nil; i++ {
			request.Partition = names[i]
			err = requestCompaction(ctx, s, t, request, action.Wait)
		}
		return err
	}).Reading(task.Table(t)), nil
}

// pollInterval is how often a statement looks at a compaction that a worker has.
const pollInterval = 20 * time.Millisecond

// requestCompaction queues a compaction. To wait for it is to do it, unless a worker is first.
func requestCompaction(ctx context.Context, s *task.Session, t *metastore.Table, request metastore.Compaction, wait bool) error {
	job, fresh, err := s.Catalog.RequestCompaction(ctx, t, request)
	if err != nil {
		return err
	}
	if fresh {
		s.Log("Compaction enqueued with id %d", job.ID)
	} else {
		s.Log("Compaction already enqueued with id %d; State is %s", job.ID, job.State)
	}
	if !wait {
		return nil
	}
	for job != nil && (job.State == metastore.Initiated || job.State == metastore.Working) {
		if job.State == metastore.Working {
			time.Sleep(pollInterval)
		}
		if job, err = work(ctx, s, t, job.ID); err != nil {
			return err
		}
	}
	switch {
	case !fresh: // The earlier one may be of another type, or lack the latest writes.
		return requestCompaction(ctx, s, t, request, wait)
	case job == nil:
		return nil
	case job.State == metastore.Failed:
		return hiveerr.CatalogRefused.New("Compaction with id %d failed: %s", job.ID, job.Error)
	}
	s.Log("Compaction with id %d finished with status: %s", job.ID, job.State)
	return nil
}
