package settings

import (
	"strconv"
	"time"
)

// Settings of the compactor, which are read when the server starts.
var (
	InitiatorOn         = flag("hive.compactor.initiator.on", true, "Queue a compaction of each transactional table or partition that passes a threshold.")
	InitiatorInterval   = timeSpan("hive.compactor.check.interval", "300s", time.Second, "How often the thresholds are checked.")
	DeltaCountThreshold = number("hive.compactor.delta.num.threshold", 10, "With more deltas than this, a table or partition is compacted.")
	DeltaShareThreshold = declare("hive.compactor.delta.pct.threshold", "number", "0.1",
		"When its deltas are larger than this share of its base, a table or partition gets a major compaction.",
		func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })
	CompactorWorkers = number("hive.compactor.worker.threads", 1, "How many compactions run at once in the background.")
	WorkerInterval   = timeSpan("hive.compactor.worker.sleep.time", "10800ms", time.Millisecond, "How often a compaction that had to give way is tried again.")
	CleanerOn        = flag("hive.compactor.cleaner.on", true, "Delete the folders that compactions and overwrites have replaced.")
	CleanerInterval  = timeSpan("hive.compactor.cleaner.run.interval", "5000ms", time.Millisecond, "How often the cleaner looks for such folders.")
)
