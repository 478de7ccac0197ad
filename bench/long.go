package main

import "fmt"

func init() {
	register(suite{name: "long", doc: "very long statements, whose time is their compilation's", peers: servers, run: longStatements})
}

func longStatements(p *peer) error {
	if err := p.use(tpcH.dataset, parquet); err != nil || p.prepare {
		return err
	}
	items, rows, branches := int(50_000*p.scale), int(5000*p.scale), int(200*p.scale)
	p.total(fmt.Sprintf("IN list of %d items", items), statement{
		name: "in", sql: "SELECT count(*) FROM supplier WHERE s_suppkey IN (" + numbered(items, "1%d7", ",") + ")",
	})
	p.total(fmt.Sprintf("INSERT of %d rows of VALUES", rows), statement{
		name: "values", before: []string{"DROP TABLE IF EXISTS bench.seed", "CREATE TABLE bench.seed (id INT, name VARCHAR(20), price DECIMAL(9,2))"},
		sql:   "INSERT INTO bench.seed VALUES " + numbered(rows, "(%[1]d, 'name %[1]d', %[1]d.25)", ","),
		check: "SELECT count(*), max(name), sum(price) FROM bench.seed",
	})
	p.total(fmt.Sprintf("UNION ALL of %d branches", branches), statement{
		name: "union", sql: "SELECT sum(n) FROM (" + numbered(branches, "SELECT n_regionkey + %[1]d AS n FROM nation WHERE n_nationkey <> %[1]d", " UNION ALL ") + ") u",
	})
	return nil
}
