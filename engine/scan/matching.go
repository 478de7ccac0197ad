package scan

import (
	"context"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
)

// Matching returns in order the partitions of a table for which a condition on its partition keys is true.
func Matching(ctx context.Context, s *task.Session, t *metastore.Table, condition syntax.Expr) ([]*metastore.Partition, error) {
	keys, err := task.Fields(t.PartitionKeys)
	if err != nil {
		return nil, err
	}
	scan := &plan.Scan{Table: t}
	if scan.PartitionFilter, scan.PartitionKeys, err = s.Analyzer.Condition(ctx, condition, t.Name, keys); err != nil {
		return nil, err
	}
	err = Prune(ctx, s, scan)
	return scan.Partitions, err
}
