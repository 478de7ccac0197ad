package driver

import (
	"context"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
)

// A prepared is a statement with ? marks. Each EXECUTE compiles it with its values, in the database of its PREPARE.
type prepared struct {
	tree           syntax.Statement
	text, database string
	parameters     int
}

func (x *Execution) prepare(ctx context.Context, s *task.Session, st *syntax.Prepare) (*task.Statement, error) {
	name := st.Name.Name
	if x.prepared[name] != nil {
		return nil, hiveerr.Semantic("Prepare query: %s already exists.", st.Name.Raw)
	}
	null, err := syntax.ParseExpr("NULL", syntax.Options{})
	if err != nil {
		return nil, err
	}
	var nulls []syntax.Expr
	syntax.Inspect(st.Statement, func(node syntax.Node) bool {
		if _, ok := node.(*syntax.Parameter); ok {
			nulls = append(nulls, null)
		}
		return true
	})
	p := &prepared{tree: st.Statement, text: s.Text, database: s.Database, parameters: len(nulls)}
	// Whether a function takes a parameter depends on the value that it will have.
	if _, err := x.compilePrepared(ctx, p, nulls); err != nil && (len(nulls) == 0 || !isAboutArguments(err)) {
		return nil, err
	}
	return task.Do("PREPARE QUERY", "Prepare "+name, func(context.Context) error {
		x.driver.change(func(s *state) { s.prepared = with(s.prepared, name, p) })
		return nil
	}), nil
}

func isAboutArguments(err error) bool {
	return hiveerr.Is(err, hiveerr.WrongArguments) || hiveerr.Is(err, hiveerr.ArgumentType)
}

func (x *Execution) execute(ctx context.Context, st *syntax.Execute) (*task.Statement, error) {
	p := x.prepared[st.Name.Name]
	if p == nil {
		return nil, hiveerr.Semantic("No existing plan found for the execute statement: %s. Prepare it first.", st.Name.Raw)
	}
	if len(st.Args) != p.parameters {
		return nil, hiveerr.Semantic("%s has %d parameters, but %d values are given", st.Name.Raw, p.parameters, len(st.Args))
	}
	return x.compilePrepared(ctx, p, st.Args)
}

func (x *Execution) compilePrepared(ctx context.Context, p *prepared, values []syntax.Expr) (*task.Statement, error) {
	s := x.newSession(p.text, values)
	s.Database = p.database
	return x.compileTree(ctx, s, p.tree)
}
