package describe

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
)

func (c compiler) showFunctions(s *syntax.ShowFunctions) *task.Statement {
	return show("SHOWFUNCTIONS", "Show functions", []string{"tab_name"}, func(ctx context.Context, r report) error {
		names := slices.Concat(function.Names(), c.Macros, c.Host.TemporaryFunctions())
		permanent, err := c.Catalog.Functions(ctx, "")
		for _, f := range permanent {
			names = append(names, f.Database+"."+f.Name)
		}
		slices.Sort(names)
		r.matching(slices.Compact(names), like(s.Pattern))
		return err
	})
}

func (c compiler) describeFunction(s *syntax.DescribeFunction) *task.Statement {
	return show("DESCFUNCTION", "Describe function "+s.Name, []string{"tab_name"}, func(ctx context.Context, r report) error {
		name := strings.ToLower(s.Name)
		help, details, err := c.helpOf(ctx, name)
		switch {
		case errors.Is(err, catalog.ErrNotFound):
			r.row("Function '" + s.Name + "' does not exist.")
			return nil
		case help == "":
			help = "There is no documentation for function '" + s.Name + "'"
		}
		if r.lines(help); s.Extended {
			r.lines(details)
		}
		return err
	})
}

// helpOf returns what DESCRIBE FUNCTION says, and what EXTENDED adds.
func (c compiler) helpOf(ctx context.Context, name string) (help, details string, err error) {
	if slices.Contains(c.Macros, name) {
		return "", "Function type:TEMPORARY", nil
	}
	if slices.Contains(c.Host.TemporaryFunctions(), name) {
		return c.classHelp("", name), "Function type:TEMPORARY", nil
	}
	if f := function.Lookup(name); f != nil {
		synonyms := slices.DeleteFunc(append([]string{f.Name}, f.Aliases...), func(other string) bool { return other == name })
		slices.Sort(synonyms)
		return f.Doc, either(len(synonyms) > 0, "Synonyms: "+strings.Join(synonyms, ", ")+"\n", "") + "Function type:BUILTIN", nil
	}
	database, bare, qualified := strings.Cut(name, ".")
	if !qualified {
		database, bare = c.Database, name
	}
	f, err := c.Catalog.Function(ctx, database, bare)
	if err != nil {
		return "", "", err
	}
	details = "Function class:" + f.Class + "\nFunction type:PERSISTENT"
	for _, resource := range f.Resources {
		details += "\nResource:" + resource.URI
	}
	return c.classHelp(database, bare), details, nil
}

// classHelp is empty for a class that has no help or cannot be loaded, which must not hide the function's details.
func (c compiler) classHelp(database, name string) string {
	if f, _ := c.Host.Function(database, name); f != nil {
		return f.Doc
	}
	return ""
}
