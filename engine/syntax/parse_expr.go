package syntax

import "slices"

func (p *parser) operator(start int, name string, args ...Expr) *Call {
	return &Call{Span: p.since(start), Name: name, Args: args, Operator: true}
}

func (p *parser) exprs() []Expr { return list(p, p.expr) }

// exprAfter reads: [keyword expr].
func (p *parser) exprAfter(keyword string) Expr {
	if !p.accept(keyword) {
		return nil
	}
	return p.expr()
}

// expr reads: conjunction {OR conjunction}.
func (p *parser) expr() Expr {
	p.descend()
	defer p.ascend()
	return p.chain("or", "or", p.conjunction)
}

// conjunction reads: negation {AND negation}.
func (p *parser) conjunction() Expr { return p.chain("and", "and", p.negation) }

// chain reads operands joined by one operator into a single call.
func (p *parser) chain(symbol, name string, operand func() Expr) Expr {
	start := p.at
	first := operand()
	if !p.sees(symbol) {
		return first
	}
	args := []Expr{first}
	for p.accept(symbol) {
		args = append(args, operand())
	}
	return p.operator(start, name, args...)
}

// negation reads: {NOT} equality [IS [NOT] NULL|UNKNOWN|TRUE|FALSE].
func (p *parser) negation() Expr {
	start := p.at
	if p.accept("not") {
		p.descend()
		defer p.ascend()
		return p.operator(start, "not", p.negation())
	}
	x := p.equality()
	if !p.accept("is") {
		return x
	}
	not := p.acceptOne("not")
	value := p.expectOne("null", "true", "false", "unknown")
	if value == "unknown" {
		value = "null"
	}
	return p.operator(start, "is"+not+value, x)
}

// equality reads: predicate {= | <> | <=> | IS [NOT] DISTINCT FROM predicate}.
func (p *parser) equality() Expr {
	start := p.at
	x := p.predicate()
	for {
		switch op := p.acceptOne("=", "<>", "<=>"); {
		case op != "":
			x = p.operator(start, op, x, p.predicate())
		case p.accept("is", "not", "distinct", "from"):
			x = p.operator(start, "<=>", x, p.predicate())
		case p.accept("is", "distinct", "from"):
			x = p.operator(start, "not", p.operator(start, "<=>", x, p.predicate()))
		default:
			return x
		}
	}
}

var comparisons = []string{"=", "<>", "<", "<=", ">", ">="}

// predicate reads: EXISTS (query), or a value and at most one ordering comparison, LIKE, IN or BETWEEN.
func (p *parser) predicate() Expr {
	start := p.at
	if p.accept("exists") {
		return p.subquery(start, ExistsSubquery, nil, "")
	}
	x := p.binary(0)
	if p.sees("not") && slices.ContainsFunc([]string{"like", "rlike", "regexp", "in", "between"}, p.peek(1).is) {
		p.next()
		return p.operator(start, "not", p.match(start, x))
	}
	if t := p.peek(1); (t.is("any") || t.is("some") || t.is("all")) && slices.ContainsFunc(comparisons, p.peek(0).is) {
		op, kind := p.next().text, AnySubquery
		if p.next().is("all") {
			kind = AllSubquery
		}
		return p.subquery(start, kind, x, op)
	}
	if op := p.acceptOne(comparisons[2:]...); op != "" {
		return p.operator(start, op, x, p.binary(0))
	}
	return p.match(start, x)
}

// match reads what may follow x or x NOT.
func (p *parser) match(start int, x Expr) Expr {
	switch p.acceptOne("like", "rlike", "regexp", "in", "between") {
	case "like":
		if quantifier := p.acceptOne("any", "all"); quantifier != "" {
			return p.operator(start, "like"+quantifier, slices.Insert(enclosedList(p, p.expr), 0, x)...)
		}
		return p.operator(start, "like", x, p.binary(0))
	case "rlike", "regexp":
		return p.operator(start, "rlike", x, p.binary(0))
	case "in":
		if p.queryAt(p.at) {
			return p.subquery(start, AnySubquery, x, "=")
		}
		return p.operator(start, "in", slices.Insert(enclosedList(p, p.expr), 0, x)...)
	case "between":
		low := p.binary(0)
		p.expect("and")
		return p.operator(start, "between", x, low, p.binary(0))
	}
	return x
}

func (p *parser) subquery(start int, kind SubqueryKind, left Expr, op string) Expr {
	q := enclosed(p, p.query)
	return &Subquery{Span: p.since(start), Kind: kind, Left: left, Op: op, Query: q}
}

// binding returns how tightly an arithmetic operator binds, or 0 for any other token.
func binding(t *token) int {
	if t.kind != symbolToken && !t.is("div") {
		return 0
	}
	switch t.text {
	case "|":
		return 1
	case "&":
		return 2
	case "||":
		return 3
	case "+", "-":
		return 4
	case "*", "/", "%", "div":
		return 5
	case "^":
		return 6
	}
	return 0
}

// binary reads operands joined by the operators that bind tighter than floor.
func (p *parser) binary(floor int) Expr {
	start := p.at
	x := p.unary()
	for level := binding(p.peek(0)); level > floor; level = binding(p.peek(0)) {
		op := p.next().text
		args := []Expr{x, p.binary(level)}
		if op == "||" {
			for op = "concat"; p.accept("||"); {
				args = append(args, p.binary(level))
			}
		}
		x = p.operator(start, op, args...)
	}
	return x
}

var prefixOperators = map[string]string{"-": "negative", "+": "positive", "~": "~"}

// unary reads: {+ | - | ~} atom {[expr] | .name}.
func (p *parser) unary() Expr {
	start := p.at
	if op := p.acceptOne("-", "+", "~"); op != "" {
		p.descend()
		defer p.ascend()
		return p.operator(start, prefixOperators[op], p.unary())
	}
	x := p.atom()
	for {
		switch {
		case p.accept("["):
			index := p.expr()
			p.expect("]")
			x = p.operator(start, "index", x, index)
		case p.accept("."):
			name := p.ident()
			x = &Field{Span: p.since(start), Of: x, Name: name}
		default:
			return x
		}
	}
}

func (p *parser) atom() Expr {
	start := p.at
	switch x := p.optionalConstant(); {
	case x != nil:
		return x
	case p.queryAt(p.at):
		return p.subquery(start, ScalarSubquery, nil, "")
	case p.sees("("):
		return p.parenthesized()
	case p.accept("interval"):
		if p.sees("(") {
			return p.interval(start, enclosed(p, p.expr))
		}
		return p.interval(start, p.amount())
	case p.sees("case"):
		return p.caseExpr()
	case p.seesCall():
		return p.callOrCast()
	case p.peek(0).kind != wordToken && p.peek(0).kind != quotedToken || p.sees("from"):
		p.expected("an expression")
	}
	return &Name{p.ident()}
}

// parenthesized reads: (expr), (expr, ...) or (amount) unit.
func (p *parser) parenthesized() Expr {
	start := p.at
	items := enclosedList(p, p.expr)
	if len(items) > 1 {
		return p.operator(start, "struct", items...)
	}
	if p.at == start+3 && p.token(start+1).isAmount() && intervalUnit(p.peek(0)) != "" {
		return p.interval(start, items[0])
	}
	return items[0]
}

// caseExpr reads: CASE [expr] WHEN expr THEN expr ... [ELSE expr] END.
func (p *parser) caseExpr() Expr {
	start, name := p.at, "when"
	p.next()
	var args []Expr
	if !p.sees("when") {
		name, args = "case", []Expr{p.expr()}
	}
	for p.expect("when"); ; {
		condition := p.expr()
		p.expect("then")
		if args = append(args, condition, p.expr()); !p.accept("when") {
			break
		}
	}
	if p.accept("else") {
		args = append(args, p.expr())
	}
	p.expect("end")
	return p.operator(start, name, args...)
}

// exprOrStar reads an expression, or: {name .} *.
func (p *parser) exprOrStar() Expr {
	start, ahead := p.at, 0
	for ahead < 4 && p.peek(ahead+1).is(".") && p.peek(ahead).isName() {
		ahead += 2
	}
	if !p.peek(ahead).is("*") {
		return p.expr()
	}
	var qualifier []Ident
	for !p.accept("*") {
		qualifier = append(qualifier, p.ident())
		p.next()
	}
	return &Star{Span: p.since(start), Qualifier: qualifier}
}
