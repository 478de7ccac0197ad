package spark

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/hiveerr"
)

// A missingFilesError says that the cluster does not see what this process does.
type missingFilesError struct{ message string }

func (e *missingFilesError) Error() string { return e.message }

// The parts of Spark's messages: the Java classes that wrap a failure, its SQLSTATE, and the stack or SQL after it.
var (
	wrappers = regexp.MustCompile(`^(?:[\w.$]+(?:Exception|Error): |Error running query: |Error operating \w+: |\[[\w.]+\] [\w.$]+Exception: |\s)+`)
	sqlState = regexp.MustCompile(`SQLSTATE: (\w{5})`)
	details  = regexp.MustCompile(`(?s)(?:\s*SQLSTATE: \w{5}|\n\tat |\n== SQL).*`)
	causedBy = regexp.MustCompile(`\nCaused by: (?:[\w$]+\.)*([^\n]+)`)
)

const maxMessage = 1000

// translate puts a failure of a call to Spark in a user's terms.
func translate(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	if _, missing := errors.AsType[*missingFilesError](err); missing {
		return err
	}
	failure, reported := errors.AsType[*client.Error](err)
	if !reported {
		return hiveerr.SparkLost.New("%v", err)
	}
	if raised := lower.Raised(failure.Message); raised != nil {
		return raised
	}
	text := fmt.Sprintf("%.*s", maxMessage, details.ReplaceAllString(wrappers.ReplaceAllString(failure.Message, ""), ""))
	state := failure.SQLState
	if m := sqlState.FindStringSubmatch(failure.Message); m != nil {
		state = m[1]
	}
	switch {
	case strings.Contains(failure.Message, "[SCALAR_SUBQUERY_TOO_MANY_ROWS]"):
		return engine.ErrSeveralRows
	case cannotCompile(state):
		return hiveerr.NotSupported.New("A query that Spark cannot plan is not supported with hive.execution.engine=spark: %s", text)
	}
	if causes := causedBy.FindAllStringSubmatch(failure.Message, -1); len(causes) > 0 {
		if root := causes[len(causes)-1][1]; !strings.Contains(root, strings.SplitN(text, "\n", 2)[0]) {
			text += fmt.Sprintf(" Caused by %.*s", maxMessage, root)
		}
	}
	return hiveerr.SparkFailed.New("%s", text)
}

// cannotCompile reports whether a SQLSTATE says that Spark has no plan for SQL, whatever its files hold.
func cannotCompile(state string) bool {
	const pathNotFound, noPrivilege, notClassified = "42K03", "42501", "42000"
	return state == hiveerr.NotSupported.SQLState ||
		strings.HasPrefix(state, "42") && state != pathNotFound && state != noPrivilege && state != notClassified
}
