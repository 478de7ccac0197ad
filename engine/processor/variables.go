package processor

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// The namespaces of variables.
const (
	hiveconf = "hiveconf:"
	hivevar  = "hivevar:"
	metaconf = "metaconf:"
	system   = "system:"
	env      = "env:"
)

// namespaceOf splits a name into its namespace, which may be empty, and its key.
func namespaceOf(name string) (namespace, key string) {
	for _, namespace := range []string{hiveconf, hivevar, metaconf, system, env} {
		if key, ok := strings.CutPrefix(name, namespace); ok {
			return namespace, key
		}
	}
	return "", name
}

// lookup returns the value of a variable. A name with no namespace is a hivevar.
func (s *Session) lookup(name string, values settings.Values) (string, bool) {
	namespace, key := namespaceOf(name)
	switch namespace {
	case hiveconf:
		return values.Lookup(key)
	case env:
		if !slices.Contains(settings.VisibleEnvironment.Get(s.server), key) {
			return "", false
		}
		return os.LookupEnv(key)
	case "":
		name = hivevar + name
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	value, ok := s.variables[name]
	if !ok && namespace == metaconf && isMetastoreKey(key) {
		return values.Lookup(key)
	}
	return value, ok
}

func isMetastoreKey(key string) bool {
	return strings.HasPrefix(strings.TrimPrefix(key, "hive."), "metastore.")
}

// isServerSecret reports whether a name is of a hidden setting whose value came from the operator.
func (s *Session) isServerSecret(name string, values settings.Values) bool {
	namespace, key := namespaceOf(name)
	if namespace != hiveconf && namespace != metaconf || !s.server.Hidden(key) {
		return false
	}
	secret, fromOperator := s.server.Lookup(key)
	current, _ := values.Lookup(key)
	return fromOperator && current == secret
}

var reference = regexp.MustCompile(`\$\{[^}$ ]+\}`)

// Substitute replaces each ${name} that has a value, innermost first, until none is left.
func (s *Session) Substitute(text string, values settings.Values) (string, error) {
	limit := settings.StatementLength.Get(s.server)
	length := int64(len(text))
	changed := strings.Contains(text, "${") && settings.Substitute.Get(values)
	depth := min(settings.SubstituteDepth.Get(values), maxDepth)
	for round := int64(0); changed && length <= limit; round++ {
		if round > depth {
			return "", hiveerr.Command("Variable substitution is more than %d deep: does a variable refer to itself?", depth)
		}
		changed = false
		text = reference.ReplaceAllStringFunc(text, func(match string) string {
			name := match[2 : len(match)-1]
			value, ok := s.lookup(name, values)
			if !ok || length > limit || s.isServerSecret(name, values) {
				return match
			}
			changed = true
			length += int64(len(value) - len(match))
			return value
		})
	}
	if length > limit {
		return "", hiveerr.Command("The statement is longer than the %d bytes that %s allows", limit, settings.StatementLength.Name)
	}
	return text, nil
}

// maxDepth bounds the work of substitution whatever a session asks for.
const maxDepth = 1000
