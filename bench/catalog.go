package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

func init() {
	register(
		suite{name: "tables", doc: "DDL and metadata among 10,000 tables", peers: servers, optional: true, run: manyTables},
		suite{name: "partitions", doc: "a table of 100, 10,000 and 100,000 partitions", peers: hiveServers, optional: true, run: manyPartitions},
	)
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

func manyPartitions(p *peer) error {
	for _, n := range []int{100, int(10_000 * p.scale), int(100_000 * p.scale)} {
		if p.prepare {
			break
		}
		dir := filepath.Join(p.scratch, fmt.Sprint("partitions", n))
		for i := range n {
			folder := filepath.Join(dir, "k="+strconv.Itoa(i))
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(folder, "000000_0"), []byte(strconv.Itoa(i)), 0o666); err != nil {
				return err
			}
		}
		of := fmt.Sprintf(", %d partitions", n)
		p.total("MSCK REPAIR"+of, statement{name: "msck", sql: "MSCK REPAIR TABLE parted", check: "SELECT n FROM parted WHERE k = 42", before: []string{
			"DROP TABLE IF EXISTS parted", "CREATE EXTERNAL TABLE parted (n INT) PARTITIONED BY (k INT) LOCATION 'file://" + dir + "'",
		}})
		p.latency("Query of one partition"+of, func(run int) string { return fmt.Sprint("SELECT n FROM parted WHERE k = ", run%100) })
		p.latency("SHOW PARTITIONS"+of, func(int) string { return "SHOW PARTITIONS parted" })
		var dropped result
		dropped.value = p.clock(func() { dropped.err = p.exec("DROP TABLE parted") })
		p.report.add("DROP TABLE"+of, seconds, "", p.name, dropped)
	}
	return nil
}
