package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func init() {
	register(suite{name: "partitions", doc: "tables of 100 to 100,000 partitions, and a write of 2,000", peers: []string{skep}, run: manyPartitions})
}

func manyPartitions(p *peer) error {
	for _, size := range []struct {
		count int
		title string
	}{{100, "100"}, {10_000, "10,000"}, {100_000, "100,000"}} {
		dir, err := p.cached(dataset{name: fmt.Sprint("partitions_", size.count)}, textFile, func(dir string) error { return writePartitions(dir, size.count) })
		if err != nil {
			return err
		}
		create := []string{"DROP TABLE IF EXISTS parts", "CREATE EXTERNAL TABLE parts (n INT) PARTITIONED BY (a INT, b INT) LOCATION '" + dir + "'"}
		const repair = "MSCK REPAIR TABLE parts"
		of := " of " + size.title + " partitions"
		p.total("MSCK REPAIR"+of, statement{name: "msck", before: create, sql: repair})
		p.latency("Query of one"+of, func(run int) string { return fmt.Sprint("SELECT sum(n) FROM parts WHERE a = 0 AND b = ", run%100) })
		p.total("SHOW PARTITIONS"+of, statement{name: "show", sql: "SHOW PARTITIONS parts"})
		p.total("DROP PARTITION"+of, statement{name: "drop", before: []string{repair}, sql: "ALTER TABLE parts DROP PARTITION (a >= 0)"})
	}
	if p.prepare {
		return nil
	}
	if err := p.restart(); err != nil {
		return err
	}
	p.total("INSERT of 2 million rows into 2,000 ORC partitions", statement{
		name: "insert", check: "SELECT count(*), count(DISTINCT k) FROM spread",
		before: []string{
			"SET hive.exec.max.dynamic.partitions=2000", "SET hive.exec.max.dynamic.partitions.pernode=2000",
			"DROP TABLE IF EXISTS spread", "CREATE TABLE spread (n INT, s STRING) PARTITIONED BY (k INT) STORED AS ORC",
		},
		sql: `INSERT INTO spread SELECT a.pos, concat('row ', a.pos, ' of ', b.pos), b.pos
			FROM (SELECT posexplode(split(space(999), ' '))) a, (SELECT posexplode(split(space(1999), ' '))) b`,
	})
	return p.recordMemory("Peak memory of that INSERT", residentPeak)
}

// writePartitions makes folders a=i/b=j, with a hundred of the second in each of the first. Those of a=0 have a row.
func writePartitions(dir string, count int) (err error) {
	for i := 0; i < count && err == nil; i++ {
		folder := filepath.Join(dir, fmt.Sprint("a=", i/100), fmt.Sprint("b=", i%100))
		if err = os.MkdirAll(folder, 0o777); i < 100 {
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, "000000_0"), fmt.Appendln(nil, i), 0o666))
		}
	}
	return err
}
