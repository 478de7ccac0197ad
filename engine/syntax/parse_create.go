package syntax

import (
	"github.com/skepdb/skep/types"
	"strings"
)

func (p *parser) ifExists() bool { return p.accept("if", "exists") }

func (p *parser) ifNotExists() bool { return p.accept("if", "not", "exists") }

func (p *parser) cascade() bool { return p.acceptOne("cascade", "restrict") == "cascade" }

func (p *parser) create() Statement {
	switch {
	case p.acceptDatabase():
		return &CreateDatabase{
			IfNotExists: p.ifNotExists(), Name: p.ident(), Comment: p.textAfter("comment"), Location: p.textAfter("location"),
			ManagedLocation: p.textAfter("managedlocation"), Properties: p.propertiesAfter("with", "dbproperties"),
		}
	case p.sees("view") || p.sees("or") || p.sees("materialized"):
		return p.createView()
	case p.accept("role"):
		return &CreateRole{Name: p.ident()}
	case p.accept("temporary", "macro"):
		return p.createMacro()
	case p.sees("function") || p.sees("temporary", "function"):
		return p.createFunction()
	}
	return p.createTable()
}

func (p *parser) createTable() *CreateTable {
	t := &CreateTable{Managed: p.accept("managed")}
	if !t.Managed {
		t.Temporary, t.Transactional, t.External = p.accept("temporary"), p.accept("transactional"), p.accept("external")
	}
	p.expect("table")
	t.IfNotExists, t.Name = p.ifNotExists(), p.undottedName()
	like := p.accept("like")
	if like {
		p.likeSource(t)
	} else {
		p.tableLayout(t)
	}
	t.Storage, t.Properties = p.storage(), p.propertiesAfter("tblproperties")
	if !like && p.accept("as") {
		t.Query = p.query()
	}
	return t
}

// likeSource reads what follows LIKE: name, or FILE format path.
func (p *parser) likeSource(t *CreateTable) {
	if p.peek(2).kind == stringToken && !p.peek(1).is("location") && p.accept("file") {
		t.LikeFile = &LikeFile{Format: p.ident().Name, Path: p.str()}
	} else {
		t.Like = new(p.tableName())
	}
	p.partitionedBy(t)
}

// tableLayout reads: [(columns and constraints)] [COMMENT] [PARTITIONED BY] [CLUSTERED BY] [SKEWED BY].
func (p *parser) tableLayout(t *CreateTable) {
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			if p.seesTableConstraint() {
				t.Constraints = append(t.Constraints, p.tableConstraint())
			} else {
				t.Columns = append(t.Columns, p.constrainedColumn(&t.Constraints))
			}
		}
		p.expect(")")
	}
	t.Comment = p.strAfter("comment")
	p.partitionedBy(t)
	t.Buckets, t.Skew = p.buckets(), p.skew()
}

func (p *parser) partitionedBy(t *CreateTable) {
	if !p.accept("partitioned", "by") {
		return
	}
	p.refusePartitionSpec()
	namesOnly := p.peek(2).is(",") || p.peek(2).is(")")
	t.PartitionBy = enclosedList(p, func() ColumnDef {
		if namesOnly {
			return ColumnDef{Name: p.ident()}
		}
		return p.constrainedColumn(&t.Constraints)
	})
}

func (p *parser) refusePartitionSpec() {
	if p.sees("spec") {
		p.refuse("Partitioning by SPEC, which is for Iceberg tables,")
	}
}

func (p *parser) columnName() Ident {
	name := p.ident()
	if strings.ContainsAny(name.Name, ".:") {
		p.failAt(name, "the name of a column cannot hold '.' or ':'")
	}
	return name
}

// column reads: name type [COMMENT text].
func (p *parser) column() ColumnDef {
	return ColumnDef{Name: p.columnName(), Type: p.dataType(), Comment: p.strAfter("comment")}
}

// constrainedColumn reads: name type [constraint] [COMMENT text], and adds the constraint to the list.
func (p *parser) constrainedColumn(constraints *[]Constraint) ColumnDef {
	column := ColumnDef{Name: p.columnName(), Type: p.dataType()}
	if c, ok := p.columnConstraint(column.Name); ok {
		*constraints = append(*constraints, c)
	}
	column.Comment = p.strAfter("comment")
	return column
}

func (p *parser) seesTableConstraint() bool {
	return p.sees("constraint") || p.sees("primary") || p.sees("foreign") || p.sees("unique") || p.sees("check", "(")
}

func (p *parser) constraintName() Ident {
	if !p.accept("constraint") {
		return Ident{}
	}
	return p.ident()
}

func (p *parser) tableConstraint() Constraint {
	c := Constraint{Name: p.constraintName()}
	switch p.expectOne("primary", "unique", "foreign", "check") {
	case "primary":
		p.expect("key")
		c.Kind, c.Columns = PrimaryKey, p.idents()
	case "unique":
		c.Kind, c.Columns = Unique, p.idents()
	case "foreign":
		p.expect("key")
		c.Columns = p.idents()
		p.expect("references")
		c.Kind, c.Parent, c.ParentColumns = ForeignKey, p.tableName(), p.idents()
	default:
		p.check(&c)
	}
	p.constraintOptions(&c)
	return c
}

func (p *parser) columnConstraint(column Ident) (Constraint, bool) {
	c := Constraint{Name: p.constraintName(), Columns: []Ident{column}}
	switch {
	case p.accept("primary", "key"):
		c.Kind = PrimaryKey
	case p.accept("unique"):
		c.Kind = Unique
	case p.accept("not", "null"):
		c.Kind = NotNull
	case p.accept("references"):
		c.Kind, c.Parent, c.ParentColumns = ForeignKey, p.tableName(), p.idents()
	case p.accept("check"):
		p.check(&c)
	case p.accept("default"):
		start := p.at
		if c.Expr = p.optionalConstant(); c.Expr == nil {
			c.Expr = p.callOrCast()
		}
		c.Kind, c.Text = Default, p.textSince(start)
	case c.Name.Name != "":
		p.expected("a constraint")
	default:
		return c, false
	}
	p.constraintOptions(&c)
	return c, true
}

func (p *parser) check(c *Constraint) {
	p.expect("(")
	start := p.at
	c.Kind, c.Expr = Check, p.expr()
	c.Text = p.textSince(start)
	p.expect(")")
}

// constraintOptions reads: [(ENABLE|DISABLE [VALIDATE|NOVALIDATE] | [NOT] ENFORCED) [RELY|NORELY]].
func (p *parser) constraintOptions(c *Constraint) {
	either := func(yes, no string) *bool {
		if word := p.acceptOne(yes, no); word != "" {
			return new(word == yes)
		}
		return nil
	}
	switch word := p.acceptOne("enable", "enabled", "disable", "disabled"); {
	case word != "":
		c.Enable, c.Validate = new(strings.HasPrefix(word, "enable")), either("validate", "novalidate")
	case p.accept("enforced"):
		c.Enable = new(true)
	case p.accept("not", "enforced"):
		c.Enable = new(false)
	default:
		return
	}
	c.Rely = either("rely", "norely")
}

// buckets reads: [CLUSTERED BY (columns) [SORTED BY (keys)] INTO n BUCKETS].
func (p *parser) buckets() *Buckets {
	if !p.accept("clustered", "by") {
		return nil
	}
	b := &Buckets{Columns: p.idents()}
	if p.accept("sorted", "by") {
		b.SortBy = enclosedList(p, func() SortKey { return p.direction(&Name{p.ident()}) })
	}
	b.Count = p.bucketCount()
	return b
}

func (p *parser) bucketCount() int64 {
	p.expect("into")
	n := p.integer()
	p.expect("buckets")
	return n
}

// skew reads: [SKEWED BY (columns) ON (values) [STORED AS DIRECTORIES]].
func (p *parser) skew() *Skew {
	if !p.accept("skewed", "by") {
		return nil
	}
	s := &Skew{Columns: p.idents()}
	p.expect("on")
	s.Values, s.Directories = enclosedList(p, p.skewValues), p.accept("stored", "as", "directories")
	return s
}

func (p *parser) skewValues() []Expr {
	if p.sees("(") {
		return enclosedList(p, p.constant)
	}
	return []Expr{p.constant()}
}

func (p *parser) storage() Storage {
	return Storage{RowFormat: p.rowFormat(), FileFormat: p.fileFormat(), Location: p.strAfter("location")}
}

func (p *parser) rowFormat() *RowFormat {
	start, f := p.at, &RowFormat{}
	if !p.accept("row", "format") {
		return nil
	}
	if p.expectOne("delimited", "serde") == "serde" {
		f.SerDe, f.Properties = p.className(), p.propertiesAfter("with", "serdeproperties")
	} else {
		if f.Fields = p.strAfter("fields", "terminated", "by"); f.Fields != nil {
			f.Escape = p.strAfter("escaped", "by")
		}
		f.Items = p.strAfter("collection", "items", "terminated", "by")
		f.Keys = p.strAfter("map", "keys", "terminated", "by")
		f.Lines = p.strAfter("lines", "terminated", "by")
		f.Null = p.strAfter("null", "defined", "as")
	}
	f.Span = p.since(start)
	return f
}

func (p *parser) className() string {
	first := p.peek(0)
	name := p.str()
	if name == "" {
		p.failAt(first, "the name of a class cannot be empty")
	}
	return name
}

func (p *parser) fileFormat() *FileFormat {
	start, f := p.at, &FileFormat{}
	switch {
	case p.accept("stored", "by"):
		if p.peek(0).isName() {
			f.Handler = p.ident().Raw
		} else {
			f.Handler = p.className()
		}
		if f.HandlerProperties = p.propertiesAfter("with", "serdeproperties"); p.accept("stored", "as") {
			f.Name = p.ident().Name
		}
	case p.accept("stored", "as"):
		p.formatClasses(f)
		p.skipDrivers()
	default:
		return nil
	}
	f.Span = p.since(start)
	return f
}

// formatClasses reads: name, or INPUTFORMAT class OUTPUTFORMAT class.
func (p *parser) formatClasses(f *FileFormat) {
	if !p.accept("inputformat") {
		f.Name = p.ident().Name
		return
	}
	f.InputFormat = p.className()
	p.expect("outputformat")
	f.OutputFormat = p.className()
}

// skipDrivers passes a clause that Hive reads and has no use for.
func (p *parser) skipDrivers() {
	if p.strAfter("inputdriver") != nil {
		p.strAfter("outputdriver")
	}
}

// properties reads: ('key' [= 'value'], ...).
func (p *parser) properties() []Property {
	return enclosedList(p, func() Property { return Property{Key: p.str(), Value: p.textAfter("=")} })
}

func (p *parser) propertiesAfter(keywords ...string) []Property {
	if !p.accept(keywords...) {
		return nil
	}
	return p.properties()
}

func (p *parser) identsAfter(keywords ...string) []Ident {
	if !p.accept(keywords...) {
		return nil
	}
	p.refusePartitionSpec()
	return p.idents()
}

func (p *parser) createView() *CreateView {
	v := &CreateView{OrReplace: p.accept("or", "replace")}
	v.Materialized = !v.OrReplace && p.accept("materialized")
	p.expect("view")
	v.IfNotExists, v.Name = p.ifNotExists(), p.tableName()
	if v.Materialized {
		v.DisableRewrite = p.accept("disable", "rewrite")
	} else if p.sees("(") {
		v.Columns = enclosedList(p, func() ColumnDef { return ColumnDef{Name: p.ident(), Comment: p.strAfter("comment")} })
	}
	v.Comment, v.PartitionOn = p.strAfter("comment"), p.identsAfter("partitioned", "on")
	if v.Materialized {
		if v.ClusterOn = p.identsAfter("clustered", "on"); v.ClusterOn == nil && p.accept("distributed", "on") {
			v.DistributeOn = p.idents()
			p.expect("sorted", "on")
			v.SortOn = p.idents()
		}
		v.Storage = p.storage()
	}
	v.Properties = p.propertiesAfter("tblproperties")
	p.expect("as")
	v.Query = p.query()
	return v
}

// createMacro reads: name([parameter type, ...]) expr.
func (p *parser) createMacro() *CreateMacro {
	m := &CreateMacro{Name: p.ident()}
	if !p.accept("(", ")") {
		m.Parameters = enclosedList(p, func() types.Field {
			c := p.column()
			return types.Field{Name: c.Name.Name, Type: c.Type}
		})
	}
	m.Body = p.expr()
	return m
}

// createFunction reads: [TEMPORARY] FUNCTION name AS class [USING JAR|FILE|ARCHIVE path, ...].
func (p *parser) createFunction() *CreateFunction {
	f := &CreateFunction{Temporary: p.accept("temporary")}
	p.next()
	f.Name = p.tableName()
	p.expect("as")
	if f.Class = p.str(); p.accept("using") {
		f.Resources = list(p, func() Property { return Property{Key: p.expectOne("jar", "file", "archive"), Value: p.str()} })
	}
	return f
}
