package hiveerr

// ClassCommand is the Class of an error from SET, DFS or another command that is not SQL.
const ClassCommand = "CommandProcessorException"

// Command returns the error of a command that is not SQL.
func Command(format string, args ...any) *Error {
	err := Code{Num: 1, SQLState: "42000"}.New(format, args...)
	err.Class = ClassCommand
	return err
}

// Errors of running a statement.
var (
	TooManyDynamicPartitions = Code{20004, "08S01", "Too many dynamic partitions:"}
	TooManyFiles             = Code{40000, "08S01", "Too many files:"}
	NoExplicitLocks          = Code{10271, "42000", "Current transaction manager does not support explicit lock requests. Transaction manager:"}
	ImmutableTable           = Code{10256, "42000", "Inserting into a non-empty immutable table is not allowed"}
	HookFailed               = Code{12, "08S01", "A hook failed:"}
)
