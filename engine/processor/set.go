package processor

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

var setTimeZone = regexp.MustCompile(`(?is)^time\s+zone\s+['"]?(.*?)['"]?$`)

func (s *Session) compileSet(rest string) (*task.Statement, error) {
	name, value, assigns := strings.Cut(rest, "=")
	if match := setTimeZone.FindStringSubmatch(rest); match != nil {
		name, value, assigns = settings.LocalTimeZone.Name, match[1], true
	}
	name = strings.TrimSpace(name)
	if assigns {
		return task.Do("SET", "Set "+name, func(context.Context) error {
			value, err := s.Substitute(strings.TrimSpace(value), s.Settings())
			if err != nil {
				return err
			}
			return s.Set(name, value)
		}), nil
	}
	return task.Show("SET", "Show settings", task.TextColumns("set"), func(context.Context) (*batch.Batch, error) {
		values := s.Settings()
		switch name {
		case "":
			return task.Lines(s.listing(values, values.Changed())), nil
		case "-v":
			return task.Lines(s.listing(values, values.Names())), nil
		}
		line, err := s.show(name, values)
		return task.Lines([]string{line}), err
	}), nil
}

// Set gives a value to a setting, or to a variable if the name has a namespace such as hivevar:.
func (s *Session) Set(name, value string) error {
	namespace, key := namespaceOf(name)
	switch {
	case namespace == env:
		return hiveerr.Command("env:* variables cannot be set")
	case namespace == metaconf && !isMetastoreKey(key):
		return hiveerr.Command("Invalid configuration key %s", key)
	case namespace == "" || namespace == hiveconf || namespace == metaconf:
		return s.change(func(values settings.Values) (settings.Values, error) { return Apply(values, key, value) })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.variables[name] = value
	return nil
}

// Apply returns the values with one setting changed as a session may change it.
func Apply(values settings.Values, key, value string) (settings.Values, error) {
	changed, err := values.WithFromSession(key, value)
	if err != nil && !hiveerr.Is(err, hiveerr.NotSupported) {
		err = hiveerr.Command("%v", err)
	}
	return changed, err
}

func (s *Session) show(name string, values settings.Values) (string, error) {
	namespace, key := namespaceOf(name)
	if namespace != hivevar && values.Hidden(key) {
		return name + " is a hidden config", nil
	}
	value, ok := values.Lookup(name)
	if !ok {
		value, ok = s.lookup(name, values)
	}
	switch {
	case ok:
		return name + "=" + value, nil
	case name == "silent":
		return "silent=false", nil
	case namespace == "":
		return name + " is undefined", nil
	}
	return "", hiveerr.Command("%s is undefined", name)
}

// listing returns name=value for the settings named and for every variable, leaving out secrets.
func (s *Session) listing(values settings.Values, keys []string) []string {
	s.mu.Lock()
	names := slices.AppendSeq(keys, maps.Keys(s.variables))
	s.mu.Unlock()
	for _, name := range settings.VisibleEnvironment.Get(s.server) {
		names = append(names, env+name)
	}
	var lines []string
	for _, name := range names {
		_, key := namespaceOf(name)
		if line, err := s.show(name, values); err == nil && !values.Hidden(key) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

func (s *Session) compileReset(rest string) (*task.Statement, error) {
	words := strings.Fields(rest)
	names := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "-d" })
	toDefault := len(names) < len(words)
	if toDefault && len(names) == 0 {
		return nil, hiveerr.Command("No variable names specified")
	}
	return task.Do("RESET", "Reset settings", func(context.Context) error {
		return s.change(func(values settings.Values) (settings.Values, error) {
			if toDefault {
				return withDefaults(values, names)
			}
			return s.restored(values, names), nil
		})
	}), nil
}

// restored returns the values with the keys, or else all of them, as the server has them. Like Hive, it leaves alone
// the keys that a user made up, and what ADD has added.
func (s *Session) restored(values settings.Values, keys []string) settings.Values {
	if len(keys) == 0 {
		keys = values.Changed()
	}
	for _, key := range keys {
		definition, _ := settings.Describe(key)
		if _, known := s.server.Lookup(key); (known || strings.HasPrefix(key, "hive.")) && !definition.Restricted {
			values = values.Restore(key, s.server)
		}
	}
	return values
}

func withDefaults(values settings.Values, names []string) (settings.Values, error) {
	for _, name := range names {
		_, key := namespaceOf(name)
		definition, ok := settings.Describe(key)
		if !ok && !strings.HasPrefix(key, "hive.") {
			return values, hiveerr.Command("%s not found", name)
		}
		if _, err := Apply(values, key, definition.Default); err != nil {
			return values, err
		}
		values = values.Restore(key, settings.Values{})
	}
	return values, nil
}
