package analyzer

import (
	"fmt"
	"path"
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func (b *builder) insert(insert *syntax.Insert) *plan.Write {
	outer := withCTEs(scope{database: b.Env.Database}, insert.With)
	var source *sharedRelation
	if insert.From != nil {
		source = share("source", b.from(insert.From, outer))
	}
	rows := func(q *syntax.Query) relation {
		if block, ok := q.Body.(*syntax.Select); ok && source != nil && block.From == nil {
			return b.selectBlock(block, q, b.readShared(source), outer)
		}
		return b.query(q, outer)
	}
	var sinks []*plan.Sink
	for _, branch := range insert.Branches {
		sink := &plan.Sink{Overwrite: branch.Overwrite, IfNotExists: branch.IfNotExists, Directory: branch.Directory}
		var r relation
		if branch.Directory != nil {
			r = rows(branch.Query)
		} else {
			r = b.tableSink(sink, branch, rows)
		}
		sink.Input, sink.Fields = r.node, r.fields()
		requireOwnTarget(sink, sinks)
		sinks = append(sinks, sink)
	}
	return b.write(source, sinks)
}

// write finishes the plans of sinks, which may read one source.
func (b *builder) write(source *sharedRelation, sinks []*plan.Sink) *plan.Write {
	roots := make([]*plan.Node, len(sinks))
	for i, sink := range sinks {
		roots[i] = &sink.Input
	}
	b.finish(roots...)
	write := &plan.Write{Sinks: sinks, Views: b.views}
	for _, sink := range sinks {
		plan.Walk(func(node plan.Node) {
			if ref, ok := node.(*plan.SharedRef); ok && source != nil && ref.Shared == source.shared {
				write.Source = source.shared
			}
		}, sink.Input)
	}
	return write
}

// requireOwnTarget refuses a sink that would replace what an earlier one writes, or the reverse.
func requireOwnTarget(sink *plan.Sink, earlier []*plan.Sink) {
	for _, other := range earlier {
		if sink.Directory != nil && other.Directory != nil && path.Clean(sink.Directory.Path) == path.Clean(other.Directory.Path) {
			fail(hiveerr.InsertTargetRepeated.New("%s", sink.Directory.Path))
		}
		if sink.Table == nil || other.Table == nil || !sink.Overwrite && !other.Overwrite {
			continue
		}
		static := len(sink.StaticPartition) == len(sink.Table.PartitionKeys)
		if static && sink.Table.QualifiedName() == other.Table.QualifiedName() && slices.Equal(sink.StaticPartition, other.StaticPartition) {
			fail(hiveerr.InsertTargetRepeated.New("%s", sink.Table.QualifiedName()))
		}
	}
}

// tableSink sets the sink's target, and returns the branch's rows as the table needs them.
func (b *builder) tableSink(sink *plan.Sink, branch *syntax.InsertBranch, rows func(*syntax.Query) relation) relation {
	table := b.table(branch.Table, b.Env.Database)
	if table.Type == metastore.View || table.Type == metastore.MaterializedView {
		fail(hiveerr.InsertIntoView.At(branch.Table.Pos, branch.Table.String()))
	}
	if table.Type == metastore.ExternalTable && !b.enabled(settings.InsertIntoExternal) {
		fail(hiveerr.InsertIntoExternal.New("%s", table.Name))
	}
	sink.Table, sink.StaticPartition = table, b.staticPartition(table, branch)
	fields := fieldsOf(slices.Concat(table.Storage.Columns, table.PartitionKeys[len(sink.StaticPartition):]))
	given := givenColumns(table, fields, branch.Columns)
	r := rows(withDefaults(branch.Query, func(i int) syntax.Expr {
		if i >= len(given) {
			return nil
		}
		return defaultOf(table, fields[given[i]].Name)
	}))
	requireColumnCount(branch.Table, len(given), len(r.names))
	values := make([]plan.Expr, len(fields))
	for i, column := range given {
		values[column] = r.names[i].expr
	}
	return b.rowsToStore(sink, r.node, fields, values, branch.Table)
}

func requireColumnCount(table syntax.TableName, want, have int) {
	if have != want {
		fail(hiveerr.InsertColumnCount.At(table.Pos, table.String()).
			Because("Table %s has %d columns, but query has %d columns.", table.Name.Name, want, have))
	}
}

// rowsToStore computes a value for each field over the input, cast and checked. A nil value is the column's default.
func (b *builder) rowsToStore(sink *plan.Sink, input plan.Node, fields []types.Field, values []plan.Expr, at syntax.Node) relation {
	names := make([]binding, len(fields))
	for i, field := range fields {
		value := values[i]
		if value == nil {
			value = b.expr(defaultOf(sink.Table, field.Name), scope{})
		}
		names[i] = binding{table: sink.Table.Name, name: field.Name, expr: b.assign(value, field, at)}
	}
	return b.enforceConstraints(b.project(input, names), sink)
}

// assign converts a value for a table's column.
func (b *builder) assign(value plan.Expr, column types.Field, at syntax.Node) plan.Expr {
	reason := b.whyNotConvertible(value.ResultType(), column.Type)
	if reason == "" {
		return b.castBy(function.WrittenCast, value, column.Type)
	}
	detail := fmt.Sprintf("Cannot convert column %s from %s to %s: %s", column.Name, value.ResultType(), column.Type, reason)
	if !column.Type.IsPrimitive() {
		fail(errorNear(hiveerr.InsertColumnCount, at).Because("%s", detail))
	}
	return must[plan.Expr](nil, errorAt(at, "%s", detail))
}

// givenColumns returns the indexes of the fields that a statement's column list names. No list names them all.
func givenColumns(table *metastore.Table, fields []types.Field, list []syntax.Ident) []int {
	var given []int
	for _, name := range list {
		at := types.Struct(fields...).FieldIndex(name.Name)
		switch {
		case at < 0:
			fail(errorAt(name, "'%s' in insert schema specification is not found among regular columns of %s nor dynamic partition columns",
				name.Raw, table.QualifiedName()))
		case slices.Contains(given, at):
			fail(errorAt(name, "Duplicate column name %s detected in %s table schema specification", name.Raw, table.QualifiedName()))
		}
		given = append(given, at)
	}
	if len(list) == 0 {
		for i := range fields {
			given = append(given, i)
		}
	}
	return given
}
