package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/acid"
)

func (b *builder) merge(merge *syntax.Merge) *plan.Write {
	m := b.newModification(merge.Table, merge.Alias.Name)
	matched := slices.DeleteFunc(slices.Clone(merge.Clauses), func(c syntax.MergeClause) bool { return c.Action == syntax.MergeInsert })
	checkMergeClauses(merge, matched)

	target, source := b.scan(m.table, m.alias), b.from(merge.Source, scope{database: b.Env.Database, nested: true})
	requireNewAliases(target.names, source.names, merge.Source)
	join := &plan.Join{Kind: plan.InnerJoin, Left: target.node, Right: source.node}
	if len(matched) < len(merge.Clauses) {
		join.Kind = plan.RightJoin
	}
	rows := relation{join, slices.Concat(target.names, source.names)}
	join.On = b.condition(merge.On, scope{database: b.Env.Database}.over(rows.names))
	if len(matched) > 0 && b.enabled(settings.MergeCardinalityCheck) {
		rows.node = m.requireOneMatch(rows, merge)
	}
	m.source = share("source", rows)

	// The sinks' order numbers their folders, and shows in ROW__ID.
	for _, action := range []syntax.MergeAction{syntax.MergeDelete, syntax.MergeUpdate, syntax.MergeInsert} {
		i := slices.IndexFunc(merge.Clauses, func(c syntax.MergeClause) bool { return c.Action == action })
		selected := func() relation { return m.rowsOfClause(merge.Clauses[i], merge.Clauses[:i], merge) }
		switch {
		case i < 0:
		case action == syntax.MergeDelete:
			m.delete(selected)
		case action == syntax.MergeUpdate:
			m.update(merge.Clauses[i].Set, selected)
		default:
			m.insertUnmatched(merge.Clauses[i], selected())
		}
	}
	return m.finish()
}

func checkMergeClauses(merge *syntax.Merge, matched []syntax.MergeClause) {
	if len(merge.Clauses) == 0 {
		fail(errorAt(merge, "MERGE needs at least one WHEN clause"))
	}
	codes := map[syntax.MergeAction]hiveerr.Code{syntax.MergeUpdate: hiveerr.MergeUpdatesTwice, syntax.MergeDelete: hiveerr.MergeDeletesTwice}
	for i, clause := range matched {
		if slices.ContainsFunc(matched[:i], func(c syntax.MergeClause) bool { return c.Action == clause.Action }) {
			fail(codes[clause.Action].New(""))
		}
	}
	if len(matched) > 1 && matched[0].Condition == nil {
		fail(hiveerr.MergeNeedsCondition.New(""))
	}
}

// requireOneMatch fails the statement when a row of the table is paired with several of the source.
func (m *modification) requireOneMatch(rows relation, at syntax.Node) plan.Node {
	identity := relation{names: m.identity(rows)}.exprs()
	// Counting the row's ID leaves out the source's rows that have no match.
	matches := plan.WindowCall{AggregateCall: m.impliedAggregate("count", at, identity[0]), PartitionBy: identity}
	return required(&plan.Window{Input: rows.node, Calls: []plan.WindowCall{matches}},
		m.builtin("<=", at, matches.Column, integer(1, matches.Column.Type)),
		hiveerr.MergeCardinality.New("several rows of the source match one row of %s", m.table.QualifiedName()))
}

// rowsOfClause returns the rows that meet a WHEN clause and none before it.
func (m *modification) rowsOfClause(clause syntax.MergeClause, earlier []syntax.MergeClause, at syntax.Node) relation {
	rows := m.all()
	test := "isnotnull"
	if clause.Action == syntax.MergeInsert {
		test, earlier = "isnull", nil
	}
	conditions := []plan.Expr{m.builtin(test, at, m.targetColumn(rows, acid.RowID.Name).expr)}
	if clause.Condition != nil {
		conditions = append(conditions, m.condition(clause.Condition, m.scope(rows)))
	}
	for _, other := range earlier {
		conditions = append(conditions, m.builtin("isnottrue", at, m.condition(other.Condition, m.scope(rows))))
	}
	rows.node = &plan.Filter{Input: rows.node, Condition: m.connect("and", at, conditions)}
	return rows
}

func (m *modification) insertUnmatched(clause syntax.MergeClause, rows relation) {
	fields := fieldsOf(slices.Concat(m.table.Storage.Columns, m.table.PartitionKeys))
	given := givenColumns(m.table, fields, clause.Columns)
	requireColumnCount(m.name, len(given), len(clause.Values))
	values := make([]plan.Expr, len(fields))
	for i, value := range clause.Values {
		if !isDefault(value) {
			values[given[i]] = m.expr(value, m.scope(rows))
		}
	}
	sink := &plan.Sink{Table: m.table}
	m.add(sink, m.rowsToStore(sink, rows.node, fields, values, m.name))
}
