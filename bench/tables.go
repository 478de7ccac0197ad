package main

import "fmt"

func init() {
	register(suite{name: "tables", doc: "DDL and metadata among 10,000 tables", peers: servers, optional: true, run: manyTables})
}

func manyTables(p *peer) error {
	if p.prepare {
		return nil
	}
	n := int(10_000 * p.scale)
	create := func(i int) string { return fmt.Sprintf("CREATE TABLE t%d (id INT, name VARCHAR(20))", i) }
	for i := range n {
		if err := p.exec(create(i)); err != nil {
			return err
		}
	}
	among := fmt.Sprintf(" among %d tables", n)
	p.latency("SHOW TABLES"+among, func(int) string { return "SHOW TABLES" })
	p.latency("DESCRIBE"+among, func(run int) string { return fmt.Sprint("DESCRIBE t", run%n) })
	p.latency("CREATE TABLE"+among, func(run int) string { return create(n + run) })
	p.latency("DROP TABLE"+among, func(run int) string { return fmt.Sprint("DROP TABLE IF EXISTS t", run) })
	return nil
}
