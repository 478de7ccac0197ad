package lower

import (
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"to_key":   func(c *call) string { return c.Key(c.args[0], c.typeOf(0)) },
		"from_key": func(c *call) string { return c.FromKey(c.args[0], c.Result) },
	})
}

// NeedsKey reports whether Spark groups the values of a type wrongly. It takes maps whose entries differ in order for
// equal. And Spark 4.3.0 leaves an earlier row's bytes under a NULL timestamp of nine digits, and so makes many groups of NULL.
func NeedsKey(t types.T) bool { return t.Contains(types.KindMap) || HoldsTimestamps(t) }

// HoldsTimestamps reports whether a type is or has a timestamp of either kind.
func HoldsTimestamps(t types.T) bool {
	return t.Contains(types.KindTimestamp) || t.Contains(types.KindTimestampTZ)
}

// Key prints a value in a form that Spark can compare, sort, group and join by.
func (p *Printer) Key(sql string, t types.T) string {
	switch {
	case !NeedsKey(t):
		return sql
	case t.IsPrimitive():
		return nanos(sql)
	case t.Kind == types.KindMap:
		return p.Key(cast("map_entries("+sql+")", entriesOf(t)), entriesOf(t))
	}
	return p.rebuild(sql, t, func(part string, i int) string { return p.Key(part, t.Fields[i].Type) })
}

// FromKey is the inverse of Key.
func (p *Printer) FromKey(sql string, t types.T) string {
	switch {
	case !NeedsKey(t):
		return sql
	case t.IsPrimitive():
		return fromNanos(sql)
	case t.Kind == types.KindMap:
		return "map_from_entries(" + p.FromKey(sql, entriesOf(t)) + ")"
	}
	return p.rebuild(sql, t, func(part string, i int) string { return p.FromKey(part, t.Fields[i].Type) })
}

// operand is Key for a comparison, in which a NULL equals nothing.
func (p *Printer) operand(sql string, t types.T) string {
	if t.IsPrimitive() {
		return sql
	}
	return p.Key(sql, t)
}

func entriesOf(t types.T) types.T { return types.Array(types.Struct(t.Fields...)) }

// KeyType returns a type that holds the keys of another.
func KeyType(t types.T) types.T {
	switch {
	case !NeedsKey(t):
		return t
	case t.IsPrimitive():
		return types.IntervalDayTime
	case t.Kind == types.KindMap:
		return KeyType(entriesOf(t))
	}
	key := types.T{Kind: t.Kind}
	for _, field := range t.Fields {
		key.Fields = append(key.Fields, types.Field{Type: KeyType(field.Type)})
	}
	return key
}

// KeyOf returns an expression, of the column's KeyType, that prints as Key does.
func KeyOf(value *plan.Column) plan.Expr {
	return &plan.Call{Name: "to_key", Args: []plan.Expr{value}, Binding: function.Binding{Result: KeyType(value.Type)}}
}

// ValueOf is the inverse of KeyOf.
func ValueOf(key *plan.Column, t types.T) plan.Expr {
	return &plan.Call{Name: "from_key", Args: []plan.Expr{key}, Binding: function.Binding{Result: t}}
}
