package usercode

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// Compile compiles the statements about functions, and returns nil, nil for any other.
func (s *Statement) Compile(ctx context.Context, session *task.Session, tree syntax.Statement) (*task.Statement, error) {
	switch st := tree.(type) {
	case *syntax.CreateFunction:
		return s.createFunction(ctx, session, st)
	case *syntax.DropFunction:
		return s.dropFunction(session, st)
	case *syntax.ReloadFunctions:
		return &task.Statement{Operation: "RELOADFUNCTION"}, nil // No session keeps a copy that could go stale.
	}
	return nil, nil
}

// databaseOf is empty for a temporary function.
func databaseOf(session *task.Session, name syntax.TableName, temporary bool) (string, error) {
	switch {
	case !temporary:
		return cmp.Or(name.Database.Name, session.Database), nil
	case name.Database.Name != "":
		return "", hiveerr.Semantic("Temporary function cannot be created with a qualified name.")
	}
	return "", nil
}

func (s *Statement) createFunction(ctx context.Context, session *task.Session, st *syntax.CreateFunction) (*task.Statement, error) {
	database, err := databaseOf(session, st.Name, st.Temporary)
	if err != nil {
		return nil, err
	}
	declared := &metastore.Function{Database: database, Name: st.Name.Name.Name, Class: st.Class}
	statement := task.Do("CREATEFUNCTION", "Create function "+declared.Name, func(ctx context.Context) error {
		if _, err := s.load(declared); err != nil {
			return err
		}
		if !st.Temporary {
			return session.Catalog.CreateFunction(ctx, declared)
		}
		s.addTemporary(declared)
		return nil
	})
	for _, resource := range st.Resources {
		path, err := s.catalog.Warehouse().Resolve(resource.Value)
		if err != nil {
			return nil, err
		}
		if _, err := s.catalog.Warehouse().FS.Stat(path); err != nil {
			return nil, hiveerr.Semantic("The resource %s does not exist", resource.Value)
		}
		declared.Resources = append(declared.Resources, metastore.Resource{Type: strings.ToUpper(resource.Key), URI: warehouse.URI(path)})
		statement.Reading(task.Object{Path: path})
	}
	if !st.Temporary {
		_, err = session.Catalog.Database(ctx, database)
		statement.Reading(task.Database(database))
	}
	return statement, err
}

func (s *Statement) addTemporary(declared *metastore.Function) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.functions[declared.Name] = declared
	for _, resource := range slices.Concat(declared.Resources, s.added()) {
		if !slices.Contains(s.used, resource) {
			s.used = append([]metastore.Resource{resource}, s.used...)
		}
	}
}

func (s *Statement) dropFunction(session *task.Session, st *syntax.DropFunction) (*task.Statement, error) {
	name := st.Name.Name.Name
	database, err := databaseOf(session, st.Name, st.Temporary)
	if err != nil {
		return nil, err
	}
	declared, err := s.declaration(database, name)
	ignoreMissing, _ := s.settings.Lookup("hive.exec.drop.ignorenonexistent")
	switch {
	case err != nil:
		return nil, err
	case declared == nil && st.Name.Database.Name == "" && function.Lookup(name) != nil:
		return nil, hiveerr.DropNativeFunction.New("%s", name)
	case declared == nil && !st.IfExists && strings.EqualFold(ignoreMissing, "false"):
		return nil, hiveerr.InvalidFunction.New("%s", st.Name.Name.Raw)
	case declared == nil:
		return &task.Statement{Operation: "DROPFUNCTION"}, nil
	}
	return task.Do("DROPFUNCTION", "Drop function "+name, func(ctx context.Context) error {
		if !st.Temporary {
			return session.Catalog.DropFunction(ctx, database, name)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.functions, name)
		return nil
	}), nil
}

var (
	compileCommand = regexp.MustCompile("(?is)^\\s*`((?:\\\\.|[^`\\\\])*)`\\s*as\\s+(\\S+)\\s+named\\s+([\\w$.]+?)(?:\\.groovy)?\\s*$")
	escapedLetter  = regexp.MustCompile(`(?s)\\(.)`)
)

// CompileGroovy compiles the COMPILE command from the text after its first word.
func (s *Statement) CompileGroovy(text string) (*task.Statement, error) {
	match := compileCommand.FindStringSubmatch(text)
	if match == nil {
		return nil, hiveerr.Command("Usage: COMPILE `code` AS GROOVY NAMED Name.groovy")
	}
	code, language, name := escapedLetter.ReplaceAllString(match[1], "$1"), match[2], match[3]+".groovy"
	if !strings.EqualFold(language, "groovy") {
		return nil, hiveerr.Command("COMPILE takes only GROOVY, not %s", language)
	}
	return task.Do("COMPILE", "Compile "+name, func(ctx context.Context) error { return s.compileGroovy(ctx, name, code) }), nil
}

func (s *Statement) compileGroovy(ctx context.Context, name, code string) error {
	worker, err := s.java("COMPILE")
	if err != nil {
		return err
	}
	path, err := s.classPath(worker, nil)
	if err != nil {
		return err
	}
	s.copyMu.Lock()
	classes, err := s.folder("classes")
	s.copyMu.Unlock()
	if err != nil {
		return err
	}
	source := filepath.Join(classes, name)
	if err := os.WriteFile(source, []byte(code), 0o600); err != nil {
		return err
	}
	if err := worker.CompileGroovy(ctx, path, source); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.compiled = append([]string{classes}, s.compiled...)
	return nil
}
