package engine

import (
	"context"
	"errors"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/warehouse/format"
)

// An Exporter is an Engine that can write files itself, so that their rows need not pass through this process.
type Exporter interface {
	// Export returns the files in the order of their rows.
	Export(context.Context, Export) ([]ExportedFile, error)
}

// ErrCannotExport says that the caller must write these rows itself.
var ErrCannotExport = errors.New("the engine cannot write these files")

// An Export asks for the rows of a plan as files.
type Export struct {
	// Input has the layout's columns, then keys. Rows whose keys differ go to different files.
	Input  plan.Node
	Layout format.Layout
	Format format.Format
	// NewFolder returns the path of a folder to be, which the caller deletes.
	NewFolder func() (string, error)
	// Started, unless nil, is given what tells the share of the work done.
	Started func(progress func() float64)
}

// An ExportedFile is a file that may have no rows, and the keys of those that it has, as vectors of one row.
type ExportedFile struct {
	format.File
	Keys []*batch.Vector
}

type takesAllKey struct{}

// TakingAll tells an engine that what it runs under the context is read to its end, and may be large.
func TakingAll(ctx context.Context) context.Context {
	return context.WithValue(ctx, takesAllKey{}, true)
}

// TakesAll reports whether the context comes from TakingAll.
func TakesAll(ctx context.Context) bool { return ctx.Value(takesAllKey{}) != nil }
