package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
)

// Values is an immutable set of settings. The zero Values has every default.
type Values struct{ set map[string]string }

// With returns the values with one key set, as the operator may set it. A key that is not declared is kept and has
// no effect, unless it asks for behaviour that Skep lacks.
func (v Values) With(name, value string) (Values, error) {
	if d, ok := definitions[name]; ok {
		if err := d.Validate(value); err != nil {
			return v, fmt.Errorf("invalid value %q for %s: %w", value, name, err)
		}
	} else if err := checkInert(name, value); err != nil {
		return v, err
	}
	return v.with(name, value), nil
}

// WithFromSession is With for a session: it refuses restricted keys, and hive.* keys that Hive does not have.
func (v Values) WithFromSession(name, value string) (Values, error) {
	d, declared := definitions[name]
	current, known := v.Lookup(name)
	switch {
	case d.Restricted || hasPrefix(name, alwaysRestricted) || hasPrefix(name, RestrictedList.Get(v)):
		// Scripts may repeat what is in force, unless that would tell them a secret.
		if known && strings.EqualFold(current, value) && !v.Hidden(name) {
			return v, nil
		}
		return v, fmt.Errorf("cannot modify %s at runtime: only the operator may set it, at start-up", name)
	case declared && d.Type == booleanType:
		return v.with(name, value), nil
	case !known && strings.HasPrefix(name, "hive.") && !IsInert(name) && Validation.Get(v):
		return v, fmt.Errorf("hive configuration %s does not exist", name)
	}
	return v.With(name, value)
}

func (v Values) with(name, value string) Values {
	set := make(map[string]string, len(v.set)+1)
	maps.Copy(set, v.set)
	set[name] = value
	return Values{set}
}

// Restore returns the values with one key as it is in other.
func (v Values) Restore(name string, other Values) Values {
	value, ok := other.set[name]
	v = v.with(name, value)
	if !ok {
		delete(v.set, name)
	}
	return v
}

// Lookup returns the text that a key was set to, or else its default.
func (v Values) Lookup(name string) (string, bool) {
	if value, ok := v.set[name]; ok {
		return value, true
	}
	d, ok := Describe(name)
	return d.Default, ok
}

// Changed returns the names of the keys that were set, sorted.
func (v Values) Changed() []string { return slices.Sorted(maps.Keys(v.set)) }

// Names returns the name of every key that has a value, sorted.
func (v Values) Names() []string {
	names := slices.AppendSeq(slices.AppendSeq(v.Changed(), maps.Keys(definitions)), maps.Keys(inertDefaults))
	slices.Sort(names)
	return slices.Compact(names)
}

// Hidden reports whether a key or variable may hold a secret, which is then never shown.
func (v Values) Hidden(name string) bool {
	lower := strings.ToLower(name)
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(lower, word) }) ||
		hasPrefix(name, HiddenList.Get(v))
}

// Describe returns the definition of a declared key, or of one of Hive's that has no effect here.
func Describe(name string) (Definition, bool) {
	if d, ok := definitions[name]; ok {
		return d, true
	}
	value, ok := inertDefaults[name]
	return Definition{Name: name, Default: value, Type: inertType(value), Doc: "Accepted, and has no effect."}, ok
}

// IsInert reports whether a key that is not declared belongs to one of the families of Hive's that have no effect here.
func IsInert(name string) bool {
	_, ok := unhonoured[name]
	rest, isHive := strings.CutPrefix(name, "hive.")
	return ok || isHive && hasPrefix(rest, inertFamilies)
}

var secretWords = []string{"password", "paswd", "pswd", "secret", "credential", "access.key", "accesskey", "session.token", "encryption.key"}

var alwaysRestricted = []string{
	"hive.security.", "hive.server2.authentication", "hive.users.in.admin.role", "hive.privilege.", "hive.zookeeper.ssl.",
	"hive.server2.service.users", "hive.server2.xsrf.", "hive.server2.csrf.", "hive.conf.internal.", "_hive.",
}

func hasPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// checkInert judges the value of a key that is not declared.
func checkInert(name, value string) error {
	if only, ok := unhonoured[name]; ok {
		if _, err := oneOf(value, only...); err != nil {
			return hiveerr.Unsupported("The setting %s=%s", name, value)
		}
	}
	var err error
	if words, ok := inertChoices[name]; ok {
		_, err = oneOf(value, words...)
	} else if inertType(inertDefaults[name]) == "integer" {
		_, err = parseNumber(value)
	}
	if err != nil {
		return fmt.Errorf("invalid value %q for %s: %w", value, name, err)
	}
	return nil
}
