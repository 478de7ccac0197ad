package analyzer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// A binding is a name for a value of a relation's rows.
type binding struct {
	table, name string
	expr        plan.Expr
	visibility  visibility
	isKey       bool // a partition key, which f(*) leaves out
	ambiguous   bool // the name could mean several values
}

type visibility uint8

const (
	visible       visibility = iota
	virtual                  // found by name, but not part of *
	qualifiedOnly            // one side's copy of a USING column
	merged                   // the USING column itself, which belongs to neither side
)

// A relation is rows and the names of their values. That of a query has one name for each of its node's columns.
type relation struct {
	node  plan.Node
	names []binding
}

func bindingsOf(table string, columns []*plan.Column) []binding {
	names := make([]binding, len(columns))
	for i, column := range columns {
		names[i] = binding{table: table, name: column.Name, expr: column}
	}
	return names
}

func (r relation) fields() []types.Field {
	fields := make([]types.Field, len(r.names))
	for i, n := range r.names {
		fields[i] = types.Field{Name: n.name, Type: n.expr.ResultType()}
	}
	return fields
}

func (r relation) exprs() []plan.Expr {
	exprs := make([]plan.Expr, len(r.names))
	for i, n := range r.names {
		exprs[i] = n.expr
	}
	return exprs
}

// as returns a query's relation as FROM sees it: under an alias, and with names that differ.
func (r relation) as(alias string, columns []syntax.Ident) relation {
	names := slices.Clone(r.names)
	first := make(map[string]int, len(names))
	for i := range names {
		n := &names[i]
		n.table = alias
		if i < len(columns) {
			n.name = columns[i].Name
		}
		if earlier, repeated := first[n.name]; repeated {
			names[earlier].ambiguous = true
			n.name = "_col" + strconv.Itoa(i)
		} else {
			first[n.name] = i
		}
	}
	return relation{r.node, names}
}

// A namespace finds the bindings of one FROM clause.
type namespace struct {
	names  []binding
	byName map[string][]int
	tables map[string]bool
	outer  *namespace // that of the query around a subquery
}

// A scope is all that an expression or query can refer to. Clauses pass on changed copies.
type scope struct {
	database string
	ctes     *cteScope
	columns  *namespace
	nested   bool // the query's columns go to another query, not to the client

	aliases    map[string]plan.Expr // those of the select list, which come before columns
	grouping   *grouping            // nil where an aggregate may not stand
	windows    *windowing           // nil where a window function may not stand
	window     *syntax.WindowSpec   // that of the window function whose arguments these are
	subqueries bool
	selecting  bool   // in the select list, the only place where Hive minds a subquery's repeated names
	grouped    *scope // that of the grouped query around a subquery, whose aggregates its WHERE may use
}

// over returns the scope of a query block that reads the names, within s.
func (s scope) over(names []binding) scope {
	columns := &namespace{names: names, byName: make(map[string][]int, len(names)), tables: map[string]bool{}, outer: s.columns}
	for i, n := range names {
		columns.byName[n.name] = append(columns.byName[n.name], i)
		columns.tables[n.table] = true
	}
	return scope{database: s.database, ctes: s.ctes, columns: columns, nested: s.nested, grouped: s.grouped}
}

func (s scope) withSubqueries() scope {
	s.subqueries = true
	return s
}

// local returns the namespace without the query around it. Hive lets a subquery refer to that query alone,
// and only from its conditions.
func (ns *namespace) local() *namespace {
	if ns == nil {
		return nil
	}
	local := *ns
	local.outer = nil
	return &local
}

// find returns the innermost binding of a name, within a table unless that is empty.
func (ns *namespace) find(table string, name syntax.Ident) *binding {
	for ; ns != nil; ns = ns.outer {
		var found *binding
		for _, i := range ns.byName[name.Name] {
			n := &ns.names[i]
			if table == "" && n.visibility == qualifiedOnly || table != "" && (n.table != table || n.visibility == merged) {
				continue
			}
			if found != nil {
				fail(&hiveerr.Error{Code: hiveerr.Generic, Pos: name.Pos,
					Detail: "Column " + name.Name + " Found in more than One Tables/Subqueries"})
			}
			found = n
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (ns *namespace) hasTable(table string) bool {
	return ns != nil && (ns.tables[table] || ns.outer.hasTable(table))
}

// star returns what * stands for, or table.* if a table is given.
func (ns *namespace) star(table string) []binding {
	if ns == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ns.names), func(n binding) bool {
		return n.visibility == virtual || n.visibility == qualifiedOnly || table != "" && n.table != table
	})
}

func namesOf(bindings []binding) []string {
	names := make([]string, len(bindings))
	for i, n := range bindings {
		names[i] = n.name
	}
	return names
}

func unknownName(name syntax.Ident, known []binding) error {
	names := namesOf(known)
	return hiveerr.InvalidName.At(name.Pos, name.Raw).
		Because("(possible column names are: %s)%s", strings.Join(names, ", "), suggestion(name.Name, names))
}

// labels returns the names by which a client sees a query's columns. Hive numbers those that repeat.
func labels(names []binding, qualified bool) []string {
	result := make([]string, len(names))
	repeats := make(map[string]int, len(names))
	for i, n := range names {
		label := n.name
		if qualified && n.table != "" {
			label = n.table + "." + label
		}
		result[i] = label
		if repeats[label] > 0 {
			result[i] += "_" + strconv.Itoa(repeats[label])
		}
		repeats[label]++
	}
	return result
}
