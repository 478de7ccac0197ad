package syntax

import (
	"slices"

	"github.com/skepdb/skep/types"
)

var (
	queryStarts  = []string{"select", "with", "values", "from", "reduce"}
	queryFollows = []string{")", "union", "intersect", "except", "minus", "order", "sort", "cluster", "distribute", "limit"}
)

// queryAt reports whether the token at i is a parenthesis around a query, rather than an expression or a join.
func (p *parser) queryAt(i int) bool {
	for ; p.token(i).is("("); i++ {
		inner := p.token(i + 1)
		if !inner.is("(") {
			return slices.ContainsFunc(queryStarts, inner.is) || inner.is("map") && !p.token(i+2).is("(")
		}
		if !slices.ContainsFunc(queryFollows, p.token(inner.closer+1).is) {
			break
		}
	}
	return false
}

// query reads: [with] body, with FROM before or after SELECT.
func (p *parser) query() *Query {
	p.descend()
	defer p.ascend()
	start := p.at
	with := p.with()
	if p.accept("from") {
		return p.fromFirstQuery(start, with, p.relations())
	}
	return p.selectQuery(start, with)
}

// with reads: [WITH name [(columns)] AS (query), ...].
func (p *parser) with() []CTE {
	if !p.accept("with") {
		return nil
	}
	return list(p, func() CTE {
		cte := CTE{Name: p.ident()}
		if p.sees("(") {
			cte.Columns = p.idents()
		}
		p.expect("as")
		cte.Query = enclosed(p, p.query)
		return cte
	})
}

// selectQuery reads: term {set-operator term} ordering.
func (p *parser) selectQuery(start int, with []CTE) *Query {
	first := p.at
	q := &Query{With: with, Body: p.setOperations(first, p.queryTerm(), p.queryTerm)}
	p.ordering(q)
	q.Span = p.since(start)
	return q
}

// fromFirstQuery reads what follows FROM relations: select {set-operator FROM relations select}.
func (p *parser) fromFirstQuery(start int, with []CTE, from Relation) *Query {
	q := p.selectAfter(start, from)
	body := p.setOperations(start, q, func() QueryBody {
		start := p.at
		p.expect("from")
		return p.selectAfter(start, p.relations())
	})
	if _, several := body.(*SetOp); several {
		q = &Query{Span: p.since(start), Body: body}
	}
	q.With = with
	return q
}

// selectAfter reads a SELECT whose FROM came first. That of an INSERT's branch is nil.
func (p *parser) selectAfter(start int, from Relation) *Query {
	s := p.selectClause()
	for p.seesLateral() {
		if view := p.lateralView(p.at, from); from == nil {
			s.LateralViews = append(s.LateralViews, view)
		} else {
			from = view
		}
	}
	s.From = from
	p.selectFilters(s)
	s.Span = p.since(start)
	q := &Query{Body: s}
	p.ordering(q)
	q.Span = p.since(start)
	return q
}

var setKinds = map[string]SetKind{"union": Union, "intersect": Intersect, "except": Except, "minus": Except}

func (p *parser) setOperations(start int, left QueryBody, term func() QueryBody) QueryBody {
	var op *SetOp
	for {
		word := p.acceptOne("union", "intersect", "except", "minus")
		if word == "" {
			return left
		}
		kind, all := setKinds[word], p.acceptOne("all", "distinct") == "all"
		if op == nil || op.Kind != kind || op.All != all {
			op = &SetOp{Kind: kind, All: all, Inputs: []QueryBody{left}}
		}
		op.Inputs = append(op.Inputs, term())
		op.Span, left = p.since(start), op
	}
}

// queryTerm reads: (query), VALUES rows, or a SELECT block.
func (p *parser) queryTerm() QueryBody {
	start := p.at
	switch {
	case p.sees("("):
		return enclosed(p, p.query)
	case p.sees("values"):
		return p.values()
	}
	s := p.selectClause()
	if p.accept("from") {
		s.From = p.relations()
	}
	p.selectFilters(s)
	s.Span = p.since(start)
	return s
}

// values reads: VALUES (value [[AS] name], ...) {, (value, ...)}.
func (p *parser) values() *Values {
	start := p.at
	p.expect("values")
	rows := [][]Expr{enclosedList(p, p.aliasedValue)}
	for p.accept(",") {
		rows = append(rows, enclosedList(p, p.expr))
	}
	return &Values{Span: p.since(start), Rows: rows}
}

func (p *parser) aliasedValue() Expr {
	start := p.at
	x := p.expr()
	if alias := p.alias(); alias.Name != "" {
		return &Aliased{Span: p.since(start), Value: x, Alias: alias}
	}
	return x
}

// selectClause reads: SELECT [hint] [ALL|DISTINCT] items, or one of the forms of TRANSFORM.
func (p *parser) selectClause() *Select {
	s := &Select{}
	input := func() SelectItem { return SelectItem{Expr: p.exprOrStar()} }
	if p.acceptOne("map", "reduce") != "" {
		s.Items = list(p, input)
		s.Transform = p.transform()
		return s
	}
	if p.expect("select"); p.peek(0).kind == hintToken {
		s.Hint = p.next().text
	}
	if p.accept("transform") {
		s.Items = enclosedList(p, input)
		s.Transform = p.transform()
		return s
	}
	s.Distinct = p.acceptOne("all", "distinct") == "distinct"
	s.Items = list(p, p.selectItem)
	return s
}

// selectItem reads: star, or expr [[AS] name | AS (names)].
func (p *parser) selectItem() SelectItem {
	item := SelectItem{Expr: p.exprOrStar()}
	if _, star := item.Expr.(*Star); star {
		return item
	}
	if p.sees("as", "(") {
		p.next()
		item.Aliases = p.idents()
	} else if alias := p.alias(); alias.Name != "" {
		item.Aliases = []Ident{alias}
	}
	return item
}

// transform reads: [format] [RECORDWRITER class] USING command [AS columns] [format] [RECORDREADER class].
func (p *parser) transform() *Transform {
	start := p.at
	t := &Transform{InputFormat: p.rowFormat(), RecordWriter: p.textAfter("recordwriter")}
	p.expect("using")
	t.Command = p.str()
	if p.accept("as") {
		if p.sees("(") {
			t.Columns = enclosedList(p, p.transformColumn)
		} else {
			t.Columns = list(p, p.transformColumn)
		}
	}
	t.OutputFormat, t.RecordReader = p.rowFormat(), p.textAfter("recordreader")
	t.Span = p.since(start)
	return t
}

func (p *parser) transformColumn() types.Field {
	f := types.Field{Name: p.ident().Name, Type: types.String}
	if p.seesType() {
		f.Type = p.dataType()
		p.strAfter("comment")
	}
	return f
}

var otherTypeWords = wordSet("array map struct uniontype char varchar decimal dec numeric")

func (p *parser) seesType() bool {
	t := p.peek(0)
	return t.kind == wordToken && (otherTypeWords[t.text] || !plainTypes[t.text].IsVoid() || !typeSynonyms[t.text].IsVoid())
}

// selectFilters reads: [WHERE] [GROUP BY] [HAVING] [WINDOW] [QUALIFY].
func (p *parser) selectFilters(s *Select) {
	s.Filter = p.exprAfter("where")
	if p.accept("group") {
		p.expect("by")
		s.GroupBy = p.groupBy()
	}
	s.Having = p.exprAfter("having")
	if p.accept("window") {
		s.Windows = list(p, func() NamedWindow {
			name := p.ident()
			p.expect("as")
			return NamedWindow{Name: name, Spec: p.windowSpec()}
		})
	}
	s.Qualify = p.exprAfter("qualify")
}

// groupBy reads: (), ROLLUP|CUBE (keys), or keys [WITH ROLLUP|CUBE] [GROUPING SETS (sets)].
func (p *parser) groupBy() *GroupBy {
	g := &GroupBy{}
	if p.accept("(", ")") {
		return g
	}
	form := p.acceptOne("rollup", "cube")
	if form != "" {
		g.Keys = enclosedList(p, p.expr)
	} else if !p.sees("grouping", "sets") {
		if g.Keys = p.exprs(); p.accept("with") {
			form = p.expectOne("rollup", "cube")
		}
	}
	g.Rollup, g.Cube = form == "rollup", form == "cube"
	if p.accept("grouping", "sets") {
		g.Sets = enclosedList(p, p.groupingSet)
	}
	return g
}

func (p *parser) groupingSet() []Expr {
	if p.accept("(", ")") {
		return nil
	}
	if after := p.token(p.peek(0).closer + 1); p.sees("(") && (after.is(",") || after.is(")")) {
		return enclosedList(p, p.expr)
	}
	return []Expr{p.expr()}
}

// ordering reads: [ORDER BY] [CLUSTER BY] [DISTRIBUTE BY] [SORT BY] [LIMIT].
func (p *parser) ordering(q *Query) {
	q.OrderBy = p.orderBy()
	if p.accept("cluster", "by") {
		q.ClusterBy = keyList(p, p.expr)
	}
	if p.accept("distribute", "by") {
		q.DistributeBy = keyList(p, p.expr)
	}
	if p.accept("sort", "by") {
		q.SortBy = keyList(p, p.sortKey)
	}
	q.Limit = p.limit()
}

func (p *parser) orderBy() []SortKey {
	if !p.accept("order") {
		return nil
	}
	p.expect("by")
	return p.sortKeys()
}

func (p *parser) limit() *Limit {
	if !p.accept("limit") {
		return nil
	}
	l := &Limit{Count: p.integer()}
	if p.accept(",") {
		l.Offset, l.Count = l.Count, p.integer()
	} else if p.accept("offset") {
		l.Offset = p.integer()
	}
	return l
}
