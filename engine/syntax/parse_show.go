package syntax

import "strings"

func (p *parser) show() Statement {
	switch {
	case p.accept("databases") || p.accept("schemas"):
		return &ShowDatabases{Pattern: p.likePattern()}
	case p.accept("tables"):
		return p.showTables(&ShowTables{})
	case p.accept("extended", "tables"):
		return p.showTables(&ShowTables{Extended: true})
	case p.accept("views"):
		return p.showTables(&ShowTables{Kind: View})
	case p.accept("materialized", "views"):
		return p.showTables(&ShowTables{Kind: MaterializedView})
	case p.accept("table", "extended"):
		database := p.inDatabase()
		p.expect("like")
		return &ShowTableStatus{Database: database, Pattern: p.pattern(), Partition: p.partition()}
	case p.sees("columns") || p.sees("sorted"):
		sorted := p.accept("sorted")
		p.expect("columns")
		p.expectOne("from", "in")
		return &ShowColumns{Sorted: sorted, Table: p.tableName(), Database: p.inDatabase(), Pattern: p.optionalPattern()}
	case p.accept("partitions"):
		return &ShowPartitions{
			Table: p.tableName(), Partition: p.partition(), Filter: p.exprAfter("where"), OrderBy: p.orderBy(), Limit: p.limit(),
		}
	case p.accept("tblproperties"):
		s := &ShowProperties{Table: p.tableName()}
		if p.sees("(") {
			s.Key = new(enclosed(p, p.str))
		}
		return s
	case p.accept("create"):
		if p.acceptDatabase() {
			return &ShowCreate{Target: Target{Database: p.ident()}}
		}
		p.expect("table")
		return &ShowCreate{Target: Target{Table: p.tableName()}}
	case p.accept("functions"):
		return &ShowFunctions{Pattern: p.likePattern()}
	}
	return p.showState()
}

// showState reads the forms of SHOW that report on the server rather than on the catalog's tables.
func (p *parser) showState() Statement {
	switch {
	case p.accept("conf"):
		return &ShowConf{Key: p.str()}
	case p.accept("locks"):
		s := &ShowLocks{}
		if p.peek(0).isName() || p.sees("database") {
			s.Target = p.target()
		}
		s.Extended = p.accept("extended")
		return s
	case p.accept("transactions"):
		return &ShowTransactions{}
	case p.accept("compactions"):
		return p.showCompactions()
	case p.accept("roles"):
		return &ShowRoles{}
	case p.accept("current", "roles"):
		return &ShowRoles{Current: true}
	case p.accept("role", "grant"):
		return &ShowRoles{GrantedTo: new(p.principal())}
	case p.accept("principals"):
		return &ShowPrincipals{Role: p.ident()}
	case p.accept("grant"):
		return p.showGrant()
	}
	p.expected("what to show, such as TABLES")
	return nil
}

func (p *parser) inDatabase() Ident {
	if p.acceptOne("from", "in") == "" {
		return Ident{}
	}
	return p.ident()
}

func (p *parser) pattern() string {
	if p.peek(0).isName() {
		return p.tableName().String()
	}
	return p.str()
}

func (p *parser) likePattern() *string {
	if !p.accept("like") {
		return nil
	}
	return new(p.pattern())
}

// optionalPattern reads: [[LIKE] pattern].
func (p *parser) optionalPattern() *string {
	if p.peek(0).isName() || p.peek(0).kind == stringToken {
		return new(p.pattern())
	}
	return p.likePattern()
}

func (p *parser) showTables(s *ShowTables) *ShowTables {
	s.Database = p.inDatabase()
	if s.Kind != PlainTable || !p.accept("where") {
		s.Pattern = p.optionalPattern()
		return s
	}
	if column := p.ident(); column.Name != "table_type" {
		p.failAt(column, "SHOW TABLES can filter only by table_type")
	}
	p.expect("=")
	s.Type = new(p.str())
	return s
}

func (p *parser) showCompactions() *ShowCompactions {
	s := &ShowCompactions{}
	if p.accept("compactionid", "=") {
		s.ID = p.integer()
		return s
	}
	if p.sees("database") || p.peek(0).isName() && !p.peek(1).isAmount() {
		s.Target = p.target()
	}
	s.Pool, s.Type, s.Status = p.textAfter("pool"), p.textAfter("type"), p.textAfter("status")
	s.OrderBy, s.Limit = p.orderBy(), p.limit()
	return s
}

func (p *parser) showGrant() *ShowGrant {
	s := &ShowGrant{}
	if p.sees("user") || p.sees("group") || p.sees("role") {
		s.Principal = new(p.principal())
	}
	if s.All = p.accept("on", "all"); !s.All && p.accept("on") {
		s.On, s.Columns = p.privilegeObject()
	}
	return s
}

func (p *parser) describe() Statement {
	switch {
	case p.acceptDatabase():
		return &DescribeDatabase{Extended: p.accept("extended"), Name: p.ident()}
	case p.accept("function"):
		return &DescribeFunction{Extended: p.accept("extended"), Name: p.describedFunction()}
	}
	style := p.acceptOne("extended", "formatted")
	d := &DescribeTable{Extended: style == "extended", Formatted: style == "formatted", Table: p.tableName(), Partition: p.partition()}
	for more := p.peek(0).isName(); more; more = p.accept(".") {
		if strings.HasPrefix(p.written(p.peek(0)), "$") {
			d.Column = append(d.Column, p.anyIdent())
		} else {
			d.Column = append(d.Column, p.ident())
		}
	}
	return d
}

// describedFunction reads a function's name, which may be a reserved word or an operator.
func (p *parser) describedFunction() string {
	switch t := p.peek(0); {
	case t.isName():
		return p.tableName().String()
	case t.kind == wordToken || t.kind == symbolToken && !t.is(";"):
		return p.written(p.next())
	}
	return p.str()
}
