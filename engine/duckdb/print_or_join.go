package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
)

const (
	// fewRows is the size of a join's smaller side below which trying every pair is quicker than hashing.
	fewRows = 64
	// maxAlternatives bounds how many times a row is repeated.
	maxAlternatives = 16
)

// joinOnAlternatives prints a join on an OR of equalities, for which DuckDB would try every pair, as a hash join. Each row stands
// once for each alternative, and a pair counts under the first that it meets.
func (p *printer) joinOnAlternatives(node plan.Node) *sqlprint.Block {
	n := asLeftToRightJoin(node)
	if n == nil {
		return nil
	}
	alternatives := n.Alternatives()
	if len(alternatives) == 0 || len(alternatives) > maxAlternatives || p.hasFewRows(n.Left) || p.hasFewRows(n.Right) {
		return nil
	}
	left, right := p.Node(n.Left).Wrap(), p.Node(n.Right).Wrap()
	leftNames, rightNames := left.Names(), right.Names()
	if n.Kind == plan.InnerJoin {
		return sqlprint.Source(p.pairs(n, alternatives, left, right), slices.Concat(leftNames, rightNames))
	}
	// The other kinds must know which rows on the left found no pair.
	rows, number, paired := p.NewName("s"), p.Compute(left, "row_number() OVER ()"), p.NewName("x")
	pairs := sqlprint.Source(p.pairs(n, alternatives, sqlprint.Source(rows, left.Names()), right), rightNames)
	pairs.Items = append(pairs.Items, sqlprint.Item{Name: paired, SQL: number})
	if n.Kind == plan.LeftJoin {
		leftNames = append(leftNames, rightNames...)
	}
	joined := sqlprint.Source(rows+sqlprint.JoinKeywords[n.Kind]+"("+pairs.String()+") ON "+number+" = "+paired, leftNames)
	return sqlprint.Source("(WITH "+rows+" AS MATERIALIZED ("+left.String()+") "+joined.String()+")", leftNames)
}

// asLeftToRightJoin restates a node as a join that keeps no unpaired row of its right side, or returns nil.
func asLeftToRightJoin(node plan.Node) *plan.Join {
	isJoin := func(n plan.Node) bool { _, ok := n.(*plan.Join); return ok }
	switch n := node.(type) {
	case *plan.Filter: // Hive long took an OR only in WHERE. Among more tables, DuckDB must be free to choose the order.
		if j, ok := n.Input.(*plan.Join); ok && j.Kind == plan.InnerJoin && j.On == nil && !isJoin(j.Left) && !isJoin(j.Right) {
			return &plan.Join{Left: j.Left, Right: j.Right, On: n.Condition}
		}
	case *plan.Join:
		if n.Kind == plan.RightJoin {
			return &plan.Join{Kind: plan.LeftJoin, Left: n.Right, Right: n.Left, On: n.On}
		} else if n.Kind != plan.FullJoin {
			return n
		}
	}
	return nil
}

// pairs returns a FROM item with the pairs of rows that meet the join's condition.
func (p *printer) pairs(n *plan.Join, alternatives []plan.Alternative, left, right *sqlprint.Block) string {
	var leftKeys, rightKeys, numbers, first []string
	for i, a := range alternatives {
		leftKeys, rightKeys = append(leftKeys, p.hashOf(i, a.Left)), append(rightKeys, p.hashOf(i, a.Right))
		numbers, first = append(numbers, fmt.Sprint(i)), append(first, fmt.Sprint("WHEN ", p.Condition(nil, a.Condition), " THEN ", i))
	}
	each := func(b *sqlprint.Block, values []string) string {
		return p.Compute(b, "unnest(["+strings.Join(values, ", ")+"])")
	}
	names := slices.Concat(left.Names(), right.Names())
	leftNumber := each(left, numbers)
	on := fmt.Sprintf("%s = %s AND %s = %s AND %[3]s = CASE %[5]s END AND %s",
		each(left, leftKeys), each(right, rightKeys), leftNumber, each(right, numbers), strings.Join(first, " "), p.Condition(nil, n.On))
	return "(" + sqlprint.Source("("+left.String()+") JOIN ("+right.String()+") ON "+on, names).String() + ")"
}

// hashOf is NULL if a key is, so that such rows meet no others.
func (p *printer) hashOf(alternative int, keys []plan.Expr) string {
	values := texts(p.exprs(keys))
	return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN hash(%d, %s) END", strings.Join(values, " IS NOT NULL AND "), alternative, strings.Join(values, ", "))
}

// hasFewRows judges a node by the files that it reads.
func (p *printer) hasFewRows(n plan.Node) bool {
	var rows int64
	for _, scan := range plan.Scans(n) {
		files := p.files.of(scan)
		rows += estimateRows(files, sizeOf(files))
	}
	return rows < fewRows
}
