package syntax

import (
	"regexp"
	"strconv"
	"strings"
)

// relations reads: relation {join relation [ON expr | USING (columns)]}.
func (p *parser) relations() Relation {
	if p.sees("uniquejoin") {
		p.refuse("UNIQUEJOIN")
	}
	start := p.at
	var left Relation
	if p.sees("(") && !p.queryAt(p.at) {
		left = enclosed(p, p.relations)
	} else {
		left = p.relation()
	}
	for {
		comma := p.sees(",")
		kind, ok := p.joinKind()
		if !ok {
			return left
		}
		j := &Join{Kind: kind, Left: left, Right: p.relation()}
		if !comma {
			if j.On = p.exprAfter("on"); j.On == nil && p.accept("using") {
				j.Using = p.idents()
			}
		}
		j.Span, left = p.since(start), j
	}
}

func (p *parser) joinKind() (JoinKind, bool) {
	var kind JoinKind
	switch p.acceptOne(",", "join", "inner", "cross", "left", "right", "full") {
	case "":
		return 0, false
	case ",":
		return CrossJoin, true
	case "join":
		return InnerJoin, true
	case "cross":
		kind = CrossJoin
	case "left":
		kind = map[string]JoinKind{"": LeftJoin, "outer": LeftJoin, "semi": SemiJoin, "anti": AntiJoin}[p.acceptOne("outer", "semi", "anti")]
	case "right":
		kind = RightJoin
		p.accept("outer")
	case "full":
		kind = FullJoin
		p.accept("outer")
	}
	p.expect("join")
	return kind, true
}

// relation reads: source {lateral-view}.
func (p *parser) relation() Relation {
	start := p.at
	r := p.source()
	for p.seesLateral() {
		r = p.lateralView(start, r)
	}
	return r
}

func (p *parser) source() Relation {
	start := p.at
	switch {
	case p.sees("("):
		d := &Derived{Query: enclosed(p, p.query)}
		if d.Alias = p.alias(); d.Alias.Name == "" {
			p.expected("an alias for the subquery")
		}
		d.Span = p.since(start)
		return d
	case p.accept("table"):
		values, alias, columns := p.valuesTable()
		return &Derived{Span: p.since(start), Query: &Query{Span: values.Span, Body: values}, Alias: alias, Columns: columns}
	case p.peek(1).is("(") && p.peek(2).is("on"):
		return p.tableFunction()
	}
	t := &Table{Name: p.tableName()}
	if p.sees("(") {
		t.Properties = p.properties()
	}
	if t.Sample = p.sample(); p.sees("for") {
		p.refuse("Time travel (FOR SYSTEM_TIME or SYSTEM_VERSION)")
	}
	if !p.peek(1).is("(") { // or it is an argument of the enclosing table function
		t.Alias = p.alias()
	}
	t.Span = p.since(start)
	return t
}

// valuesTable reads what follows TABLE: (VALUES rows) [AS] alias [(columns)].
func (p *parser) valuesTable() (values *Values, alias Ident, columns []Ident) {
	values = enclosed(p, p.values)
	p.accept("as")
	if alias = p.ident(); p.sees("(") {
		columns = p.idents()
	}
	return values, alias, columns
}

func (p *parser) seesLateral() bool { return p.sees("lateral") || p.sees(",", "lateral") }

// lateralView reads: [,] LATERAL VIEW [OUTER] call alias [AS columns], or [,] LATERAL TABLE values.
func (p *parser) lateralView(start int, input Relation) *LateralView {
	p.accept(",")
	p.next()
	v := &LateralView{Input: input}
	if p.expectOne("view", "table") == "table" {
		var values *Values
		values, v.Alias, v.Columns = p.valuesTable()
		v.Call = inlineRows(values)
	} else {
		v.Outer, v.Call, v.Alias = p.accept("outer"), p.call(), p.ident()
		for more := p.accept("as"); more; more = p.peek(1).isName() && p.accept(",") {
			v.Columns = append(v.Columns, p.ident())
		}
	}
	v.Span = p.since(start)
	return v
}

// inlineRows returns the call of inline that yields the rows.
func inlineRows(values *Values) *Call {
	array := &Call{Span: values.Span, Name: "array"}
	for _, row := range values.Rows {
		for i, x := range row {
			if aliased, ok := x.(*Aliased); ok {
				row[i] = aliased.Value
			}
		}
		array.Args = append(array.Args, &Call{Span: values.Span, Name: "struct", Args: row})
	}
	return &Call{Span: values.Span, Name: "inline", Args: []Expr{array}}
}

// tableFunction reads: name(ON source [partitioning] [name(expr), ...]) [alias].
func (p *parser) tableFunction() Relation {
	start := p.at
	f := &TableFunction{Name: p.ident()}
	p.expect("(", "on")
	f.Input = p.source()
	if f.PartitionBy, f.OrderBy = p.partitioning(); !p.sees(")") {
		f.Args = list(p, func() NamedArgument { return NamedArgument{Name: p.ident(), Value: enclosed(p, p.expr)} })
	}
	if p.expect(")"); !p.peek(1).is("(") {
		f.Alias = p.alias()
	}
	f.Span = p.since(start)
	return f
}

var byteLength = regexp.MustCompile(`^\d+[bkmg]$`)

// sample reads: [TABLESAMPLE (BUCKET x OUT OF y [ON keys] | n PERCENT | n ROWS | size)].
func (p *parser) sample() *Sample {
	start, s := p.at, &Sample{}
	if !p.accept("tablesample") {
		return nil
	}
	p.expect("(")
	switch t := p.peek(0); {
	case p.accept("bucket"):
		s.Bucket = p.integer()
		p.expect("out", "of")
		if s.Buckets = p.integer(); p.accept("on") {
			s.On = p.exprs()
		}
	case t.kind == wordToken && byteLength.MatchString(t.text):
		last := len(t.text) - 1
		s.Kind, s.Amount = ByteSample, p.sampleAmount(t.text[:last])
		s.Amount *= float64(int64(1) << (10 * strings.IndexByte("bkmg", t.text[last])))
	default:
		s.Kind, s.Amount = RowSample, p.sampleAmount(t.text)
		if p.expectOne("percent", "rows") == "percent" {
			s.Kind = PercentSample
		}
	}
	p.expect(")")
	s.Span = p.since(start)
	return s
}

func (p *parser) sampleAmount(digits string) float64 {
	amount, err := strconv.ParseFloat(digits, 64)
	if err != nil || p.peek(0).kind == stringToken || !isDigit(digits[0]) || amount > 1e18 {
		p.expected("BUCKET or the size of the sample")
	}
	p.next()
	return amount
}
