package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// partitionedFunction analyzes name(ON input PARTITION BY ... ORDER BY ...).
func (b *builder) partitionedFunction(call *syntax.TableFunction, outer scope) relation {
	f := function.Lookup(call.Name.Name)
	if f == nil || f.Name != "noop" && f.Name != "matchpath" {
		fail(hiveerr.InvalidFunction.New("%s: it is not a partitioned table function", call.Name.Name))
	}
	r := b.from(call.Input, outer)
	s := outer.over(r.names)
	keys := b.sortKeys(slices.Concat(ascending(call.PartitionBy), call.OrderBy), func(e syntax.Expr) plan.Expr { return b.expr(e, s) })
	if f.Name == "matchpath" {
		r = b.matchPath(call, r.node, s, keys)
	} else {
		r.node = sorted(r.node, keys)
	}
	if call.Alias.Name != "" {
		for i := range r.names {
			r.names[i].table = call.Alias.Name
		}
	}
	return r
}

// matchPath gathers each partition's rows, searches them for the pattern, and computes the select list for each run.
func (b *builder) matchPath(call *syntax.TableFunction, input plan.Node, s scope, keys []plan.SortKey) relation {
	args := call.Args
	if len(args) < 4 || len(args)%2 != 0 {
		fail(errorAt(call, "matchpath takes a pattern, one or more pairs of a symbol's name and its test, and a select list"))
	}
	textOf := func(arg syntax.NamedArgument) string {
		value := b.constant(b.expr(arg.Value, s))
		if value == nil || !value.Type.IsText() {
			fail(errorAt(arg.Value, "%s of matchpath must be a string constant", arg.Name.Name))
		}
		return value.Strings[0]
	}
	columns := s.columns.star("")
	var namedValues []plan.Expr
	for _, column := range columns {
		namedValues = append(namedValues, text(column.name), column.expr)
	}
	row := b.builtin("named_struct", call, namedValues...)
	number := plan.WindowCall{AggregateCall: b.impliedAggregate("row_number", call), OrderBy: varyingKeys(keys)}
	entry := []plan.Expr{number.Column, row}
	var symbols []string
	for pair := range slices.Chunk(args[1:len(args)-1], 2) {
		symbols, entry = append(symbols, textOf(pair[0])), append(entry, b.builtin("istrue", call, b.condition(pair[1].Value, s)))
	}
	gathered := b.impliedAggregate("collect_list", call, b.builtin("struct", call, entry...))
	partitions := &plan.Aggregate{Input: &plan.Window{Input: input, Calls: []plan.WindowCall{number}}, Calls: []plan.AggregateCall{gathered}}
	for _, key := range varyingKeys(keys[:len(call.PartitionBy)]) {
		partitions.Keys = append(partitions.Keys, plan.Assignment{Column: b.newColumn("key", key.Expr.ResultType()), Expr: key.Expr})
	}
	search, err := function.MatchPath(textOf(args[0]), symbols, row.ResultType())
	if err != nil {
		fail(errorAt(args[0].Value, "%v", err))
	}
	runs := b.unnest(partitions, &plan.Call{Name: "matchpath", Args: []plan.Expr{gathered.Column}, Binding: search}, nil)

	names := bindingsOf("", runs.Output)
	first := b.builtin("index", call, runs.Output[0], integer(0, types.Int))
	for i, column := range columns {
		names = append(names, binding{table: column.table, name: column.name, expr: b.fieldAt(first, i)})
	}
	query, _ := must(syntax.Parse("select "+textOf(args[len(args)-1]), syntax.Options{})).(*syntax.Query)
	block, ok := query.Body.(*syntax.Select)
	if !ok || block.From != nil {
		fail(errorAt(call, "The last argument of matchpath must be a select list"))
	}
	defer b.suspendExpansion()()
	return b.selectBlock(block, query, relation{runs, names}, scope{database: s.database, nested: true})
}
