package hiveerr

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Recover turns a panic into *err and logs its stack. It must be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("internal error: %v", cause)
	}
}
