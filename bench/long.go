package main

import (
	"fmt"
	"strings"
)

func init() {
	registerSizes(suite{name: "long", doc: "very long statements, whose time is their compilation's", peers: servers}, longStatements)
}

func longStatements(p *peer, at size) error {
	if err := p.use(tpcH.dataset, parquet); err != nil || p.prepare {
		return err
	}
	views := at.of(p, 5)
	if err := p.exec(p.nestedViews(views)...); err != nil {
		return err
	}
	n := func(small int) int { return at.of(p, small) }
	statements := p.statements(
		as("IN list of 5,000 items", "SELECT count(*) FROM supplier WHERE s_suppkey IN ("+numbered(n(5000), "1%d7", ",")+")"),
		as("IN list of 1,000 strings", "SELECT count(*) FROM supplier WHERE s_name IN ("+numbered(n(1000), "'Supplier#%09d'", ",")+")"),
		as("UNION ALL of 20 branches", "SELECT sum(n) FROM ("+numbered(n(20), "SELECT n_regionkey + %[1]d AS n FROM nation WHERE n_nationkey <> %[1]d", " UNION ALL ")+") u"),
		as("CASE of 200 arms", "SELECT sum(CASE "+numbered(n(200), "WHEN n_nationkey * 7 < %[1]d THEN %[1]d", " ")+" END) FROM nation"),
		as("OR of 50 terms", "SELECT count(*) FROM nation WHERE "+numbered(n(50), "(n_nationkey > %[1]d AND n_name LIKE '%%%[1]d')", " OR ")),
		as("SELECT of 200 expressions", "SELECT "+numbered(n(200), "concat(upper(n_name), '%[1]d') AS c%[1]d", ", ")+" FROM nation WHERE n_nationkey = 3"),
		as("100 conditional sums", "SELECT "+numbered(n(100), "sum(if(n_nationkey = %[1]d, n_regionkey, 0)) AS c%[1]d", ", ")+" FROM nation"),
		as("5 joins", "SELECT count(*) FROM nation n "+numbered(n(5), "JOIN region r%[1]d ON r%[1]d.r_regionkey = n.n_regionkey", " ")),
		as("5 left joins", "SELECT count(*), max(r0.r_name) FROM nation n "+numbered(n(5), "LEFT JOIN region r%[1]d ON r%[1]d.r_regionkey = n.n_nationkey - %[1]d", " ")),
		as("chain of 10 CTEs", "WITH c0 AS (SELECT n_nationkey AS k FROM nation)"+chained(n(10), ", c%[2]d AS (SELECT k + 1 AS k FROM c%[1]d WHERE k <> 3 * %[1]d)")+fmt.Sprintf(" SELECT sum(k) FROM c%d", n(10))),
		as("8 nested subqueries", "SELECT sum(k) FROM "+strings.Repeat("(SELECT k + 1 AS k FROM ", n(8))+"(SELECT n_nationkey AS k FROM nation) t"+numbered(n(8), " WHERE k <> 3 * %d) t", "")),
		as("5 nested views", fmt.Sprint("SELECT sum(k) FROM bench.v", views)),
	)
	statements = append(statements, statement{
		name: "INSERT of 500 rows of VALUES", before: []string{"DROP TABLE IF EXISTS bench.seed", "CREATE TABLE bench.seed (id INT, name VARCHAR(20), price DECIMAL(9,2))"},
		sql:   "INSERT INTO bench.seed VALUES " + numbered(n(500), "(%[1]d, 'name %[1]d', %[1]d.25)", ","),
		check: "SELECT count(*), max(name), sum(price) FROM bench.seed",
	})
	length := map[size]string{smallSize: "as named", largeSize: "ten times as long"}
	p.totalAt(at, "Long statements", func(at size) string { return length[at] }, statements...)
	return nil
}

// chained joins n copies of a text, in each of which %[1]d is its number and %[2]d the next.
func chained(n int, text string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, text, i, i+1)
	}
	return all.String()
}

// nestedViews returns the statements that make views v0 to vn, each over the one before.
func (p *peer) nestedViews(n int) []string {
	first := "CREATE VIEW bench.v0 AS SELECT n_nationkey AS k FROM " + p.databaseOf(tpcH.dataset, parquet) + ".nation"
	return strings.Split(first+chained(n, ";CREATE VIEW bench.v%[2]d AS SELECT k + 1 AS k FROM bench.v%[1]d WHERE k <> 3 * %[1]d"), ";")
}
