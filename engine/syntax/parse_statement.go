package syntax

import (
	"slices"
	"strings"
)

// absentStatements are those of Hive that Skep does not have, by their first words.
var absentStatements = []struct {
	feature string
	starts  []string
}{
	{"Replication (REPL)", []string{"repl"}},
	{"A scheduled query", []string{"create scheduled", "alter scheduled", "drop scheduled"}},
	{"A data connector", []string{
		"create connector", "alter connector", "drop connector", "describe connector", "desc connector",
		"show connectors", "create remote",
	}},
	{"Workload management (resource plans, pools, triggers and mappings)", []string{
		"create resource", "alter resource", "drop resource", "show resource", "replace resource", "replace active",
		"enable workload", "disable workload", "create trigger", "alter trigger", "drop trigger",
		"create pool", "alter pool", "drop pool", "create user", "alter user", "drop user",
		"create group", "alter group", "drop group", "create application", "alter application", "drop application",
	}},
	{"OPTIMIZE TABLE, which is for Iceberg tables,", []string{"optimize"}},
}

func (p *parser) statement() Statement {
	if p.sees("(") || p.sees("insert") || p.sees("map") || slices.ContainsFunc(queryStarts, p.peek(0).is) {
		return p.queryOrInsert()
	}
	for _, absent := range absentStatements {
		if slices.ContainsFunc(absent.starts, func(words string) bool { return p.sees(strings.Fields(words)...) }) {
			p.refuse(absent.feature)
		}
	}
	start := p.at
	s := p.command()
	s.(interface{ setSpan(Span) }).setSpan(p.since(start))
	return s
}

// command reads a statement that is known by its first word.
func (p *parser) command() Statement {
	switch {
	case p.accept("create"):
		return p.create()
	case p.accept("alter"):
		return p.alter()
	case p.accept("drop"):
		return p.drop()
	case p.accept("show"):
		return p.show()
	case p.accept("describe") || p.accept("desc"):
		return p.describe()
	case p.accept("use"):
		return &Use{Name: p.ident()}
	case p.accept("explain"):
		return p.explain()
	case p.accept("truncate"):
		return p.truncate()
	case p.accept("analyze"):
		return p.analyze()
	case p.accept("msck"):
		return p.msck()
	case p.accept("load"):
		return p.load()
	case p.accept("export"):
		return p.export()
	case p.accept("import"):
		return p.importTable()
	case p.accept("update"):
		return &Update{Table: p.tableName(), Set: p.assignments(), Filter: p.exprAfter("where")}
	case p.accept("delete"):
		p.expect("from")
		return &Delete{Table: p.tableName(), Filter: p.exprAfter("where")}
	case p.accept("merge"):
		return p.merge()
	case p.sees("grant") || p.sees("revoke"):
		return p.grant()
	}
	return p.sessionCommand()
}

func (p *parser) sessionCommand() Statement {
	switch word := p.acceptOne("prepare", "execute", "lock", "unlock", "set", "kill", "reload", "abort", "start", "commit", "rollback"); word {
	case "prepare":
		name := p.ident()
		p.expect("from")
		return &Prepare{Name: name, Statement: p.queryOrInsert()}
	case "execute":
		name := p.ident()
		p.expect("using")
		return &Execute{Name: name, Args: list(p, p.constant)}
	case "lock", "unlock":
		return p.lock(word == "unlock")
	case "set":
		return p.set()
	case "kill":
		return p.killQuery()
	case "reload":
		p.expectOne("functions", "function")
		return &ReloadFunctions{}
	case "abort":
		return p.abort()
	case "start":
		p.transactionModes()
		return &Transaction{Verb: word}
	case "commit", "rollback":
		p.accept("work")
		return &Transaction{Verb: word}
	}
	p.expected("a statement")
	return nil
}

var explainOptions = strings.Fields(`extended formatted dependency cbo cost joincost logical authorization analyze
	reoptimization locks ast vectorization only summary operator expression detail debug ddl rewrite`)

func (p *parser) explain() *Explain {
	e := &Explain{}
	for !p.sees("analyze", "table") && slices.ContainsFunc(explainOptions, p.peek(0).is) {
		e.Options = append(e.Options, p.next().text)
	}
	if p.sees("explain") {
		p.expected("a statement to explain")
	}
	e.Statement = p.statement()
	return e
}

func (p *parser) acceptDatabase() bool { return p.acceptOne("database", "schema") != "" }

// target reads: DATABASE name, or name [partition].
func (p *parser) target() Target {
	if p.peek(1).isName() && p.acceptDatabase() {
		return Target{Database: p.ident()}
	}
	return Target{Table: p.tableName(), Partition: p.partition()}
}

func (p *parser) lock(unlock bool) *Lock {
	l := &Lock{Unlock: unlock}
	if p.acceptDatabase() {
		l.Database = p.ident()
	} else {
		p.expect("table")
		l.Table, l.Partition = p.tableName(), p.partition()
	}
	l.Exclusive = !unlock && p.expectOne("shared", "exclusive") == "exclusive"
	return l
}

func (p *parser) set() Statement {
	if p.expectOne("role", "autocommit") == "autocommit" {
		return &Transaction{Verb: "autocommit", Autocommit: p.expectOne("true", "false") == "true"}
	}
	if p.sees("all") || p.sees("none") {
		return &SetRole{Name: p.anyIdent()}
	}
	return &SetRole{Name: p.ident()}
}

func (p *parser) textSince(start int) string {
	span := p.since(start)
	return p.src[span.Start:span.End]
}

func (p *parser) killQuery() *KillQuery {
	k := &KillQuery{}
	for p.expect("query"); p.peek(0).kind == stringToken; {
		k.IDs = append(k.IDs, p.next().text)
	}
	if k.IDs == nil {
		p.expected("the ID of a query, as a string")
	}
	return k
}

func (p *parser) abort() *Abort {
	a := &Abort{Compactions: p.expectOne("transactions", "compactions") == "compactions"}
	for a.IDs == nil || p.peek(0).kind == numberToken {
		a.IDs = append(a.IDs, p.integer())
	}
	return a
}

// transactionModes reads: TRANSACTION [ISOLATION LEVEL SNAPSHOT | READ ONLY | READ WRITE, ...].
func (p *parser) transactionModes() {
	p.expect("transaction")
	for more := p.sees("isolation") || p.sees("read"); more; more = p.accept(",") {
		if p.expectOne("isolation", "read") == "read" {
			p.expectOne("only", "write")
		} else {
			p.expect("level", "snapshot")
		}
	}
}

var privilegeNames = strings.Fields("all alter update create drop lock select show_database insert delete")

// grant reads GRANT or REVOKE, of privileges or of roles.
func (p *parser) grant() *Grant {
	g := &Grant{Revoke: p.next().is("revoke")}
	g.Option = g.Revoke && (p.accept("grant", "option", "for") || p.accept("admin", "option", "for"))
	option := "admin"
	if slices.ContainsFunc(privilegeNames, p.peek(0).is) {
		if option, g.Privileges = "grant", list(p, p.privilege); p.accept("on") {
			g.On, _ = p.privilegeObject()
		}
	} else {
		if p.peek(1).isName() {
			p.accept("role")
		}
		g.Roles = list(p, p.ident)
	}
	if g.Revoke {
		p.expect("from")
	} else {
		p.expect("to")
	}
	if g.Principals = list(p, p.principal); !g.Revoke && p.accept("with") {
		p.expect(option, "option")
		g.Option = true
	}
	return g
}

func (p *parser) privilege() Privilege {
	privilege := Privilege{Name: p.expectOne(privilegeNames...)}
	if p.sees("(") {
		privilege.Columns = p.idents()
	}
	return privilege
}

// privilegeObject reads: DATABASE name, or [TABLE] name [(columns)] [partition].
func (p *parser) privilegeObject() (on Target, columns []Ident) {
	if p.sees("uri") && p.peek(1).kind == stringToken || p.sees("server") && p.peek(1).isName() {
		p.refuse("A privilege on a URI or a server")
	}
	p.accept("table")
	if on = p.target(); p.sees("(") {
		columns, on.Partition = p.idents(), p.partition()
	}
	return on, columns
}

func (p *parser) principal() Principal {
	return Principal{Kind: strings.ToUpper(p.expectOne("user", "group", "role")), Name: p.ident().Raw}
}
