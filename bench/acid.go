package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

func init() {
	register(suite{
		name: "acid", doc: "UPDATE, MERGE and scans of a transactional lineitem; Hive needs HIVE_SCHEMA (see peers/hive)",
		peers: []string{skep, hive}, run: withTransactions(changeRows),
	})
}

// withTransactions runs a suite in a session that has transactional tables.
func withTransactions(run func(*peer) error) func(*peer) error {
	return func(p *peer) error {
		if p.name != hive || p.prepare {
			return run(p)
		}
		if os.Getenv("HIVE_SCHEMA") == "" {
			return errors.New("HIVE_SCHEMA is not set")
		}
		// Hive finds no rows in a transactional table under a hidden folder, such as .cache.
		dir, err := os.MkdirTemp("", "skep-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		p.stop()
		defer p.stop() // The next suite starts from the usual catalog.
		if err := p.start(dir); err != nil {
			return err
		}
		return run(p)
	}
}

func changeRows(p *peer) error {
	tables, err := p.files(tpcH.dataset, parquet)
	if err != nil || p.prepare {
		return err
	}
	lineitem := tables[slices.IndexFunc(tables, func(t table) bool { return t.name == "lineitem" })]
	const (
		create  = "CREATE TRANSACTIONAL TABLE %s STORED AS ORC TBLPROPERTIES ('no_auto_compaction'='true') AS SELECT %s"
		key     = "l_orderkey * 8 + l_linenumber id, "
		columns = "l_partkey, l_quantity, l_extendedprice, l_shipdate, l_returnflag, l_comment FROM lineitem"
		scan    = "SELECT l_returnflag, count(*), sum(l_quantity), sum(l_extendedprice), max(l_shipdate) FROM items GROUP BY l_returnflag ORDER BY l_returnflag"
	)
	err = p.exec(
		lineitem.declaration(p.name, parquet),
		fmt.Sprintf(create, "few", "pos id, 0 n FROM (SELECT posexplode(split(space(999), ' '))) p"),
		fmt.Sprintf(create, "items", key+columns),
		// A tenth of these are new.
		"CREATE TABLE changes STORED AS ORC AS SELECT if(id % 10 = 1, -id, id) id, "+columns[:len(columns)-len("lineitem")]+"items ORDER BY pmod(id * 7919, 1000003), id LIMIT 100000")
	if err != nil {
		return err
	}
	p.latency("UPDATE of one row", func(run int) string { return fmt.Sprint("UPDATE few SET n = n + 1 WHERE id = ", run) })
	p.latency("DELETE of one row", func(run int) string { return fmt.Sprint("DELETE FROM few WHERE id = ", run) })
	p.latency("Transactional INSERT of one row", func(run int) string { return fmt.Sprint("INSERT INTO few VALUES (", run, ", 0)") })
	if err := p.exec(fmt.Sprintf(create, "part_of", "* FROM items WHERE id < 0")); err != nil {
		return err
	}
	const tenth = "INSERT INTO part_of SELECT * FROM items WHERE id < 4800000"
	filled, sums := []string{"TRUNCATE TABLE part_of", tenth}, strings.Replace(scan, "items", "part_of", 1)
	p.total("Transactional INSERT, UPDATE and DELETE of a tenth of lineitem",
		statement{name: "insert", before: filled[:1], sql: tenth, check: sums},
		statement{name: "update", before: filled, sql: "UPDATE part_of SET l_quantity = l_quantity + 1", check: sums},
		statement{name: "delete", before: filled, sql: "DELETE FROM part_of WHERE l_partkey % 10 > 0", check: sums},
		statement{
			name: "surrogate_key", before: filled[:1], check: "SELECT count(DISTINCT id) FROM part_of",
			sql: strings.Replace(tenth, "* FROM items", "surrogate_key(), "+strings.Replace(columns, "lineitem", "items", 1), 1),
		})
	p.total("MERGE of 100,000 rows into lineitem", statement{
		name: "merge", before: []string{"DROP TABLE items", fmt.Sprintf(create, "items", key+columns)}, check: scan,
		sql: `MERGE INTO items i USING changes c ON i.id = c.id WHEN MATCHED THEN UPDATE SET l_quantity = c.l_quantity + 1
			WHEN NOT MATCHED THEN INSERT VALUES (c.id, c.l_partkey, c.l_quantity, c.l_extendedprice, c.l_shipdate, c.l_returnflag, c.l_comment)`,
	})
	if p.name != skep { // These rows compare Skep with itself.
		return nil
	}
	const compact = "ALTER TABLE items COMPACT 'major' AND WAIT"
	updates := []string{compact}
	for n := range 50 {
		updates = append(updates, fmt.Sprint("UPDATE items SET l_quantity = l_quantity + 1 WHERE l_partkey % 5000 = ", n))
	}
	if err := p.exec(updates...); err != nil {
		return err
	}
	p.total("Scan of lineitem with 100 deltas", statement{name: "deltas", sql: scan})
	p.record("Major compaction of those", seconds, p.clock(func() { err = p.exec(compact) }))
	if err != nil {
		return err
	}
	p.total("The same scan after compaction", statement{name: "compacted", sql: scan})
	return nil
}
