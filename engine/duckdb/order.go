package duckdb

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
)

// minShuffledBytes is the least input for which a query gives up the order of its files' rows.
const minShuffledBytes = 16 << 20

// mayShuffle reports whether rows that no ORDER BY places may come in any order, which alone lets DuckDB stream a Go
// table on several threads. A plain copy, which would gain little, and a LIMIT keep the order of the files.
func (p *printer) mayShuffle(root plan.Node) bool {
	if p.scanned.total < minShuffledBytes {
		return false
	}
	works, ordered := false, false
	plan.Walk(func(node plan.Node) {
		switch n := node.(type) {
		case *plan.Scan:
		case *plan.Limit, *plan.Pipe:
			ordered = true
		case *plan.Project:
			works = works || slices.ContainsFunc(n.Assignments, func(a plan.Assignment) bool { return !sqlprint.IsColumn(a.Expr) })
		default:
			works = true
		}
	}, root)
	return works && !ordered
}
