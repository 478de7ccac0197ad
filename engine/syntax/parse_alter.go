package syntax

func (p *parser) tableKind() TableKind {
	switch p.expectOne("table", "view", "materialized") {
	case "table":
		return PlainTable
	case "view":
		return View
	}
	p.expect("view")
	return MaterializedView
}

func (p *parser) drop() Statement {
	switch {
	case p.acceptDatabase():
		return &DropDatabase{IfExists: p.ifExists(), Name: p.ident(), Cascade: p.cascade()}
	case p.accept("role"):
		return &DropRole{Name: p.ident()}
	case p.accept("temporary", "macro"):
		return &DropMacro{IfExists: p.ifExists(), Name: p.ident()}
	case p.accept("temporary", "function"):
		return &DropFunction{Temporary: true, IfExists: p.ifExists(), Name: p.tableName()}
	case p.accept("function"):
		return &DropFunction{IfExists: p.ifExists(), Name: p.tableName()}
	}
	d := &DropTable{Kind: p.tableKind(), IfExists: p.ifExists(), Name: p.tableName()}
	d.Purge = d.Kind == PlainTable && p.accept("purge")
	p.refuseReplication()
	return d
}

func (p *parser) truncate() *Truncate {
	p.accept("table")
	return &Truncate{Table: p.tableName(), Partition: p.partition(), Columns: p.identsAfter("columns"), Force: p.accept("force")}
}

// analyze reads: TABLE name [partition] COMPUTE STATISTICS [NOSCAN | FOR COLUMNS [names]].
func (p *parser) analyze() *Analyze {
	p.expect("table")
	a := &Analyze{Table: p.tableName(), Partition: p.partition()}
	if p.sees("cache", "metadata") {
		p.refuse("CACHE METADATA")
	}
	p.expect("compute", "statistics")
	a.NoScan = p.accept("noscan")
	if a.ForColumns = !a.NoScan && p.accept("for", "columns"); a.ForColumns && p.peek(0).isName() {
		a.Columns = list(p, p.ident)
	}
	return a
}

// msck reads: [REPAIR] TABLE name [ADD|DROP|SYNC PARTITIONS [(conditions)]].
func (p *parser) msck() *Msck {
	m := &Msck{Repair: p.accept("repair")}
	p.expect("table")
	m.Table = p.tableName()
	option := p.acceptOne("add", "drop", "sync")
	m.Add, m.Drop = option != "drop", option == "drop" || option == "sync"
	if option != "" {
		if p.expect("partitions"); p.sees("(") {
			m.Filter = p.partitionConditions()
		}
	}
	return m
}

func (p *parser) partitionConditions() []PartitionCondition {
	return enclosedList(p, func() PartitionCondition {
		return PartitionCondition{Key: p.ident(), Op: p.expectOne("=", "<>", "<", "<=", ">", ">=", "like"), Value: p.constant()}
	})
}

func (p *parser) alter() Statement {
	if p.acceptDatabase() {
		return p.alterDatabase()
	}
	a := &AlterTable{Kind: p.tableKind(), Name: p.tableName()}
	switch a.Kind {
	case View:
		p.accept("as")
		if a.Action = p.sharedAlteration(); a.Action == nil {
			a.Action = &Redefine{Query: p.query()}
		}
	case MaterializedView:
		if word := p.expectOne("rebuild", "enable", "disable"); word == "rebuild" {
			a.Action = &Rebuild{}
		} else {
			p.expect("rewrite")
			a.Action = &SetRewrite{Enable: word == "enable"}
		}
	default:
		if a.Partition = p.partition(); a.Partition != nil {
			a.Action = p.storageAlteration()
		} else if a.Action = p.sharedAlteration(); a.Action == nil {
			a.Action = p.tableAlteration()
		}
	}
	return a
}

func (p *parser) alterDatabase() *AlterDatabase {
	a := &AlterDatabase{Name: p.ident()}
	p.expect("set")
	switch p.expectOne("dbproperties", "owner", "location", "managedlocation") {
	case "dbproperties":
		a.Properties = p.properties()
	case "owner":
		a.Owner = new(p.principal())
	case "location":
		a.Location = new(p.str())
	default:
		a.ManagedLocation = new(p.str())
	}
	return a
}

// sharedAlteration reads what may be done to both tables and views, or returns nil.
func (p *parser) sharedAlteration() Alteration {
	switch {
	case p.accept("rename", "to"):
		return &Rename{To: p.tableName()}
	case p.accept("set", "tblproperties"):
		return &SetProperties{Properties: p.properties()}
	case p.accept("unset", "tblproperties"):
		return &SetProperties{Unset: true, IfExists: p.ifExists(), Properties: p.properties()}
	case p.sees("add", "partition") || p.sees("add", "if"):
		p.next()
		a := &AddPartitions{IfNotExists: p.ifNotExists()}
		for a.Partitions == nil || p.sees("partition") {
			a.Partitions = append(a.Partitions, NewPartition{Values: p.requiredPartition(), Location: p.strAfter("location")})
		}
		return a
	case p.sees("drop", "partition") || p.sees("drop", "if"):
		p.next()
		d := &DropPartitions{IfExists: p.ifExists()}
		d.Filters = list(p, func() []PartitionCondition {
			p.expect("partition")
			return p.partitionConditions()
		})
		d.Purge = p.accept("purge")
		p.refuseReplication()
		return d
	}
	return nil
}

// tableAlteration reads what may be done to a table.
func (p *parser) tableAlteration() Alteration {
	switch {
	case p.accept("touch"):
		return &Touch{Partitions: p.partitions()}
	case p.sees("skewed", "by"):
		return &SetSkew{Skew: p.skew()}
	case p.accept("not", "skewed"):
		return &SetSkew{}
	case p.accept("not", "stored", "as", "directories"):
		return &NotStoredAsDirectories{}
	case p.accept("exchange"):
		spec := p.requiredPartition()
		p.expect("with", "table")
		return &ExchangePartition{Partition: spec, Source: p.tableName()}
	case p.accept("partition", "column"):
		return &ChangePartitionColumn{Column: enclosed(p, p.column)}
	case p.sees("add", "constraint"):
		p.next()
		return &AddConstraint{Constraint: p.tableConstraint()}
	case p.accept("drop", "constraint"):
		return &DropConstraint{Name: p.ident()}
	case p.accept("set", "owner"):
		return &SetOwner{Owner: p.principal()}
	case p.sees("archive") || p.sees("unarchive"):
		return &Archive{Undo: p.next().is("unarchive"), Partitions: p.partitions()}
	case p.accept("convert", "to", "acid"):
		return &ConvertToACID{Properties: p.propertiesAfter("tblproperties")}
	case p.sees("execute") || p.sees("convert") || p.sees("set", "partition") || p.peek(1).is("branch") && !p.sees("change") ||
		p.peek(1).is("tag") && !p.sees("change"):
		p.refuse("Altering an Iceberg table's snapshots, branches, tags or partition spec")
	}
	return p.storageAlteration()
}

func (p *parser) partitions() (clauses [][]PartitionValue) {
	for p.sees("partition") {
		clauses = append(clauses, p.requiredPartition())
	}
	return clauses
}

// storageAlteration reads what may be done to both tables and partitions.
func (p *parser) storageAlteration() Alteration {
	switch {
	case p.accept("set", "fileformat"):
		return p.setFileFormat()
	case p.accept("set", "location"):
		return &SetLocation{Path: p.str()}
	case p.accept("set", "serde"):
		return &SetSerDe{Class: p.className(), Properties: p.propertiesAfter("with", "serdeproperties")}
	case p.accept("set", "serdeproperties"):
		return &SetProperties{SerDe: true, Properties: p.properties()}
	case p.accept("unset", "serdeproperties"):
		return &SetProperties{SerDe: true, Unset: true, Properties: p.properties()}
	case p.accept("set", "skewed", "location"):
		return &SetSkewLocations{Locations: enclosedList(p, func() SkewLocation {
			values := p.skewValues()
			p.expect("=")
			return SkewLocation{values, p.str()}
		})}
	case p.accept("rename", "to"):
		return &RenamePartition{To: p.requiredPartition()}
	case p.sees("clustered", "by"):
		return &SetBuckets{Buckets: p.buckets()}
	case p.sees("into"):
		return &SetBuckets{Buckets: &Buckets{Count: p.bucketCount()}}
	case p.accept("not", "clustered"):
		return &SetBuckets{}
	case p.accept("not", "sorted"):
		return &NotSorted{}
	case p.accept("concatenate"):
		return &Concatenate{}
	case p.accept("compact"):
		return p.compact()
	case p.accept("update", "statistics"):
		return p.updateStatistics()
	}
	return p.columnAlteration()
}

func (p *parser) columnAlteration() Alteration {
	switch {
	case p.accept("update", "columns"):
		return &UpdateColumns{Cascade: p.cascade()}
	case p.accept("add", "columns"):
		return &AddColumns{Columns: enclosedList(p, p.column), Cascade: p.cascade()}
	case p.accept("replace", "columns"):
		return &AddColumns{Replace: true, Columns: enclosedList(p, p.column), Cascade: p.cascade()}
	case !p.accept("change"):
		p.expected("an alteration, such as ADD COLUMNS")
	}
	p.accept("column")
	c := &ChangeColumn{Old: p.ident()}
	c.New = p.constrainedColumn(&c.Constraints)
	if c.First = p.accept("first"); !c.First && p.accept("after") {
		c.After = p.ident()
	}
	c.Cascade = p.cascade()
	return c
}

func (p *parser) setFileFormat() *SetFileFormat {
	start, s := p.at, &SetFileFormat{Format: &FileFormat{}}
	if p.formatClasses(s.Format); s.Format.Name == "" {
		p.expect("serde")
		s.SerDe = p.className()
		p.skipDrivers()
	}
	s.Format.Span = p.since(start)
	return s
}

func (p *parser) updateStatistics() *UpdateStatistics {
	u := &UpdateStatistics{}
	if p.accept("for") {
		p.accept("column")
		u.Column = p.ident()
	}
	p.expect("set")
	u.Properties = p.properties()
	p.strAfter("comment")
	return u
}

// compact reads: type [CLUSTERED INTO n BUCKETS] [AND WAIT] [POOL name] [WITH OVERWRITE TBLPROPERTIES] [ORDER BY].
func (p *parser) compact() *Compact {
	c := &Compact{Type: p.str()}
	if p.accept("clustered") {
		c.Buckets = p.bucketCount()
	}
	c.Wait, c.Pool = p.accept("and", "wait"), p.textAfter("pool")
	c.Properties, c.OrderBy = p.propertiesAfter("with", "overwrite", "tblproperties"), p.orderBy()
	return c
}
