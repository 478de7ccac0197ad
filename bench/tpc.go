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
	for _, b := range []tpc{tpcH, tpcDS} {
		for _, format := range []string{parquet, orc, textFile} {
			b.register(formatTitles[format], strings.ToLower(formatTitles[format]), readersOf(format), b.overFiles(format))
		}
		// Spark cannot read such tables, nor can Trino without a metastore.
		b.register(transactional, "acid", []string{skep, hive}, func(p *peer, at size) error {
			return withTransactions(func(p *peer) error { return b.time(p, at, transactional, copyToTransactional) })(p)
		})
	}
	register(suite{name: "text-scan", doc: "a filter and a sum over lineitem as text; DuckDB uses read_csv", peers: everyPeer, run: scanText})
}

const transactional = "transactional ORC"

func (b tpc) register(title, name string, peers []string, run func(*peer, size) error) {
	s := suite{name: b.name + "-" + name, doc: "all of " + b.title + " over " + title, peers: peers}
	s.optional = name != parquet && (b.name != tpcH.name || title == transactional)
	registerSizes(s, run)
}

func (b tpc) overFiles(format string) func(*peer, size) error {
	return func(p *peer, at size) error {
		return b.time(p, at, formatTitles[format], func(p *peer, d dataset) error { return p.use(d, format) })
	}
}

// time runs the queries once load has made the tables.
func (b tpc) time(p *peer, at size, formatTitle string, load func(*peer, dataset) error) error {
	d := b.times(float64(at))
	if err := load(p, d); err != nil {
		return err
	}
	queries, err := b.queries(p)
	p.total(fmt.Sprintf("%s at scale %g, %s", b.title, p.scaleOf(d), formatTitle), queries...)
	return err
}

func copyToTransactional(p *peer, d dataset) error {
	tables, err := p.files(d, parquet)
	for i := 0; i < len(tables) && err == nil && !p.prepare; i++ {
		name, source := tables[i].name, tables[i]
		source.name += "_source"
		err = p.exec(source.declaration(p.name, parquet), "CREATE TRANSACTIONAL TABLE "+name+" STORED AS ORC AS SELECT * FROM "+source.name)
	}
	return err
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
