package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
)

// A span is the texts from one up to, but without, another.
type span struct{ from, to string }

// afterAll sorts after any text.
const afterAll = "\xff"

func startingWith(prefix string) span { return span{prefix, prefix + afterAll} }

// maxSpans is how many look-ups may stand in for one reading of all the names.
const maxSpans = 200

// candidates lists in order the names of the partitions that could pass a scan's filter, given the values that it
// fixes. It reads only those near the values that the filter allows the next key.
func candidates(ctx context.Context, s *task.Session, scan *plan.Scan, fixed []string) ([]string, error) {
	if len(fixed) == len(scan.PartitionKeys) {
		return s.Catalog.PartitionNames(ctx, scan.Table, fixed)
	}
	head := strings.TrimSuffix(scan.Table.PartitionName(append(slices.Clip(fixed), "x")), "x")
	var names []string
	for _, tail := range spansOf(scan.PartitionKeys[len(fixed)], conjuncts(scan.PartitionFilter)) {
		found, err := s.Catalog.PartitionNamesBetween(ctx, scan.Table, head+tail.from, head+tail.to)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// spansOf returns where, after "key=", the names lie whose values could meet the conditions.
func spansOf(key *plan.Column, conditions []plan.Expr) []span {
	low, high := "", afterAll
	for _, condition := range conditions {
		op, values := comparison(condition, key)
		if op == "in" && len(values) <= maxSpans {
			var spans []span
			for _, value := range values {
				spans = append(spans, exactly(warehouse.EscapeName(value))...)
			}
			return spans
		}
		if key.Type.IsInteger() {
			continue // Its text is not in its order.
		}
		if op == ">" || op == ">=" || op == "between" {
			low = max(low, values[0])
		}
		if op == "<" || op == "<=" || op == "between" {
			high = min(high, values[len(values)-1])
		}
	}
	return spansBetween(low, high)
}

// exactly covers the names whose value is spelled so, whether or not more keys follow.
func exactly(spelling string) []span {
	return []span{{spelling, spelling + "\x01"}, startingWith(spelling + "/")}
}

// spansBetween covers the values from low to high. Names sort as their values do, except where one has an escape, or
// the slash before the next key, in the place at which it parts from a bound.
func spansBetween(low, high string) []span {
	low, high = plainStart(low), plainStart(high)
	spans := []span{{low, high + afterAll}}
	for i := range len(low) {
		spans = append(spans, startingWith(low[:i]+"%"))
	}
	for i := range len(high) {
		spans = append(spans, startingWith(high[:i]+"%"), startingWith(high[:i]+"/"))
	}
	return spans
}

// plainStart returns the first few characters of a value, as far as they are ASCII and a name has them as they are.
func plainStart(value string) string {
	value = value[:min(len(value), maxSpans/4)]
	if end := strings.IndexFunc(value, func(r rune) bool { return r > '~' || warehouse.EscapeName(string(r)) != string(r) }); end >= 0 {
		return value[:end]
	}
	return value
}

var mirrored = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// comparison reads a condition as key op values, if the values are constants with one spelling in the catalog.
func comparison(condition plan.Expr, key *plan.Column) (op string, values []string) {
	call, ok := condition.(*plan.Call)
	oneSpelling := key.Type.IsInteger() || key.Type.Kind == types.KindString || key.Type.Kind == types.KindDate
	if !ok || !oneSpelling || len(call.Args) < 2 {
		return "", nil
	}
	op, operands := call.Name, call.Args[1:]
	if !isKey(call.Args[0], key) {
		if !isKey(call.Args[1], key) {
			return "", nil
		}
		op, operands = mirrored[op], call.Args[:1]
	}
	for _, operand := range operands {
		literal, ok := operand.(*plan.Literal)
		if !ok || literal.Value.IsNull(0) {
			return "", nil
		}
		values = append(values, string(convert.AppendText(nil, literal.Value, 0, nil)))
	}
	return op, values
}

// isKey reports whether an expression is the key, or the key as a wider integer.
func isKey(expr plan.Expr, key *plan.Column) bool {
	if cast, ok := expr.(*plan.Call); ok && cast.Name == plan.Cast && cast.Result.IsInteger() && key.Type.IsInteger() && cast.Result.Kind >= key.Type.Kind {
		expr = cast.Args[0]
	}
	return expr == plan.Expr(key)
}
