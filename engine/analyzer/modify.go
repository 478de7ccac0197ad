package analyzer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse/acid"
)

// Modify returns the plan of an UPDATE, DELETE or MERGE. An updated row is deleted and inserted anew.
func (a *Analyzer) Modify(ctx context.Context, statement syntax.Statement) (*plan.Write, error) {
	return analyze(ctx, a, func(b *builder) *plan.Write {
		switch s := statement.(type) {
		case *syntax.Update:
			m := b.modifyWhere(s.Table, s.Filter)
			m.update(s.Set, m.all)
			return m.finish()
		case *syntax.Delete:
			m := b.modifyWhere(s.Table, s.Filter)
			m.delete(m.all)
			return m.finish()
		}
		return b.merge(statement.(*syntax.Merge))
	})
}

// A modification collects the sinks that change one transactional table. All read one source, which holds its rows.
type modification struct {
	*builder
	name   syntax.TableName
	table  *metastore.Table
	alias  string
	source *sharedRelation
	sinks  []*plan.Sink
}

// A selection returns those of the source's rows that one action applies to.
type selection func() relation

func (m *modification) all() relation { return m.readShared(m.source) }

func (b *builder) newModification(name syntax.TableName, alias string) *modification {
	table := b.table(name, b.Env.Database)
	switch {
	case table.Type == metastore.View || table.Type == metastore.MaterializedView:
		fail(hiveerr.ModifyView.At(name.Pos, name.String()))
	case !table.IsTransactional():
		fail(hiveerr.ModifyNotTransactional.New("%s that is not transactional", name))
	case !table.IsUpdatable():
		fail(hiveerr.ModifyInsertOnly.New("%s that is insert-only transactional", name))
	}
	return &modification{builder: b, name: name, table: table, alias: cmp.Or(alias, name.Name.Name)}
}

func (b *builder) modifyWhere(name syntax.TableName, filter syntax.Expr) *modification {
	m := b.newModification(name, "")
	rows := b.scan(m.table, m.alias)
	if filter != nil {
		rows.node = &plan.Filter{Input: rows.node, Condition: b.condition(filter, m.scope(rows))}
	}
	m.source = share("source", rows)
	return m
}

func (m *modification) scope(rows relation) scope {
	return scope{database: m.Env.Database}.over(rows.names).withSubqueries()
}

// targetColumn returns the value that a row of the table has now.
func (m *modification) targetColumn(rows relation, name string) binding {
	return rows.names[slices.IndexFunc(rows.names, func(n binding) bool { return n.table == m.alias && n.name == name })]
}

// identity returns what tells a row of the table from all others.
func (m *modification) identity(rows relation) []binding {
	names := []binding{m.targetColumn(rows, acid.RowID.Name)}
	for _, key := range fieldsOf(m.table.PartitionKeys) {
		names = append(names, m.targetColumn(rows, key.Name))
	}
	return names
}

func (m *modification) add(sink *plan.Sink, rows relation) *plan.Sink {
	sink.Table, sink.Input, sink.Fields = m.table, rows.node, rows.fields()
	m.sinks = append(m.sinks, sink)
	return sink
}

func (m *modification) delete(selected selection) *plan.Sink {
	rows := selected()
	return m.add(&plan.Sink{Delete: true}, m.project(rows.node, m.identity(rows)))
}

func (m *modification) update(set []syntax.Assignment, selected selection) {
	rows := selected()
	fields := fieldsOf(slices.Concat(m.table.Storage.Columns, m.table.PartitionKeys))
	values := make([]plan.Expr, len(fields))
	for i, field := range fields {
		values[i] = m.targetColumn(rows, field.Name).expr
	}
	for _, assignment := range set {
		value := assignment.Value
		if isDefault(value) {
			value = defaultOf(m.table, assignment.Column.Name)
		}
		values[m.updatable(assignment.Column)] = m.expr(value, m.scope(rows))
	}
	m.delete(selected).Update = true
	sink := &plan.Sink{Table: m.table, Update: true}
	m.add(sink, m.rowsToStore(sink, rows.node, fields, values, m.name))
}

// updatable returns the position of a column that SET names.
func (m *modification) updatable(column syntax.Ident) int {
	isName := func(name string) bool { return strings.EqualFold(name, column.Name) }
	isColumn := func(c metastore.Column) bool { return isName(c.Name) }
	at := slices.IndexFunc(m.table.Storage.Columns, isColumn)
	switch {
	case slices.ContainsFunc(m.table.PartitionKeys, isColumn):
		fail(hiveerr.UpdatePartitionKey.New(""))
	case at < 0:
		fail(hiveerr.UpdateUnknownColumn.New("%q of set clause is not found in table %q.", column.Name, m.table.QualifiedName()))
	case slices.ContainsFunc(m.table.Storage.BucketColumns, isName):
		fail(hiveerr.UpdateBucketKey.New("Column %s.", column.Name))
	}
	return at
}

func (m *modification) finish() *plan.Write { return m.write(m.source, m.sinks) }
