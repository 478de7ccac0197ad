package orc

import (
	"slices"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// kinds has Hive's kind for each of ORC's.
var kinds = []types.Kind{
	types.KindBoolean, types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt, types.KindFloat,
	types.KindDouble, types.KindString, types.KindBinary, types.KindTimestamp, types.KindArray, types.KindMap,
	types.KindStruct, types.KindUnion, types.KindDecimal, types.KindDate, types.KindVarchar, types.KindChar,
	types.KindTimestampTZ,
}

const maxDepth = 200

// A node is a column of a file.
type node struct {
	types.T
	id       int
	children []*node
}

// A schemaParser builds the tree from its preorder list.
type schemaParser struct {
	list []message
	next int
	err  error
}

func parseSchema(list []message) (*node, error) {
	p := schemaParser{list: list}
	root := p.node(0)
	return root, p.err
}

func (p *schemaParser) node(depth int) *node {
	n := &node{id: p.next}
	if p.next >= len(p.list) || depth > maxDepth {
		p.err = malformed("its types are incomplete or nest more than %d deep", maxDepth)
		return n
	}
	p.next++
	children, names := p.fill(n)
	for i := 0; i < len(children) && p.err == nil; i++ {
		if children[i] != int64(p.next) {
			p.err = malformed("its types are out of order")
			break
		}
		child := p.node(depth + 1)
		n.children, n.Fields = append(n.children, child), append(n.Fields, types.Field{Type: child.T})
		if i < len(names) {
			n.Fields[i].Name = names[i]
		}
	}
	if p.err == nil && !wellFormed(n.T) {
		p.err = malformed("column %d is not a valid %s", n.id, n.Kind)
	}
	return n
}

func (p *schemaParser) fill(n *node) (children []int64, names []string) {
	var kind int64
	length, precision, scale := types.MaxVarcharLength, 0, 0
	for id, f := range p.list[n.id].fields(&p.err) {
		switch id {
		case typeKind:
			kind = f.count()
		case typeChildren:
			children = f.appendCounts(children)
		case typeNames:
			names = append(names, string(f.bytes))
		case typeLength:
			length = int(f.count())
		case typePrecision:
			precision = int(f.count())
		case typeScale:
			scale = int(f.count())
		}
	}
	if kind >= int64(len(kinds)) {
		p.err = hiveerr.Unsupported("The ORC type number %d", kind)
		return nil, nil
	}
	switch n.Kind = kinds[kind]; {
	case n.Kind == types.KindChar || n.Kind == types.KindVarchar:
		n.Length = length
	case n.Kind == types.KindDecimal && precision == 0: // Hive 0.11's decimals had no bounds.
		n.T = types.Decimal(types.MaxPrecision, 10)
	case n.Kind == types.KindDecimal:
		n.T = types.Decimal(precision, scale)
	}
	return children, names
}

func wellFormed(t types.T) bool {
	switch t.Kind {
	case types.KindArray:
		return len(t.Fields) == 1
	case types.KindMap:
		return len(t.Fields) == 2
	case types.KindStruct, types.KindUnion:
		return true
	default:
		return len(t.Fields) == 0 && t.Precision <= types.MaxPrecision && t.Scale <= t.Precision
	}
}

// appendTypes appends the preorder list of a type's columns.
func appendTypes(list []message, t types.T) (_ []message, err error) {
	kind := slices.Index(kinds, t.Kind)
	if kind < 0 {
		return nil, hiveerr.Unsupported("The type %s in ORC", t)
	}
	id := len(list)
	list = append(list, nil)
	var children []int64
	for _, f := range t.Fields {
		children = append(children, int64(len(list)))
		if list, err = appendTypes(list, f.Type); err != nil {
			return nil, err
		}
	}
	m := message{}.count(typeKind, int64(kind)).counts(typeChildren, children...)
	switch t.Kind {
	case types.KindStruct:
		for _, f := range t.Fields {
			m = m.text(typeNames, f.Name)
		}
	case types.KindChar, types.KindVarchar:
		m = m.count(typeLength, int64(t.Length))
	case types.KindDecimal:
		m = m.count(typePrecision, int64(t.Precision)).count(typeScale, int64(t.Scale))
	default:
	}
	list[id] = m
	return list, nil
}
