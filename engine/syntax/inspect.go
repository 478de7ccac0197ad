package syntax

// Inspect calls visit for n and, wherever that returns true, for the statements, queries, relations and
// expressions within. Names that are not expressions, such as aliases, are not visited.
func Inspect(n Node, visit func(Node) bool) {
	var walk func(Node)
	walk = func(n Node) {
		if visit(n) {
			children(n, walk)
		}
	}
	if n != nil {
		walk(n)
	}
}

type visitor func(Node)

// all visits those of the nodes that are present.
func (v visitor) all(nodes ...Node) { each(v, nodes) }

func each[N Node](v visitor, nodes []N) {
	for _, n := range nodes {
		if Node(n) != nil {
			v(n)
		}
	}
}

func (v visitor) keys(keys []SortKey) {
	for _, k := range keys {
		v(k.Expr)
	}
}

func (v visitor) with(ctes []CTE) {
	for _, cte := range ctes {
		v(cte.Query)
	}
}

func children(n Node, v visitor) {
	switch n := n.(type) {
	case *Literal, *Name:
	case *Field:
		v(n.Of)
	case *Call:
		each(v, n.Args)
		if v.keys(n.WithinGroup); n.Over != nil {
			v(n.Over)
		}
	case *Cast:
		v(n.Value)
	case *Subquery:
		v.all(n.Left, n.Query)
	case *Aliased:
		v(n.Value)
	case *WindowSpec:
		each(v, n.PartitionBy)
		v.keys(n.OrderBy)
	case QueryBody:
		v.queryBody(n)
	case Relation:
		v.relation(n)
	default:
		v.statement(n)
	}
}

func (v visitor) queryBody(n QueryBody) {
	switch n := n.(type) {
	case *Query:
		v.with(n.With)
		v(n.Body)
		v.keys(n.OrderBy)
		each(v, n.ClusterBy)
		each(v, n.DistributeBy)
		v.keys(n.SortBy)
	case *SetOp:
		each(v, n.Inputs)
	case *Values:
		for _, row := range n.Rows {
			each(v, row)
		}
	case *Select:
		v.selectBlock(n)
	}
}

func (v visitor) selectBlock(s *Select) {
	for _, item := range s.Items {
		v(item.Expr)
	}
	v.all(s.From)
	each(v, s.LateralViews)
	if v.all(s.Filter); s.GroupBy != nil {
		each(v, s.GroupBy.Keys)
		for _, set := range s.GroupBy.Sets {
			each(v, set)
		}
	}
	v.all(s.Having)
	for _, w := range s.Windows {
		v(w.Spec)
	}
	v.all(s.Qualify)
}

func (v visitor) relation(n Relation) {
	switch n := n.(type) {
	case *Table:
		if n.Sample != nil {
			each(v, n.Sample.On)
		}
	case *Derived:
		v(n.Query)
	case *Join:
		v.all(n.Left, n.Right, n.On)
	case *LateralView:
		v.all(n.Input, n.Call)
	case *TableFunction:
		v(n.Input)
		each(v, n.PartitionBy)
		v.keys(n.OrderBy)
		for _, arg := range n.Args {
			v(arg.Value)
		}
	}
}

func (v visitor) statement(n Node) {
	switch n := n.(type) {
	case *Insert:
		v.with(n.With)
		v.all(n.From)
		each(v, n.Branches)
	case *InsertBranch:
		for _, p := range n.Partition {
			v.all(p.Value)
		}
		v(n.Query)
	case *Update:
		v.assignments(n.Set)
		v.all(n.Filter)
	case *Delete:
		v.all(n.Filter)
	case *Merge:
		v.all(n.Source, n.On)
		for _, c := range n.Clauses {
			v.all(c.Condition)
			v.assignments(c.Set)
			each(v, c.Values)
		}
	case *Explain:
		v(n.Statement)
	case *Prepare:
		v(n.Statement)
	case *Execute:
		each(v, n.Args)
	default:
		v.definition(n)
	}
}

func (v visitor) assignments(set []Assignment) {
	for _, a := range set {
		v(a.Value)
	}
}

func (v visitor) definition(n Node) {
	switch n := n.(type) {
	case *CreateMacro:
		v(n.Body)
	case *CreateView:
		v(n.Query)
	case *CreateTable:
		if v.constraints(n.Constraints...); n.Query != nil {
			v(n.Query)
		}
	case *ShowPartitions:
		v.all(n.Filter)
		v.keys(n.OrderBy)
	case *ShowCompactions:
		v.keys(n.OrderBy)
	case *AlterTable:
		switch action := n.Action.(type) {
		case *Redefine:
			v(action.Query)
		case *AddConstraint:
			v.constraints(action.Constraint)
		case *ChangeColumn:
			v.constraints(action.Constraints...)
		case *Compact:
			v.keys(action.OrderBy)
		}
	}
}

func (v visitor) constraints(constraints ...Constraint) {
	for _, c := range constraints {
		v.all(c.Expr)
	}
}
