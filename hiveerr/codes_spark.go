package hiveerr

// The failures of a statement on Spark.
var (
	SparkFailed = Code{Num: Generic.Num, SQLState: "08S01", Text: "Spark failed:"}
	SparkLost   = Code{Num: Generic.Num, SQLState: "08S01", Text: "Cannot reach Spark:"}
)
