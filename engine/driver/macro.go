package driver

import (
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/analyzer"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
)

func (x *Execution) createMacro(ctx context.Context, s *task.Session, st *syntax.CreateMacro) (*task.Statement, error) {
	if err := checkParameters(st); err != nil {
		return nil, err
	}
	// A test for NULL makes a condition of a body of any type.
	test := &syntax.Call{Span: st.Body.Where(), Name: "isnull", Args: []syntax.Expr{st.Body}}
	if _, _, err := s.Analyzer.Condition(ctx, test, "", st.Parameters); err != nil {
		return nil, err
	}
	return x.setMacro("CREATEMACRO", "Create macro ", st.Name.Name, &analyzer.Macro{Parameters: st.Parameters, Body: st.Body}), nil
}

// checkParameters requires a macro's body to use each of its parameters, and no other name.
func checkParameters(st *syntax.CreateMacro) error {
	var declared, used []string
	for _, p := range st.Parameters {
		name := strings.ToLower(p.Name)
		if slices.Contains(declared, name) {
			return hiveerr.Semantic("At least one parameter name was used more than once: %s", name)
		}
		declared = append(declared, name)
	}
	syntax.Inspect(st.Body, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Name); ok && !slices.Contains(used, name.Name) {
			used = append(used, name.Name)
		}
		return true
	})
	if !slices.Equal(slices.Sorted(slices.Values(declared)), slices.Sorted(slices.Values(used))) {
		return hiveerr.Semantic("Expected columns [%s] but found [%s]", strings.Join(declared, ", "), strings.Join(used, ", "))
	}
	return nil
}

func (x *Execution) dropMacro(st *syntax.DropMacro) (*task.Statement, error) {
	ignore, _ := x.settings.Lookup("hive.exec.drop.ignorenonexistent")
	if x.macros[st.Name.Name] == nil && !st.IfExists && strings.EqualFold(ignore, "false") {
		return nil, hiveerr.InvalidFunction.New("%s", st.Name.Raw)
	}
	return x.setMacro("DROPMACRO", "Drop macro ", st.Name.Name, nil), nil
}

func (x *Execution) setMacro(operation, verb, name string, macro *analyzer.Macro) *task.Statement {
	return task.Do(operation, verb+name, func(context.Context) error {
		x.driver.change(func(s *state) { s.macros = with(s.macros, name, macro) })
		return nil
	})
}
