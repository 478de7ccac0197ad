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

var (
	//go:embed Fetch.java
	fetchProgram []byte
	//go:embed fetch.py
	fetchScript string
)

func init() {
	register(
		suite{name: "fetch", doc: "six columns of lineitem through JDBC, and the server's peak memory", peers: hiveServers, run: fetch},
		suite{name: "clients", doc: "supplier and customer through JDBC, HTTP, PyHive, and skep sql or beeline", peers: hiveServers, run: eachClient},
	)
}

func fetch(p *peer) error {
	if err := p.use(tpcH.dataset, parquet); err != nil || p.prepare {
		return err
	}
	if err := p.restart(); err != nil {
		return err
	}
	err := p.fetchByJDBC("Six columns of lineitem through JDBC", "", "SELECT l_orderkey, l_linenumber, l_extendedprice, l_shipdate, l_shipmode, l_comment FROM lineitem")
	return cmp.Or(err, p.recordMemory("Server's peak memory in that fetch", residentPeak))
}

func (p *peer) jdbcURL() string {
	return "jdbc:hive2://" + p.address() + "/" + p.databaseOf(tpcH.dataset, parquet)
}

func (p *peer) fetchByJDBC(row, parameters, sql string) error {
	classPath, err := p.jdbcDriver()
	if err := cmp.Or(err, p.compileFetch()); err != nil {
		return err
	}
	return p.selfTimed(row, "java", "-cp", p.scratch+":"+classPath, "Fetch", p.jdbcURL()+parameters, sql)
}

// compileFetch does its work once in a run.
func (p *peer) compileFetch() error {
	source := filepath.Join(p.scratch, "Fetch.java")
	if _, err := os.Stat(filepath.Join(p.scratch, "Fetch.class")); err == nil {
		return nil
	}
	if err := os.WriteFile(source, fetchProgram, 0o666); err != nil {
		return err
	}
	_, err := p.output("javac", source)
	return err
}

// output runs a program, and returns the lines that it prints.
func (p *peer) output(program string, arguments ...string) ([]string, error) {
	command := exec.CommandContext(p.ctx, program, arguments...)
	var errorText strings.Builder
	command.Stderr = &errorText
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, strings.ReplaceAll(errorText.String(), "\n", " "))
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n"), nil
}

// selfTimed adds a row for a program whose last line has its seconds, then its answer.
func (p *peer) selfTimed(row, program string, arguments ...string) error {
	lines, err := p.output(program, arguments...)
	if err != nil {
		return err
	}
	fields := strings.Fields(lines[len(lines)-1])
	took, err := strconv.ParseFloat(fields[0], 64)
	p.report.add(row, seconds, "", p.name, result{value: took, err: err, rows: [][]string{fields[1:]}, answered: true})
	return nil
}

func eachClient(p *peer) error {
	if err := p.use(tpcH.dataset, parquet); err != nil {
		return err
	}
	pyHive, pyErr := p.output("integration/install", "pyhive")
	shell, err := p.shell()
	if err = cmp.Or(pyErr, err); err != nil || p.prepare {
		return err
	}
	_, port, _ := strings.Cut(p.address(), ":")
	for _, table := range []string{"supplier", "customer"} {
		sql := "SELECT * FROM " + table
		row := "All of " + table + " through "
		err = cmp.Or(p.exec(sql), p.fetchByJDBC(row+"JDBC", "", sql),
			p.selfTimed(row+"PyHive", pyHive[0]+"/bin/python", "-c", fetchScript, port, p.databaseOf(tpcH.dataset, parquet), sql))
		if err == nil && p.name == skep { // The others' HTTP ports cannot be kept to loopback.
			err = p.fetchByJDBC(row+"JDBC over HTTP", ";transportMode=http;httpPath=cliservice", sql)
		}
		if err != nil {
			return err
		}
		var lines []string
		took := p.clock(func() { lines, err = p.output(shell[0], append(shell[1:], "-e", sql)...) })
		p.report.add(row+"skep sql or beeline", seconds, "", p.name, result{value: took, err: err, rows: [][]string{{fmt.Sprint(len(lines))}}, answered: true})
	}
	return nil
}

// shell returns the command line of the peer's own client, which prints rows with tabs.
func (p *peer) shell() ([]string, error) {
	flags := []string{"-u", p.jdbcURL(), "-n", "bench", "--outputformat=tsv2", "--silent=true"}
	if p.name == skep {
		return append([]string{p.binary, "sql"}, flags...), nil
	}
	classPath, err := p.jdbcDriver()
	if err == nil && p.name == hive {
		var folder []string
		if folder, err = p.output("integration/install", "jdbc"); err == nil {
			return append([]string{folder[0] + "/bin/java", "-cp", folder[0] + "/beeline/*:" + classPath, beeline}, flags...), nil
		}
	}
	return append([]string{"java", "-cp", classPath, beeline}, flags...), err
}

const beeline = "org.apache.hive.beeline.BeeLine"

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
