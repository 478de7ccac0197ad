package processor

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
)

var resourceKinds = map[string]settings.Key[string]{
	"file": settings.AddedFiles, "jar": settings.AddedJars, "archive": settings.AddedArchives,
}

// parseResources reads "FILE[S] path...", and likewise for jars and archives.
func (s *Session) parseResources(command, text string) (kind settings.Key[string], paths []string, err error) {
	word, rest := firstWord(text)
	kind, ok := resourceKinds[strings.TrimSuffix(word, "s")]
	if !ok || command == "add" && rest == "" {
		return kind, nil, hiveerr.Command("Usage: %s FILE|JAR|ARCHIVE path...", command)
	}
	if paths, err = splitArguments(rest); err != nil {
		return kind, nil, err
	}
	for i, name := range paths {
		if paths[i], err = s.catalog.Warehouse().Resolve(name); err != nil {
			return kind, nil, err
		}
		paths[i] = warehouse.Shown(paths[i])
	}
	return kind, paths, nil
}

func resources(kind settings.Key[string], values settings.Values) []string {
	return strings.FieldsFunc(kind.Get(values), func(r rune) bool { return r == ',' })
}

func (s *Session) changeResources(kind settings.Key[string], edit func([]string) []string) error {
	return s.change(func(values settings.Values) (settings.Values, error) {
		return values.With(kind.Name, strings.Join(edit(resources(kind, values)), ","))
	})
}

func (s *Session) compileAdd(rest string) (*task.Statement, error) {
	kind, paths, err := s.parseResources("add", rest)
	if err != nil {
		return nil, err
	}
	return task.Do("ADD", "Add resources", func(context.Context) error {
		for _, path := range paths {
			resolved, _ := warehouse.Path(path)
			if _, err := s.catalog.Warehouse().FS.Stat(resolved); warehouse.IsMissing(err) {
				return hiveerr.Command("%s does not exist", path)
			} else if err != nil {
				return err
			}
			if strings.Contains(path, ",") {
				return hiveerr.Command("The path of a resource cannot hold a comma: %s", path)
			}
		}
		return s.changeResources(kind, func(added []string) []string {
			for _, path := range paths {
				if !slices.Contains(added, path) {
					added = append(added, path)
				}
			}
			return added
		})
	}).Reading(pathObjects(paths)...), nil
}

func (s *Session) compileList(rest string) (*task.Statement, error) {
	kind, paths, err := s.parseResources("list", rest)
	if err != nil {
		return nil, err
	}
	return task.Show("LIST", "List resources", task.TextColumns("resource"), func(context.Context) (*batch.Batch, error) {
		return task.Lines(slices.DeleteFunc(resources(kind, s.Settings()), func(path string) bool {
			return len(paths) > 0 && !slices.Contains(paths, path)
		})), nil
	}), nil
}

func (s *Session) compileDelete(rest string) (*task.Statement, error) {
	kind, paths, err := s.parseResources("delete", rest)
	if err != nil {
		return nil, err
	}
	return task.Do("DELETE", "Forget resources", func(context.Context) error {
		return s.changeResources(kind, func(added []string) []string {
			return slices.DeleteFunc(added, func(path string) bool { return len(paths) == 0 || slices.Contains(paths, path) })
		})
	}), nil
}

// compileReload has no tasks: sessions keep no copy of the catalog's functions that could go stale.
func (*Session) compileReload(string) (*task.Statement, error) {
	return &task.Statement{Operation: "RELOADFUNCTION"}, nil
}

func pathObjects(paths []string) []task.Object {
	objects := make([]task.Object, len(paths))
	for i, path := range paths {
		objects[i].Path = path
	}
	return objects
}

var argument = regexp.MustCompile(`'([^']*)'|"([^"]*)"|([^\s'"]\S*)|\S`)

// splitArguments cuts text into words, each of which may stand in quotes.
func splitArguments(text string) ([]string, error) {
	var arguments []string
	for _, match := range argument.FindAllStringSubmatch(text, -1) {
		if match[0] == `'` || match[0] == `"` {
			return nil, hiveerr.Command("A quote is not closed in: %s", text)
		}
		arguments = append(arguments, match[1]+match[2]+match[3])
	}
	return arguments, nil
}
