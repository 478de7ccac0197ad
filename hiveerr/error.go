// Package hiveerr holds the errors that clients see, with Hive's codes and SQLSTATEs.
package hiveerr

import (
	"errors"
	"fmt"
	"strings"
)

// A Code is one of Hive's numbered errors. Clients match on all three parts.
type Code struct {
	Num            int32
	SQLState, Text string
}

// The codes of errors that Hive gives no number of their own.
var (
	Generic      = Code{Num: 40000, SQLState: "42000"}
	NotSupported = Code{Num: 40000, SQLState: "0A000"}
)

// A Pos is a place in a statement as Hive counts it: lines from 1, columns from 0. The zero Pos is no place.
type Pos struct{ Line, Col int }

// An Error is a fault in a statement. It prints as: [Error num]: Line l:c text 'near': detail.
type Error struct {
	Code   Code
	Class  string // the exception that Hive names; empty for SemanticException
	Pos    Pos
	Near   string // the offending text
	Detail string
	Cause  error // for errors.Is and the log
}

// New returns an error of the code whose text is followed by the formatted detail.
func (c Code) New(format string, args ...any) *Error {
	return &Error{Code: c, Detail: fmt.Sprintf(format, args...)}
}

// At returns an error of the code about the text at a place.
func (c Code) At(pos Pos, near string) *Error { return &Error{Code: c, Pos: pos, Near: near} }

// Because sets the error's detail and returns the error.
func (e *Error) Because(format string, args ...any) *Error {
	e.Detail = fmt.Sprintf(format, args...)
	return e
}

// Semantic returns an error that Hive would raise with no number.
func Semantic(format string, args ...any) *Error { return Generic.New(format, args...) }

// Unsupported returns the refusal of a feature, which the format names.
func Unsupported(format string, args ...any) *Error {
	return NotSupported.New("%s is not supported", fmt.Sprintf(format, args...))
}

// Is reports whether err is or wraps an Error of the code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	var parts []string
	if e.Code.Num != Generic.Num && e.Class != ClassCommand {
		parts = append(parts, fmt.Sprintf("[Error %d]:", e.Code.Num))
	}
	if e.Pos.Line > 0 && e.Class == ClassParse {
		parts = append(parts, fmt.Sprintf("line %d:%d", e.Pos.Line, e.Pos.Col))
	} else if e.Pos.Line > 0 {
		parts = append(parts, fmt.Sprintf("Line %d:%d", e.Pos.Line, e.Pos.Col))
	}
	if e.Code.Text != "" {
		parts = append(parts, e.Code.Text)
	}
	if e.Near != "" {
		parts = append(parts, "'"+e.Near+"'")
		if e.Detail != "" {
			parts[len(parts)-1] += ":"
		}
	}
	if e.Detail != "" {
		parts = append(parts, e.Detail)
	}
	return strings.Join(parts, " ")
}

// ClassParse is the Class of a syntax error.
const ClassParse = "ParseException"
