package sqlprint

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
)

// An AggregatePrinter may add items to the block that a call reads. What it returns prints the call over that block,
// whose rows have the given order.
type AggregatePrinter func(input *Block, call *plan.AggregateCall) func(order []OrderKey) string

// Aggregate groups the block of the node's input. The result's GroupBy is empty if all rows form one group.
func (p *Printer) Aggregate(n *plan.Aggregate, input *Block, prepare AggregatePrinter) *Block {
	b := input.Readable()
	available := b.byName()
	keys := make([]string, len(n.Keys))
	for i, key := range n.Keys {
		keys[i] = p.dialect.Expr(b, key.Expr)
		// A key of a grouping set differs from the column that it is made of: other sets have NULL for it.
		if available[keys[i]].Name == "" || n.Sets != nil {
			keys[i] = p.Compute(b, keys[i])
		}
		p.aliases[key.Column.ID] = keys[i]
	}
	calls := make([]func([]OrderKey) string, len(n.Calls))
	for i := range n.Calls {
		calls[i] = prepare(b, &n.Calls[i])
	}
	b = b.Readable()
	order := b.Order
	b.Order, b.grouped = nil, true
	b.Items = Source("", distinct(keys)).Items
	b.GroupBy = strings.Join(b.Names(), ", ")
	if n.Sets != nil {
		p.groupingSets(b, n, keys)
	}
	for i, call := range calls {
		b.Items = append(b.Items, Item{p.Name(n.Calls[i].Column), call(order)})
	}
	return b
}

func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

func (p *Printer) groupingSets(b *Block, n *plan.Aggregate, keys []string) {
	used := make([]bool, len(keys))
	sets := make([]string, len(n.Sets))
	for i, set := range n.Sets {
		names := make([]string, len(set))
		for j, key := range set {
			names[j], used[key] = keys[key], true
		}
		sets[i] = "(" + strings.Join(names, ", ") + ")"
	}
	b.GroupBy = "GROUPING SETS (" + strings.Join(sets, ", ") + ")"
	id := "CAST(0 AS BIGINT)"
	for i, key := range n.Keys {
		bit := "GROUPING(" + keys[i] + ")"
		if !used[i] {
			null := batch.NewVector(key.Column.Type, 1)
			null.SetNull(0)
			b.Items[i] = Item{p.NewName("x"), p.dialect.Expr(nil, &plan.Literal{Value: null})}
			p.aliases[key.Column.ID], bit = b.Items[i].Name, "1"
		}
		id += fmt.Sprintf(" | (%s * CAST(%d AS BIGINT))", bit, int64(1)<<(len(keys)-1-i))
	}
	if n.GroupingID != nil {
		b.Items = append(b.Items, Item{p.Name(n.GroupingID), id})
	}
}

// Window prints a Window node. printCall may add items to the block that a call reads.
func (p *Printer) Window(n *plan.Window, printCall func(input *Block, call *plan.WindowCall) string) *Block {
	b := p.Node(n.Input)
	if b.Computes() || b.Limit != "" || len(b.Order) > 0 {
		b = b.Wrap()
	}
	items := Source("", b.Names()).Items
	for i := range n.Calls {
		items = append(items, Item{p.Name(n.Calls[i].Column), printCall(b, &n.Calls[i])})
	}
	b = b.Readable()
	b.Items = items
	return b
}

// Over returns a call's OVER clause. printFrame, which is called if the call has a frame, may change the order's keys.
func Over(call *plan.WindowCall, printKey func(plan.Expr) string, printFrame func(*plan.WindowCall, []OrderKey) string) string {
	var clauses, partition []string
	for _, e := range call.PartitionBy {
		partition = append(partition, printKey(e))
	}
	if len(partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+strings.Join(partition, ", "))
	}
	var order []OrderKey
	for _, key := range call.OrderBy {
		order = append(order, OrderKey{printKey(key.Expr), key.Order})
	}
	frame := ""
	if call.Frame != nil {
		frame = printFrame(call, order)
	}
	if len(order) > 0 {
		clauses = append(clauses, "ORDER BY "+OrderList(order))
	}
	return " OVER (" + strings.TrimSpace(strings.Join(clauses, " ")+frame) + ")"
}

// FrameBounds returns what follows ROWS or RANGE.
func FrameBounds(frame plan.Frame, printDistance func(*big.Int) string) string {
	bound := func(b plan.Bound, unbounded string) string {
		switch offset := big.NewInt(b.Offset); {
		case b.Unbounded:
			return "UNBOUNDED " + unbounded
		case b.Offset < 0:
			return printDistance(offset.Neg(offset)) + " PRECEDING"
		case b.Offset > 0:
			return printDistance(offset) + " FOLLOWING"
		}
		return "CURRENT ROW"
	}
	return " BETWEEN " + bound(frame.Start, "PRECEDING") + " AND " + bound(frame.End, "FOLLOWING")
}
