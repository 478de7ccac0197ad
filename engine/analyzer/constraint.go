package analyzer

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// defaultOf returns what a column takes when an INSERT gives it nothing.
func defaultOf(table *metastore.Table, column string) syntax.Expr {
	for _, c := range table.Constraints {
		if c.Kind == metastore.Default && c.Enable && strings.EqualFold(c.Columns[0], column) {
			return must(syntax.ParseExpr(c.Expression, syntax.Options{}))
		}
	}
	return &syntax.Literal{Kind: syntax.NullLiteral}
}

func isDefault(expr syntax.Expr) bool {
	name, ok := expr.(*syntax.Name)
	return ok && name.Name == "default" && !name.Quoted
}

// withDefaults returns the query with the word DEFAULT in its VALUES replaced by the default for that position.
func withDefaults(q *syntax.Query, defaultAt func(position int) syntax.Expr) *syntax.Query {
	values, ok := q.Body.(*syntax.Values)
	if !ok {
		return q
	}
	filled := *values
	filled.Rows = make([][]syntax.Expr, len(values.Rows))
	for r, row := range values.Rows {
		filled.Rows[r] = slices.Clone(row)
		for i, cell := range row {
			if isDefault(cell) {
				if value := defaultAt(i); value != nil {
					filled.Rows[r][i] = value
				}
			}
		}
	}
	query := *q
	query.Body = &filled
	return &query
}

// required returns the input's rows, and fails the statement at one for which the condition is false.
func required(input plan.Node, condition plan.Expr, broken error) plan.Node {
	check := &plan.Call{Name: "require", Args: []plan.Expr{condition}, Binding: function.Require(broken), Volatile: true}
	return &plan.Filter{Input: input, Condition: check}
}

// enforceConstraints makes the rows for a sink fail the statement where one breaks a NOT NULL or CHECK constraint.
func (b *builder) enforceConstraints(r relation, sink *plan.Sink) relation {
	table := sink.Table
	if len(table.Constraints) == 0 || !b.enabled(settings.EnforceConstraints) {
		return r
	}
	names := slices.Clone(r.names)
	for i, key := range fieldsOf(table.PartitionKeys[:len(sink.StaticPartition)]) {
		names = append(names, binding{table: table.Name, name: key.Name, expr: b.cast(text(sink.StaticPartition[i]), key.Type)})
	}
	s := scope{}.over(names)
	require := func(condition syntax.Expr, broken error) {
		r.node = required(r.node, b.condition(condition, s), broken)
	}
	for _, c := range table.Constraints {
		switch {
		case !c.Enable:
		case c.Kind == metastore.Check:
			require(must(syntax.ParseExpr(c.Expression, syntax.Options{})),
				hiveerr.ConstraintBroken.New("A row breaks the CHECK constraint %s of %s: %s", c.Name, table.QualifiedName(), c.Expression))
		case c.Kind == metastore.NotNull:
			column := &syntax.Name{Ident: syntax.Ident{Name: strings.ToLower(c.Columns[0]), Raw: c.Columns[0]}}
			require(&syntax.Call{Name: "isnotnull", Args: []syntax.Expr{column}, Operator: true},
				hiveerr.ConstraintBroken.New("A row breaks the NOT NULL constraint on column %s of %s", column.Name, table.QualifiedName()))
		}
	}
	return r
}
