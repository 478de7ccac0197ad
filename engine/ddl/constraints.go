package ddl

import (
	"context"
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

var constraintKinds = map[syntax.ConstraintKind]metastore.ConstraintKind{
	syntax.PrimaryKey: metastore.PrimaryKey, syntax.ForeignKey: metastore.ForeignKey, syntax.Unique: metastore.Unique,
	syntax.NotNull: metastore.NotNull, syntax.Default: metastore.Default, syntax.Check: metastore.Check,
}

// maxConstraintText is the longest name or expression that Hive's schema holds.
const maxConstraintText = 255

// constraintsOf checks new constraints against a table's columns, and returns them as the catalog keeps them.
func (c compiler) constraintsOf(ctx context.Context, t *metastore.Table, written []syntax.Constraint) ([]metastore.Constraint, error) {
	var all []metastore.Constraint
	for _, w := range written {
		k := metastore.Constraint{
			Name: w.Name.Name, Kind: constraintKinds[w.Kind], Columns: names(w.Columns), Expression: w.Text,
			Enable: w.Enable == nil || *w.Enable, Validate: w.Validate != nil && *w.Validate,
		}
		if k.Rely = k.Enable; w.Rely != nil {
			k.Rely = *w.Rely
		}
		if w.Kind == syntax.ForeignKey {
			k.ParentDatabase, k.ParentTable, k.ParentColumns = c.DatabaseOf(w.Parent), w.Parent.Name.Name, names(w.ParentColumns)
		}
		err := checkOptions(t, k)
		if err == nil && w.Kind == syntax.Default {
			err = c.checkDefault(ctx, t, w)
		} else if err == nil && w.Kind == syntax.Check {
			if err = c.checkCondition(ctx, t, w.Expr, w.Text); err == nil {
				k.Expression, err = respell(w.Text, c.syntaxOptions(), func(name *syntax.Name) string { return name.Raw })
			}
		}
		if err != nil {
			return nil, err
		}
		all = append(all, k)
	}
	return all, nil
}

// isEnforced reports whether Hive takes a constraint to need every write to go through it.
func isEnforced(k metastore.Constraint) bool { return k.Enable || k.Expression != "" }

func checkOptions(t *metastore.Table, k metastore.Constraint) error {
	code := hiveerr.InvalidConstraint
	if k.Kind == metastore.ForeignKey {
		code = hiveerr.InvalidForeignKey
	}
	enforceable := k.Kind == metastore.NotNull || k.Expression != ""
	onKey := slices.ContainsFunc(t.PartitionKeys, func(key metastore.Column) bool { return slices.Contains(k.Columns, key.Name) })
	switch {
	case len(k.Name) > maxConstraintText || len(k.Expression) > maxConstraintText:
		return code.New("The name and the value of a constraint may each have %d characters at most.", maxConstraintText)
	case k.Enable && !enforceable:
		return code.New("ENABLE/ENFORCED feature not supported yet. Please use DISABLE/NOT ENFORCED instead.")
	case k.Validate:
		return code.New("VALIDATE feature not supported yet. Please use NOVALIDATE instead.")
	case k.Kind == metastore.ForeignKey && len(k.Columns) != len(k.ParentColumns):
		return code.New("The number of foreign key columns should be same as number of parent key columns")
	case onKey && isEnforced(k):
		return code.New("NOT NULL, DEFAULT and CHECK Constraints are not allowed with partition columns.")
	// A table that was only translated to an external one took its constraints as a managed one.
	case t.Type == metastore.ExternalTable && !t.Is("TRANSLATED_TO_EXTERNAL") && isEnforced(k):
		return code.New("Constraints are disallowed with External tables. Only RELY is allowed.")
	}
	return nil
}

func (c compiler) checkDefault(ctx context.Context, t *metastore.Table, k syntax.Constraint) error {
	at, err := columnIndex(t.Storage.Columns, k.Columns[0])
	if err != nil {
		return err
	}
	want, err := types.Parse(t.Storage.Columns[at].Type)
	if err != nil {
		return err
	}
	have, err := c.Analyzer.TypeOf(ctx, k.Expr)
	if err != nil {
		return err
	}
	if !have.Equal(want) {
		return hiveerr.InvalidConstraint.New(
			"Invalid type: %s for default value: %s. Please make sure that the type is compatible with column type: %s", have, k.Text, want)
	}
	return nil
}

func (c compiler) checkCondition(ctx context.Context, t *metastore.Table, condition syntax.Expr, text string) error {
	fault := ""
	syntax.Inspect(condition, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Subquery:
			fault = "Subqueries are not allowed in Check Constraints"
		case *syntax.Call:
			if !n.Operator && n.Database == "" && function.Lookup(n.Name) == nil && slices.Contains(c.Macros, n.Name) {
				fault = "Temporary UDFs are not allowed in Check Constraints"
			}
		}
		return fault == ""
	})
	if fault == "" {
		fault = c.conditionFault(ctx, t, condition)
	}
	if fault != "" {
		return hiveerr.InvalidConstraint.New("Invalid CHECK constraint expression: %s. %s", text, fault)
	}
	return nil
}

func (c compiler) conditionFault(ctx context.Context, t *metastore.Table, condition syntax.Expr) string {
	fields, err := task.Fields(t.Storage.Columns)
	if err != nil {
		return err.Error()
	}
	checked, _, err := c.Analyzer.Condition(ctx, condition, "", fields) // no alias, since the table may be renamed
	if err != nil {
		return err.Error()
	}
	_, written := condition.(*syntax.Cast)
	if coercion, ok := checked.(*plan.Call); ok && coercion.Name == plan.Cast && !written {
		return "Only boolean type is supported for CHECK constraint. Found: " + coercion.Args[0].ResultType().String()
	}
	return ""
}

// renameInConstraints makes a table's constraints follow a column to its new name.
func renameInConstraints(t *metastore.Table, old, name string) error {
	for i := range t.Constraints {
		k := &t.Constraints[i]
		if at := slices.Index(k.Columns, old); at >= 0 {
			k.Columns[at] = name
		}
		if k.Kind != metastore.Check {
			continue
		}
		var err error
		k.Expression, err = respell(k.Expression, syntax.Options{}, func(column *syntax.Name) string {
			if column.Name == old {
				return name
			}
			return column.Raw
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c compiler) syntaxOptions() syntax.Options {
	return syntax.Options{StandardQuotes: settings.QuotedIdentifiers.Get(c.Settings) == "standard"}
}

// respell returns an expression with each column under the name that rename gives it, in backticks.
func respell(expression string, options syntax.Options, rename func(*syntax.Name) string) (string, error) {
	columns, err := columnsIn(expression, options)
	for _, column := range slices.Backward(columns) {
		expression = expression[:column.Start] + syntax.QuoteName(rename(column)) + expression[column.End:]
	}
	return expression, err
}

// columnsIn returns the columns that an expression names, in the order of its text.
func columnsIn(expression string, options syntax.Options) (columns []*syntax.Name, err error) {
	parsed, err := syntax.ParseExpr(expression, options)
	if err != nil {
		return nil, err
	}
	syntax.Inspect(parsed, func(n syntax.Node) bool {
		if name, ok := n.(*syntax.Name); ok {
			columns = append(columns, name)
		}
		return true
	})
	slices.SortFunc(columns, func(a, b *syntax.Name) int { return a.Start - b.Start })
	return slices.Compact(columns), nil
}

// dropConstraintsOn removes the constraints that involve a column.
func dropConstraintsOn(t *metastore.Table, column string) {
	t.Constraints = slices.DeleteFunc(t.Constraints, func(k metastore.Constraint) bool {
		if k.Kind == metastore.Check {
			named, _ := columnsIn(k.Expression, syntax.Options{}) // What does not parse names no column.
			return slices.ContainsFunc(named, func(name *syntax.Name) bool { return name.Name == column })
		}
		return slices.Contains(k.Columns, column)
	})
}
