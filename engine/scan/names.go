package scan

import (
	"context"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
)

// FilterNames returns in order those names of partitions, which need not exist, that pass a scan's filter.
func FilterNames(ctx context.Context, s *task.Session, scan *plan.Scan, names []string) ([]string, error) {
	return filterNames(ctx, s, scan, names)
}
