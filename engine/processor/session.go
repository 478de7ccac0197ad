// Package processor runs the commands that are not SQL, and holds the settings and variables that they change.
package processor

import (
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// A Session is one session's settings, variables and resources. It is safe for concurrent use.
type Session struct {
	catalog *catalog.Catalog
	server  settings.Values // what RESET returns to

	mu        sync.Mutex
	settings  settings.Values
	variables map[string]string // by full name, such as hivevar:day
}

// NewSession returns a session that starts with the server's settings.
func NewSession(c *catalog.Catalog, user string, server settings.Values) *Session {
	return &Session{catalog: c, server: server, settings: server, variables: map[string]string{
		system + "user.name":      user,
		system + "java.io.tmpdir": os.TempDir(),
		system + "file.separator": "/",
	}}
}

// Settings returns the settings as they stand.
func (s *Session) Settings() settings.Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// change replaces the settings by what edit makes of them, unless it fails.
func (s *Session) change(edit func(settings.Values) (settings.Values, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	values, err := edit(s.settings)
	if err == nil {
		s.settings = values
	}
	return err
}

// A command compiles the text that follows its first word.
type command func(s *Session, rest string) (*task.Statement, error)

var commands = map[string]command{
	"set":    (*Session).compileSet,
	"reset":  (*Session).compileReset,
	"dfs":    substituted((*Session).compileDFS),
	"add":    substituted((*Session).compileAdd),
	"list":   substituted((*Session).compileList),
	"delete": substituted((*Session).compileDelete),
	"reload": (*Session).compileReload,
}

// IsCommand reports whether a statement is a command, and so not SQL.
func IsCommand(text string) bool {
	name, rest := firstWord(withoutLeadingComments(text))
	return name == "compile" || commands[name] != nil && !isSQL(name, rest)
}

// IsSetting reports whether a statement is SET or RESET, which touch only the session's settings and variables.
func IsSetting(text string) bool {
	name, rest := firstWord(withoutLeadingComments(text))
	return name == "reset" || name == "set" && !isSQL(name, rest)
}

// Compile compiles a statement for which IsCommand holds. It leaves the rest of a COMPILE command to groovy.
func (s *Session) Compile(text string, groovy func(rest string) (*task.Statement, error)) (*task.Statement, error) {
	name, rest := firstWord(withoutLeadingComments(text))
	allowed := settings.CommandWhitelist.Get(s.server)
	if !slices.ContainsFunc(allowed, func(word string) bool { return strings.EqualFold(word, name) }) {
		return nil, hiveerr.Command("Insufficient privileges to execute %s", name)
	}
	if name == "compile" {
		return substituted(func(_ *Session, rest string) (*task.Statement, error) { return groovy(rest) })(s, rest)
	}
	return commands[name](s, rest)
}

// isSQL recognises the statements that begin as a command does.
func isSQL(name, rest string) bool {
	second, _ := firstWord(rest)
	if name == "set" {
		return (second == "role" || second == "autocommit") && !strings.Contains(rest, "=")
	}
	return name == "delete" && second == "from"
}

func substituted(compile command) command {
	return func(s *Session, rest string) (*task.Statement, error) {
		rest, err := s.Substitute(rest, s.Settings())
		if err != nil {
			return nil, err
		}
		return compile(s, rest)
	}
}

// firstWord returns the text up to the first space, in lower case, and what follows, trimmed.
func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		end = len(text)
	}
	return strings.ToLower(text[:end]), strings.TrimSpace(text[end:])
}

func withoutLeadingComments(text string) string {
	for {
		text = strings.TrimSpace(text)
		switch {
		case strings.HasPrefix(text, "--"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text, "*/")
		default:
			return text
		}
	}
}
