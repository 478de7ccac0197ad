package hiveerr

// Errors about names and calls, which every kind of statement can raise.
var (
	TableNotFound     = Code{10001, "42S02", "Table not found"}
	InvalidColumn     = Code{10002, "42000", "Invalid column reference"}
	InvalidFunction   = Code{10011, "42000", "Invalid function"}
	WrongArguments    = Code{10014, "42000", "Wrong arguments"}
	ArgumentCount     = Code{10015, "21000", "Arguments length mismatch"}
	ArgumentType      = Code{10016, "42000", "Argument type mismatch"}
	DatabaseNotFound  = Code{10072, "42000", "Database does not exist:"}
	PartitionNotFound = Code{10006, "42000", "Partition not found"}
)
