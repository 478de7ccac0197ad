package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
)

// An operator is a node of a plan, in words.
type operator struct {
	Name    string      `json:"operator"`
	Details []string    `json:"details,omitempty"`
	Inputs  []*operator `json:"inputs,omitempty"`
}

func (o *operator) add(label, text string) {
	if text != "" {
		o.Details = append(o.Details, label+": "+text)
	}
}

func (o *operator) appendLines(lines []string, indent string) []string {
	lines = append(lines, indent+o.Name)
	for _, detail := range o.Details {
		lines = append(lines, indent+"    "+detail)
	}
	for _, input := range o.Inputs {
		lines = input.appendLines(lines, indent+"  ")
	}
	return lines
}

// A describer puts the plans of one statement in words.
type describer struct {
	zone       *time.Location
	shown      map[*plan.Shared]bool
	subqueries int
	pending    []*operator // the subqueries of the node in hand
}

var (
	joinNames = [...]string{"Inner", "Left", "Right", "Full", "Semi", "Anti"}
	setNames  = [...]string{"Union", "Intersect", "Except"}
)

// maxPartitionsShown is how many of a scan's partitions are named.
const maxPartitionsShown = 10

func (d *describer) describe(node plan.Node) *operator {
	outer := d.pending
	d.pending = nil
	o := d.operator(node)
	for _, input := range plan.Inputs(node) {
		o.Inputs = append(o.Inputs, d.describe(*input))
	}
	o.Inputs, d.pending = append(o.Inputs, d.pending...), outer
	return o
}

func (d *describer) operator(node plan.Node) *operator {
	o := &operator{}
	switch n := node.(type) {
	case *plan.Scan:
		d.scan(o, n)
	case *plan.Values:
		o.Name = fmt.Sprintf("Values: %d rows", n.Rows.Len)
		o.add("columns", join(n.Output, columnName))
	case *plan.Project:
		o.Name = "Project: " + join(n.Assignments, d.assignment)
	case *plan.Filter:
		o.Name = "Filter: " + d.expr(n.Condition)
	case *plan.Join:
		o.Name = joinNames[n.Kind] + " join"
		o.add("on", d.expr(n.On))
	case *plan.Aggregate:
		o.Name = "Aggregate"
		o.add("keys", join(n.Keys, d.assignment))
		o.add("grouping sets", join(n.Sets, func(set []int) string {
			return "(" + join(set, func(key int) string { return columnName(n.Keys[key].Column) }) + ")"
		}))
		o.add("calls", join(n.Calls, d.aggregate))
	case *plan.Window:
		o.Name = "Window: " + join(n.Calls, d.window)
	case *plan.Sort:
		o.Name = "Sort: " + join(n.Keys, d.sortKey)
	case *plan.Limit:
		o.Name = strings.TrimSuffix(fmt.Sprintf("Limit: %d after %d", n.Count, n.Offset), " after 0")
	case *plan.SetOp:
		if o.Name = setNames[n.Kind]; n.All {
			o.Name += " all"
		}
		o.add("columns", join(n.Output, columnName))
	case *plan.Unnest:
		o.Name = "Unnest: " + d.expr(n.Array)
		o.add("columns", join(n.Output, columnName))
	case *plan.Pipe:
		o.Name = "Pipe: " + n.Name
		o.add("columns", join(n.Output, columnName))
	case *plan.SharedRef:
		o.Name = strings.TrimSpace("Shared subplan " + n.Shared.Name)
		o.add("columns", join(n.Output, columnName))
		if !d.shown[n.Shared] {
			d.shown[n.Shared] = true
			o.Inputs = []*operator{d.describe(n.Shared.Input)}
		}
	default:
		o.Name = strings.TrimPrefix(fmt.Sprintf("%T", node), "*plan.")
	}
	return o
}

func (d *describer) scan(o *operator, n *plan.Scan) {
	o.Name = "Scan " + n.Table.QualifiedName()
	o.add("columns", join(n.Columns(), columnName))
	if len(n.Table.PartitionKeys) > 0 {
		o.add("partition filter", d.expr(n.PartitionFilter))
		names := []string{fmt.Sprint(len(n.Partitions))}
		for _, p := range n.Partitions[:min(len(n.Partitions), maxPartitionsShown)] {
			names = append(names, p.Name)
		}
		if len(n.Partitions) > maxPartitionsShown {
			names = append(names, "...")
		}
		o.add("partitions", strings.Replace(strings.Join(names, ", "), ",", ":", 1))
	}
	if len(n.Groups) > 0 {
		var files, bytes int64
		for _, group := range n.Groups {
			for _, file := range group.Files {
				files, bytes = files+1, bytes+file.Size
			}
		}
		o.add("files", fmt.Sprintf("%d, of %d bytes", files, bytes))
	}
}

func join[E any](items []E, text func(E) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = text(item)
	}
	return strings.Join(parts, ", ")
}

func columnName(c *plan.Column) string { return fmt.Sprintf("%s#%d", c.Name, c.ID) }

func (d *describer) assignment(a plan.Assignment) string {
	if a.Expr == plan.Expr(a.Column) {
		return columnName(a.Column)
	}
	return d.expr(a.Expr) + " AS " + columnName(a.Column)
}

func (d *describer) aggregate(c plan.AggregateCall) string {
	return d.aggregateCall(c) + " AS " + columnName(c.Column)
}

func (d *describer) aggregateCall(c plan.AggregateCall) string {
	text := c.Call.Name + "("
	if c.Distinct {
		text += "DISTINCT "
	}
	return text + join(c.Call.Args, d.expr) + ")"
}

func (d *describer) window(c plan.WindowCall) string {
	var over []string
	if len(c.PartitionBy) > 0 {
		over = append(over, "PARTITION BY "+join(c.PartitionBy, d.expr))
	}
	if len(c.OrderBy) > 0 {
		over = append(over, "ORDER BY "+join(c.OrderBy, d.sortKey))
	}
	if f := c.Frame; f != nil {
		unit := "ROWS"
		if f.Range {
			unit = "RANGE"
		}
		over = append(over, unit+" "+bound(f.Start)+" TO "+bound(f.End))
	}
	return d.aggregateCall(c.AggregateCall) + " OVER (" + strings.Join(over, " ") + ") AS " + columnName(c.Column)
}

func bound(b plan.Bound) string {
	if b.Unbounded {
		return "UNBOUNDED"
	}
	return fmt.Sprintf("%+d", b.Offset)
}

func (d *describer) sortKey(k plan.SortKey) string {
	text := d.expr(k.Expr)
	if k.Descending {
		text += " DESC"
	}
	if k.NullsFirst {
		text += " NULLS FIRST"
	}
	return text
}

var infix = strings.Fields("and or = <> < <= > >= <=> + - * / % & | ^ div like rlike")

func (d *describer) expr(expr plan.Expr) string {
	switch e := expr.(type) {
	case *plan.Column:
		return columnName(e)
	case *plan.Literal:
		return d.literal(e)
	case *plan.Subquery:
		return d.subquery(e)
	case *plan.Call:
		switch {
		case e.Name == plan.Cast && len(e.Args) == 1:
			return "cast(" + d.expr(e.Args[0]) + " AS " + e.Result.String() + ")"
		case len(e.Args) > 1 && slices.Contains(infix, e.Name):
			operands := make([]string, len(e.Args))
			for i, arg := range e.Args {
				operands[i] = d.expr(arg)
			}
			return "(" + strings.Join(operands, " "+e.Name+" ") + ")"
		}
		return e.Name + "(" + join(e.Args, d.expr) + ")"
	}
	return ""
}

func (d *describer) literal(l *plan.Literal) string {
	switch t := l.Value.Type; {
	case l.Value.IsNull(0):
		return "NULL"
	case !t.IsPrimitive():
		return string(convert.AppendJSON(nil, l.Value, 0, d.zone))
	case t.IsNumeric() || len(l.Value.Bools) > 0:
		return string(convert.AppendText(nil, l.Value, 0, d.zone))
	}
	return syntax.QuoteString(convert.ValidText(string(convert.AppendText(nil, l.Value, 0, d.zone))))
}

func (d *describer) subquery(s *plan.Subquery) string {
	d.subqueries++
	name := fmt.Sprint("subquery ", d.subqueries)
	input := d.describe(s.Input)
	d.pending = append(d.pending, &operator{Name: "With " + name, Inputs: []*operator{input}})
	switch s.Kind {
	case plan.Exists:
		return "EXISTS(" + name + ")"
	case plan.Any:
		return "(" + join(s.Left, d.expr) + ") " + s.Op + " ANY(" + name + ")"
	}
	return "(" + name + ")"
}
