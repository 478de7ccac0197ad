package sqlprint

import "github.com/skepdb/skep/engine/plan"

// A Combiner is a Dialect that prints some set operations in its own way. It returns nil for the others.
type Combiner interface {
	OwnSetOp(*plan.SetOp) *Block
}

func (p *Printer) combine(n *plan.SetOp) *Block {
	if combiner, ok := p.dialect.(Combiner); ok {
		if b := combiner.OwnSetOp(n); b != nil {
			return b
		}
	}
	return p.Table("("+p.setOp(n)+")", p.Names(n.Output))
}
