package settings

import "time"

// The keys that govern commands and variables.
var (
	Substitute      = flag("hive.variable.substitute", true, "Replace ${name} in a statement by the variable's value.")
	SubstituteDepth = number("hive.variable.substitute.depth", 40, "How many rounds of substitution a statement may need.")
	Validation      = flag("hive.conf.validation", true, "Refuse to set a hive.* key that Hive does not have.")
	RestrictedList  = restricted(list("hive.conf.restricted.list", "",
		"More keys, or starts of keys, that a session cannot set."))
	HiddenList = restricted(list("hive.conf.hidden.list", "",
		"More keys, or starts of keys, whose values are never shown. Names that speak of a password, secret or credential always are hidden."))
	CommandWhitelist = restricted(list("hive.security.command.whitelist", "set,reset,dfs,add,list,delete,reload,compile",
		"The commands other than SQL that sessions may use."))
	VisibleEnvironment = restricted(list("skep.environment.visible", "",
		"The environment variables that sessions may read as env:NAME."))
	StatementLength = restricted(byteSize("hive.query.max.length", "10Mb", "The longest statement, after substitution."))
)

// The keys that govern how a statement runs.
var (
	Parallel      = flag("hive.exec.parallel", false, "Run a statement's independent tasks together.")
	ParallelTasks = number("hive.exec.parallel.thread.number", 8, "How many of a statement's tasks may run together.")
	QuerySlots    = restricted(number("skep.query.slots", 0,
		"How many statements may use the engine at once; the rest wait their turn. 0 is twice the number of cores."))
	QueryTag        = text("hive.query.tag", "", "A name by which KILL QUERY finds the session's statements.")
	LockRetries     = number("hive.lock.numretries", 100, "A statement waits for its locks for this many times hive.lock.sleep.between.retries.")
	LockRetrySleep  = timeSpan("hive.lock.sleep.between.retries", "60s", time.Second, "See hive.lock.numretries. A lock that comes free is granted at once.")
	Profile         = flag("skep.query.profile", false, "Measure the rows and time of each operator, as EXPLAIN ANALYZE does, for the web page.")
	LockQueriesOnly = flag("hive.lock.mapred.only.operation", false,
		"SHOW and DESCRIBE take no locks. A statement that reads files or changes anything always does.")
)

// The keys that govern writes.
var (
	MaxDynamicPartitions        = number("hive.exec.max.dynamic.partitions", 1000, "The most dynamic partitions that one target of a statement may fill.")
	MaxDynamicPartitionsPerNode = number("hive.exec.max.dynamic.partitions.pernode", 100, "A second such limit: Skep is one node.")
	MaxCreatedFiles             = number("hive.exec.max.created.files", 100000, "The most files that one statement may write.")
	ErrorOnNoPartition          = flag("hive.error.on.empty.partition", false, "Fail an insert into dynamic partitions that has no rows.")
	OutputExtension             = text("hive.output.file.extension", "", "What the names of written text files end in.")
	WriteMemory                 = restricted(byteSize("skep.write.memory", "256Mb",
		"What the open files of one write may buffer. Past it, full ones are finished and their rows continue in new files."))
)

// The hooks. Each is a built-in's name or the absolute path of an executable.
var (
	RunHooks         = restricted(list("hive.exec.driver.run.hooks", "", "Hooks called before a statement is compiled and after it has ended."))
	PreHooks         = restricted(list("hive.exec.pre.hooks", "", "Hooks called before a statement's tasks. One that fails stops the statement."))
	PostHooks        = restricted(list("hive.exec.post.hooks", "", "Hooks called after a statement has succeeded."))
	FailureHooks     = restricted(list("hive.exec.failure.hooks", "", "Hooks called after a statement has failed."))
	HookTimeout      = restricted(timeSpan("skep.hook.timeout", "10s", time.Second, "How long one call of a hook may take."))
	AuditLog         = restricted(text("skep.hook.audit.file", "audit.jsonl", "The file, relative to the data directory, to which the audit hook appends."))
	LineageLog       = restricted(text("skep.hook.lineage.file", "lineage.jsonl", "The file, relative to the data directory, to which the lineage hook appends."))
	LineageNamespace = restricted(text("skep.hook.lineage.namespace", "hive://localhost:10000", "The OpenLineage namespace of this server's tables and jobs."))
)

// What ADD has added, as paths with commas between.
var (
	AddedFiles    = restricted(text("hive.added.files.path", "", "The session's files. ADD FILE and DELETE FILE change it."))
	AddedJars     = restricted(text("hive.added.jars.path", "", "The session's jars. ADD JAR and DELETE JAR change it."))
	AddedArchives = restricted(text("hive.added.archives.path", "", "The session's archives. ADD ARCHIVE and DELETE ARCHIVE change it."))
)

// WarehouseDir holds the real path once the server has started.
var WarehouseDir = restricted(text("hive.metastore.warehouse.dir", "",
	"The folder of the databases that have no location of their own. Empty is the folder named warehouse in the data directory."))

// The engine's limits, which hold for all queries together.
var (
	MemoryLimit = restricted(byteSize("skep.memory.limit", "0", "The memory that queries may use before they spill to disk. 0 is 60% of the machine's or the container's."))
	SpillLimit  = restricted(byteSize("skep.spill.limit", "0", "The disk space that spilled queries may use. 0 is 90% of what is free."))
	Threads     = restricted(number("skep.threads", 0, "The threads that run queries. 0 is the number of cores."))
)
