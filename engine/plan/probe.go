package plan

import "slices"

// A Probe is a condition that ties a scan's partition keys to other data. A partition whose values fail it gives no
// row that matters, so an engine that evaluates it first need not read that partition.
type Probe struct {
	Scan *Scan
	// Keys are the columns by which Condition reads the partition keys that have the indexes.
	Keys    []*Column
	Indexes []int
	// Condition must hold with some row of Source. Without a Source, it has a subquery.
	Condition Expr
	Source    Node
}

// Over returns the rows of partitions that pass the probe. partitions gives the Keys.
func (p Probe) Over(partitions Node) Node {
	if p.Source == nil {
		return &Filter{Input: partitions, Condition: p.Condition}
	}
	return &Join{Kind: SemiJoin, Left: partitions, Right: p.Source, On: p.Condition}
}

// Probes returns those of a plan. They share its nodes.
func Probes(root Node) (probes []Probe) {
	var nodes []Node
	Walk(func(node Node) { nodes = append(nodes, node) }, root)
	seen := map[Node]bool{}
	for _, node := range slices.Backward(nodes) {
		if seen[node] {
			continue
		}
		r := region{seen: seen}
		r.gather(node)
		for _, condition := range r.conditions {
			probes = append(probes, r.probes(condition)...)
		}
	}
	return probes
}

// A region is a tree of filters and joins: each of its rows comes from a row of each leaf, and meets each condition.
type region struct {
	leaves     []Node
	conditions []Expr
	seen       map[Node]bool
}

func (r *region) gather(node Node) {
	switch n := node.(type) {
	case *Filter:
		r.require(n.Condition)
		r.gather(n.Input)
	case *Join:
		switch n.Kind {
		case InnerJoin, SemiJoin:
			r.require(n.On)
			r.gather(n.Left)
			r.gather(n.Right)
		case LeftJoin, AntiJoin:
			r.gather(n.Left)
		case RightJoin:
			r.gather(n.Right)
		case FullJoin:
		}
	default:
		r.leaves = append(r.leaves, node)
	}
	r.seen[node] = true
}

func (r *region) require(condition Expr) {
	if call, ok := condition.(*Call); ok && call.Name == "and" {
		for _, arg := range call.Args {
			r.require(arg)
		}
	} else if condition != nil {
		r.conditions = append(r.conditions, condition)
	}
}

func (r *region) probes(condition Expr) (probes []Probe) {
	var columns []*Column
	Visit(condition, func(e Expr) {
		if column, ok := e.(*Column); ok && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	})
	var leaves []Node
	for _, leaf := range r.leaves {
		if slices.ContainsFunc(leaf.Columns(), func(c *Column) bool { return slices.Contains(columns, c) }) {
			leaves = append(leaves, leaf)
		}
	}
	call, _ := condition.(*Call)
	isEquiJoin := len(leaves) == 2 && call != nil && call.Name == "="
	if !isEquiJoin && (len(leaves) != 1 || IsStable(condition)) {
		return nil
	}
	for i, leaf := range leaves {
		probe := Probe{Condition: condition}
		if isEquiJoin {
			probe.Source = r.filtered(leaves[1-i])
		}
		if probe.findKeys(leaf, columns) && isRepeatable(probe.Over(&Values{Output: probe.Keys})) {
			probes = append(probes, probe)
		}
	}
	return probes
}

// filtered returns a leaf under the conditions that read it alone.
func (r *region) filtered(leaf Node) Node {
	stable := slices.DeleteFunc(slices.Clone(r.conditions), func(c Expr) bool { return !IsStable(c) })
	if own := restrict(stable, leaf.Columns()); len(own) > 0 {
		return &Filter{Input: leaf, Condition: connect("and", own)}
	}
	return leaf
}

// findKeys reports whether those of the columns that the leaf gives are all partition keys of one scan.
func (p *Probe) findKeys(leaf Node, columns []*Column) bool {
	for _, column := range columns {
		if !slices.Contains(leaf.Columns(), column) {
			continue
		}
		scan, index := partitionKey(leaf, column)
		if scan == nil || p.Scan != nil && p.Scan != scan {
			return false
		}
		p.Scan, p.Keys, p.Indexes = scan, append(p.Keys, column), append(p.Indexes, index)
	}
	return true
}

// partitionKey returns the scan whose partition key a node passes on as the column, if leaving out a partition takes
// from the node only rows that have its value there.
func partitionKey(node Node, column *Column) (*Scan, int) {
	var assignments []Assignment
	switch n := node.(type) {
	case *Scan:
		for _, output := range n.Output {
			if output.Column == column && output.Source == FromPartition {
				return n, output.Index
			}
		}
	case *Filter, *Join:
		r := region{seen: map[Node]bool{}}
		r.gather(node)
		if at := slices.IndexFunc(r.leaves, func(leaf Node) bool { return slices.Contains(leaf.Columns(), column) }); at >= 0 {
			return partitionKey(r.leaves[at], column)
		}
	case *Unnest:
		return partitionKey(n.Input, column)
	case *Project:
		assignments = n.Assignments
	case *Aggregate:
		if n.Sets == nil {
			assignments = n.Keys
		}
	}
	for _, a := range assignments {
		if from, ok := a.Expr.(*Column); ok && a.Column == column {
			return partitionKey(*Inputs(node)[0], from)
		}
	}
	return nil, 0
}

// isRepeatable reports whether a plan reads no column from outside itself, and gives the same rows each time it runs.
func isRepeatable(root Node) bool {
	repeatable, made, read := true, columnSet{}, columnSet{}
	Walk(func(node Node) {
		switch n := node.(type) {
		case *Scan, *Values, *Project, *Filter, *Join, *SetOp, *Sort, *Unnest:
		case *Aggregate:
			repeatable = repeatable && !slices.ContainsFunc(n.Calls, func(c AggregateCall) bool {
				return !slices.Contains([]string{"min", "max", "count"}, c.Call.Name)
			})
		default:
			repeatable = false
		}
		for _, expr := range Exprs(node) {
			Visit(*expr, func(e Expr) {
				switch e := e.(type) {
				case *Column:
					read[e] = true
				case *Call:
					repeatable = repeatable && !e.Volatile
				}
			})
		}
		made.addAll(ownColumns(node))
	}, root)
	for column := range read {
		repeatable = repeatable && made[column]
	}
	return repeatable
}

// ownColumns leaves out what a projection only passes on, which may come from outside.
func ownColumns(node Node) (columns []*Column) {
	switch n := node.(type) {
	case *Filter, *Join, *Sort:
	case *Unnest:
		columns = n.Output
	case *Project:
		for _, a := range n.Assignments {
			if a.Expr != Expr(a.Column) {
				columns = append(columns, a.Column)
			}
		}
	default:
		columns = node.Columns()
	}
	return columns
}
