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

// tenfold is the benchmark at ten times the run's scale.
func (b tpc) tenfold() tpc {
	b.dataset = b.times(10)
	return b
}

func init() {
	for _, b := range []tpc{tpcH, tpcDS, tpcH.tenfold()} {
		register(b.suite(parquet), b.suite(orc), b.suite(textFile), b.transactionalSuite())
	}
	register(suite{name: "text-scan", doc: "a filter and a sum over lineitem as text; DuckDB uses read_csv", peers: everyPeer, run: scanText})
}

// over returns the suite that times the queries once load has made the tables.
func (b tpc) over(name, title string, peers []string, load func(*peer) error) suite {
	s := suite{name: b.name + "-" + name, doc: "all of " + b.title + " over " + title, peers: peers}
	if b.factor > 1 {
		s.name, s.doc = fmt.Sprintf("%s%g-%s", b.name, b.factor, name), fmt.Sprintf("%s, at %g times the scale", s.doc, b.factor)
	}
	s.run = func(p *peer) error {
		if err := load(p); err != nil {
			return err
		}
		queries, err := b.queries(p)
		p.total(fmt.Sprintf("%s at scale %g, %s", b.title, p.scaleOf(b.dataset), title), queries...)
		return err
	}
	return s
}

func (b tpc) suite(format string) suite {
	title := formatTitles[format]
	return b.over(strings.ToLower(title), title, readersOf(format), func(p *peer) error { return p.use(b.dataset, format) })
}

// transactionalSuite has each server write tables of its own. Spark cannot read such tables, nor Trino without a metastore.
func (b tpc) transactionalSuite() suite {
	s := b.over("acid", "transactional ORC", []string{skep, hive}, func(p *peer) error {
		tables, err := p.files(b.dataset, parquet)
		for i := 0; i < len(tables) && err == nil && !p.prepare; i++ {
			name, source := tables[i].name, tables[i]
			source.name += "_source"
			err = p.exec(source.declaration(p.name, parquet), "CREATE TRANSACTIONAL TABLE "+name+" STORED AS ORC AS SELECT * FROM "+source.name)
		}
		return err
	})
	s.run = withTransactions(s.run)
	return s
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
