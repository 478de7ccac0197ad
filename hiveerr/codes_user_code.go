package hiveerr

// Errors of users' own code.
var (
	DropNativeFunction = Code{10301, "42000", "Cannot drop native function"}
	UserCodeFailed     = Code{Num: 40000, SQLState: "08S01"}
)
