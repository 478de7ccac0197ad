package main

import (
	"fmt"
	"slices"
	"strings"
)

func init() {
	registerShape("small-files", "Files of 2,048 rows", smallFiles, []string{parquet}, func(*peer) []string {
		return []string{
			"SELECT kind, count(*), sum(amount) FROM crumbs GROUP BY kind ORDER BY kind",
			"SELECT id, kind, note FROM crumbs WHERE id = 123456",
		}
	})
	registerShape("wide", "1,000 columns", wideTable, []string{parquet, orc}, func(*peer) []string {
		return []string{
			"SELECT sum(c1), max(c500), sum(c999) FROM wide WHERE c2 > 100",
			"SELECT * FROM wide WHERE c0 BETWEEN 1000 AND 1099 ORDER BY c0",
			"SELECT " + numbered(wideColumns, "max(c%d)", ", ") + " FROM wide",
		}
	})
	registerShape("nested", "Arrays, maps and structs", nestedTable, []string{parquet, orc}, func(p *peer) []string {
		return []string{
			"SELECT buyer.city, count(*) FROM baskets GROUP BY buyer.city ORDER BY 1",
			"SELECT labels['channel'], count(*) FROM baskets GROUP BY labels['channel'] ORDER BY 1",
			p.dialect("SELECT item.sku, sum(item.qty) FROM baskets LATERAL VIEW explode(items) t AS item GROUP BY item.sku ORDER BY 1",
				trino, "SELECT sku, sum(qty) FROM baskets CROSS JOIN UNNEST(items) t(sku, qty) GROUP BY sku ORDER BY 1",
				duckDB, "SELECT item.sku, sum(item.qty) FROM (SELECT unnest(items) AS item FROM baskets) GROUP BY item.sku ORDER BY 1"),
		}
	})
	registerShape("lookups", "Whole rows by a key in no order", tpcH.dataset, []string{parquet, orc, textFile}, func(*peer) []string {
		return []string{
			"SELECT * FROM lineitem WHERE l_partkey = 4711 ORDER BY l_orderkey, l_linenumber",
			"SELECT * FROM orders WHERE o_custkey IN (29, 1204, 9001) ORDER BY o_orderkey",
			"SELECT * FROM customer WHERE c_phone = '25-989-741-2988'",
		}
	})
}

func registerShape(name, title string, d dataset, formats []string, queries func(*peer) []string) {
	registerSizes(suite{name: name, doc: "queries over " + strings.ToLower(title), peers: everyPeer}, func(p *peer, at size) error {
		d := d.times(float64(at))
		for _, format := range formats {
			if !slices.Contains(readersOf(format), p.name) {
				continue
			}
			if err := p.use(d, format); err != nil {
				return err
			}
			row := fmt.Sprintf("%s at scale %g, %s", title, p.scaleOf(d), formatTitles[format])
			for i, sql := range queries(p) {
				p.total(row, statement{name: fmt.Sprint("q", i+1), sql: sql})
			}
		}
		return nil
	})
}

// numbered joins n copies of a text, in each of which %[1]d is its number.
func numbered(n int, text, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(text, i)
	}
	return strings.Join(parts, separator)
}

// rangeTable returns the generator of a table whose columns are computed from the row's number i.
func rangeTable(name string, rows float64, columns string) func(float64) []string {
	return func(scale float64) []string {
		return []string{fmt.Sprintf("CREATE TABLE %s AS SELECT %s FROM range(%d) t(i)", name, columns, int(rows*scale))}
	}
}

const wideColumns = 1000

var (
	smallFiles = dataset{
		name: "crumbs", parquetOptions: ", ROW_GROUP_SIZE 2048, ROW_GROUPS_PER_FILE 1", unanalyzed: true,
		generate: rangeTable("crumbs", 2_048_000,
			"i AS id, 'k' || hash(i) % 12 AS kind, (hash(i, 1) % 100000 / 100)::DECIMAL(9,2) AS amount, md5(i::VARCHAR) AS note"),
	}
	wideTable = dataset{
		name: "wide", unanalyzed: true,
		generate: rangeTable("wide", 50_000, numbered(wideColumns, "if(%[1]d = 0, i, hash(i, %[1]d) %% 1000)::INT AS c%[1]d", ", ")),
	}
	nestedTable = dataset{
		name: "nested", unanalyzed: true,
		generate: rangeTable("baskets", 2_000_000, `i AS id, {name: md5(i::VARCHAR)[:10], city: 'city' || hash(i) % 300} AS buyer,
			MAP {'channel': 'c' || hash(i, 1) % 7, 'campaign': 'sale' || hash(i, 2) % 900} AS labels,
			[{sku: (hash(i, j) % 500)::INT, qty: (1 + hash(j, i) % 9)::INT} FOR j IN range(1 + (hash(i, 3) % 5)::INT)] AS items`),
	}
)
