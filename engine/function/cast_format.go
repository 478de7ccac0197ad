package function

import (
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// CastFormat converts between text and dates or timestamps by an SQL:2016 pattern.
func CastFormat(_, _ types.T, _ string, _ *Env) (Binding, error) {
	return Binding{}, hiveerr.Unsupported("CAST ... FORMAT")
}
