// Package engine is the contract between the Driver and what runs its queries.
package engine

import (
	"context"
	"errors"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
)

// An Engine runs plans whose scans have their files. It is safe for concurrent use.
type Engine interface {
	// Run starts the plan and streams its rows, which have root's columns. Ending ctx stops the work.
	Run(ctx context.Context, root plan.Node) (Rows, error)
	// Materialize computes a shared subplan once for the plans that Run is given until release is called.
	Materialize(ctx context.Context, shared *plan.Shared) (release func(), err error)
	// SQL returns the text that Run would send for the plan.
	SQL(root plan.Node) (string, error)
}

// Rows is a running query.
type Rows interface {
	batch.Reader
	// Progress estimates the share of the work done, from 0 to 1. Any goroutine may call it.
	Progress() float64
}

// ErrSeveralRows is the failure of a scalar subquery.
var ErrSeveralRows = errors.New("Scalar subquery expression returns more than one row.") //nolint:staticcheck,revive // Hive's text.
