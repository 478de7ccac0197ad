package settings

import "time"

// The keys for users' own code. Only the operator sets those of Skep's.
var (
	AllowUserCode = restricted(flag("skep.user.code.allowed", false,
		"Run users' scripts and Java classes, as the server's user. The flag --allow-user-code sets it."))
	JavaCommand = restricted(text("skep.user.code.java", "java",
		"The command, with any options, that starts a JVM for users' functions. javac must stand beside it."))
	HiveClassPath = restricted(text("skep.user.code.classpath", "",
		"The class path of Hive's jars, which users' Java functions need: /opt/hive/lib/*."))
	UserCodeMemory = restricted(byteSize("skep.user.code.memory", "2GB",
		"The most memory that one process of a script, or the heap of one JVM, may take."))
	UserCodeTimeout = restricted(timeSpan("skep.user.code.timeout", "10m", time.Second,
		"How long a script may stay silent, or a Java function may spend on one batch of rows."))

	EscapeScriptInput = flag("hive.transform.escape.input", false,
		"Write tabs, line ends and backslashes in a script's input as \\t, \\n, \\r and \\\\, and read its output likewise.")
	PartialConsumption = flag("hive.exec.script.allow.partial.consumption", false,
		"A script may end without reading all its input.")
	ScriptHiddenSettings = list("hive.script.operator.env.blacklist", "", "The settings that are kept out of a script's environment.")
	ScriptIDVariable     = text("hive.script.operator.id.env.var", "HIVE_SCRIPT_OPERATOR_ID",
		"The environment variable that tells a statement's scripts apart.")
	ScriptWrapper = text("hive.exec.script.wrapper", "", "A command that is put before each script's own.")
	ScriptSerDe   = text("hive.script.serde", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
		"The SerDe that reads a script's output when the statement names none.")
	ScriptRecordReader = text("hive.script.recordreader", "org.apache.hadoop.hive.ql.exec.TextRecordReader",
		"What cuts a script's output into records. Skep has only the default, which reads lines.")
	ScriptRecordWriter = text("hive.script.recordwriter", "org.apache.hadoop.hive.ql.exec.TextRecordWriter",
		"What writes the records of a script's input. Skep has only the default, which writes lines.")
)
