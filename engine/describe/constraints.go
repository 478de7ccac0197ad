package describe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/metastore"
)

// constraintTitles has the kinds of constraint in the order in which DESCRIBE gives them.
var constraintTitles = []struct {
	kind  metastore.ConstraintKind
	title string
}{
	{metastore.PrimaryKey, "Primary Key"}, {metastore.ForeignKey, "Foreign Keys"}, {metastore.Unique, "Unique Constraints"},
	{metastore.NotNull, "Not Null Constraints"}, {metastore.Default, "Default Constraints"}, {metastore.Check, "Check Constraints"},
}

// constraintsOf returns a table's constraints of one kind, by name.
func constraintsOf(t *metastore.Table, kind metastore.ConstraintKind) []metastore.Constraint {
	found := slices.DeleteFunc(slices.Clone(t.Constraints), func(k metastore.Constraint) bool { return k.Kind != kind })
	slices.SortFunc(found, func(a, b metastore.Constraint) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// A fact is a label and its value.
type fact [2]string

// factsOf returns what DESCRIBE says of each column of a constraint.
func factsOf(k metastore.Constraint, checkLabel string) [][]fact {
	columns := k.Columns
	if len(columns) == 0 {
		columns = []string{"null"}
	}
	all := make([][]fact, len(columns))
	for i, column := range columns {
		name, sequence := fact{"Column Name", column}, fact{"Key Sequence", strconv.Itoa(i + 1)}
		switch k.Kind {
		case metastore.ForeignKey:
			all[i] = []fact{{"Parent Column Name", k.ParentDatabase + "." + k.ParentTable + "." + k.ParentColumns[i]}, name, sequence}
		case metastore.Unique:
			all[i] = []fact{name, sequence}
		case metastore.Default:
			all[i] = []fact{name, {"Default Value", k.Expression}}
		case metastore.Check:
			all[i] = []fact{name, {checkLabel, k.Expression}}
		default:
			all[i] = []fact{name}
		}
	}
	return all
}

// constraints adds the last section of DESCRIBE FORMATTED.
func (r report) constraints(t *metastore.Table) {
	if len(t.Constraints) > 0 {
		r.section("Constraints")
	}
	for _, group := range constraintTitles {
		for i, k := range constraintsOf(t, group.kind) {
			if i == 0 {
				r.section(group.title)
				r.field("Table:", t.QualifiedName())
			}
			r.field("Constraint Name:", k.Name)
			for _, facts := range factsOf(k, "Check Value") {
				if len(facts) == 1 {
					r.field(facts[0][0]+":", facts[0][1])
				} else {
					r.row(each(facts, func(f fact) string { return pad(f[0] + ":" + f[1]) })...)
				}
			}
			if k.Kind != metastore.PrimaryKey {
				r.row("")
			}
		}
	}
}

// briefConstraints adds the last rows of DESCRIBE EXTENDED.
func (r report) briefConstraints(t *metastore.Table) {
	label := []string{"Constraints"}
	for _, group := range constraintTitles {
		found := constraintsOf(t, group.kind)
		if len(found) == 0 {
			continue
		}
		text := "[" + strings.Join(each(found, briefConstraint), ",") + "]"
		if group.kind == metastore.PrimaryKey {
			text = fmt.Sprintf("[%s], Constraint Name: %s", strings.Join(found[0].Columns, ","), found[0].Name)
		}
		r.row(append(label, group.title+" for "+t.QualifiedName()+":"+text)...)
		label = nil
	}
}

func briefConstraint(k metastore.Constraint) string {
	columns := each(factsOf(k, "Check Expression "), func(facts []fact) string {
		text := strings.Join(each(facts, func(f fact) string { return f[0] + ": " + f[1] }), ", ")
		if len(facts) == 1 {
			return text
		}
		return "(" + text + ")"
	})
	return " {Constraint Name: " + k.Name + ", " + strings.Join(columns, ", ") + "}"
}
