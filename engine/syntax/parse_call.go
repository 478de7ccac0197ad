package syntax

import "strings"

// callableWords are the reserved words that may be followed by arguments.
var callableWords = wordSet(`array bigint binary boolean cast current_date current_timestamp date double extract float
	floor grouping if int integer map real smallint timestamp`)

func (p *parser) seesCall() bool {
	t := p.peek(0)
	if p.peek(1).is("(") {
		return t.isName() || t.kind == wordToken && callableWords[t.text]
	}
	return p.peek(3).is("(") && p.peek(1).is(".") && t.isName() && p.peek(2).isName()
}

// callOrCast reads anything of the form name(...).
func (p *parser) callOrCast() Expr {
	if p.sees("cast") {
		return p.cast()
	}
	c := p.call()
	t, isType := plainTypes[c.Name]
	if isType && c.Database == "" && len(c.Args) == 1 && c.Over == nil && c.WithinGroup == nil && !c.Distinct {
		if _, star := c.Args[0].(*Star); !star {
			return &Cast{Span: c.Span, Value: c.Args[0], Type: t}
		}
	}
	return c
}

// cast reads: CAST(expr AS type [FORMAT string]).
func (p *parser) cast() Expr {
	start := p.at
	p.expect("cast", "(")
	c := &Cast{Value: p.expr()}
	p.expect("as")
	if c.Type = p.dataType(); p.sees("format") && p.peek(1).kind == stringToken {
		p.next()
		c.Format = p.amount()
	}
	p.expect(")")
	c.Span = p.since(start)
	return c
}

// call reads: [database .] name(arguments) [WITHIN GROUP (ORDER BY keys) | [nulls] OVER window].
func (p *parser) call() *Call {
	if !p.seesCall() {
		p.expected("a function call")
	}
	start := p.at
	name := p.anyIdent()
	c := &Call{Name: name.Name}
	if p.accept(".") {
		c.Database, c.Name = c.Name, p.ident().Name
	} else if database, function, ok := strings.Cut(c.Name, "."); ok && database != "" && function != "" {
		c.Database, c.Name = database, function
	}
	p.expect("(")
	if name.Quoted || c.Database != "" || !p.keywordArguments(c) {
		p.arguments(c)
	}
	c.Nulls = p.nullTreatment()
	p.expect(")")
	p.callSuffix(c)
	c.Span = p.since(start)
	return c
}

func (p *parser) arguments(c *Call) {
	if p.sees("*", ")") {
		c.Star = p.accept("*")
		return
	}
	c.Distinct = p.acceptOne("distinct", "all") == "distinct"
	if !p.sees(")") {
		c.Args = list(p, p.exprOrStar)
	}
}

func (p *parser) callSuffix(c *Call) {
	if c.Nulls == NullsUnstated {
		if p.accept("within", "group") {
			p.expect("(", "order", "by")
			c.WithinGroup = p.sortKeys()
			p.expect(")")
			return
		}
		c.Nulls = p.nullTreatment()
	}
	if c.Nulls != NullsUnstated || p.sees("over") {
		p.expect("over")
		c.Over = p.windowSpec()
	}
}

func (p *parser) nullTreatment() NullTreatment {
	switch {
	case p.accept("respect", "nulls"):
		return RespectNulls
	case p.accept("ignore", "nulls"):
		return IgnoreNulls
	}
	return NullsUnstated
}

// keywordArguments reads the arguments of EXTRACT, FLOOR and TRIM, and names the function that they stand for.
func (p *parser) keywordArguments(c *Call) bool {
	switch c.Name {
	case "extract":
		if c.Name = p.acceptOne("dayofweek"); c.Name == "" {
			c.Name = strings.Replace(p.timeUnit(), "week", "weekofyear", 1)
		}
		p.expect("from")
		c.Args = []Expr{p.expr()}
	case "floor":
		if c.Args = []Expr{p.expr()}; p.accept("to") {
			c.Name = "floor_" + p.timeUnit()
		}
	case "trim":
		p.trimArguments(c)
	default:
		return false
	}
	return true
}

func (p *parser) timeUnit() string {
	if unit := intervalUnit(p.peek(0)); unit != "" {
		p.next()
		return unit
	}
	if p.accept("weeks") {
		return "week"
	}
	return p.expectOne("year", "quarter", "month", "week", "day", "hour", "minute", "second")
}

// trimArguments reads plain arguments, or: [LEADING|TRAILING|BOTH] [characters] FROM text.
func (p *parser) trimArguments(c *Call) {
	side := p.acceptOne("leading", "trailing", "both")
	if !p.sees("from") {
		p.arguments(c)
	}
	if len(c.Args) > 1 && side != "" {
		p.failAt(c.Args[1], "TRIM takes one string of characters before FROM")
	}
	if side == "" && (!p.sees("from") || len(c.Args) > 1) || c.Star {
		return
	}
	p.expect("from")
	c.Args = append([]Expr{p.expr()}, c.Args...)
	c.Name = map[string]string{"leading": "l", "trailing": "r"}[side] + "trim"
}

func (p *parser) sortKeys() []SortKey { return list(p, p.sortKey) }

// sortKey reads: expr [ASC|DESC] [NULLS FIRST|LAST].
func (p *parser) sortKey() SortKey { return p.direction(p.expr()) }

func (p *parser) direction(x Expr) SortKey {
	k := SortKey{Expr: x, Descending: p.acceptOne("asc", "desc") == "desc"}
	if p.accept("nulls") {
		k.NullsFirst = p.expectOne("first", "last") == "first"
		k.NullsLast = !k.NullsFirst
	}
	return k
}

// keyList reads a list that may stand in parentheses, as those of SORT, CLUSTER, DISTRIBUTE and PARTITION BY may.
func keyList[T any](p *parser, item func() T) []T {
	if p.sees("(") && !p.queryAt(p.at) {
		for i := p.at + 1; i < p.peek(0).closer; i = max(i, p.token(i).closer) + 1 {
			if t := p.token(i); t.is(",") || t.is("asc") || t.is("desc") || t.is("nulls") {
				return enclosedList(p, item)
			}
		}
	}
	return list(p, item)
}

// windowSpec reads: name, or ([name] [partitioning] [frame]).
func (p *parser) windowSpec() *WindowSpec {
	start, w := p.at, &WindowSpec{}
	if p.accept("(") {
		if p.peek(0).isName() && !p.peek(1).is("by") {
			w.Base = p.ident()
		}
		w.PartitionBy, w.OrderBy = p.partitioning()
		w.Frame = p.frame()
		p.expect(")")
	} else {
		w.Base = p.ident()
	}
	w.Span = p.since(start)
	return w
}

// partitioning reads: CLUSTER BY keys, [PARTITION BY keys] [ORDER BY keys], or [DISTRIBUTE BY keys] [SORT BY keys].
func (p *parser) partitioning() (partitionBy []Expr, orderBy []SortKey) {
	switch {
	case p.accept("cluster", "by"):
		// The keys are equal throughout a partition, so sorting by them would change nothing.
		return keyList(p, p.expr), nil
	case p.accept("partition", "by"):
		return keyList(p, p.expr), p.orderBy()
	case p.sees("order"):
		return nil, p.orderBy()
	case p.accept("distribute", "by"):
		partitionBy = keyList(p, p.expr)
	}
	if p.accept("sort", "by") {
		orderBy = keyList(p, p.sortKey)
	}
	return partitionBy, orderBy
}

// frame reads: [ROWS|RANGE bound | ROWS|RANGE BETWEEN bound AND bound].
func (p *parser) frame() *Frame {
	start := p.at
	unit := p.acceptOne("rows", "range")
	if unit == "" {
		return nil
	}
	f := &Frame{Range: unit == "range"}
	if p.accept("between") {
		f.Start = p.bound("preceding", "following")
		p.expect("and")
		f.End = p.bound("preceding", "following")
	} else {
		f.Start = p.bound("preceding")
	}
	f.Span = p.since(start)
	return f
}

func (p *parser) bound(sides ...string) Bound {
	if p.accept("current", "row") {
		return Bound{}
	}
	b := Bound{Side: 1, Unbounded: p.accept("unbounded")}
	if !b.Unbounded {
		b.Amount = p.integer()
	}
	if p.expectOne(sides...) == "preceding" {
		b.Side = -1
	}
	return b
}
