package function

import (
	"fmt"
	"math"

	"github.com/skepdb/skep/hiveerr"
)

// An ArgumentError is a Bind's refusal of its arguments. The analyzer adds the place in the statement.
type ArgumentError struct {
	Code   hiveerr.Code
	Arg    int // the argument at fault, or -1 for the call
	Detail string
}

func (e *ArgumentError) Error() string { return e.Detail }

// wrongArguments is Hive's error 10014, which its reflection-based functions give for a wrong count too.
func wrongArguments(format string, args ...any) error {
	return &ArgumentError{hiveerr.WrongArguments, -1, fmt.Sprintf(format, args...)}
}

// wrongCount is Hive's error 10015.
func wrongCount(format string, args ...any) error {
	return &ArgumentError{hiveerr.ArgumentCount, -1, fmt.Sprintf(format, args...)}
}

// wrongType is Hive's error 10016.
func wrongType(arg int, format string, args ...any) error {
	return &ArgumentError{hiveerr.ArgumentType, arg, fmt.Sprintf(format, args...)}
}

// many is the upper bound of a function that takes any number of arguments.
const many = math.MaxInt

// arity refuses a call that has fewer or more arguments than the bounds.
func (c *Call) arity(least, most int) error {
	n := len(c.Args)
	switch {
	case n >= least && n <= most:
		return nil
	case least == most:
		return wrongCount("%s requires %d argument(s), got %d", c.Name, least, n)
	case most == many:
		return wrongCount("%s requires at least %d argument(s), got %d", c.Name, least, n)
	}
	return wrongCount("%s requires %d..%d arguments, got %d", c.Name, least, most, n)
}
