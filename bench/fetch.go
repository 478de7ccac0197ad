package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed Fetch.java
var fetchProgram []byte

func init() {
	register(suite{name: "fetch", doc: "six columns of lineitem through JDBC, and the server's peak memory", peers: hiveServers, run: fetch})
}

func fetch(p *peer) error {
	if err := p.use(tpcH.dataset, parquet); err != nil || p.prepare {
		return err
	}
	classPath, err := p.jdbcDriver()
	if err != nil {
		return err
	}
	source := filepath.Join(p.scratch, "Fetch.java")
	if err := cmp.Or(os.WriteFile(source, fetchProgram, 0o666), p.restart()); err != nil {
		return err
	}
	java := exec.CommandContext(p.ctx, "java", "-cp", classPath, source,
		"jdbc:hive2://"+p.address()+"/"+p.databaseOf(tpcH.dataset, parquet),
		"SELECT l_orderkey, l_linenumber, l_extendedprice, l_shipdate, l_shipmode, l_comment FROM lineitem")
	var errorText strings.Builder
	java.Stderr = &errorText
	output, err := java.Output()
	if err != nil {
		return fmt.Errorf("%w: %s", err, strings.ReplaceAll(errorText.String(), "\n", " "))
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	fields := strings.Fields(lines[len(lines)-1])
	took, err := strconv.ParseFloat(fields[0], 64)
	p.report.add("Six columns of lineitem through JDBC", seconds, "", p.name, result{value: took, err: err, rows: [][]string{fields[1:]}, answered: true})
	return p.recordMemory("Server's peak memory in that fetch", residentPeak)
}

// jdbcDriver returns the class path of Hive 4's driver, or for Spark of its own, as Hive's polls it for every row.
func (p *peer) jdbcDriver() (string, error) {
	output, err := exec.CommandContext(p.ctx, filepath.Join("peers", hive), "classpath").Output()
	classPath := strings.TrimSpace(string(output))
	if err != nil || p.name != spark {
		return classPath, err
	}
	firstJar, _, _ := strings.Cut(classPath, ":")
	folders, err := filepath.Glob(filepath.Join(firstJar, "../../sparkenv/lib/python*/site-packages/pyspark/jars"))
	return strings.Join(folders, "/*:") + "/*", err
}
