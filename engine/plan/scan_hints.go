package plan

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/format"
)

// takeHints sets the scan's PartitionFilter and Predicates from conditions that hold for every row that matters.
func (n *Scan) takeHints(conditions []Expr) {
	n.PartitionFilter, n.Predicates = nil, nil
	if onKeys := restrict(conditions, n.PartitionKeys); len(onKeys) > 0 {
		n.PartitionFilter = connect("and", onKeys)
	}
	for _, condition := range conditions {
		call, ok := condition.(*Call)
		if !ok || len(call.Args) == 0 {
			continue
		}
		at := slices.IndexFunc(n.Output, func(c ScanColumn) bool { return c.Source == FromData && Expr(c.Column) == call.Args[0] })
		if at >= 0 && n.Output[at].Column.Type.IsPrimitive() {
			n.Predicates = append(n.Predicates, predicates(n.Output[at], call)...)
		}
	}
}

// predicateOps gives, for each comparison, the predicates that it implies.
var predicateOps = map[string][]format.Op{
	"=": {format.In}, "in": {format.In}, "isnull": {format.IsNull}, "isnotnull": {format.IsNotNull},
	"<": {format.Less}, "<=": {format.LessOrEqual}, ">": {format.Greater}, ">=": {format.GreaterOrEqual},
	"between": {format.GreaterOrEqual, format.LessOrEqual},
}

func predicates(column ScanColumn, call *Call) []format.Predicate {
	ops := predicateOps[call.Name]
	var implied []format.Predicate
	for i, op := range ops {
		operands := call.Args[1:]
		if len(ops) > 1 {
			operands = operands[i : i+1]
		}
		values := batch.NewVector(column.Column.Type, 0)
		for _, operand := range operands {
			literal, ok := operand.(*Literal)
			if !ok || literal.Value.IsNull(0) || !literal.Value.Type.Equal(values.Type) {
				return implied
			}
			values.Append(literal.Value, 0)
		}
		implied = append(implied, format.Predicate{Column: column.Index, Op: op, Values: values})
	}
	return implied
}
