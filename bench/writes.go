package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func init() {
	registerSizes(suite{name: "formats", doc: "a table written in each format, and read back", peers: servers}, eachFormat)
	registerSizes(suite{name: "writes", doc: "each kind of INSERT, LOAD, EXPORT, IMPORT and ANALYZE", peers: servers}, eachWrite)
}

const (
	clickColumns = "id BIGINT, visitor INT, page VARCHAR(40), seen TIMESTAMP, ms INT, amount DECIMAL(9,2), score DOUBLE"
	clickValues  = "id, visitor, page, seen, ms, amount, score"
	dropCopy     = "DROP TABLE IF EXISTS bench.copy"
)

// summary reads every column of a copy of clicks.
func summary(table string) string {
	return `SELECT count(*), sum(CAST(id AS BIGINT)), sum(CAST(visitor AS INT)), max(page), max(year(CAST(seen AS TIMESTAMP))),
		max(length(CAST(ms AS VARCHAR(9)))), max(CAST(amount AS DOUBLE)), max(CAST(score AS DOUBLE)) FROM ` + table
}

func eachFormat(p *peer, at size) error {
	if err := p.use(clicks(at), parquet); err != nil || p.prepare {
		return err
	}
	with := func(format string) string { return "WITH (format = '" + format + "')" }
	stored := func(name, format, onTrino string) form { return as(name, "STORED AS "+format, trino, with(onTrino)) }
	var reads, writes []statement
	for i, f := range p.statements(
		stored("ORC", "ORC", "ORC"), stored("Parquet", "PARQUET", "PARQUET"), stored("Avro", "AVRO", "AVRO"),
		as("Parquet with Snappy", "STORED AS PARQUET TBLPROPERTIES ('parquet.compression'='SNAPPY')", trino, ""),
		as("text", "STORED AS TEXTFILE", trino, ""), stored("compressed text", "TEXTFILE", "TEXTFILE"), // Trino compresses all that it writes.
		stored("SequenceFile", "SEQUENCEFILE", "SEQUENCEFILE"), stored("RCFile", "RCFILE", "RCBINARY"),
		as("CSV", "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'", trino, ""),
		as("JSON", "STORED AS JSONFILE", trino, with("JSON"), spark, "USING json"),
	) {
		table := fmt.Sprint("bench.copy", i)
		before := []string{"DROP TABLE IF EXISTS " + table, "CREATE TABLE " + table + " (" + clickColumns + ") " + f.sql}
		if p.name != trino {
			before = append(before, fmt.Sprint("SET hive.exec.compress.output=", f.name == "compressed text"))
		}
		writes = append(writes, statement{name: f.name, before: before, sql: "INSERT INTO " + table + " SELECT " + clickValues + " FROM clicks", check: "SELECT 1"})
		reads = append(reads, statement{name: f.name, sql: summary(table)})
	}
	p.totalAt(at, "Writing each format", p.clickRows, writes...)
	p.totalAt(at, "Reading each format back", p.clickRows, reads...)
	return p.exec("DROP SCHEMA bench CASCADE")
}

func eachWrite(p *peer, at size) error {
	if err := p.use(clicks(at), parquet); err != nil || p.prepare {
		return err
	}
	dir, err := os.MkdirTemp(p.scratch, "writes")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	create := func(table, clauses, onTrino string) []string {
		return []string{"DROP TABLE IF EXISTS " + table, p.dialect(
			"CREATE TABLE "+table+" ("+clickColumns+") "+clauses+" STORED AS ORC", trino, "CREATE TABLE "+table+" ("+clickColumns+onTrino+")")}
	}
	const from = " SELECT " + clickValues + " FROM clicks"
	plain := create("bench.copy", "", "")
	parted := create("bench.copy", "PARTITIONED BY (country STRING)", ", country VARCHAR) WITH (partitioned_by = ARRAY['country']")
	bucketed := create("bench.copy", "CLUSTERED BY (visitor) INTO 8 BUCKETS", ") WITH (bucketed_by = ARRAY['visitor'], bucket_count = 8")
	sorted := create("bench.copy", "CLUSTERED BY (visitor) SORTED BY (seen) INTO 8 BUCKETS", ") WITH (bucketed_by = ARRAY['visitor'], bucket_count = 8, sorted_by = ARRAY['seen']")
	err = p.exec(append(create("bench.whole", "", ""), "INSERT INTO bench.whole"+from, p.dialect("SET hive.exec.dynamic.partition.mode=nonstrict", trino, "SELECT 1"))...)
	if err != nil {
		return err
	}
	var all []statement
	add := func(before []string, check string, f form) {
		for _, s := range p.statements(f) {
			s.before, s.check = before, check
			all = append(all, s)
		}
	}
	copied := summary("bench.copy")
	out, staged, exported := "'file://"+filepath.Join(dir, "out")+"'", "'file://"+filepath.Join(dir, "staged")+"'", "'file://"+filepath.Join(dir, "exported")+"'"
	add(plain, copied, as("INSERT OVERWRITE", "INSERT OVERWRITE TABLE bench.copy"+from, trino, ""))
	add(parted, copied, as("a static partition", "INSERT INTO bench.copy PARTITION (country = 'c1')"+from, trino, "INSERT INTO bench.copy SELECT "+clickValues+", 'c1' FROM clicks"))
	const byCountry = " SELECT " + clickValues + ", country FROM clicks"
	add(parted, copied, as("40 dynamic partitions", "INSERT INTO bench.copy PARTITION (country)"+byCountry, trino, "INSERT INTO bench.copy"+byCountry))
	add(bucketed, copied, as("buckets", "INSERT INTO bench.copy"+from))
	add(sorted, copied, as("sorted buckets", "INSERT INTO bench.copy"+from))
	add(plain, copied, as("ORDER BY", "INSERT INTO bench.copy"+from+" ORDER BY page, id", trino, "", spark, "INSERT INTO bench.copy"+from+" SORT BY page, id"))
	add(append(create("bench.other", "", ""), plain...), copied, as("multi-insert",
		"FROM clicks INSERT INTO bench.copy SELECT "+clickValues+" WHERE ms < 3000 INSERT INTO bench.other SELECT "+clickValues+" WHERE ms > 2000", trino, ""))
	add([]string{dropCopy, "CREATE EXTERNAL TABLE bench.copy (" + clickColumns + ") STORED AS TEXTFILE LOCATION " + out}, copied,
		as("DIRECTORY", "INSERT OVERWRITE DIRECTORY "+out+from, trino, ""))
	add(append(plain, "INSERT OVERWRITE DIRECTORY "+staged+" STORED AS ORC SELECT * FROM bench.whole"), copied,
		as("LOAD DATA LOCAL", "LOAD DATA LOCAL INPATH "+staged+" INTO TABLE bench.copy", trino, ""))
	add(nil, "SELECT 1", as("ANALYZE", "ANALYZE TABLE bench.whole COMPUTE STATISTICS FOR COLUMNS",
		trino, "ANALYZE bench.whole", spark, "ANALYZE TABLE bench.whole COMPUTE STATISTICS FOR ALL COLUMNS"))
	add([]string{"DFS -rm -r -f " + strings.Trim(exported, "'")}, "", as("EXPORT", "EXPORT TABLE bench.whole TO "+exported, trino, "", spark, ""))
	add([]string{dropCopy}, copied, as("IMPORT", "IMPORT TABLE bench.copy FROM "+exported, trino, "", spark, ""))
	p.totalAt(at, "Each kind of write, to ORC", p.clickRows, all...)
	return p.exec("DROP SCHEMA bench CASCADE")
}
