package duckdb

import (
	"slices"
	"strings"
)

// A block is one SELECT under construction. Plan nodes add to it for as long as SQL's order of clauses allows,
// and then wrap it as the source of a new one. Every column has a name that is unique in the statement.
type block struct {
	items   []item
	from    string // empty for a SELECT without FROM
	joined  bool   // from is a join
	where   []string
	grouped bool
	groupBy string
	order   []orderKey
	limit   string
}

// An item is a column of a block. Without sql, it is a column of the block's source.
type item struct{ name, sql string }

// An orderKey names an item or a column of the block's source.
type orderKey struct{ name, direction string }

func sourceBlock(from string, names []string) *block {
	b := &block{from: from, items: make([]item, len(names))}
	for i, name := range names {
		b.items[i].name = name
	}
	return b
}

// computes reports whether the select list makes columns, which no other clause of the block can read.
func (b *block) computes() bool {
	return b.grouped || slices.ContainsFunc(b.items, func(i item) bool { return i.sql != "" })
}

func (b *block) names() []string {
	names := make([]string, len(b.items))
	for i, item := range b.items {
		names[i] = item.name
	}
	return names
}

func (b *block) byName() map[string]item {
	items := make(map[string]item, len(b.items))
	for _, item := range b.items {
		items[item.name] = item
	}
	return items
}

// wrap returns a block that reads this one.
func (b *block) wrap() *block { return sourceBlock("("+b.String()+")", b.names()) }

// wrapOrdered is wrap for a reader that must give its rows in the same order. It sorts them itself,
// as a subquery among its expressions would undo a sort below it.
func (b *block) wrapOrdered() *block {
	order, names := b.order, b.names()
	for _, key := range order {
		if !slices.Contains(b.names(), key.name) {
			b.items = append(b.items, item{name: key.name})
		}
	}
	if b.limit == "" {
		b.order = nil
	}
	outer := sourceBlock("("+b.String()+")", names)
	outer.order = order
	return outer
}

// readable returns a block of the same rows in the same order, whose columns any clause can read.
func (b *block) readable() *block {
	if b.computes() || b.limit != "" {
		return b.wrapOrdered()
	}
	return b
}

// asSource returns the block as one side of a join.
func (b *block) asSource() *block {
	if b.computes() || b.from == "" || len(b.where) > 0 || len(b.order) > 0 || b.limit != "" {
		return b.wrap()
	}
	return b
}

func (b *block) String() string {
	var s strings.Builder
	s.WriteString("SELECT ")
	if len(b.items) == 0 {
		s.WriteString("true")
	}
	for i, item := range b.items {
		if i > 0 {
			s.WriteString(", ")
		}
		if item.sql != "" {
			s.WriteString(item.sql)
			s.WriteString(" AS ")
		}
		s.WriteString(item.name)
	}
	clause := func(keyword, text string) {
		if text != "" {
			s.WriteString(keyword)
			s.WriteString(text)
		}
	}
	clause(" FROM ", b.from)
	clause(" WHERE ", strings.Join(b.where, " AND "))
	clause(" GROUP BY ", b.groupBy)
	clause(" ORDER BY ", orderList(b.order))
	clause(" LIMIT ", b.limit)
	return s.String()
}

func orderList(order []orderKey) string {
	keys := make([]string, len(order))
	for i, key := range order {
		keys[i] = key.name + key.direction
	}
	return strings.Join(keys, ", ")
}
