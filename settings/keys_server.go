package settings

import "time"

// The keys of sessions and their operations.
var (
	IdleSessionTimeout = timeSpan("hive.server2.idle.session.timeout", "4h", time.Millisecond,
		"Close a session that has been unused, with nothing running, for this long. 0 is never.")
	DisconnectedSessionTimeout = timeSpan("skep.disconnected.session.timeout", "15m", time.Millisecond,
		"Close an unused session, even with a statement running, this long after its last use if that use's socket has closed. 0 is never.")
	IdleOperationTimeout = timeSpan("hive.server2.idle.operation.timeout", "2h", time.Millisecond,
		"Close a finished operation that has been unused for this long. 0 is never.")
	SessionCheckInterval = restricted(timeSpan("hive.server2.session.check.interval", "1m", time.Millisecond,
		"How often to look for idle sessions and operations. 0 is never."))
	MaxSessions  = restricted(number("skep.sessions.max", 10000, "The most sessions that may be open."))
	QueryTimeout = timeSpan("hive.query.timeout.seconds", "0s", time.Second,
		"Stop a statement that has run for this long, or for the client's own timeout if that is shorter. 0 is never.")
	DefaultFetchSize = number("hive.server2.thrift.resultset.default.fetch.size", 1000,
		"How many rows JDBC clients are told to ask for at a time.")
	IntervalsAsStrings = flag("skep.resultset.intervals.as.strings", false, "Tell clients that an interval column is a string. impyla needs it.")
	MaxFetchSize       = number("hive.server2.thrift.resultset.max.fetch.size", 10000, "The most rows that one fetch gives.")
	SpoolSize          = restricted(byteSize("skep.result.spool.size", "16Gb",
		"The most disk that one result takes. A larger one still streams, but cannot be fetched from its start again."))
)
