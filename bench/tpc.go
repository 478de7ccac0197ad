package main

import (
	"fmt"
	"slices"
	"strings"
)

// A tpc is one of the benchmarks whose data and queries DuckDB's extensions make.
type tpc struct {
	dataset
	title string
	// rounding has the queries that round a quotient, which Hive computes exactly and DuckDB as a double.
	rounding map[string]float64
}

var (
	tpcH  = tpc{dataset: dataset{name: "tpch", generate: calling("dbgen")}, title: "TPC-H"}
	tpcDS = tpc{dataset: dataset{name: "tpcds", generate: calling("dsdgen")}, title: "TPC-DS", rounding: map[string]float64{"q78": 0.01}}
)

// portable restates, for every peer, the three things in TPC-H that Hive's grammar lacks.
var portable = strings.NewReplacer(
	"count(o_orderkey)\n", "count(o_orderkey) AS c_count\n", "c_orders (c_custkey,\n        c_count)", "c_orders",
	"GROUP BY\n        supplier_no", "GROUP BY l_suppkey",
	"c_phone FROM 1 FOR 2", "c_phone, 1, 2",
)

func calling(generator string) func(float64) []string {
	return func(scale float64) []string { return []string{fmt.Sprintf("CALL %s(sf = %g)", generator, scale)} }
}

func init() {
	register(
		tpcH.suite(parquet, false), tpcH.suite(orc, false), tpcH.suite(textFile, false),
		tpcDS.suite(parquet, false), tpcDS.suite(textFile, true), tpcDS.suite(orc, true),
		suite{name: "text-scan", doc: "a filter and a sum over lineitem as text; DuckDB uses read_csv", peers: everyPeer, run: scanText},
	)
}

func (b tpc) suite(format string, optional bool) suite {
	peers := everyPeer
	if format == orc {
		peers = servers
	}
	return suite{
		name: b.name + "-" + strings.ToLower(formatTitles[format]), doc: "all of " + b.title + " over " + formatTitles[format],
		peers: peers, optional: optional,
		run: func(p *peer) error {
			if err := p.use(b.dataset, format); err != nil {
				return err
			}
			queries, err := b.queries(p)
			p.total(fmt.Sprintf("%s at scale %g, %s", b.title, p.scale, formatTitles[format]), queries...)
			return err
		},
	}
}

// queries returns DuckDB's copy of the queries, in the peer's way of quoting names.
func (b tpc) queries(p *peer) ([]statement, error) {
	db, err := openDuckDB(p.ctx, p.scratch)
	if err != nil {
		return nil, err
	}
	defer db.close()
	rows, err := db.query("SELECT query_nr, query FROM " + b.name + "_queries()")
	statements := make([]statement, len(rows))
	for i, row := range rows {
		name, sql := "q"+row[0], portable.Replace(strings.TrimRight(row[1], "; \n"))
		if slices.Contains(hiveServers, p.name) {
			sql = strings.ReplaceAll(sql, `"`, "`")
		}
		statements[i] = statement{name: name, sql: sql, slack: b.rounding[name]}
	}
	return statements, err
}

func scanText(p *peer) error {
	if err := p.use(tpcH.dataset, textFile); err != nil {
		return err
	}
	p.total("Filter and sum over lineitem as text", statement{
		name: "scan", sql: "SELECT count(*), sum(l_extendedprice) FROM lineitem WHERE l_shipmode = 'AIR' AND l_quantity < 25",
	})
	return nil
}
