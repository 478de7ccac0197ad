package settings

import "time"

// The keys of the Metastore API.
var (
	LeaseTimeout = restricted(timeSpan("metastore.txn.timeout", "300s", time.Second,
		"How long a metastore client's lock or transaction lasts without a heartbeat, and how long its call waits for statements."))
	PreEventListeners = restricted(list("hive.metastore.pre.event.listeners", "",
		"Hooks called before each change to the catalog, from either port. One that fails stops the change."))
)
