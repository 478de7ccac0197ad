package sqlprint

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/function"
)

// A Block is one SELECT under construction. Plan nodes add to it for as long as SQL's order of clauses allows,
// and then wrap it as the source of a new one. Every column has a name that is unique in the statement.
type Block struct {
	Items   []Item
	From    string // empty for a SELECT without FROM
	joined  bool   // From is a join
	Where   []string
	grouped bool
	GroupBy string
	Order   []OrderKey
	Limit   string
}

// An Item is a column of a block. Without SQL, it is a column of the block's source.
type Item struct{ Name, SQL string }

// An OrderKey names an item or a column of the block's source.
type OrderKey struct {
	Name string
	function.Order
}

// Source returns a block that gives the named columns of a FROM item.
func Source(from string, names []string) *Block {
	b := &Block{From: from, Items: make([]Item, len(names))}
	for i, name := range names {
		b.Items[i].Name = name
	}
	return b
}

// Computes reports whether the select list makes columns, which no other clause of the block can read.
func (b *Block) Computes() bool {
	return b.grouped || slices.ContainsFunc(b.Items, func(i Item) bool { return i.SQL != "" })
}

// Names returns those of the block's columns.
func (b *Block) Names() []string {
	names := make([]string, len(b.Items))
	for i, item := range b.Items {
		names[i] = item.Name
	}
	return names
}

func (b *Block) byName() map[string]Item {
	items := make(map[string]Item, len(b.Items))
	for _, item := range b.Items {
		items[item.Name] = item
	}
	return items
}

// Wrap returns a block that reads this one.
func (b *Block) Wrap() *Block { return Source("("+b.String()+")", b.Names()) }

// wrapOrdered is Wrap for a reader that must give its rows in the same order. It sorts them itself,
// as a subquery among its expressions would undo a sort below it.
func (b *Block) wrapOrdered() *Block {
	order, names := b.Order, b.Names()
	for _, key := range order {
		if !slices.Contains(b.Names(), key.Name) {
			b.Items = append(b.Items, Item{Name: key.Name})
		}
	}
	if b.Limit == "" {
		b.Order = nil
	}
	outer := Source("("+b.String()+")", names)
	outer.Order = order
	return outer
}

// Readable returns a block of the same rows in the same order, whose columns any clause can read.
func (b *Block) Readable() *Block {
	if b.Computes() || b.Limit != "" {
		return b.wrapOrdered()
	}
	return b
}

// asSource returns the block as one side of a join.
func (b *Block) asSource() *Block {
	if b.Computes() || b.From == "" || len(b.Where) > 0 || len(b.Order) > 0 || b.Limit != "" {
		return b.Wrap()
	}
	return b
}

func (b *Block) String() string {
	var s strings.Builder
	s.WriteString("SELECT ")
	if len(b.Items) == 0 {
		s.WriteString("true")
	}
	for i, item := range b.Items {
		if i > 0 {
			s.WriteString(", ")
		}
		if item.SQL != "" {
			s.WriteString(item.SQL)
			s.WriteString(" AS ")
		}
		s.WriteString(item.Name)
	}
	clause := func(keyword, text string) {
		if text != "" {
			s.WriteString(keyword)
			s.WriteString(text)
		}
	}
	clause(" FROM ", b.From)
	clause(" WHERE ", strings.Join(b.Where, " AND "))
	clause(" GROUP BY ", b.GroupBy)
	clause(" ORDER BY ", OrderList(b.Order))
	clause(" LIMIT ", b.Limit)
	return s.String()
}

// OrderList returns what follows ORDER BY.
func OrderList(order []OrderKey) string {
	keys := make([]string, len(order))
	for i, key := range order {
		keys[i] = key.Name + Direction(key.Order)
	}
	return strings.Join(keys, ", ")
}
