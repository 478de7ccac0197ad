package settings

import "slices"

// The tables here are of Hive's keys that Skep does not declare. A declaration takes precedence over all of them.

// unhonoured has the keys that would change answers or security, with the values that describe what Skep does.
var unhonoured = map[string][]string{
	"hive.autogen.columnalias.prefix.includefuncname": {"false"},
	"hive.autogen.columnalias.prefix.label":           {"_c"},
	"hive.default.storage.handler.class":              {""},
	"hive.lazysimple.extended_boolean_literal":        {"false"},
	"hive.masking.algo":                               {"sha256"},
	"hive.transform.escape.input":                     {"false"},

	"hive.exec.query.redactor.hooks": {""},
	"hive.metastore.event.listeners": {""},
	"hive.metastore.sasl.enabled":    {"false"},
	"hive.metastore.uris":            {""},
	"hive.metastore.use.SSL":         {"false"},
	"hive.query.lifetime.hooks":      {""},
	"hive.semantic.analyzer.hook":    {""},
	"hive.server2.authentication":    {"NONE", "NOSASL"},
	"hive.server2.session.hook":      {""},
	"hive.server2.thrift.sasl.qop":   {"auth"},
	"hive.server2.use.SSL":           {"false"},
}

// inertDefaults has the tuning keys that scripts often read back, with Hive's defaults.
var inertDefaults = map[string]string{
	"hive.auto.convert.join":                        "true",
	"hive.auto.convert.join.noconditionaltask":      "true",
	"hive.auto.convert.join.noconditionaltask.size": "10000000",
	"hive.cbo.enable":                               "true",
	"hive.cli.print.current.db":                     "false",
	"hive.cli.print.header":                         "false",
	"hive.compute.query.using.stats":                "true",
	"hive.exec.compress.intermediate":               "false",
	"hive.exec.mode.local.auto":                     "false",
	"hive.exec.reducers.bytes.per.reducer":          "256000000",
	"hive.exec.reducers.max":                        "1009",
	"hive.exec.scratchdir":                          "/tmp/hive",
	"hive.exec.stagingdir":                          ".hive-staging",
	"hive.execution.mode":                           "container",
	"hive.fetch.task.conversion":                    "more",
	"hive.fetch.task.conversion.threshold":          "209715200",
	"hive.groupby.skewindata":                       "false",
	"hive.map.aggr":                                 "true",
	"hive.mapjoin.smalltable.filesize":              "25000000",
	"hive.merge.mapfiles":                           "true",
	"hive.merge.mapredfiles":                        "false",
	"hive.merge.size.per.task":                      "256000000",
	"hive.merge.smallfiles.avgsize":                 "16000000",
	"hive.merge.tezfiles":                           "false",
	"hive.metastore.try.direct.sql":                 "true",
	"hive.optimize.ppd":                             "true",
	"hive.optimize.skewjoin":                        "false",
	"hive.support.concurrency":                      "false",
	"hive.tez.container.size":                       "-1",
	"hive.txn.manager":                              "org.apache.hadoop.hive.ql.lockmgr.DummyTxnManager",
	"hive.vectorized.execution.enabled":             "true",
	"mapred.reduce.tasks":                           "-1",
	"mapreduce.job.queuename":                       "default",
	"mapreduce.job.reduces":                         "-1",
}

var inertChoices = map[string][]string{
	"hive.execution.mode":        {"container", "llap"},
	"hive.fetch.task.conversion": {"none", "minimal", "more"},
}

func inertType(fallback string) string {
	if _, err := parseNumber(fallback); err == nil {
		return "integer"
	}
	if fallback == "true" || fallback == "false" {
		return booleanType
	}
	return "text"
}

// inertFamilies are what follows "hive." in the rest of Hive's keys. A family that holds declared keys is listed in
// finer parts, so that a misspelling of a key that matters is an error.
var inertFamilies = slices.Concat(
	// Planning and execution on a cluster.
	[]string{
		"auto.", "cache.", "cardinality.", "cbo.", "compute.", "convert.", "enforce.", "explain.", "fetch.", "hash.",
		"hashtable.", "heap.", "ignore.mapjoin.", "index.", "input.format", "io.", "join.", "limit.", "llap.", "map.",
		"mapjoin.", "mapper.", "materializedview.", "merge.", "multi.insert.", "multigroupby.", "new.job.", "optimize.",
		"order.columnalignment", "ppd.", "prewarm.", "ptf.", "remove.orderby.", "reorder.", "rework.", "rpc.", "sample.",
		"skewjoin.", "smbjoin.", "spark.", "split.", "splits.", "stageid.", "stats.", "tez.", "transpose.", "udtf.",
		"vectorized.", "xprod.", "groupby.limit.", "groupby.mapaggr.", "mapred.job.", "mapred.local.", "mapred.partitioner",
		"mapred.reduce.", "mapred.supports.", "outerjoin.", "intermediate.", "plan.", "analyze.", "basic.stats.",
	},
	prefixed("exec.", "check.", "compress.", "copyfile.", "counters.", "drop.ignorenonexistent", "dynamic.partition.type.",
		"infer.", "input.", "job.", "local.", "log4j.", "mode.", "orc.", "perf.", "plan", "rcfile.", "rowoffset", "schema.evolution",
		"script.", "show.", "submit", "tasklog.", "temporary."),
	// Services, storage and tools.
	[]string{
		"acid.", "added.", "arrow.", "async.", "aux.", "avro.", "blobstore.", "cli.", "client.", "cluster.", "compaction.",
		"compactor.", "conf.internal.", "conf.locked.", "count.", "counters.", "direct.", "distcp.", "downloaded.", "driver.",
		"druid.", "entity.", "exim.", "hadoop.", "hbase.", "hdfs.", "heartbeat.", "hmshandler.", "hook.", "iceberg.", "in.",
		"jar.", "jdbc.", "jobname.", "kafka.", "kudu.", "lineage.", "load.", "localize.", "lock.", "lockmgr.", "locks.", "log.",
		"log4j.", "max.open.", "metadata.", "metastore.", "mm.", "mr.", "msck.", "mv.", "notification.", "orc.", "parquet.",
		"qtest.", "query.", "querylog.", "ranger.", "reloadable.", "repl.", "resource.", "scheduled.", "scratch", "script.",
		"server.", "server2.", "service.", "session.", "ssl.", "start.", "streaming.", "syslog.", "test.", "testing.",
		"thrift.", "timedout.", "transactional.", "trigger.", "txn.", "unlock.", "use.", "user.", "write.", "writeset.",
		"zookeeper.",
	},
	// Checks and defaults that make Hive refuse more, or choose among equivalent ways.
	[]string{
		"alias", "allow.udf.", "archive.enabled", "binary.record.", "concatenate.", "create.as.external.legacy",
		"ctas.", "ddl.createtablelike.", "decode.partition.name", "default.fileformat", "default.rcfile.serde", "default.serde",
		"describe.", "disable.unsafe.", "display.partition.", "extend.bucketid.", "external.table.purge.default",
		"file.max.footer", "fileformat.check", "insert.into.", "legacy.schema.", "serdes.", "strict.checks.bucketing",
		"strict.checks.offset.", "strict.managed.tables", "support.special.", "typecheck.on.insert",
	},
)

func prefixed(prefix string, names ...string) []string {
	for i := range names {
		names[i] = prefix + names[i]
	}
	return names
}
