//go:build integration && long

package main

import (
	"flag"
	"regexp"
	"testing"

	"github.com/skepdb/skep/catalog"
	hiveserver "github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/spark/sparktest"
)

var testScale = flag.Float64("tpc-scale", 0.05, "the scale at which Spark's answers are compared")

// TestTPCOnSpark compares the rows of every query on a cluster with the local engine's.
func TestTPCOnSpark(t *testing.T) {
	l, err := openLab(t.Context(), options{cache: t.TempDir(), scale: *testScale, only: regexp.MustCompile("")})
	must(t, err)
	runtime, err := driver.Open(t.Context(), driver.Config{
		Config: catalog.Config{DataDir: t.TempDir(), AllowPaths: []string{l.cache}}, Spark: &hiveserver.Config{Address: sparktest.Cluster(t)},
	})
	must(t, err)
	p := &peer{lab: l, name: skep, client: driverClient{t, runtime, runtime.NewDriver("test")}}
	defer p.stop()
	on := func(t *testing.T, engine string, statements ...string) (rows [][]string) {
		must(t, p.exec("SET hive.execution.engine="+engine))
		for _, sql := range statements {
			rows, err = p.query(sql)
			must(t, err)
		}
		return rows
	}
	compare := func(t *testing.T, statements ...string) {
		if text := difference(on(t, "spark", statements...), on(t, "tez", statements...), 0); text != "" {
			t.Error(text)
		}
	}
	for b, count := range map[*tpc]int{&tpcH: 22, &tpcDS: 99} {
		t.Run(b.name, func(t *testing.T) {
			must(t, p.use(b.dataset, parquet))
			queries, err := b.queries(p)
			if must(t, err); len(queries) != count {
				t.Errorf("%d queries, not %d", len(queries), count)
			}
			for _, query := range queries {
				t.Run(query.name, func(t *testing.T) { compare(t, query.sql) })
			}
		})
	}
	t.Run("overwrite", func(t *testing.T) {
		must(t, p.use(tpcH.dataset, parquet))
		compare(t,
			"DROP TABLE IF EXISTS shipped",
			"CREATE TABLE shipped (o BIGINT, n BIGINT, price DECIMAL(15,2), day DATE, note STRING) PARTITIONED BY (mode STRING, y INT) STORED AS PARQUET",
			"INSERT INTO shipped VALUES (-1, 0, 0, NULL, 'replaced', 'AIR', 1995), (-2, 0, 0, NULL, 'kept', 'AIR', 1900)",
			`INSERT OVERWRITE TABLE shipped PARTITION (mode, y)
			SELECT l_orderkey, l_linenumber, l_extendedprice, l_shipdate, l_comment, l_shipmode, year(l_shipdate) FROM lineitem`,
			"SELECT * FROM shipped ORDER BY o, n")
	})
}
