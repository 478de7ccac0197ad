package plan

import "slices"

// Rewrite readies the plans of one statement for an engine, in place. It inlines the shared subplans that are read
// once, drops the columns that nothing reads, and tells each scan what it may skip.
func Rewrite(roots ...*Node) {
	inlineShared(roots)
	nodes := make([]Node, len(roots))
	for i, root := range roots {
		nodes[i] = *root
		Walk(orderCalls, *root)
	}
	// Each shared subplan comes before those that it reads, so all its readers are known when its turn comes.
	var shared []*Shared
	refs := map[*Shared][]*SharedRef{}
	Walk(func(node Node) {
		if ref, ok := node.(*SharedRef); ok {
			if refs[ref.Shared] == nil {
				shared = append(shared, ref.Shared)
			}
			refs[ref.Shared] = append(refs[ref.Shared], ref)
		}
	}, nodes...)
	slices.Reverse(shared)

	needed, hints := columnSet{}, hinter{}
	for _, node := range nodes {
		needed.addAll(node.Columns())
		needed.prune(node)
		hints.push(node, nil)
	}
	for _, s := range shared {
		needed.pruneShared(s, refs[s])
		hints.pushShared(s, refs[s])
	}
}

func inlineShared(roots []*Node) {
	readers := map[*Shared][]*Node{}
	note := func(places []*Node) {
		for _, place := range places {
			if ref, ok := (*place).(*SharedRef); ok && !slices.Contains(readers[ref.Shared], place) {
				readers[ref.Shared] = append(readers[ref.Shared], place)
			}
		}
	}
	note(roots)
	for _, root := range roots {
		Walk(func(node Node) { note(append(Inputs(node), subqueries(node)...)) }, *root)
	}
	for shared, places := range readers {
		if len(places) == 1 {
			*places[0] = &Project{Input: shared.Input, Assignments: rename(shared.Input.Columns(), (*places[0]).Columns())}
		}
	}
}

// rename assigns the columns in from to those in to, by position.
func rename(from, to []*Column) []Assignment {
	assignments := make([]Assignment, len(to))
	for i, column := range to {
		assignments[i] = Assignment{Column: column, Expr: from[i]}
	}
	return assignments
}

// Keep returns a node that gives only the columns, which are among the input's.
func Keep(input Node, columns []*Column) *Project {
	return &Project{Input: input, Assignments: rename(columns, columns)}
}
