package settings

// The keys for S3 and HDFS, beside Hadoop's own fs.* and dfs.*. Only the values at start-up count.
var (
	CacheLimit = restricted(byteSize("skep.cache.limit", "10GB",
		"The disk that local copies of Parquet files from S3 and HDFS may take, in the data directory. 0 keeps none."))
	HDFSKeytab = restricted(text("skep.hdfs.keytab", "",
		"The keytab with which the server logs in to an HDFS that asks for Kerberos. Without it, the tickets from kinit are used."))
	HDFSPrincipal = restricted(text("skep.hdfs.principal", "", "The principal in skep.hdfs.keytab. _HOST is this machine's name."))
)
