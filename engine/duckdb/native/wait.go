package native

// #include <unistd.h>
import "C"

import (
	"time"

	duck "github.com/duckdb/duckdb-go-bindings"
)

// work runs a statement's tasks until it has rows or has failed. DuckDB's own loop spins while other threads hold
// all the tasks, which takes a core from them and from other queries.
func work(pending duck.PendingResult) {
	const (
		spinning = 200 * time.Microsecond
		longest  = 2 * time.Millisecond
	)
	for busy := time.Now(); ; {
		switch duck.PendingExecuteTask(pending) {
		case duck.PendingStateResultNotReady:
			busy = time.Now()
		case duck.PendingStateNoTasksAvailable:
			if idle := time.Since(busy); idle > spinning {
				C.usleep(C.useconds_t(min(idle/8, longest).Microseconds())) // Go's timers are too coarse.
			}
		default:
			return
		}
	}
}
