package function

import (
	"context"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/types"
)

// A Host gives one statement what lies outside the process: users' files, and their own code.
type Host interface {
	// ReadFile returns a file that the session has added, or that lies under the allowed roots.
	ReadFile(location string) ([]byte, error)
	// Function returns a permanent function or, for the empty database, a temporary one. It is nil if there is none.
	Function(database, name string) (*Func, error)
	// TemporaryFunctions returns the names of the session's temporary functions, sorted.
	TemporaryFunctions() []string
	// JavaFunction returns the function that a class of Hive's implements.
	JavaFunction(class string) (*Func, error)
	// Script returns the stream that passes rows through a TRANSFORM's command.
	Script(transform *syntax.Transform, in, out []types.Field) (Stream, error)
}

// A Stream makes rows from all the rows of its input, in order. The first carried columns of the input are no
// arguments: each row that is made starts with those of the row that it was made from.
// The reader closes the input, and so does a failure to start.
type Stream func(ctx context.Context, input batch.Reader, carried int) (batch.Reader, error)
