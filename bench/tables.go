package main

import (
	"fmt"

	"github.com/skepdb/skep/gen-go/hs2"
)

func init() {
	registerSizes(suite{name: "tables", doc: "DDL and metadata calls among 1,000 tables", peers: servers, optional: true}, manyTables)
}

// The statements that stand for JDBC's metadata calls. Trino's driver sends them as they are.
const (
	getTables  = "SELECT table_name FROM system.jdbc.tables WHERE table_cat = 'hive' AND table_schem = 'bench'"
	getColumns = "SELECT table_name, column_name FROM system.jdbc.columns WHERE table_cat = 'hive' AND table_schem = 'bench'"
	ofOneTable = " AND table_name = 't7'"
)

// A metadataClient makes the Thrift calls that those stand for, and gives the same columns.
type metadataClient struct{ *thriftClient }

func (c metadataClient) query(sql string) ([][]string, error) {
	schema, tables := new("bench"), new("%")
	switch sql {
	case getTables:
		reply, err := checked(c.service.GetTables(c.ctx, &hs2.TGetTablesReq{SessionHandle: c.session, SchemaName: schema, TableName: tables}))
		return c.namesOf(reply, err, 1)
	case getColumns + ofOneTable:
		*tables = "t7"
		fallthrough
	case getColumns:
		reply, err := checked(c.service.GetColumns(c.ctx, &hs2.TGetColumnsReq{SessionHandle: c.session, SchemaName: schema, TableName: tables}))
		return c.namesOf(reply, err, 2)
	}
	return c.thriftClient.query(sql)
}

// namesOf returns the n columns of a reply that follow its catalog and schema.
func (c metadataClient) namesOf(reply interface{ GetOperationHandle() *hs2.TOperationHandle }, err error, n int) ([][]string, error) {
	if err != nil {
		return nil, err
	}
	rows, err := c.drain(reply.GetOperationHandle())
	for i, row := range rows {
		rows[i] = row[2 : 2+n]
	}
	return rows, err
}

func manyTables(p *peer, at size) error {
	if p.prepare {
		return nil
	}
	if c, ok := p.client.(*thriftClient); ok {
		p.client = metadataClient{c}
	}
	n := at.of(p, 1000)
	create := func(i int) string { return fmt.Sprintf("CREATE TABLE t%d (id INT, name VARCHAR(20))", i) }
	for i := range n {
		if err := p.exec(create(i)); err != nil {
			return err
		}
	}
	among := fmt.Sprintf(" among %d tables", n)
	for _, s := range p.statements(
		as("SHOW TABLES", "SHOW TABLES"), as("GetTables", getTables), as("GetColumns of all", getColumns), as("GetColumns of one", getColumns+ofOneTable),
	) {
		if p.only.MatchString(s.name) {
			r := p.best(s)
			r.rows = [][]string{{fmt.Sprint(len(r.rows))}} // Each peer has its own order.
			p.report.add(s.name+among, seconds, "", p.name, r)
		}
	}
	p.latency("DESCRIBE"+among, func(run int) string { return fmt.Sprint("DESCRIBE t", run%n) })
	p.latency("ALTER TABLE"+among, func(run int) string {
		return fmt.Sprintf(p.dialect("ALTER TABLE t%d ADD COLUMNS (c%d INT)", trino, "ALTER TABLE t%d ADD COLUMN c%d INT"), run%n, run)
	})
	p.latency("CREATE TABLE"+among, func(run int) string { return create(n + run) })
	p.latency("DROP TABLE"+among, func(run int) string { return fmt.Sprint("DROP TABLE IF EXISTS t", run) })
	var r result
	r.value = p.clock(func() { r.err = p.exec("DROP SCHEMA bench CASCADE") })
	p.report.add("DROP DATABASE"+among, seconds, "", p.name, r)
	return nil
}
