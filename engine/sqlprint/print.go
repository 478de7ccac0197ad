// Package sqlprint prints the relational shape of a plan as SQL, in the forms that DuckDB and Spark share.
package sqlprint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
)

// A Dialect prints what each engine spells in its own way.
type Dialect interface {
	// Expr prints an expression over a readable block, which may be nil, and to whose source it may add columns.
	Expr(*Block, plan.Expr) string
	// Condition is Expr where NULL and false have the same effect.
	Condition(*Block, plan.Expr) string
	// Product returns what joins two FROM items without a condition.
	Product() string
	// SortKey is Expr in a form that the engine sorts as Hive does.
	SortKey(plan.Expr) string
	// These print the nodes for which the engines have no common form.
	OwnScan(*plan.Scan) *Block
	OwnValues(*plan.Values) *Block
	OwnAggregate(*plan.Aggregate) *Block
	OwnWindow(*plan.Window) *Block
	OwnUnnest(*plan.Unnest) *Block
	OwnPipe(*plan.Pipe) *Block
	// Limit returns what follows LIMIT.
	Limit(*plan.Limit) string
	// Materialized returns the table that has a shared subplan's rows, or nothing.
	Materialized(*plan.Shared) string
}

// A Shortcutter is a Dialect that prints some shapes of plan in its own way. It returns nil for any other node.
type Shortcutter interface {
	Shortcut(plan.Node) *Block
}

// A Printer prints one plan.
type Printer struct {
	dialect Dialect
	err     error // the first failure; printing goes on, and its text is dropped

	aliases   map[plan.ColumnID]string // the columns that only rename another
	nameCount int
	shared    map[*plan.Shared]string
	with      []string
}

// New returns a printer for a dialect.
func New(dialect Dialect) *Printer {
	return &Printer{dialect: dialect, aliases: map[plan.ColumnID]string{}, shared: map[*plan.Shared]string{}}
}

// Fail records why the plan has no SQL, unless err is nil.
func (p *Printer) Fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// Statement completes a query with the shared subplans that it reads.
func (p *Printer) Statement(query string) (string, error) {
	if len(p.with) > 0 {
		query = "WITH " + strings.Join(p.with, ", ") + " " + query
	}
	return query, p.err
}

// Query returns a SELECT that gives exactly the node's columns, in order.
func (p *Printer) Query(n plan.Node) string {
	b, names := p.Node(n), p.Names(n.Columns())
	if slices.Equal(b.Names(), names) {
		return b.String()
	}
	b = b.Readable()
	b.Items = Source("", names).Items
	return b.String()
}

// Name returns a column's name in the SQL.
func (p *Printer) Name(c *plan.Column) string {
	if alias, ok := p.aliases[c.ID]; ok {
		return alias
	}
	return "c" + strconv.Itoa(int(c.ID))
}

// Names is Name for each column.
func (p *Printer) Names(columns []*plan.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = p.Name(c)
	}
	return names
}

// NewName returns a name that nothing else in the statement has.
func (p *Printer) NewName(prefix string) string {
	p.nameCount++
	return prefix + strconv.Itoa(p.nameCount)
}

// Table returns a block that reads a FROM item, whose columns it gives the names.
func (p *Printer) Table(from string, names []string) *Block {
	from += " AS " + p.NewName("t")
	if len(names) > 0 {
		from += "(" + strings.Join(names, ", ") + ")"
	}
	return Source(from, names)
}

// Node returns a block that has the node's columns, among others and in any order.
func (p *Printer) Node(n plan.Node) *Block {
	if own, ok := p.dialect.(Shortcutter); ok {
		if b := own.Shortcut(n); b != nil {
			return b
		}
	}
	switch n := n.(type) {
	case *plan.Project:
		return p.Project(p.Node(n.Input), n.Assignments)
	case *plan.Filter:
		b := p.Node(n.Input).Readable()
		b.Where = append(b.Where, p.dialect.Condition(b, n.Condition))
		return b
	case *plan.Join:
		return p.join(n)
	case *plan.Sort:
		return p.sort(n)
	case *plan.Limit:
		return p.limit(n)
	case *plan.SetOp:
		return p.combine(n)
	case *plan.SharedRef:
		return p.Table(p.sharedName(n.Shared), p.Names(n.Output))
	case *plan.Scan:
		return p.dialect.OwnScan(n)
	case *plan.Values:
		return p.dialect.OwnValues(n)
	case *plan.Aggregate:
		return p.dialect.OwnAggregate(n)
	case *plan.Window:
		return p.dialect.OwnWindow(n)
	case *plan.Unnest:
		return p.dialect.OwnUnnest(n)
	case *plan.Pipe:
		return p.dialect.OwnPipe(n)
	}
	p.Fail(fmt.Errorf("internal error: no SQL for the plan node %T", n))
	return &Block{}
}

// Project returns a block of the assignments' columns, which are computed from those of b.
func (p *Printer) Project(b *Block, assignments []plan.Assignment) *Block {
	if !p.onlyPicks(b, assignments) {
		b = b.Readable()
	}
	available, taken := b.byName(), map[string]bool{}
	b.Items = nil
	for _, a := range assignments {
		value := p.dialect.Expr(b, a.Expr)
		source, passed := available[value]
		if !passed {
			b.Items = append(b.Items, Item{Name: p.Name(a.Column), SQL: value})
			continue
		}
		p.aliases[a.Column.ID] = value
		if !taken[value] {
			b.Items, taken[value] = append(b.Items, source), true
		}
	}
	return b
}

// onlyPicks reports whether the assignments can take the place of the block's select list: they only choose
// among its items, and keep those that its rows or their order depend on.
func (p *Printer) onlyPicks(b *Block, assignments []plan.Assignment) bool {
	available, picked := b.byName(), map[string]bool{}
	for _, a := range assignments {
		column, ok := a.Expr.(*plan.Column)
		if !ok || available[p.Name(column)].Name == "" {
			return false
		}
		picked[p.Name(column)] = true
	}
	return len(picked) > 0 &&
		!slices.ContainsFunc(b.Order, func(key OrderKey) bool { return available[key.Name].SQL != "" && !picked[key.Name] })
}

// JoinKeywords has what stands between the sides of each kind of join.
var JoinKeywords = [...]string{
	plan.InnerJoin: " JOIN ", plan.LeftJoin: " LEFT JOIN ", plan.RightJoin: " RIGHT JOIN ",
	plan.FullJoin: " FULL JOIN ", plan.SemiJoin: " SEMI JOIN ", plan.AntiJoin: " ANTI JOIN ",
}

func (p *Printer) join(n *plan.Join) *Block {
	left, right := p.Node(n.Left).asSource(), p.Node(n.Right).asSource()
	if right.joined {
		right.From = "(" + right.From + ")"
	}
	switch {
	case n.On != nil:
		left.From += JoinKeywords[n.Kind] + right.From + " ON " + p.dialect.Condition(nil, n.On)
	case n.Kind == plan.InnerJoin:
		left.From += p.dialect.Product() + right.From
	default:
		left.From += JoinKeywords[n.Kind] + right.From + " ON true"
	}
	if n.Kind != plan.SemiJoin && n.Kind != plan.AntiJoin {
		left.Items = append(left.Items, right.Items...)
	}
	left.joined = true
	return left
}

func (p *Printer) sort(n *plan.Sort) *Block {
	b := p.Node(n.Input)
	if b.Limit != "" {
		b = b.Wrap()
	}
	b.Order = nil
	keys := slices.DeleteFunc(slices.Clone(n.Keys), func(key plan.SortKey) bool {
		_, constant := key.Expr.(*plan.Literal)
		return constant
	})
	order, computed := make([]OrderKey, len(keys)), make([]bool, len(keys))
	for i, key := range keys {
		order[i] = OrderKey{p.dialect.SortKey(key.Expr), key.Order}
		column, ok := key.Expr.(*plan.Column)
		computed[i] = !ok || order[i].Name != p.Name(column)
	}
	if slices.Contains(computed, true) {
		b = b.Readable()
	}
	for i := range order {
		if computed[i] {
			order[i].Name = p.Compute(b, order[i].Name)
		}
	}
	b.Order = order
	return b
}

// IsColumn reports whether an expression only reads a column.
func IsColumn(e plan.Expr) bool {
	_, ok := e.(*plan.Column)
	return ok
}

// Compute adds an expression to a readable block's select list, and returns its name.
func (p *Printer) Compute(b *Block, sql string) string {
	name := p.NewName("x")
	b.Items = append(b.Items, Item{Name: name, SQL: sql})
	return name
}

func (p *Printer) limit(n *plan.Limit) *Block {
	b := p.Node(n.Input)
	if b.Limit != "" {
		b = b.wrapOrdered()
	}
	b.Limit = p.dialect.Limit(n)
	return b
}

var setKeywords = [...]string{plan.Union: " UNION ", plan.Intersect: " INTERSECT ", plan.Except: " EXCEPT "}

func (p *Printer) setOp(n *plan.SetOp) string {
	keyword := setKeywords[n.Kind]
	if n.All {
		keyword += "ALL "
	}
	inputs := make([]string, len(n.Inputs))
	for i, input := range n.Inputs {
		if nested, ok := input.(*plan.SetOp); ok {
			inputs[i] = "(" + p.setOp(nested) + ")"
		} else {
			inputs[i] = "(" + p.Query(input) + ")"
		}
	}
	return strings.Join(inputs, keyword)
}

// sharedName returns the table or the common table expression that has the subplan's rows.
func (p *Printer) sharedName(shared *plan.Shared) string {
	name := p.shared[shared]
	if name == "" {
		name = p.dialect.Materialized(shared)
	}
	if name == "" {
		sql := p.Query(shared.Input)
		name = p.NewName("s")
		p.with = append(p.with, name+" AS ("+sql+")")
	}
	p.shared[shared] = name
	return name
}

// Direction returns what follows a sort key. The engines differ in where NULLs go by default.
func Direction(order function.Order) string {
	text := ""
	if order.Descending {
		text = " DESC"
	}
	if order.NullsFirst {
		return text + " NULLS FIRST"
	}
	return text + " NULLS LAST"
}
