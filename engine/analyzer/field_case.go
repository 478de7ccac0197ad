package analyzer

import (
	"slices"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/formats"
)

// keepFieldCase makes the structs that a result takes straight from an ORC or Parquet table print their fields' names
// as declared. Everywhere else Hive prints them in lower case.
func keepFieldCase(root plan.Node) {
	for _, column := range root.Columns() {
		if column.Type.Contains(types.KindStruct) && isFetched(root, column) {
			column.Type = withCase(column.Type)
		}
	}
}

func isFetched(node plan.Node, column *plan.Column) bool {
	switch n := node.(type) {
	case *plan.Scan:
		return n.Table.Storage.InputFormat == formats.ORCInput || n.Table.Storage.InputFormat == formats.ParquetInput
	case *plan.Filter, *plan.Limit:
		return isFetched(*plan.Inputs(n)[0], column)
	case *plan.Project:
		at := slices.Index(n.Columns(), column)
		source, ok := n.Assignments[at].Expr.(*plan.Column)
		return ok && isFetched(n.Input, source)
	}
	return false
}

func withCase(t types.T) types.T {
	t.KeepsCase, t.Fields = true, slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type = withCase(field.Type)
	}
	return t
}
