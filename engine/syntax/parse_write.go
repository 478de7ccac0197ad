package syntax

// queryOrInsert reads a statement that starts with WITH, FROM, INSERT or a query.
func (p *parser) queryOrInsert() Statement {
	start := p.at
	s := &Insert{With: p.with()}
	switch {
	case p.accept("from"):
		if s.From = p.relations(); !p.sees("insert") {
			return p.fromFirstQuery(start, s.With, s.From)
		}
		for p.sees("insert") {
			s.Branches = append(s.Branches, p.insertBranch(func() *Query { return p.selectAfter(p.at, nil) }))
		}
	case p.sees("insert"):
		s.Branches = append(s.Branches, p.insertBranch(func() *Query { return p.selectQuery(p.at, nil) }))
	default:
		return p.selectQuery(start, s.With)
	}
	s.Span = p.since(start)
	return s
}

// insertBranch reads one of these, then the query:
//
//	INSERT INTO [TABLE] name [partition] [(columns)]
//	INSERT OVERWRITE TABLE name [partition] [IF NOT EXISTS]
//	INSERT OVERWRITE [LOCAL] DIRECTORY path [row-format] [file-format]
func (p *parser) insertBranch(query func() *Query) *InsertBranch {
	start := p.at
	p.next()
	b := &InsertBranch{Overwrite: p.expectOne("into", "overwrite") == "overwrite"}
	switch {
	case !b.Overwrite:
		p.accept("table")
		if b.Table, b.Partition = p.undottedName(), p.partition(); p.sees("(") && !p.queryAt(p.at) {
			b.Columns = p.idents()
		}
	case p.accept("table"):
		b.Table, b.Partition, b.IfNotExists = p.undottedName(), p.partition(), p.ifNotExists()
	default:
		b.Directory = p.directory()
	}
	b.Query = query()
	b.Span = p.since(start)
	return b
}

func (p *parser) directory() *Directory {
	start := p.at
	d := &Directory{Local: p.accept("local")}
	if !p.accept("directory") {
		p.expected("TABLE or DIRECTORY")
	}
	d.Path, d.RowFormat, d.FileFormat = p.str(), p.rowFormat(), p.fileFormat()
	d.Span = p.since(start)
	return d
}

// partition reads: [PARTITION (key [= constant], ...)].
func (p *parser) partition() []PartitionValue {
	if !p.sees("partition", "(") {
		return nil
	}
	p.next()
	return enclosedList(p, func() PartitionValue {
		v := PartitionValue{Key: p.ident()}
		if p.accept("=") {
			v.Value = p.constant()
		}
		return v
	})
}

func (p *parser) requiredPartition() []PartitionValue {
	spec := p.partition()
	if spec == nil {
		p.expected("PARTITION (...)")
	}
	return spec
}

// assignments reads: SET column = value, ...
func (p *parser) assignments() []Assignment {
	p.expect("set")
	return list(p, func() Assignment {
		column := p.ident()
		p.expect("=")
		return Assignment{Column: column, Value: p.expr()}
	})
}

// merge reads what follows MERGE: INTO name [alias] USING relation ON expr {WHEN ...}.
func (p *parser) merge() *Merge {
	p.expect("into")
	m := &Merge{Table: p.tableName(), Alias: p.alias()}
	p.expect("using")
	m.Source = p.relation()
	p.expect("on")
	m.On = p.expr()
	for p.accept("when", "matched") {
		c := MergeClause{Action: MergeDelete, Condition: p.exprAfter("and")}
		if p.expect("then"); p.expectOne("update", "delete") == "update" {
			c.Action, c.Set = MergeUpdate, p.assignments()
		}
		m.Clauses = append(m.Clauses, c)
	}
	if p.accept("when") {
		p.expect("not", "matched")
		c := MergeClause{Action: MergeInsert, Condition: p.exprAfter("and")}
		if p.expect("then", "insert"); p.sees("(") {
			c.Columns = p.idents()
		}
		p.expect("values")
		c.Values = enclosedList(p, p.expr)
		m.Clauses = append(m.Clauses, c)
	}
	return m
}

// load reads what follows LOAD: DATA [LOCAL] INPATH path [OVERWRITE] INTO TABLE name [partition] [format].
func (p *parser) load() *Load {
	p.expect("data")
	l := &Load{Local: p.accept("local")}
	p.expect("inpath")
	l.Path, l.Overwrite = p.str(), p.accept("overwrite")
	p.expect("into", "table")
	if l.Table, l.Partition = p.tableName(), p.partition(); p.accept("inputformat") {
		l.InputFormat = p.str()
		p.expect("serde")
		l.SerDe = p.str()
	}
	return l
}

// export reads what follows EXPORT: TABLE name [partition] TO path.
func (p *parser) export() *Export {
	p.expect("table")
	e := &Export{Table: p.tableName(), Partition: p.partition()}
	p.expect("to")
	e.Path = p.str()
	p.refuseReplication()
	return e
}

// importTable reads what follows IMPORT: [[EXTERNAL] TABLE name [partition]] FROM path [LOCATION path].
func (p *parser) importTable() *Import {
	i := &Import{External: p.accept("external")}
	if i.External || p.sees("table") {
		p.expect("table")
		i.Table, i.Partition = p.tableName(), p.partition()
	}
	p.expect("from")
	i.Path, i.Location = p.str(), p.textAfter("location")
	return i
}

func (p *parser) refuseReplication() {
	if p.sees("for", "replication") || p.sees("for", "metadata") {
		p.refuse("FOR REPLICATION")
	}
}
