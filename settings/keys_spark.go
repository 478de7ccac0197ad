package settings

import "time"

// The keys that govern where a statement's queries run.
var (
	ExecutionEngine = choice("hive.execution.engine",
		"spark runs queries on the cluster of --spark-url. The other values, and spark without a cluster, run them here.", "tez", "mr", "spark")
	SparkThreshold = restricted(byteSize("skep.spark.threshold", "0",
		"A statement that scans at least this much runs on Spark, if Spark can run it, whatever hive.execution.engine says. 0 sends none."))
	SparkCopyLimit = restricted(byteSize("skep.spark.copy.limit", "64Mb",
		"The most bytes of one scan that Skep reads itself and copies for Spark, where Spark cannot read the files."))
	SparkSessions = restricted(number("skep.spark.sessions", 32, "How many queries may run on Spark at once; the rest wait their turn."))
	SparkSilence  = restricted(timeSpan("skep.spark.silence", "60s", time.Second, "How long Spark may leave a call unanswered before it counts as lost."))
)
