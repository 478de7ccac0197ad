package lower

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/skepdb/skep/hiveerr"
)

func refusal(feature string) error {
	return hiveerr.NotSupported.New("%s is not supported with hive.execution.engine=spark", feature)
}

// raise prints an expression that fails the statement, and from whose message Raised makes err again.
func raise(err error) string {
	text := "::" + err.Error()
	if coded, ok := errors.AsType[*hiveerr.Error](err); ok {
		unnumbered := *coded
		unnumbered.Code.Num = hiveerr.Generic.Num
		text = fmt.Sprintf("%d:%s:%s", coded.Code.Num, coded.Code.SQLState, unnumbered.Error())
	}
	return "raise_error(" + Quote("<skep:"+text+":skep>") + ")"
}

// fail prints an expression that fails the statement where the local engine would.
func fail(message string) string { return raise(errors.New(message)) }

// giveUp prints an expression that refuses the statement, at a value for which Spark would answer differently.
func giveUp(feature string) string { return raise(refusal(feature)) }

var raised = regexp.MustCompile(`(?s)\[USER_RAISED_EXCEPTION\][^<]*<skep:(\d*):(\w*):(.*?):skep>`)

// limits names what Spark cannot hold, by the class of the error that it raises.
var limits = map[string]string{
	"[NULL_MAP_KEY]":      "A map with a NULL key",
	"[DATETIME_OVERFLOW]": "A time more than 290,000 years away",
}

// Raised returns the error that a failure of Spark's stands for, if a printed expression caused it, or else nil.
func Raised(message string) error {
	m := raised.FindStringSubmatch(message)
	if m == nil {
		for class, feature := range limits {
			if strings.Contains(message, class) {
				return refusal(feature)
			}
		}
		return nil
	}
	if number, err := strconv.ParseInt(m[1], 10, 32); err == nil {
		return hiveerr.Code{Num: int32(number), SQLState: m[2]}.New("%s", m[3])
	}
	return errors.New(m[3])
}
