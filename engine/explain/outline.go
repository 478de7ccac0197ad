package explain

import (
	"time"

	"github.com/skepdb/skep/engine/plan"
)

// Outline returns a plan as the lines that EXPLAIN prints for it.
func Outline(root plan.Node, zone *time.Location) []string {
	return (&describer{zone: zone, shown: map[*plan.Shared]bool{}}).describe(root).appendLines(nil, "")
}
