package tcli

import (
	"regexp"
	"slices"
	"strings"
)

var (
	patternParts = regexp.MustCompile(`(?s)\\.|\.\*|.`)
	plainStart   = regexp.MustCompile(`^[A-Za-z0-9]*`)
)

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
	// Most patterns start with letters, which rule out most names at less cost.
	var start string
	if pattern != nil && !strings.Contains(*pattern, "|") {
		start = plainStart.FindString(*pattern)
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		head := name[:min(len(start), len(name))]
		return !strings.EqualFold(head, start) || !compiled.MatchString(name)
	}), nil
}
