package usercode

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/usercode/jvm"
	"github.com/skepdb/skep/metastore"
)

// TemporaryFunctions implements function.Host.
func (s *Session) TemporaryFunctions() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.functions))
}

// declaration returns a permanent function or, for the empty database, a temporary one. It is nil if there is none.
func (s *Statement) declaration(database, name string) (*metastore.Function, error) {
	if database == "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.functions[name], nil
	}
	declared, err := s.catalog.Function(s.context(), database, name)
	if errors.Is(err, catalog.ErrNotFound) {
		return nil, nil
	}
	return declared, err
}

// Function implements function.Host.
func (s *Statement) Function(database, name string) (*function.Func, error) {
	key := [2]string{database, name}
	if f, ok := s.found.Load(key); ok {
		return f.(*function.Func), nil
	}
	declared, err := s.declaration(database, name)
	if declared == nil {
		return nil, err
	}
	f, err := s.load(declared)
	if err == nil {
		s.found.Store(key, f)
	}
	return f, err
}

// JavaFunction implements function.Host.
func (s *Statement) JavaFunction(class string) (*function.Func, error) {
	if err := s.catalog.Subject().RequireAdmin("reflect"); err != nil {
		return nil, err
	}
	return s.loadInJava("A call into Java", &metastore.Function{Name: "reflect", Class: class})
}

func (s *Statement) load(declared *metastore.Function) (*function.Func, error) {
	if builtin := builtinOf(declared.Class); builtin != nil {
		return builtin, nil
	}
	return s.loadInJava("The function "+declared.Name, declared)
}

// loadInJava looks for a class in the function's own jars, then in the session's.
func (s *Statement) loadInJava(feature string, declared *metastore.Function) (*function.Func, error) {
	worker, err := s.java(feature)
	if err != nil {
		return nil, err
	}
	path, err := s.classPath(worker, declared.Resources)
	if err != nil {
		return nil, err
	}
	name := declared.Name
	if declared.Database != "" {
		name = declared.Database + "." + name
	}
	return jvm.Load(worker, jvm.Class{Function: name, Name: declared.Class, Path: path, Settings: s.changedSettings(), Context: s.context})
}

// classPath also puts the files that the classes may open in the worker's folder.
func (s *Statement) classPath(worker *jvm.Worker, own []metastore.Resource) ([]string, error) {
	s.mu.Lock()
	compiled, used := s.compiled, s.used
	s.mu.Unlock()
	ownJars, ownErr := s.provide(worker.Dir(), own)
	addedJars, addedErr := s.provide(worker.Dir(), s.added())
	for _, resource := range used {
		jars, _ := s.provide(worker.Dir(), []metastore.Resource{resource}) // Only the functions that need a lost one fail.
		addedJars = append(addedJars, jars...)
	}
	var path []string
	for _, entry := range slices.Concat(ownJars, compiled, addedJars) {
		if !slices.Contains(path, entry) {
			path = append(path, entry)
		}
	}
	return path, cmp.Or(ownErr, addedErr)
}
