package tcli

import (
	"regexp"
	"slices"
	"strings"
)

var patternParts = regexp.MustCompile(`(?s)\\.|\.\*|.`)

// compilePattern reads JDBC's % and _ with their backslash escapes, and what Hive also takes: * and .* for any
// text, and | between alternatives. A nil pattern matches every name.
func compilePattern(pattern *string) (*regexp.Regexp, error) {
	if pattern == nil {
		pattern = new("%")
	}
	return regexp.Compile("(?is)^(?:" + patternParts.ReplaceAllStringFunc(*pattern, func(part string) string {
		switch part {
		case "%", "*", ".*":
			return ".*"
		case "_":
			return "."
		case "|":
			return part
		}
		return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
	}) + ")$")
}

// matching returns the names that match the pattern.
func matching(names []string, pattern *string) ([]string, error) {
	compiled, err := compilePattern(pattern)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !compiled.MatchString(name) }), nil
}
