package describe

import (
	"regexp"
	"strings"

	"github.com/skepdb/skep/hiveerr"
)

// like returns a test of names against a LIKE pattern, in any case. A nil pattern matches all.
func like(pattern *string) func(name string) bool {
	if pattern == nil {
		return func(string) bool { return true }
	}
	wildcards := strings.NewReplacer(`\\%`, "%", `\\_`, "_", "%", ".*", "_", ".")
	return regexp.MustCompile("(?is)^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(*pattern, "\uFFFD"))) + "$").MatchString
}

// starred is like for the older kind of pattern: a regular expression in which * alone matches anything.
func starred(pattern *string) (func(name string) bool, error) {
	if pattern == nil {
		return like(nil), nil
	}
	expression, err := regexp.Compile("(?is)^(?:" + strings.NewReplacer(".*", ".*", "*", ".*").Replace(*pattern) + ")$")
	if err != nil {
		return nil, hiveerr.Semantic("Invalid pattern '%s'", *pattern)
	}
	return expression.MatchString, nil
}
